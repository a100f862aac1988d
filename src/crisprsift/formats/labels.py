"""What exported arrays, repeats and spacers are called, so that every format calls them alike."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from crisprsift.core.arrays import Array, Flag

_WHITE_SPACE = re.compile(r"[\s\x00-\x1f\x7f]")
# Each flag's end copy, the spacer beside it (counted from the same end), and what each is marked with.
_MARKS = {
    Flag.PARTIAL_FIRST: {0: "partial"},
    Flag.PARTIAL_LAST: {-1: "partial"},
    Flag.DEGENERATE_FIRST: {0: "degenerate", 1: "beside_degenerate"},
    Flag.DEGENERATE_LAST: {-1: "degenerate", -2: "beside_degenerate"},
}


class Elements(NamedTuple):
    """An array's repeats (even indices) and spacers (odd), in the direction of transcription."""

    sequences: list[str]
    starts: list[int]
    ends: list[int]
    marks: dict[int, str]

    @classmethod
    def of(cls, array: Array) -> "Elements":
        oriented = transcribed(array)
        sequences = [""] * (len(array.repeats) + len(array.spacers))
        sequences[::2], sequences[1::2] = oriented.repeats, oriented.spacers
        lengths = list(map(len, sequences))
        if array.strand == "-":
            edges = list(accumulate(lengths, sub, initial=array.end + 1))
            starts, stops = edges[1:], edges[:-1]
        else:
            edges = list(accumulate(lengths, initial=array.start))
            starts, stops = edges[:-1], edges[1:]
        marks = {
            index % len(sequences): mark
            for flag, marked in _MARKS.items()
            if sequences and flag in oriented.flags
            for index, mark in marked.items()
            if -len(sequences) <= index < len(sequences)
        }
        return cls(sequences, starts, [stop - 1 for stop in stops], marks)


@cache
def element_name(index: int) -> str:
    return f"{'spacer' if index % 2 else 'repeat'}{index // 2 + 1}"


def transcribed(array: Array) -> Array:
    """The array as it is transcribed; on the forward strand if that is unknown."""
    return array.reverse_complement() if array.strand == "-" else array


def with_ids(arrays: Iterable[Array]) -> Iterator[tuple[str, Array]]:
    """Each array's `array_id` as one word. A table that holds a locus twice gets `.2` on the second."""
    seen: dict[str, int] = {}
    for array in arrays:
        name = one_word(array.array_id)
        seen[name] = count = seen.get(name, 0) + 1
        yield name if count == 1 else f"{name}.{count}", array


def one_word(text: str) -> str:
    return percent_encode(_WHITE_SPACE, text)


def percent_encode(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)
