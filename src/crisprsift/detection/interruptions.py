"""Arrays that an insertion sequence or an assembler's gap has split."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import ne

from crisprsift.core.arrays import Array, Flag, is_gap
from crisprsift.sequence.composition import differences

# Insertion sequences have 700 to 2,500 nt, and a few up to 3,500. Nearly all cas operons are longer.
_LONGEST_INSERT = 3500
_MAX_REPEAT_DIFFERENCES = 2
# Each part finds its repeat's ends for itself.
_END_SLACK = 4
# Two whole arrays of one repeat each start with a leader, and those are alike. Unrelated flanks share no such word.
_LEADER_LENGTH = 60
_LEADER_WORD = 11


def mark_parts(arrays: list[Array]) -> list[Array]:
    """One contig's arrays, from left to right. Each of a run that was once one array gets the range of all."""
    marked = list(arrays)
    for run in (run for chain in _chains(arrays) for run in _runs(chain, arrays)):
        whole = arrays[run[0]].start, arrays[run[-1]].end
        for at in run if len(run) > 1 else ():
            marked[at] = replace(arrays[at].flagged(Flag.INTERRUPTED), whole_range=whole)
    return marked


def _chains(arrays: list[Array]) -> Iterator[list[int]]:
    """Neighbours of one repeat. A look-alike inside the insert doesn't part them."""
    runs: list[list[int]] = []
    for at, array in enumerate(arrays):
        yield from (run for run in runs if array.start - arrays[run[-1]].end > _LONGEST_INSERT)
        runs = [run for run in runs if array.start - arrays[run[-1]].end <= _LONGEST_INSERT]
        for run in runs:
            if arrays[run[-1]].end < array.start and _have_one_repeat(arrays[run[-1]], array):
                run.append(at)
                break
        else:
            runs.append([at])
    yield from runs


def _runs(chain: list[int], arrays: list[Array]) -> Iterator[list[int]]:
    """A chain, cut at each flank that is like its outer ones. The inner ones are alike if one element came twice."""
    first, last = arrays[chain[0]], arrays[chain[-1]]
    run = chain[:1]
    for before, at in pairwise(chain):
        left, right = arrays[before], arrays[at]
        repeats = f"{left.consensus},{right.consensus}"
        if _are_related(
            first.left_flank[-_LEADER_LENGTH:], right.left_flank[-_LEADER_LENGTH:], repeats
        ) or _are_related(left.right_flank[:_LEADER_LENGTH], last.right_flank[:_LEADER_LENGTH], repeats):
            yield run
            run = []
        run.append(at)
    yield run


def _have_one_repeat(left: Array, right: Array) -> bool:
    one, other = left.consensus, right.consensus
    if min(left.n_repeats, right.n_repeats) <= 2 or abs(len(one) - len(other)) > 2 * _END_SLACK:
        return False
    return differences(one, other) <= _MAX_REPEAT_DIFFERENCES or any(
        sum(map(ne, one[max(shift, 0) :], other[max(-shift, 0) :])) <= _MAX_REPEAT_DIFFERENCES
        for shift in range(-_END_SLACK, _END_SLACK + 1)
        if abs(len(one) - shift - len(other)) <= _END_SLACK
    )


def _are_related(one: str, other: str, repeats: str) -> bool:
    """An insertion may leave a piece of a copy on each side, which is no leader."""
    words = (one[at : at + _LEADER_WORD] for at in range(len(one) - _LEADER_WORD + 1))
    return any(word in other and word not in repeats and not is_gap(word) for word in words)
