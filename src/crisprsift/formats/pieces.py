"""Arrays in pieces, for the formats that know neither circular contigs nor gaps."""

from collections.abc import Iterator
from typing import NamedTuple

from crisprsift.core.arrays import Array, Flag, Mark, Part


class Piece(NamedTuple):
    """1-based and inclusive, as are the ranges of the copies in it."""

    start: int
    end: int
    copies: list[tuple[int, int]]


def either_side_of_origin(array: Array) -> Iterator[Piece]:
    """The array itself, unless it spans the origin."""
    copies = [(part.start, part.end) for part in array.parts() if part.is_repeat]
    size = array.contig_length
    if Flag.SPANS_ORIGIN not in array.flags or not size:
        yield Piece(array.start, array.end, copies)
        return
    for first, last, shift in ((array.start, size, 0), (size + 1, array.end, size)):
        inside = [
            (max(start, first) - shift, min(end, last) - shift)
            for start, end in copies
            if start <= last and end >= first
        ]
        yield Piece(*((inside[0][0], inside[-1][1]) if inside else (first - shift, last - shift)), inside)


def between_gaps(array: Array) -> Iterator[list[Part]]:
    """Each run of parts that holds a spacer and no gap."""
    run: list[Part] = []
    for part in array.parts():
        if part.mark is Mark.GAP:
            yield from [run] * (len(run) > 1)
            run = []
        else:
            run.append(part)
    yield from [run] * (len(run) > 1)
