"""The strand model.

The repeat and the array each give log-odds for the forward strand, and the two add up. Every term is
a measure of one strand less the same measure of the other, so a mirror image gets the opposite call.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import log, sqrt
from operator import ne
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array, Flag
from crisprsift.models.storage import StoredModel
from crisprsift.orientation.words import list_words
from crisprsift.sequence.dna import gc_content, reverse_complement
from crisprsift.sequence.encoding import encode

Integers = NDArray[np.int64]

MODEL_KIND = "orientation"
# A strand is called at this probability. docs/strand.md gives the accuracy that results.
MIN_PROBABILITY = 0.9
# Word weights are whole thousandths, whose sums don't depend on their order.
WEIGHT_SCALE = 1000

# Wider than any repeat.
_WHOLE = 1000
# (word length, width of a zone, zones): a word counts for the zone that it ends in, from the 3' end.
# Narrow zones see the tag that Cas6 leaves on a crRNA; wide ones bear with misplaced boundaries.
_WORD_TABLES = ((1, 1, 20), (3, 1, 12), (4, 6, 3), (5, _WHOLE, 1), (6, _WHOLE, 1))
WORD_FEATURES = sum(4**length * zones for length, _, zones in _WORD_TABLES)

# Any sequence has words that lean one way, so a repeat is trusted as far as its longer words were seen
# in training: (shares of them, trust at each). About a tenth of a random sequence's are.
FAMILIAR_LENGTH = 11
_TRUST = ((0.2, 0.5), (0.4, 1.0))

ARRAY_FEATURES = (
    "last_copy_worn", "next_to_last_copy_worn", "leader_at_rich", "spacers_a_over_t", "spacers_g_over_c",
)  # fmt: skip
# Beyond this many mismatches a copy is simply degenerate.
_MAX_WEAR = 8
_MIN_FLANK = 50
# Base skew is shrunk as if by this many unbiased bases, so that a spacer or two say little.
_SKEW_PRIOR = 300
_OPEN_ENDED = frozenset((Flag.CONTIG_START, Flag.CONTIG_END, Flag.PARTIAL_FIRST, Flag.PARTIAL_LAST))


class StrandModel(NamedTuple):
    word_weights: NDArray[np.int16]
    vocabulary: NDArray[np.uint8]
    array_weights: NDArray[np.float64]
    thin_subtypes: NDArray[np.str_]
    """Those with too few oriented repeats to learn from. Their likeness to other repeats would mislead."""

    def repeat_log_odds(self, repeats: Sequence[str], subtypes: Sequence[str] = ()) -> NDArray[np.float64]:
        words = Words(repeats)
        odds = words.balance(self.word_weights) / WEIGHT_SCALE
        odds *= np.interp(words.familiarity(self.vocabulary), *_TRUST)
        thin = set(self.thin_subtypes.tolist())
        odds[[at for at, subtype in enumerate(subtypes) if subtype in thin]] = 0
        return odds

    def log_odds(self, arrays: Sequence[Array], subtypes: Sequence[str] = ()) -> NDArray[np.float64]:
        from_repeat = self.repeat_log_odds([array.consensus for array in arrays], subtypes)
        return from_repeat + (array_features(arrays) * self.array_weights).sum(axis=1)


@cache
def bundled_model() -> StrandModel:
    return StrandModel(**StoredModel.load(MODEL_KIND).weights)


def predict_strands(arrays: Sequence[Array], subtypes: Sequence[str] = ()) -> list[str]:
    """`+`, `-` or `.` (unsure) for each array, given its likeliest subtype."""
    return call_strands(bundled_model().log_odds(arrays, subtypes))


def repeat_strands(repeats: Sequence[str], subtypes: Sequence[str] = ()) -> list[str]:
    """`+` for each upper-case repeat that reads as it is transcribed, `-` if reversed, `.` if unsure.

    Given each repeat's likeliest subtype, it abstains on the subtypes that it hasn't learnt.
    """
    return call_strands(bundled_model().repeat_log_odds(repeats, subtypes))


def call_strands(log_odds: NDArray[np.float64]) -> list[str]:
    needed = log(MIN_PROBABILITY / (1 - MIN_PROBABILITY))
    return ["+" if odds >= needed else "-" if odds <= -needed else "." for odds in log_odds.tolist()]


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

    def vocabulary(self) -> NDArray[np.uint8]:
        """A bit for each word of `FAMILIAR_LENGTH`, set if it occurs."""
        occurs = np.zeros(4**FAMILIAR_LENGTH, bool)
        occurs[self._list(FAMILIAR_LENGTH, _WHOLE, 1)[0]] = True
        return np.packbits(occurs, bitorder="little")

    def familiarity(self, vocabulary: NDArray[np.uint8]) -> NDArray[np.float64]:
        """The share of each repeat's words that are in the vocabulary, which holds both strands."""
        words, bounds = self._list(FAMILIAR_LENGTH, _WHOLE, 1)
        known = _sums(vocabulary[words >> 3] >> (words & 7) & 1, bounds)
        return np.split(known / np.maximum(np.diff(bounds), 1), 2)[0]


def _sums(values: NDArray[np.integer], bounds: Integers) -> Integers:
    running = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[bounds])


def array_features(arrays: Sequence[Array]) -> NDArray[np.float64]:
    """`ARRAY_FEATURES` of each array; 0 for what the array doesn't show."""
    rows = [(*_worn_end(array), _leader(array), *_spacer_skews(array)) for array in arrays]
    return np.array(rows, np.float64).reshape(-1, len(ARRAY_FEATURES))


def _worn_end(array: Array) -> tuple[float, float]:
    """New copies arise at the leader, so the oldest and most mutated ones are transcribed last."""
    copies = array.repeats
    if len(copies) < 3 or not _OPEN_ENDED.isdisjoint(array.flags):
        return 0, 0
    first, second, next_to_last, last = (_wear(copies[at], array.consensus) for at in (0, 1, -2, -1))
    return last - first, next_to_last - second


def _wear(copy: str, consensus: str) -> float:
    if copy == consensus:
        return 0
    mismatches = min(sum(map(ne, copy, consensus)), sum(map(ne, copy[::-1], consensus[::-1])))
    return sqrt(min(mismatches + abs(len(copy) - len(consensus)), _MAX_WEAR))


def _leader(array: Array) -> float:
    """The leader, which holds the promoter, has more A and T than the other flank."""
    if min(len(array.left_flank), len(array.right_flank)) < _MIN_FLANK:
        return 0
    return gc_content(array.right_flank) - gc_content(array.left_flank)


def _spacer_skews(array: Array) -> tuple[float, float]:
    bases = "".join(array.spacers)
    a, c, g, t = map(bases.count, "ACGT")
    return (a - t) / (a + t + _SKEW_PRIOR), (g - c) / (g + c + _SKEW_PRIOR)
