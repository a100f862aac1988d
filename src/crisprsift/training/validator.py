"""The validator's forests: ours, on labelled candidates, and CRF's, on repeats and Markov decoys."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from crisprsift.core.errors import DataError
from crisprsift.models.storage import StoredModel
from crisprsift.models.trees import Trees
from crisprsift.sequence.folding import TRIPLET_NAMES, triplet_elements
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.training.validator_examples import Example
from crisprsift.validation.evidence import FAR_FROM_KNOWN, FEATURE_NAMES, feature_matrix
from crisprsift.validation.validator import MODEL_KIND, evidence_of

MIN_EXAMPLES = 10
# The share of a real array's weight that goes to a copy of it whose repeat is passed off as unknown.
_UNKNOWN_SHARE = 0.5
_CRF_DECOYS = 12_000


def train_validator(
    examples: Sequence[Example], known: RepeatIndex, seed: int, threads: int, sources: Mapping[str, Any]
) -> StoredModel:
    labels = np.array([example.is_real for example in examples], bool)
    counts = {"real": int(labels.sum()), "false": int((~labels).sum())}
    if min(counts.values()) < MIN_EXAMPLES:
        raise DataError(
            f"training needs at least {MIN_EXAMPLES} real and {MIN_EXAMPLES} false arrays,"
            f" and has {counts['real']} and {counts['false']}"
        )
    arrays = [example.array for example in examples]
    features = feature_matrix(arrays, evidence_of(arrays, known))
    weights = np.array([example.weight for example in examples])
    unknown = features[labels]
    unknown[:, FEATURE_NAMES.index("known_edits")] = FAR_FROM_KNOWN
    forest = RandomForestClassifier(
        250, criterion="entropy", max_features=0.15, min_samples_leaf=3, random_state=seed, n_jobs=threads
    )
    forest.fit(
        np.concatenate([features, unknown]),
        np.concatenate([labels, labels[labels]]),
        np.concatenate([weights * np.where(labels, 1 - _UNKNOWN_SHARE, 1), weights[labels] * _UNKNOWN_SHARE]),
    )
    return _stored(
        Trees.from_forest(forest).weights(),
        FEATURE_NAMES,
        {"sources": sources, "seed": seed, "examples": counts},
    )


def train_crf(repeats: Sequence[str], seed: int, threads: int, sources: Mapping[str, Any]) -> StoredModel:
    """Wang and Liang's recipe: 500 trees, 5 features a split, scored on the fifth that it isn't trained on."""
    repeats = sorted(set(repeats))
    if len(repeats) < MIN_EXAMPLES:
        raise DataError(f"training needs at least {MIN_EXAMPLES} distinct repeats, and has {len(repeats)}")
    decoys = _markov_decoys(repeats, _CRF_DECOYS, Random(seed))
    features = np.array([triplet_elements(sequence) for sequence in (*repeats, *decoys)], np.float32)
    labels = np.arange(len(features)) < len(repeats)
    train, test = train_test_split(np.arange(len(labels)), test_size=0.2, stratify=labels, random_state=seed)
    forest = RandomForestClassifier(500, max_features=5, random_state=seed, n_jobs=threads)
    forest.fit(features[train], labels[train])
    # Half precision keeps 500 full-grown trees small enough to bundle. They are scored as they are stored.
    weights = Trees.from_forest(forest).weights()
    weights["value"] = weights["value"].astype(np.float16)
    scores = Trees(weights).predict(features[test])[:, 0]
    held_out = {
        "accuracy": np.mean((scores >= 0.5) == labels[test]),
        "sensitivity": np.mean(scores[labels[test]] >= 0.5),
        "auc": roc_auc_score(labels[test], scores),
    }
    provenance = {
        "sources": sources,
        "seed": seed,
        "examples": {"real": len(repeats), "false": len(decoys)},
        "held_out": {name: round(float(value), 3) for name, value in held_out.items()},
    }
    return _stored(weights, TRIPLET_NAMES, provenance)


def _markov_decoys(repeats: Sequence[str], count: int, random: Random) -> list[str]:
    """Draws from a first-order Markov model of the repeats, with their lengths."""
    following: dict[str, Counter[str]] = defaultdict(Counter)
    for repeat in repeats:
        # "^" is the start. The last base leads to the first, so that every base has a successor.
        for base, successor in (("^", repeat[0]), *pairwise(repeat), (repeat[-1], repeat[0])):
            following[base][successor] += 1
    choices = {base: (list(counts), list(counts.values())) for base, counts in following.items()}
    decoys = []
    for _ in range(count):
        decoy = "^"
        for _ in random.choice(repeats):
            decoy += random.choices(*choices[decoy[-1]])[0]
        decoys.append(decoy[1:])
    return decoys


def _stored(
    weights: Mapping[str, Any], features: Sequence[str], provenance: Mapping[str, Any]
) -> StoredModel:
    return StoredModel(
        MODEL_KIND, {"features": list(features)}, weights, {"scikit-learn": sklearn.__version__, **provenance}
    )
