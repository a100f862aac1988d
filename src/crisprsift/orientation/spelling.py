"""Repeats as the words that they are spelt with."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from crisprsift.orientation.words import list_words
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.encoding import encode

Integers = NDArray[np.int64]
Vocabulary = NDArray[np.uint8]

# Wider than any repeat.
_WHOLE = 1000
# (word length, width of a zone, zones): a word counts for the zone that it ends in, from the 3' end.
# Narrow zones see the tag that Cas6 leaves on a crRNA; wide ones bear with misplaced boundaries.
_WORD_TABLES = ((1, 1, 20), (3, 1, 12), (4, 6, 3), (5, _WHOLE, 1), (6, _WHOLE, 1), (7, _WHOLE, 1))
WORD_FEATURES = sum(4**length * zones for length, _, zones in _WORD_TABLES)
# About a tenth of all words of this length occur in the repeats that the model learns from.
FAMILIAR_LENGTH = 11
# About a hundredth of all words of this length occur in the verified repeats.
VERIFIED_LENGTH = 10


class Words:
    """The words of some repeats, then of their mirror images."""

    def __init__(self, repeats: Sequence[str]) -> None:
        self._codes, self._starts = encode([*repeats, *map(reverse_complement, repeats)])

    def _list(self, length: int, width: int, zones: int) -> tuple[Integers, Integers]:
        words, bounds = np.empty(len(self._codes), np.int64), np.empty_like(self._starts)
        list_words(self._codes, self._starts, length, width, zones, words, bounds)
        return words[: bounds[-1]], bounds

    def features(self) -> Iterator[tuple[Integers, Integers]]:
        """For each table, the features end to end, and where each sequence's start and end."""
        offset = 0
        for length, width, zones in _WORD_TABLES:
            words, bounds = self._list(length, width, zones)
            yield words + offset, bounds
            offset += 4**length * zones

    def balance(self, weights: NDArray[np.int16]) -> Integers:
        """The weight of each repeat's words, less that of its mirror image's."""
        totals = np.sum([_sums(weights[words], bounds) for words, bounds in self.features()], axis=0)
        return np.subtract(*np.split(totals, 2))

    def vocabulary(self, length: int, both_strands: bool) -> Vocabulary:
        """A bit for each word of that length, set if it occurs."""
        words, bounds = self._list(length, _WHOLE, 1)
        occurs = np.zeros(4**length, bool)
        occurs[words if both_strands else words[: bounds[len(bounds) // 2]]] = True
        return np.packbits(occurs, bitorder="little")

    def familiarity(self, vocabulary: Vocabulary) -> NDArray[np.float64]:
        """The share of each repeat's words that are in the vocabulary, which holds both strands."""
        words, bounds = self._list(FAMILIAR_LENGTH, _WHOLE, 1)
        known = _sums(_are_known(words, vocabulary), bounds)
        return np.split(known / np.maximum(np.diff(bounds), 1), 2)[0]

    def cover(self, vocabulary: Vocabulary) -> list[NDArray[np.float64]]:
        """The share of each repeat's bases that lie in a word of the vocabulary, then that of its mirror image's."""
        words, bounds = self._list(VERIFIED_LENGTH, _WHOLE, 1)
        known = np.flatnonzero(_are_known(words, vocabulary))
        rows = np.searchsorted(bounds, known, "right") - 1
        # A word covers the bases that the last known one didn't. Rows are set a word apart.
        steps = np.diff(known + rows * VERIFIED_LENGTH, prepend=-VERIFIED_LENGTH)
        covered = np.bincount(rows, np.minimum(steps, VERIFIED_LENGTH), len(bounds) - 1)
        return np.split(covered / np.maximum(np.diff(self._starts), 1), 2)


def _are_known(words: Integers, vocabulary: Vocabulary) -> Integers:
    return vocabulary[words >> 3] >> (words & 7) & 1


def _sums(values: NDArray[np.integer], bounds: Integers) -> Integers:
    running = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[bounds])
