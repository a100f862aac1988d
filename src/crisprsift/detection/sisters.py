"""Pieces of arrays, whose few copies leave their ends in doubt, set by a longer array of the same sample."""

from collections import defaultdict
from collections.abc import Container, Iterator
from operator import ne

from crisprsift.core.arrays import Array, Flag
from crisprsift.detection.circles import SURROUNDINGS
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.refinement import Candidate, has_array_shape
from crisprsift.detection.relaying import Surroundings
from crisprsift.sequence.composition import differences
from crisprsift.sequence.dna import canonical, reverse_complement

# From this many copies on, an array's own columns are seldom wrong.
SURE_COPIES = 8
_WORD = 10
# Sisters share this much of the shorter one's repeat, with this share of mismatches at most.
_OVERLAP = 0.75
_MISMATCHES = 0.12
# Of the repeats that share a word, only this many of the longest arrays' are tried.
_MOST_TRIED = 4


def follow_sisters(arrays: list[Array], circular: Container[str], options: DetectionOptions) -> list[Array]:
    """An array with its full surroundings, as on any of the `circular` contigs, stays a function of those alone."""
    pieces = [at for at, array in enumerate(arrays) if _is_piece(array) and array.contig not in circular]
    if not pieces:
        return arrays
    sisters = _Sisters(array for array in arrays if array.n_repeats >= SURE_COPIES)
    arrays = list(arrays)
    for at in pieces:
        if moved := _set_by(arrays[at], sisters, options):
            neighbours = (*arrays[max(0, at - 1) : at], *arrays[at + 1 : at + 2])
            if not any(moved.overlaps(other) for other in neighbours):
                arrays[at] = moved
    return arrays


def _is_piece(array: Array) -> bool:
    is_near_an_end = array.start <= SURROUNDINGS or (array.contig_length or 0) - array.end < SURROUNDINGS
    return 2 < array.n_repeats < SURE_COPIES and is_near_an_end


class _Sisters:
    def __init__(self, arrays: Iterator[Array]) -> None:
        copies: dict[str, int] = defaultdict(int)
        for array in arrays:
            copies[canonical(array.consensus)] += array.n_repeats
        # By each word: the rank of a repeat that has it, the repeat as it reads there, and the word's place.
        self._by_word: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
        for rank, repeat in enumerate(sorted(copies, key=lambda repeat: (-copies[repeat], repeat))):
            for strand in (repeat, reverse_complement(repeat)):
                for at in range(len(strand) - _WORD + 1):
                    if len(holders := self._by_word[strand[at : at + _WORD]]) < _MOST_TRIED:
                        holders.append((rank, strand, at))

    def nearest(self, repeat: str) -> tuple[str, int] | None:
        """The sister's repeat that differs least, and where it starts, counted from this one's start."""
        placed = {
            (rank, sister, at - place)
            for at in range(len(repeat) - _WORD + 1)
            for rank, sister, place in self._by_word.get(repeat[at : at + _WORD], ())
        }
        fits = []
        for rank, sister, shift in placed:
            own, other = repeat[max(shift, 0) :], sister[max(-shift, 0) :]
            overlap, mismatches = min(len(own), len(other)), sum(map(ne, own, other))
            if overlap >= _OVERLAP * min(len(repeat), len(sister)) and mismatches <= _MISMATCHES * overlap:
                # Ends that differ are what is to be mended, so they count for less than a mismatch.
                fits.append((2 * mismatches + (overlap < len(sister)), rank, shift, sister))
        return (min(fits)[3], min(fits)[2]) if fits else None


def _set_by(piece: Array, sisters: _Sisters, options: DetectionOptions) -> Array | None:
    around = Surroundings(piece)
    turned, context = around.array, around.text
    found = sisters.nearest(turned.consensus)
    if not found or (len(found[0]), found[1]) == (len(turned.consensus), 0):
        return None
    sister, shift = found
    length = len(turned.consensus)
    spans = list(map(list, around.spans))
    if Flag.PARTIAL_FIRST in turned.flags:
        spans[0][0] = spans[0][1] - length
    if Flag.PARTIAL_LAST in turned.flags:
        spans[-1][1] = spans[-1][0] + length
    # Its own bases, where it has them.
    repeat = (
        sister[: max(-shift, 0)]
        + turned.consensus[max(shift, 0) : shift + len(sister)]
        + sister[length - shift :]
    )
    copies = []
    for start, end in ((start + shift, end + shift + len(sister) - length) for start, end in spans):
        if start < len(context) and end > 0:
            seen = repeat[max(-start, 0) : len(repeat) - max(end - len(context), 0)]
            copies.append((start, end, differences(context[max(start, 0) : end], seen)))
    candidate = Candidate(repeat.encode(), copies)
    if not has_array_shape(candidate, options) or min(candidate.gaps()) < 1:
        return None
    return around.laid(candidate)
