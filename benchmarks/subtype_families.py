"""Subtype calls on repeat families that the model has not seen, beside CRISPRclassify's recipe.

Each of the five folds of typed.tsv is predicted by members trained on the other four. As in the
bundled model, only CRISPRCasTyper's repeats can be looked up. About 7 core-minutes.
"""

import argparse
import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from common import data_folder, print_table
from crisprsift.core.subtypes import FAMILY_RADIUS, UNASSIGNED, type_of
from crisprsift.formats.delimited import Table
from crisprsift.models.bundled import TYPED_REPEATS
from crisprsift.steps.classification import Classifier
from crisprsift.subtyping.model import SubtypeModel
from crisprsift.subtyping.options import ClassifyOptions
from crisprsift.training.subtype import calibrate, hold_out
from crisprsift.training.subtype_data import Examples, read_labelled
from crisprsift.training.subtype_evaluation import SCORE_COLUMNS, Evaluation
from crisprsift.training.subtype_options import SubtypeTrainingOptions

# The design and its settings were chosen on these two; the other three had no part in that.
DEVELOPMENT_FOLDS = (2, 3)
RECIPES = {
    "default": SubtypeTrainingOptions(),
    "crisprclassify": SubtypeTrainingOptions.preset("crisprclassify"),
}


def typed_examples():
    rows = [row.cells for row in Table(data_folder() / "repeats" / "typed.tsv", ["repeat", "family", "fold"])]
    labelled = {row["repeat"]: row["subtype"] for row in rows}
    families, folds = (np.array([int(row[column]) for row in rows]) for column in ("family", "fold"))
    return Examples.of(
        labelled, RECIPES["default"].min_examples, read_labelled(TYPED_REPEATS), families
    ), folds


def fold_classifier(split, splits, options):
    """The fold's model, saved and loaded as `classify --model` does."""
    stack, cutoff = calibrate([other for other in splits if other is not split], options)
    no_gains = np.zeros((len(split.members.subtypes), len(split.members.feature_set.kmers)), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        SubtypeModel(split.members, stack, cutoff, no_gains).stored({}).save(Path(folder))
        return Classifier(ClassifyOptions(model=Path(folder)))


def moved_ends(repeat, rng):
    added = "".join(rng.choices("ACGT", k=2))
    return repeat[2:], repeat[:-2], added + repeat, repeat + added


def through_classify(splits, options):
    """Shares that need whole rows: shuffles, moved ends, types and variants."""
    rng, hits, totals = random.Random(0), Counter(), Counter()

    def tally(name, is_hit):
        hits[name] += is_hit
        totals[name] += 1

    for split in splits:
        classify, held = fold_classifier(split, splits, options).classify_repeats, split.held_out
        calls = list(classify(held.repeats))
        for call, true, licensed in zip(calls, held.classes, held.lookup, strict=True):
            if call["subtype"] == UNASSIGNED:
                tally("unassigned, but given a type", bool(call["type"]))
                if call["type"]:
                    tally("those types right", call["type"] == type_of(held.subtypes[true]))
            if call["variant"] and licensed:
                tally("variants right", call["variant"] == licensed[1])
        called = [call for call in calls if call["subtype"] != UNASSIGNED]
        moved = classify(rng.choice(moved_ends(call["repeat"], rng)) for call in called)
        for call, again in zip(called, moved, strict=True):
            tally("2 nt off an end: another call", again["subtype"] not in (call["subtype"], UNASSIGNED))
            tally("2 nt off an end: another best subtype", again["best_subtype"] != call["subtype"])
        for call in classify("".join(rng.sample(repeat, len(repeat))) for repeat in held.repeats[::3]):
            tally("shuffled repeats called", call["subtype"] != UNASSIGNED)
    return {name: f"{hits[name] / total:.4f} of {total:,}" for name, total in totals.items()}


def called_at_precision(evaluation, precision):
    order = np.argsort(-evaluation.probabilities.max(axis=1), kind="stable")
    running = np.cumsum((evaluation.best == evaluation.classes)[order]) / np.arange(1, len(order) + 1)
    return (np.flatnonzero(running >= precision).max(initial=-1) + 1) / len(order)


def member_rows(splits):
    classes = np.concatenate([split.held_out.classes for split in splits])
    is_far = np.concatenate([split.distance_to_training for split in splits]) > FAMILY_RADIUS
    for member in "tree_margins", "network_scores", "vote_shares":
        scores = np.concatenate([getattr(split.evidence, member) for split in splits])
        is_right = scores[:, : len(splits[0].members.subtypes)].argmax(axis=1) == classes
        yield member, f"{is_right.mean():.3f}", f"{is_right[is_far].mean():.3f}"


def report(splits):
    evaluations = {name: Evaluation.of(splits[name], options) for name, options in RECIPES.items()}
    figures = []
    for name, evaluation in evaluations.items():
        fold = np.concatenate([[at] * len(split.held_out.repeats) for at, split in enumerate(splits[name])])
        is_right = evaluation.best == evaluation.classes
        more = {
            "accuracy without the development folds": f"{is_right[~np.isin(fold, DEVELOPMENT_FOLDS)].mean():.4f}",
            "called where 97% are right": f"{called_at_precision(evaluation, 0.97):.4f}",
        }
        figures.append(evaluation.summary() | more | through_classify(splits[name], RECIPES[name]))
    print_table(["", *RECIPES], ([key, *(each.get(key, "") for each in figures)] for key in figures[0]))
    print_table(["member", "accuracy", "far accuracy"], member_rows(splits["default"]))
    pairs = zip(*(evaluation.score_rows() for evaluation in evaluations.values()), strict=True)
    print_table(
        [*SCORE_COLUMNS, "f1 of crisprclassify"], ([*ours.values(), paper["f1"]] for ours, paper in pairs)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    examples, folds = typed_examples()
    with threadpool_limits(1), ThreadPoolExecutor(parser.parse_args().threads) as pool:
        jobs = {
            name: [pool.submit(hold_out, examples, folds == fold, options) for fold in range(5)]
            for name, options in RECIPES.items()
        }
        report({name: [job.result() for job in own] for name, own in jobs.items()})


if __name__ == "__main__":
    main()
