"""Training of the subtype network, on repeats that are altered afresh for every pass."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crisprsift.models import network_loops as loops
from crisprsift.models.network import Network, Strands, either_strand
from crisprsift.sequence.encoding import Encoded, encode
from crisprsift.subtyping.model import softmax
from crisprsift.training.subtype_data import Examples, Integers

# Every value here was chosen on the development folds (see docs/subtypes.md).
FILTERS = 256
HIDDEN_UNITS = 128
BATCH = 256
LEARNING_RATE = 4e-3
TABLE_LEARNING_RATE = 12e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.3
WARM_UP_STEPS = 50
# A small table has few batches to a pass, but needs about as many steps to settle.
MIN_STEPS_PER_EPOCH = 8

REDRAWN_BASES = 0.1
MOVED_END_CHANCE = 0.15
INDEL_CHANCE = 0.1
DECOY_SHARE = 0.04
# A family of n repeats weighs as n ** 0.5 would, and a subtype of n as n ** 0.8.
FAMILY_DAMPING = 0.5
SUBTYPE_DAMPING = 0.2

Weights = dict[str, NDArray[np.float32]]
Rng = np.random.Generator


def train_network(examples: Examples, epochs: int, rng: Rng) -> Network:
    n_outputs = len(examples.subtypes) + 1
    design = _table_design()
    weights: Weights = {
        "table": np.zeros((design.shape[1], FILTERS), np.float32),
        "dense": rng.normal(0, FILTERS**-0.5, (FILTERS, HIDDEN_UNITS)).astype(np.float32),
        "traits": np.zeros((loops.TRAIT_ROWS, HIDDEN_UNITS), np.float32),
        "output": rng.normal(0, 0.05, (HIDDEN_UNITS, n_outputs)).astype(np.float32),
    }
    # Filters start as random motifs, mostly silent.
    weights["table"][:_BASE_COLUMNS] = rng.normal(0, 0.2, (_BASE_COLUMNS, FILTERS))
    weights["table"][-1] = -1
    means = {name: np.zeros_like(part) for name, part in weights.items()}
    squares = {name: np.zeros_like(part) for name, part in weights.items()}

    steps = epochs * max(ceil(len(examples.repeats) / BATCH), MIN_STEPS_PER_EPOCH)
    batches = _batches(examples, rng)
    for step in range(1, steps + 1):
        encoded, classes = next(batches)
        gradients = _gradients(weights, design, Strands.of(encoded), classes, rng)
        schedule = min(step / WARM_UP_STEPS, 1) * (1.01 - step / steps)
        for name, gradient in gradients.items():
            # Adam, with weight decay. The small constants keep idle weights out of slow subnormal numbers.
            means[name] += 0.1 * (gradient + 1e-20 - means[name])
            squares[name] += 0.01 * (gradient * gradient + 1e-14 - squares[name])
            rate = schedule * (TABLE_LEARNING_RATE if name == "table" else LEARNING_RATE)
            weights[name] *= 1 - schedule * LEARNING_RATE * WEIGHT_DECAY
            weights[name] -= rate * means[name] / np.sqrt(squares[name])
    return Network.quantised(**weights | {"table": design @ weights["table"]})


def _gradients(weights: Weights, design: Any, strands: Strands, classes: Integers, rng: Rng) -> Weights:
    """Of the mean cross-entropy of one batch."""
    count = len(strands.traits)
    pooled, winners = np.empty((count, FILTERS), np.float32), np.empty((count, FILTERS), np.int32)
    loops.pool_for_training(strands.starts, strands.rows, design @ weights["table"], pooled, winners)
    is_kept = rng.integers(0, 256, pooled.shape, np.uint8) >= int(256 * DROPOUT)
    dropout = is_kept * np.float32(1 / (1 - DROPOUT))
    pooled *= dropout
    row_starts = np.arange(count + 1) * loops.TRAITS
    traits = sparse.csr_matrix(
        (np.ones(strands.traits.size, np.float32), strands.traits.ravel(), row_starts),
        (count, loops.TRAIT_ROWS),
    )
    hidden = np.maximum(pooled @ weights["dense"] + traits @ weights["traits"], 0)
    strand_scores = hidden @ weights["output"]
    scores = either_strand(strand_scores)

    errors = softmax(scores)
    errors[np.arange(len(classes)), classes] -= 1
    strand_shares = np.exp(strand_scores - scores.repeat(2, axis=0))
    strand_errors = errors.repeat(2, axis=0) * strand_shares / len(classes)
    # Errors this small teach nothing, and as subnormal numbers they are slow to multiply.
    strand_errors *= np.abs(strand_errors) > 1e-12
    hidden_errors = strand_errors @ weights["output"].T * (hidden > 0)
    by_filter = np.zeros((FILTERS, loops.TABLE_ROWS), np.float32)
    loops.table_gradient(strands.rows, winners, hidden_errors @ weights["dense"].T * dropout, by_filter)
    return {
        "table": design.T @ np.ascontiguousarray(by_filter.T),
        "dense": pooled.T @ hidden_errors,
        "traits": traits.T @ hidden_errors,
        "output": hidden.T @ strand_errors,
    }


_BASE_COLUMNS = 9 * 5


def _table_design() -> Any:
    """The table as a sum of learnt parts, so that similar rows learn together.

    A trimer's row is its own part and one for each of its bases; a position's is blurred over its
    neighbours. The last part is the filters' bias.
    """
    trimers = np.arange(loops.TRIMERS)
    bases = np.hstack([np.eye(5)[trimers // 5**place % 5] for place in range(3)])
    positions = np.arange(loops.ANCHORED)
    blurred = (np.exp(-((positions[:, None] - positions) ** 2) / 8) + np.eye(loops.ANCHORED)) / 2
    own = sparse.block_diag(
        [np.eye(3 * loops.TRIMERS), *[blurred * (blurred > 0.01)] * 2, np.eye(loops.AROUND_HAIRPIN)]
    )
    shared, bias = np.zeros((loops.TABLE_ROWS, _BASE_COLUMNS)), np.zeros((loops.TABLE_ROWS, 1))
    shared[: 3 * loops.TRIMERS] = np.kron(np.eye(3), bases)
    bias[-loops.AROUND_HAIRPIN :] = 1
    design = sparse.csr_matrix(sparse.hstack([shared, own, bias]), dtype=np.float32)
    design.eliminate_zeros()
    return design


def _batches(examples: Examples, rng: Rng) -> Iterator[tuple[Encoded, Integers]]:
    _, group, sizes = np.unique(
        [examples.families, examples.classes], axis=1, return_inverse=True, return_counts=True
    )
    chances = sizes[group] ** -FAMILY_DAMPING
    chances *= np.bincount(examples.classes, chances)[examples.classes] ** -SUBTYPE_DAMPING
    cumulative = np.cumsum(chances / chances.sum())[:-1]
    codes, starts = encode(examples.repeats)
    n_decoys = round(BATCH * DECOY_SHARE)
    while True:
        rows = np.searchsorted(cumulative, rng.random(BATCH))
        real, lengths = _altered(codes, starts[rows[n_decoys:]], np.diff(starts)[rows[n_decoys:]], rng)
        false, false_starts = encode(decoys([examples.repeats[row] for row in rows[:n_decoys]], rng))
        classes = examples.classes[rows]
        classes[:n_decoys] = len(examples.subtypes)
        ends = false_starts[-1] + np.cumsum(lengths)
        yield (np.concatenate([false, real]), np.concatenate([false_starts, ends])), classes


def _altered(
    codes: NDArray[np.uint8], starts: Integers, lengths: Integers, rng: Rng
) -> tuple[NDArray[np.uint8], Integers]:
    """Repeats with mutations, an indel, or an end misplaced as another detector might; and their lengths."""
    count = len(starts)
    cut_first, cut_last = (rng.random((2, count)) < MOVED_END_CHANCE) * rng.choice(
        [-2, -1, 1, 2, 3], (2, count)
    )
    deleted = (rng.random(count) < INDEL_CHANCE) * rng.choice([-1, 1], count)
    new_lengths = lengths - cut_first - cut_last - deleted
    positions = np.arange(new_lengths.max())
    after_indel = positions > (rng.random(count) * lengths)[:, None]
    source = positions + cut_first[:, None] + deleted[:, None] * after_indel
    is_redrawn = rng.random(source.shape, np.float32) < 2 * REDRAWN_BASES * rng.random((count, 1))
    is_redrawn |= (source < 0) | (source >= lengths[:, None])
    copied = codes.take(starts[:, None] + source, mode="clip")
    bases = np.where(is_redrawn, rng.integers(0, 4, source.shape, np.uint8), copied)
    return bases[positions < new_lengths[:, None]], new_lengths


def decoys(repeats: Sequence[str], rng: Rng) -> list[str]:
    """Sequences that are no repeats: each repeat shuffled, and one in five cut down to a microsatellite."""
    made = []
    for repeat in repeats:
        shuffled = rng.permutation(np.frombuffer(repeat.encode(), np.uint8)).tobytes().decode()
        unit = shuffled[: rng.integers(1, 7)] if rng.random() < 0.2 else shuffled
        made.append((unit * len(repeat))[: len(repeat)])
    return made
