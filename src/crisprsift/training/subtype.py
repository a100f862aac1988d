"""How a subtype model is made: members on each split, then the stack and cut-off on what they held out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from crisprsift.core.errors import DataError
from crisprsift.models.trees import Trees
from crisprsift.sequence.features import FeatureSet
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.subtyping.model import (
    Evidence,
    Matrix,
    Members,
    Stack,
    SubtypeModel,
    probabilities,
    sigmoid,
    softmax,
)
from crisprsift.training.subtype_data import Examples, Integers
from crisprsift.training.subtype_network import decoys, train_network
from crisprsift.training.subtype_options import SubtypeTrainingOptions
from crisprsift.training.subtype_trees import Boosting, Design, Importance, train_boosters

# Where a stack starts, and what a small table's is held near: the development folds' weights, rounded.
_USUAL_SUBTYPE_WEIGHTS = (0.2, 0.6, 0.3, 0.0, 0.65, 0.25)
_USUAL_REPEAT_WEIGHTS = (4.0, -1.0, -5.5)
_PULL_TO_USUAL = 5.0
# One look-alike to ten repeats, about what reaches classify from a detector without a validator.
_DECOY_WEIGHT = 0.1
# A few distinct subtypes are easy to tell apart, so precision alone would let junk through.
_MAX_DECOYS_CALLED = 0.01
# Below a half a call is likelier wrong than right; above 0.99 hardly anything is called.
_CUTOFFS = np.arange(50, 100) / 100


class Split(NamedTuple):
    """Members that have not seen a fold, and their evidence on its repeats and on decoys made of them."""

    members: Members
    held_out: Examples
    evidence: Evidence
    decoy_evidence: Evidence
    is_learnt: NDArray[np.bool_]
    """Whether the other folds have any example of a repeat's subtype."""
    distance_to_training: NDArray[np.int32]


class Trained(NamedTuple):
    model: SubtypeModel
    importance: Importance
    splits: list[Split]


def train_subtype_model(
    examples: Examples, folds: Integers, options: SubtypeTrainingOptions, threads: int = 1
) -> Trained:
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        try:
            final = pool.submit(train_members, examples, options)
            splits = list(pool.map(lambda fold: hold_out(examples, folds == fold, options), np.unique(folds)))
            members, importance = final.result()
        finally:
            pool.shutdown(cancel_futures=True)
        stack, cutoff = calibrate(splits, options)
    return Trained(SubtypeModel(members, stack, cutoff, importance.key_gains()), importance, splits)


def train_members(examples: Examples, options: SubtypeTrainingOptions) -> tuple[Members, Importance]:
    lookup = None
    if options.networks:
        kept = sorted(entry for entry in examples.lookup if entry)
        if not kept:
            raise DataError("too few of the table's repeats are in the look-up table")
        lookup = RepeatIndex([repeat for repeat, _ in kept], [label for _, label in kept])
    examples = examples.learnable()
    tree_rng, *network_rngs = np.random.default_rng(options.seed).spawn(1 + options.networks)
    feature_set = FeatureSet(options.k, canonical_only=True)
    design = Design.of(feature_set, examples.repeats)
    boosting = Boosting(options.depth, options.learning_rate, options.rounds, options.patience)
    boosters = train_boosters(design, examples.classes, len(examples.subtypes), boosting, tree_rng)
    networks = [train_network(examples, options.epochs, rng) for rng in network_rngs]
    members = Members(examples.subtypes, feature_set, Trees.from_boosters(boosters), networks, lookup)
    return members, Importance.of(boosters, design.counts, examples.classes)


def hold_out(examples: Examples, is_held: NDArray[np.bool_], options: SubtypeTrainingOptions) -> Split:
    training, held_out = examples.where(~is_held), examples.where(is_held).learnable()
    members, _ = train_members(training, options)
    false = decoys(held_out.repeats, np.random.default_rng(options.seed))
    return Split(
        members,
        held_out,
        evidence_on(members, held_out.repeats),
        evidence_on(members, false),
        np.isin(held_out.classes, training.classes),
        RepeatIndex(training.learnable().repeats).neighbours(held_out.repeats).distance,
    )


def evidence_on(members: Members, repeats: Sequence[str]) -> Evidence:
    return _joined([members.evidence(repeats[at : at + 2048])[0] for at in range(0, len(repeats), 2048)])


def _joined(parts: Sequence[Evidence]) -> Evidence:
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def calibrate(splits: Sequence[Split], options: SubtypeTrainingOptions) -> tuple[Stack | None, float]:
    """The stack and the cut-off that suit these held-out repeats."""
    evidence = _joined([split.evidence for split in splits])
    classes = np.concatenate([split.held_out.classes for split in splits])
    false = _joined([split.decoy_evidence for split in splits])
    stack = None
    if options.networks:
        is_learnt = np.concatenate([split.is_learnt for split in splits])
        stack = Stack(
            *_fit_subtypes(evidence.subtype_terms()[:, is_learnt], classes[is_learnt]),
            _fit_repeat(evidence.repeat_terms()[:, is_learnt], false.repeat_terms()),
        )
    if options.cutoff is not None:
        return stack, options.cutoff
    chances = probabilities(stack, evidence)
    top, is_right = chances.max(axis=1).round(3), chances.argmax(axis=1) == classes
    decoy_top = probabilities(stack, false).max(axis=1).round(3)
    for cutoff in _CUTOFFS.tolist():
        is_precise = is_right[top >= cutoff].sum() >= options.precision * (top >= cutoff).sum()
        if is_precise and (decoy_top >= cutoff).mean() < _MAX_DECOYS_CALLED:
            break
    return stack, cutoff


def _fit_subtypes(terms: Matrix, classes: Integers) -> tuple[Matrix, Matrix]:
    """Multinomial logistic regression, in which all subtypes share the members' weights."""
    n_terms, count, n_classes = terms.shape
    flat = terms.reshape(n_terms, count * n_classes)
    usual = np.array([*_USUAL_SUBTYPE_WEIGHTS, *[0] * n_classes])
    rows = np.arange(count)

    def loss(values: Matrix) -> tuple[float, Matrix]:
        errors = softmax((values[:n_terms] @ flat).reshape(count, n_classes) + values[n_terms:])
        total = -np.log(errors[rows, classes] + 1e-300).sum()
        errors[rows, classes] -= 1
        gradient = np.concatenate([flat @ errors.ravel(), errors.sum(axis=0)])
        away = values - usual
        return total + _PULL_TO_USUAL * away @ away, gradient + 2 * _PULL_TO_USUAL * away

    bounds = [(0, None)] * n_terms + [(None, None)] * n_classes
    fitted = minimize(loss, usual, jac=True, bounds=bounds).x.round(4)
    return fitted[:n_terms], fitted[n_terms:]


def _fit_repeat(real: Matrix, false: Matrix) -> Matrix:
    """Logistic regression of repeats against decoys."""
    terms = np.hstack([real, -false])
    weights = np.repeat([1, _DECOY_WEIGHT], [real.shape[1], false.shape[1]])

    def loss(values: Matrix) -> tuple[float, Matrix]:
        right = sigmoid(values @ terms)
        away = values - _USUAL_REPEAT_WEIGHTS
        total = -weights @ np.log(right) + _PULL_TO_USUAL * away @ away
        return total, terms @ (weights * (right - 1)) + 2 * _PULL_TO_USUAL * away

    return minimize(loss, _USUAL_REPEAT_WEIGHTS, jac=True).x.round(4)
