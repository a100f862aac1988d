"""The strand model: log-odds for the forward strand from a repeat, an array's shape and its cas genes.

Every term is a measure of one strand less the same measure of the other, so a mirror image gets the opposite.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array
from crisprsift.core.findings import CasEvidence
from crisprsift.models.bundled import BUNDLED_DATA
from crisprsift.models.storage import MANIFEST, StoredModel, file_checksum
from crisprsift.orientation.shapes import Ends, array_features
from crisprsift.orientation.spelling import Vocabulary, Words

MODEL_KIND = "orientation"
# Weights and log-odds are whole thousandths, whose sums don't depend on their order.
SCALE = 1000

# The next values were chosen with benchmarks/strand.py, on the families that it doesn't set aside.
# Any sequence has words that lean one way, so a repeat is trusted as far as its longer words were seen
# in training: (shares of them, trust at each).
_SHORT_TRUST = ((0.12, 0.5), (0.2, 2.0))
# Nearly all wrong calls are of long repeats of new families, whose two ends are alike in type II.
_LONG_TRUST = ((0.12, 0.55, 0.9), (0.08, 0.6, 1.0))
# From the one length to the other, a short repeat turns into a long one.
_SHORT_AND_LONG = (32, 35)
# A repeat matches the verified ones if their words cover this share of it, and this much less of its mirror image.
_MIN_COVER = 0.8
_MIN_COVER_MARGIN = 0.25
# Enough to outweigh an array's shape and leave a call.
VERIFIED_ODDS = 6.5

# II-C arrays take new spacers at the end that is transcribed last, so their shape would mislead.
SHAPELESS_SUBTYPES = ("II-C",)
# As far as the genes lie from the arrays that their weights are learnt on.
_MAX_GENE_DISTANCE = 20_000


class StrandModel(NamedTuple):
    word_weights: NDArray[np.int16]
    vocabulary: Vocabulary
    verified_words: Vocabulary
    """Of the verified repeats, as they are transcribed."""
    thin_subtypes: NDArray[np.str_]
    """Those with too few oriented repeats to learn from. Their likeness to other repeats would mislead."""
    array_weights: NDArray[np.float64]
    gene_subtypes: NDArray[np.str_]
    gene_weights: NDArray[np.int16]
    """For each of those subtypes, the log-odds that an array points the way of its genes."""

    def repeat_odds(
        self, repeats: Sequence[str], subtypes: Sequence[str] = ()
    ) -> tuple[list[int], list[int]]:
        """From each repeat's match to the verified ones, and from its words."""
        words = Words(repeats)
        forward, reverse = words.cover(self.verified_words)
        is_match = (np.maximum(forward, reverse) >= _MIN_COVER) & (
            abs(forward - reverse) >= _MIN_COVER_MARGIN
        )
        odds = words.balance(self.word_weights) / SCALE
        familiarity = words.familiarity(self.vocabulary)
        short, long = np.interp(familiarity, *_SHORT_TRUST), np.interp(familiarity, *_LONG_TRUST)
        odds *= short + (long - short) * np.interp(list(map(len, repeats)), _SHORT_AND_LONG, (0, 1))
        odds[_places(subtypes, self.thin_subtypes.tolist())] = 0
        return _whole(np.sign(forward - reverse) * is_match * VERIFIED_ODDS), _whole(odds)

    def shape_odds(
        self, arrays: Sequence[Array], ends: Sequence[Ends], subtypes: Sequence[str] = ()
    ) -> list[int]:
        odds = (array_features(arrays, ends) * self.array_weights).sum(axis=1)
        odds[_places(subtypes, SHAPELESS_SUBTYPES)] = 0
        return _whole(odds)

    def gene_odds(self, cas: CasEvidence | None) -> int:
        """0 unless every system nearby is of a reliable subtype, and the repeat may be theirs."""
        if not cas or cas.strand not in ("+", "-") or cas.agreement == "disagree":
            return 0
        if cas.distance is None or cas.distance > _MAX_GENE_DISTANCE:
            return 0
        weights = dict(zip(self.gene_subtypes.tolist(), self.gene_weights.tolist(), strict=True))
        weight: int = min(weights.get(subtype, 0) for subtype in cas.systems or (cas.subtype,))
        return weight if cas.strand == "+" else -weight


@cache
def bundled_model() -> StrandModel:
    return StrandModel(**StoredModel.load(MODEL_KIND).weights)


def bundled_checksums() -> dict[str, str]:
    return {MODEL_KIND: file_checksum(BUNDLED_DATA / MODEL_KIND / MANIFEST)}


def _places(subtypes: Sequence[str], wanted: Sequence[str]) -> list[int]:
    chosen = set(wanted)
    return [at for at, subtype in enumerate(subtypes) if subtype in chosen]


def _whole(odds: NDArray[np.float64]) -> list[int]:
    whole: list[int] = np.rint(odds * SCALE).astype(np.int64).tolist()
    return whole
