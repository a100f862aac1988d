"""Arrays that an insertion sequence or an assembler's gap has split."""

from collections.abc import Iterator
from dataclasses import replace

from crisprsift.core.arrays import Array, Flag, is_gap
from crisprsift.sequence.composition import differences

# Insertion sequences have 700 to 2,500 nt, and a few up to 3,500. Nearly all cas operons are longer.
_LONGEST_INSERT = 3500
_MAX_REPEAT_DIFFERENCES = 2
# Two whole arrays of one repeat each start with a leader, and those are alike. Unrelated flanks share no such word.
_LEADER_LENGTH = 60
_LEADER_WORD = 11


def mark_parts(arrays: list[Array]) -> list[Array]:
    """One contig's arrays, from left to right. Each of a run that was once one array gets the range of all."""
    marked = list(arrays)
    for run in _runs(arrays) if len(arrays) > 1 else ():
        whole = arrays[run[0]].start, arrays[run[-1]].end
        for at in run if len(run) > 1 else ():
            marked[at] = replace(arrays[at].flagged(Flag.INTERRUPTED), whole_range=whole)
    return marked


def _runs(arrays: list[Array]) -> Iterator[list[int]]:
    """A look-alike inside the insert doesn't end a run."""
    runs: list[list[int]] = []
    for at, array in enumerate(arrays):
        yield from (run for run in runs if array.start - arrays[run[-1]].end > _LONGEST_INSERT)
        runs = [run for run in runs if array.start - arrays[run[-1]].end <= _LONGEST_INSERT]
        for run in runs:
            if _have_one_repeat(arrays[run[-1]], array) and not _have_own_leaders(arrays[run[-1]], array):
                run.append(at)
                break
        else:
            runs.append([at])
    yield from runs


def _have_one_repeat(left: Array, right: Array) -> bool:
    return (
        min(left.n_repeats, right.n_repeats) > 2
        and abs(len(left.consensus) - len(right.consensus)) <= _MAX_REPEAT_DIFFERENCES
        and differences(left.consensus, right.consensus) <= _MAX_REPEAT_DIFFERENCES
    )


def _have_own_leaders(left: Array, right: Array) -> bool:
    return _are_related(
        left.left_flank[-_LEADER_LENGTH:], right.left_flank[-_LEADER_LENGTH:]
    ) or _are_related(left.right_flank[:_LEADER_LENGTH], right.right_flank[:_LEADER_LENGTH])


def _are_related(one: str, other: str) -> bool:
    words = (one[at : at + _LEADER_WORD] for at in range(len(one) - _LEADER_WORD + 1))
    return any(word in other and not is_gap(word) for word in words)
