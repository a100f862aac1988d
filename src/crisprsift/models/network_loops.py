"""The loops of the subtype network (compiled). network.py describes the model.

Bases are coded 0 to 3, and any other letter 4. Prediction is in integers up to the last layer and
in a fixed order after it, so a repeat's result never depends on the rest of its batch.
"""

from typing import Any

import cython

# The rows of a network's table, in six runs. A position takes one row from each.
TRIMERS = 125
ANCHORED = 52
AROUND_HAIRPIN = 52
TAPS = 6
TABLE_ROWS = 3 * TRIMERS + 2 * ANCHORED + AROUND_HAIRPIN
# Six counts describe a whole strand, each capped at 63 and given rows of its own.
TRAITS = 6
TRAIT_ROWS = 64 * TRAITS
MAX_WIDTH = 1024

Size: Any = cython.typedef(cython.Py_ssize_t)
Codes: Any = cython.typedef(cython.const[cython.uchar][::1])
Starts: Any = cython.typedef(cython.longlong[::1])
Integers: Any = cython.typedef(cython.int[:, ::1])
Shorts: Any = cython.typedef(cython.short[:, ::1])
Floats: Any = cython.typedef(cython.float[:, ::1])
Bytes: Any = cython.typedef(cython.uchar[::1])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _best_hairpin(bases: cython.p_uchar, length: cython.int, hairpin: cython.p_int) -> cython.void:
    """The best ungapped stem, as (first base, last base, pairs, loop, score).

    A G-C pair scores 3, an A-T pair 2, a mismatch -4, and every four bases of loop -1.
    """
    pair_scores = cython.declare(cython.int[25])
    i: cython.int
    axis: cython.int
    for i in range(25):
        pair_scores[i] = 2 if i == 3 or i == 15 else 3 if i == 7 or i == 11 else -4
    for i in range(5):
        hairpin[i] = 0
    for axis in range(8, 2 * length - 8):
        inner: cython.int = (axis - 4) >> 1
        score: cython.int = 0
        for i in range(inner, max(axis - length, -1), -1):
            score += pair_scores[5 * bases[i] + bases[axis - i]]
            # A stem whose score is used up starts afresh further out. No branch: it can't be predicted.
            spent: cython.int = (score - 1) >> 31
            inner += (i - 1 - inner) & spent
            score &= ~spent
            loop: cython.int = axis - 2 * inner
            if score - (loop >> 2) > hairpin[4]:
                hairpin[0], hairpin[1], hairpin[2], hairpin[3] = i, axis - i, inner - i + 1, loop
                hairpin[4] = score - (loop >> 2)


def read_strands(
    codes: Codes, starts: Starts, padded: Bytes, strand_starts: Starts, rows: Integers, traits: Integers
) -> None:
    """For both strands of each repeat, the table rows of each position and the rows of its traits."""
    hairpin = cython.declare(cython.int[5])
    strand: Size
    i: Size
    tap: Size
    hairpin[:] = [0, 0, 0, 0, 0]
    with cython.nogil:
        for strand in range(2 * (starts.shape[0] - 1)):
            start: Size = starts[strand >> 1]
            length: cython.int = starts[(strand >> 1) + 1] - start
            for i in range(4):
                padded[i] = padded[4 + length + i] = 4
            for i in range(length):
                base: cython.uchar = codes[start + i]
                if strand & 1:
                    padded[3 + length - i] = 3 - base if base < 4 else 4
                else:
                    padded[4 + i] = base
            if strand & 1:
                hairpin[0], hairpin[1] = length - 1 - hairpin[1], length - 1 - hairpin[0]
            else:
                _best_hairpin(cython.address(padded[4]), length, hairpin)
            middle: Size = (hairpin[0] + hairpin[1]) >> 1

            first: Size = strand_starts[strand]
            strand_starts[strand + 1] = first + length
            for i in range(length):
                for tap in range(3):
                    at: Size = i + 3 * tap
                    rows[first + i, tap] = 125 * tap + padded[at] + 5 * padded[at + 1] + 25 * padded[at + 2]
                rows[first + i, 3] = 375 + min(i, 51)
                rows[first + i, 4] = 427 + min(length - 1 - i, 51)
                # A stem that scores under three G-C pairs counts as none.
                rows[first + i, 5] = 479 + (26 + max(-25, min(i - middle, 25)) if hairpin[4] >= 9 else 0)
            traits[strand, 0] = min(length, 63)
            traits[strand, 1] = 64 + min(hairpin[2], 12)
            traits[strand, 2] = 128 + min(hairpin[3], 15)
            traits[strand, 3] = 192 + min(hairpin[4] >> 1, 15)
            traits[strand, 4] = 256 + max(0, min(length - 1 - hairpin[1], 25))
            traits[strand, 5] = 320 + max(0, min(hairpin[0], 25))


def score_strands(
    strand_starts: Starts,
    rows: Integers,
    traits: Integers,
    table: Shorts,
    dense: Shorts,
    scale: cython.float,
    trait_table: Floats,
    output: Floats,
    scores: Floats,
) -> None:
    """Add one network's class scores for each strand to `scores`."""
    pooled = cython.declare(cython.short[1024])
    hidden = cython.declare(cython.float[1024])
    active = cython.declare(cython.int[1024])
    totals = cython.declare(cython.float[1024])
    filters: Size = table.shape[1]
    units: Size = dense.shape[0]
    classes: Size = output.shape[1]
    strand: Size
    position: Size
    unit: Size
    i: Size
    with cython.nogil:
        for strand in range(traits.shape[0]):
            for i in range(filters):
                pooled[i] = 0
            for position in range(strand_starts[strand], strand_starts[strand + 1]):
                a: cython.p_short = cython.address(table[rows[position, 0], 0])
                b: cython.p_short = cython.address(table[rows[position, 1], 0])
                c: cython.p_short = cython.address(table[rows[position, 2], 0])
                d: cython.p_short = cython.address(table[rows[position, 3], 0])
                e: cython.p_short = cython.address(table[rows[position, 4], 0])
                f: cython.p_short = cython.address(table[rows[position, 5], 0])
                for i in range(filters):
                    response: cython.short = a[i] + b[i] + c[i] + d[i] + e[i] + f[i]
                    pooled[i] = response if response > pooled[i] else pooled[i]

            # Four units at a time, so that each pooled value is loaded once for four products.
            for unit in range(0, units, 4):
                a, b = cython.address(dense[unit, 0]), cython.address(dense[unit + 1, 0])
                c, d = cython.address(dense[unit + 2, 0]), cython.address(dense[unit + 3, 0])
                sum_a: cython.int = 0
                sum_b: cython.int = 0
                sum_c: cython.int = 0
                sum_d: cython.int = 0
                for i in range(filters):
                    sum_a += pooled[i] * a[i]
                    sum_b += pooled[i] * b[i]
                    sum_c += pooled[i] * c[i]
                    sum_d += pooled[i] * d[i]
                hidden[unit], hidden[unit + 1] = scale * sum_a, scale * sum_b
                hidden[unit + 2], hidden[unit + 3] = scale * sum_c, scale * sum_d
            for i in range(6):
                weights: cython.p_float = cython.address(trait_table[traits[strand, i], 0])
                for unit in range(units):
                    hidden[unit] += weights[unit]

            for i in range(classes):
                totals[i] = 0
            n_active: Size = 0
            for unit in range(units):
                active[n_active] = unit
                n_active += hidden[unit] > 0
            for unit in range(n_active):
                weights = cython.address(output[active[unit], 0])
                value: cython.float = hidden[active[unit]]
                for i in range(classes):
                    totals[i] += value * weights[i]
            for i in range(classes):
                scores[strand, i] += totals[i]


def pool_for_training(
    strand_starts: Starts, rows: Integers, table: Floats, pooled: Floats, winners: Integers
) -> None:
    """Each filter's strongest response above zero on each strand, and its position (-1 if none)."""
    best = cython.declare(cython.float[1024])
    where = cython.declare(cython.int[1024])
    filters: Size = table.shape[1]
    strand: Size
    position: cython.int
    i: Size
    with cython.nogil:
        for strand in range(pooled.shape[0]):
            for i in range(filters):
                best[i], where[i] = 0, -1
            for position in range(strand_starts[strand], strand_starts[strand + 1]):
                a: cython.p_float = cython.address(table[rows[position, 0], 0])
                b: cython.p_float = cython.address(table[rows[position, 1], 0])
                c: cython.p_float = cython.address(table[rows[position, 2], 0])
                d: cython.p_float = cython.address(table[rows[position, 3], 0])
                e: cython.p_float = cython.address(table[rows[position, 4], 0])
                f: cython.p_float = cython.address(table[rows[position, 5], 0])
                for i in range(filters):
                    response: cython.float = a[i] + b[i] + c[i] + d[i] + e[i] + f[i]
                    wins: cython.int = -cython.cast(cython.int, response > best[i])
                    where[i] = (position & wins) | (where[i] & ~wins)
                    best[i] = response if response > best[i] else best[i]
            for i in range(filters):
                pooled[strand, i], winners[strand, i] = best[i], where[i]


def table_gradient(rows: Integers, winners: Integers, errors: Floats, gradient: Floats) -> None:
    """Add each pooled value's error to the rows of the position that won; `gradient` is filters by rows."""
    strand: Size
    first: Size
    i: Size
    tap: Size
    with cython.nogil:
        # Sixteen filters at a time stay in the cache.
        for first in range(0, errors.shape[1], 16):
            for strand in range(errors.shape[0]):
                for i in range(first, min(first + 16, errors.shape[1])):
                    if winners[strand, i] >= 0:
                        for tap in range(6):
                            gradient[i, rows[winners[strand, i], tap]] += errors[strand, i]
