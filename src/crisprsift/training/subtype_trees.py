"""One XGBoost booster for each subtype, and what each feature gave it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy import sparse

from crisprsift.sequence.features import KMER_PREFIX, MEASURES, FeatureSet
from crisprsift.training.subtype_data import Integers

# CRISPRclassify's: a stratified fifth for validation, and the upper 5% of a normal distribution.
VALIDATION_SHARE = 0.2
HIGH_GAIN_Z = 1.645
# Even a 3-mer seldom occurs more often in a repeat.
_MAX_COUNT = 8

IMPORTANCE_COLUMNS = (
    "subtype", "feature", "gain", "cover", "frequency", "high_gain", "mean_in_subtype", "mean_in_others",
)  # fmt: skip


class Boosting(NamedTuple):
    depth: int
    learning_rate: float
    rounds: int
    patience: int

    def parameters(self, objective: str = "binary:logistic") -> dict[str, Any]:
        return {"objective": objective, "max_depth": self.depth, "eta": self.learning_rate, "nthread": 1}


class Design(NamedTuple):
    """Features as XGBoost gets them: the measures, and "at least n copies" of each k-mer, left out if untrue.

    That allows the same splits as the counts would, and trains five times faster.
    """

    counts: Any
    matrix: Any
    feature: Integers
    level: Integers

    @classmethod
    def of(cls, feature_set: FeatureSet, repeats: Sequence[str]) -> "Design":
        chunks = (feature_set(repeats[at : at + 2048]) for at in range(0, len(repeats), 2048))
        counts = sparse.vstack(list(map(sparse.csr_matrix, chunks)), "csr")
        width, first_kmer = counts.shape[1], len(MEASURES)
        # Written out in full: a zero that is left out would count as missing.
        measures = counts[:, :first_kmer].toarray()
        places = tuple(np.indices(measures.shape).reshape(2, -1))
        blocks = [sparse.csr_matrix((measures.ravel(), places))]
        features, levels = [np.arange(first_kmer)], [np.zeros(first_kmer, np.int64)]
        most = counts.max(axis=0).toarray()[0]
        for level in range(1, min(int(most[first_kmer:].max()), _MAX_COUNT) + 1):
            features.append(np.flatnonzero((most >= level) & (np.arange(width) >= first_kmer)))
            levels.append(np.full(len(features[-1]), level))
            blocks.append(counts[:, features[-1]] >= level)
        matrix = sparse.hstack(blocks, "csr", np.float32)
        return cls(counts, matrix, np.concatenate(features), np.concatenate(levels))

    def on_counts(self, booster: xgboost.Booster) -> xgboost.Booster:
        """The same trees, with their splits restated for the features as `FeatureSet` gives them."""
        model = json.loads(booster.save_raw("json"))
        # XGBoost sizes its buffers by this, and doesn't check the splits against it.
        width = str(self.counts.shape[1])
        model["learner"]["learner_model_param"]["num_feature"] = width
        for tree in model["learner"]["gradient_booster"]["model"]["trees"]:
            tree["tree_param"]["num_feature"] = width
            left, right = tree["left_children"], tree["right_children"]
            for node, column in enumerate(tree["split_indices"]):
                if left[node] < 0 or not self.level[column]:
                    continue
                tree["split_indices"][node] = int(self.feature[column])
                tree["split_conditions"][node] = float(self.level[column])
                if not tree["default_left"][node]:
                    left[node], right[node] = right[node], left[node]
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(json.dumps(model).encode()))


def validation_split(classes: Integers, rng: np.random.Generator) -> NDArray[np.bool_]:
    is_validation = np.zeros(len(classes), bool)
    for each in np.unique(classes):
        rows = rng.permutation(np.flatnonzero(classes == each))
        is_validation[rows[: int(VALIDATION_SHARE * len(rows))]] = True
    return is_validation


def one_vs_all(
    features: Any, classes: Integers, n_classes: int, boosting: Boosting, validation: tuple[Any, Integers]
) -> Iterator[xgboost.Booster]:
    """Boosters that stop once `patience` rounds haven't helped on `validation`, cut back to their best."""
    training, held_out = xgboost.DMatrix(features, nthread=1), xgboost.DMatrix(validation[0], nthread=1)
    for each in range(n_classes):
        held_out.set_label(validation[1] == each)
        stopping = {"evals": [(held_out, "validation")], "early_stopping_rounds": boosting.patience}
        booster = _boost(training, classes == each, boosting, **stopping)
        yield booster[: booster.best_iteration + 1]


def train_boosters(
    design: Design, classes: Integers, n_classes: int, boosting: Boosting, rng: np.random.Generator
) -> list[xgboost.Booster]:
    """Early stopping, if asked for, only finds the number of rounds: the boosters learn from every row."""
    rounds = [boosting.rounds] * n_classes
    held = validation_split(classes, rng)
    if boosting.patience and held.any():
        validation = design.matrix[held], classes[held]
        trials = one_vs_all(design.matrix[~held], classes[~held], n_classes, boosting, validation)
        rounds = [booster.num_boosted_rounds() for booster in trials]
    matrix = xgboost.DMatrix(design.matrix, nthread=1)
    return [
        design.on_counts(_boost(matrix, classes == each, boosting._replace(rounds=rounds[each])))
        for each in range(n_classes)
    ]


def _boost(
    matrix: xgboost.DMatrix, is_member: NDArray[np.bool_], boosting: Boosting, **stopping: Any
) -> xgboost.Booster:
    matrix.set_label(is_member)
    # Smoothed, since a fold may hold none of a subtype.
    prior = float(is_member.sum() + 1) / (len(is_member) + 2)
    parameters = boosting.parameters() | {"base_score": prior}
    return xgboost.train(parameters, matrix, boosting.rounds, verbose_eval=False, **stopping)


class Importance(NamedTuple):
    """Subtypes by features. The first three are shares of a booster's total, as XGBoost for R gives them."""

    gain: NDArray[np.float64]
    cover: NDArray[np.float64]
    frequency: NDArray[np.float64]
    mean_in_subtype: NDArray[np.float64]
    mean_in_others: NDArray[np.float64]

    @classmethod
    def of(cls, boosters: Sequence[xgboost.Booster], features: Any, classes: Integers) -> "Importance":
        parts = np.zeros((5, len(boosters), features.shape[1]))
        for each, booster in enumerate(boosters):
            for part, kind in enumerate(("total_gain", "total_cover", "weight")):
                for name, value in booster.get_score(importance_type=kind).items():
                    parts[part, each, int(name[1:])] = value
                parts[part, each] /= parts[part, each].sum() or 1
            for part, rows in (3, classes == each), (4, classes != each):
                parts[part, each] = features[rows].sum(axis=0) / max(rows.sum(), 1)
        return cls(*parts)

    def key_gains(self) -> NDArray[np.float32]:
        """A tree also gains from a k-mer that rules its subtype out; that one explains no call."""
        gains = self.gain * (self.mean_in_subtype > self.mean_in_others)
        return gains[:, len(MEASURES) :].astype(np.float32)

    def rows(self, subtypes: Sequence[str], names: Sequence[str]) -> Iterator[dict[str, str]]:
        """Each subtype's features that its trees use, the highest gain first."""
        for each, subtype in enumerate(subtypes):
            used = np.argsort(-self.gain[each], kind="stable")[: np.count_nonzero(self.gain[each])]
            logs = np.log(self.gain[each, used])
            for feature, log_gain in zip(used, logs, strict=True):
                is_high = log_gain - logs.mean() > HIGH_GAIN_Z * logs.std()
                row = {"subtype": subtype, "feature": names[feature].removeprefix(KMER_PREFIX)}
                row |= {name: f"{part[each, feature]:.5f}" for name, part in self._asdict().items()}
                yield row | {"high_gain": "yes" if is_high else "no"}
