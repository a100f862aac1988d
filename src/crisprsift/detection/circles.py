"""Arrays across the origin of a circular contig."""

from collections.abc import Callable
from dataclasses import replace

from crisprsift.core.arrays import Array, Flag

# An array depends on no more than this much to either side of it.
SURROUNDINGS = 1000

Search = Callable[[bytes], list[Array]]


def close_circle(contig: memoryview, arrays: list[Array], search: Search) -> list[Array]:
    """A contig's arrays, with those near its ends found again in the sequence that joins the two."""
    size = len(contig)
    before, after = _reach(arrays, size)
    joined = _across_origin(contig, before, after, search)
    if any(array.end - array.start >= size for array in joined):
        # The circle is all array, which then has no better start than the contig's.
        return arrays
    kept = [array for array in arrays if after < array.start <= size - before]
    return sorted([*kept, *joined], key=lambda array: array.start)


def mark_possible_circle(contig: memoryview, arrays: list[Array], search: Search) -> list[Array]:
    """For a contig that isn't known to be circular: flag the arrays that would go on across its ends."""
    at_ends = [
        array for array in arrays if Flag.CONTIG_START in array.flags or Flag.CONTIG_END in array.flags
    ]
    # The two ends of a piece of an array always fit.
    if not at_ends or {Flag.CONTIG_START, Flag.CONTIG_END} <= {*at_ends[0].flags}:
        return arrays
    size = len(contig)
    for joined in _across_origin(contig, *_reach(arrays, size), search):
        copies = [part for part in joined.parts() if part.is_repeat and not part.mark]
        if copies and copies[0].end <= size < copies[-1].start and joined.end - joined.start < size:
            return [
                array.flagged(Flag.MAY_SPAN_ORIGIN)
                if array.end > joined.start or array.start < joined.end - size
                else array
                for array in arrays
            ]
    return arrays


def _reach(arrays: list[Array], size: int) -> tuple[int, int]:
    """How far before and after the origin the arrays lie that may depend on it."""
    before = after = SURROUNDINGS
    for array in reversed(arrays):
        if array.end > size - before:
            before = size - array.start + 1 + SURROUNDINGS
    for array in arrays:
        if array.start <= after:
            after = array.end + SURROUNDINGS
    return before, after


def _across_origin(contig: memoryview, before: int, after: int, search: Search) -> list[Array]:
    """The arrays that start within `before` and `after` of the origin, or all if those two meet."""
    size = len(contig)
    first, last = (size - before + 1, size + after) if before + after < size else (1, size)
    # A small circle is unrolled several times.
    offset = first - 1 - SURROUNDINGS - min(before, size)
    stop = last + SURROUNDINGS + min(after, size)
    turns = range(offset // size * size, stop, size)
    unrolled = b"".join(contig[max(offset - turn, 0) : stop - turn] for turn in turns)
    found = []
    for array in search(unrolled):
        if first <= offset + array.start <= last or offset + array.start < first <= offset + array.end - size:
            start = (offset + array.start - 1) % size + 1
            moved = replace(array, start=start, end=start + array.end - array.start, contig_length=size)
            found.append(moved.flagged(Flag.SPANS_ORIGIN) if moved.end > size else moved)
    return found
