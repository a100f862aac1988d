"""What an array's two ends and its spacers say about its strand."""

from collections.abc import Sequence
from math import sqrt
from operator import ne, sub
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array, Flag, is_gap
from crisprsift.sequence.dna import gc_content

ARRAY_FEATURES = (
    "last_copy_worn", "next_to_last_copy_worn", "last_end_seen", "leader_at_rich", "spacers_a_over_t",
    "spacers_g_over_c",
)  # fmt: skip
# Beyond this many mismatches a copy is simply degenerate.
_MAX_WEAR = 8
_MIN_FLANK = 50
# Base skew is shrunk as if by this many unbiased bases, so that a spacer or two say little.
_SKEW_PRIOR = 300


class Ends(NamedTuple):
    """Whether each end is the array's own, and not a contig's end, a gap or an insertion."""

    left: bool
    right: bool


def real_ends(arrays: Sequence[Array]) -> list[Ends]:
    return list(map(_real_ends, arrays))


def _real_ends(array: Array) -> Ends:
    flags = array.flags
    # A part that has lost its `whole_range` may face the insertion with either end.
    first, last = array.whole_range or ((0, 0) if Flag.INTERRUPTED in flags else (array.start, array.end))
    is_cut_left = Flag.CONTIG_START in flags or Flag.PARTIAL_FIRST in flags or is_gap(array.left_flank)
    is_cut_right = Flag.CONTIG_END in flags or Flag.PARTIAL_LAST in flags or is_gap(array.right_flank)
    return Ends(first == array.start and not is_cut_left, last == array.end and not is_cut_right)


def array_features(arrays: Sequence[Array], ends: Sequence[Ends]) -> NDArray[np.float64]:
    """`ARRAY_FEATURES` of each array; 0 for what the array doesn't show."""
    rows = [
        (*_worn_end(array, own), _leader(array, own), *_spacer_skews(array))
        for array, own in zip(arrays, ends, strict=True)
    ]
    return np.array(rows, np.float64).reshape(-1, len(ARRAY_FEATURES))


def _worn_end(array: Array, ends: Ends) -> tuple[float, ...]:
    """New copies arise at the leader, so the oldest and most mutated ones are transcribed last.

    Where only one end is seen, its lack of wear counts too.
    """
    if len(array.repeats) < 3:
        return 0, 0, 0

    def measures(outer: int, inner: int, is_real: bool) -> tuple[float, ...]:
        if not is_real:
            return 0, 0, 0
        return _wear(array.repeats[outer], array.consensus), _wear(array.repeats[inner], array.consensus), 1

    return tuple(map(sub, measures(-1, -2, ends.right), measures(0, 1, ends.left)))


def _wear(copy: str, consensus: str) -> float:
    if copy == consensus:
        return 0
    mismatches = min(sum(map(ne, copy, consensus)), sum(map(ne, copy[::-1], consensus[::-1])))
    return sqrt(min(mismatches + abs(len(copy) - len(consensus)), _MAX_WEAR))


def _leader(array: Array, ends: Ends) -> float:
    """The leader, which holds the promoter, has more A and T than the other flank."""
    if not all(ends) or min(len(array.left_flank), len(array.right_flank)) < _MIN_FLANK:
        return 0
    return gc_content(array.right_flank) - gc_content(array.left_flank)


def _spacer_skews(array: Array) -> tuple[float, float]:
    bases = "".join(array.spacers)
    a, c, g, t = map(bases.count, "ACGT")
    return (a - t) / (a + t + _SKEW_PRIOR), (g - c) / (g + c + _SKEW_PRIOR)
