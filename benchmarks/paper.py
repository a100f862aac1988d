"""Reproduce CRISPRclassify (Nethery et al. 2021) on its own training table."""

from collections import Counter

import numpy as np
import xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.preprocessing import MaxAbsScaler

from common import data_folder, print_table
from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.formats.delimited import Table
from crisprsift.sequence.dna import canonical
from crisprsift.sequence.features import FeatureSet
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.training.subtype_data import Examples, assign_folds, find_families
from crisprsift.training.subtype_options import SubtypeTrainingOptions
from crisprsift.training.subtype_trees import Boosting, Design, Importance, one_vs_all, validation_split

RECIPE = SubtypeTrainingOptions.preset("crisprclassify")
BOOSTING = Boosting(RECIPE.depth, RECIPE.learning_rate, RECIPE.rounds, RECIPE.patience)
PAPERS_TOP_KMERS = {
    "I-C": "GCGAC", "I-E": "TCCCC", "I-F": "CTGCC", "I-G": "CAATG", "II-A": "AAAAC", "III-A": "CCGTC", "V-A": "GTAGA",
}  # fmt: skip


def papers_examples():
    """Duplicates stay, as in the paper."""
    rows = [
        row.cells for row in Table(data_folder() / "repeats" / "crisprclassify.tsv", ["repeat", "subtype"])
    ]
    counts = Counter(row["subtype"] for row in rows)
    subtypes = sorted(subtype for subtype, count in counts.items() if count >= RECIPE.min_examples)
    rows = [row for row in rows if row["subtype"] in subtypes]
    repeats = [canonical(row["repeat"]) for row in rows]
    classes = np.array([subtypes.index(row["subtype"]) for row in rows])
    return Examples(subtypes, repeats, classes, find_families(repeats), [None] * len(rows))


def fit_one_vs_all(design, classes, held):
    """As in the paper, the validation rows both stop the training and are scored."""
    validation = design.matrix[held], classes[held]
    boosters = list(one_vs_all(design.matrix[~held], classes[~held], classes.max() + 1, BOOSTING, validation))
    matrix = xgboost.DMatrix(validation[0])
    return boosters, np.array([booster.predict(matrix) for booster in boosters]).T


def fit_multiclass(design, classes, held):
    training, validation = (xgboost.DMatrix(design.matrix[rows], classes[rows]) for rows in (~held, held))
    parameters = BOOSTING.parameters("multi:softprob") | {"num_class": classes.max() + 1}
    stopping = {"evals": [(validation, "validation")], "early_stopping_rounds": BOOSTING.patience}
    booster = xgboost.train(parameters, training, BOOSTING.rounds, verbose_eval=False, **stopping)
    return booster[: booster.best_iteration + 1].predict(validation)


def fit_logistic(design, classes, held):
    features = MaxAbsScaler().fit_transform(design.counts)
    return (
        LogisticRegression(max_iter=1000).fit(features[~held], classes[~held]).predict_proba(features[held])
    )


def scores(chances, classes):
    """Mean AUC over the subtypes present, and accuracy."""
    areas = [roc_auc_score(classes == each, chances[:, each]) for each in np.unique(classes)]
    return f"{np.mean(areas):.3f}", f"{(chances.argmax(axis=1) == classes).mean():.3f}"


def youden_cutoff(chances, classes):
    """The top probability that best tells right calls from wrong ones."""
    false, true, cutoffs = roc_curve(chances.argmax(axis=1) == classes, chances.max(axis=1))
    return cutoffs[np.argmax(true - false)]


def split_row(name, examples, held, chances):
    training, tested = examples.where(~held), examples.where(held)
    distance = RepeatIndex(training.repeats).neighbours(tested.repeats).distance
    is_far, is_right = distance > FAMILY_RADIUS, chances.argmax(axis=1) == tested.classes
    shares = (distance == 0).mean(), is_far.mean(), is_right[is_far].mean()
    return name, *scores(chances, tested.classes), *(f"{share:.3f}" for share in shares)


def kmer_rows(examples, design, boosters, names):
    importance = Importance.of(list(map(design.on_counts, boosters)), design.counts, examples.classes)
    rows = [row for row in importance.rows(examples.subtypes, names) if row["feature"].isupper()]
    for subtype, kmer in PAPERS_TOP_KMERS.items():
        own = [row for row in rows if row["subtype"] == subtype]
        ranked = [row["feature"] for row in own]
        rank = ranked.index(canonical(kmer)) + 1 if canonical(kmer) in ranked else "unused"
        yield subtype, kmer, rank, ", ".join(ranked[:3]), sum(row["high_gain"] == "yes" for row in own)


def measure_rows(examples, design):
    measures = design.counts[:, :3].toarray()
    for each, subtype in enumerate(examples.subtypes):
        own = measures[examples.classes == each]
        spreads = zip(own.mean(axis=0), own.std(axis=0), (1, 2, 2), strict=True)
        yield subtype, len(own), *(f"{mean:.{digits}f} ± {sd:.{digits}f}" for mean, sd, digits in spreads)


def main():
    examples = papers_examples()
    classes = examples.classes
    held = validation_split(classes, np.random.default_rng(RECIPE.seed))
    feature_sets = {k: FeatureSet(k, canonical_only=True) for k in range(3, 8)}
    designs = {k: Design.of(feature_set, examples.repeats) for k, feature_set in feature_sets.items()}
    fits = {k: fit_one_vs_all(design, classes, held) for k, design in designs.items()}
    print(f"{len(classes):,} rows, {len(examples.subtypes)} subtypes, {held.sum():,} rows for validation")
    print_table(
        ["k", "mean AUC", "accuracy"], ([k, *scores(fit[1], classes[held])] for k, fit in fits.items())
    )

    design, (boosters, chances) = designs[RECIPE.k], fits[RECIPE.k]
    models = {
        "one-vs-all XGBoost": chances,
        "multiclass XGBoost": fit_multiclass(design, classes, held),
        "logistic regression": fit_logistic(design, classes, held),
    }
    rows = ([name, *scores(each, classes[held])] for name, each in models.items())
    print_table(["model", "mean AUC", "accuracy"], rows)
    print(f"\nYouden's cut-off: {youden_cutoff(chances, classes[held]):.3f}")

    by_family = assign_folds(examples, 5, RECIPE.seed) == 0
    splits = [
        split_row("a random fifth", examples, held, chances),
        split_row(
            "a fifth of whole families", examples, by_family, fit_one_vs_all(design, classes, by_family)[1]
        ),
    ]
    print_table(
        ["split", "mean AUC", "accuracy", "in training", "over 6 edits away", "accuracy on those"], splits
    )
    print_table(
        ["subtype", "paper's top k-mer", "its rank here", "top three here", "high-gain k-mers"],
        kmer_rows(examples, design, boosters, feature_sets[RECIPE.k].names),
    )
    print_table(["subtype", "rows", "length", "GC", "palindromic index"], measure_rows(examples, design))


if __name__ == "__main__":
    main()
