"""How the strand model is made.

Few repeats have a known orientation, and most of those are of three subtypes. So weaker evidence
(cas genes, the conserved 3' tag, worn ends) is pooled over similar repeats of one subtype, and the
model learns from every repeat that this orients clearly.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Hamming, Levenshtein
from rapidfuzz.process import cdist
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.detection import DetectionOptions
from crisprsift.formats.delimited import Table
from crisprsift.formats.samples import Sample
from crisprsift.models.storage import StoredModel, file_checksum
from crisprsift.orientation.model import (
    ARRAY_FEATURES,
    MODEL_KIND,
    WEIGHT_SCALE,
    WORD_FEATURES,
    StrandModel,
    Words,
    array_features,
)
from crisprsift.sequence.dna import canonical, is_dna, reverse_complement
from crisprsift.steps.detection import scan_samples

SOURCES = ("repeats/oriented.tsv", "repeats/typed.tsv", "loci.tsv", "loci.fna.gz")

# Votes are log-odds. Cas genes point the array's way at about four loci in five.
VERIFIED_VOTE = 6.0
TAG_VOTE = 2.0
CAS_VOTE = 1.4
# II-C and VI-A arrays are often transcribed against their genes, so those genes don't vote.
AGAINST_THE_GENES = ("II-C", "VI-A")
# The conserved 3' end of the repeat, which stays on the crRNA. I-E, I-F and type II rest on verified repeats.
_CAS6_TAGS = ("ATTGAAAC", "ATGTAAAT")
TAGS = {
    **dict.fromkeys(("I-A", "I-B", "I-C", "I-D", "I-G"), _CAS6_TAGS),
    **dict.fromkeys(("III-A", "III-B", "III-C", "III-D", "III-E", "III-F"), _CAS6_TAGS),
    "IV-A": ("GTTATCGG", "GTGAGCGG"),
    "V-A": ("TTGTAGAT",),
    "V-B": ("AGTGGCAC",),
    "V-F": _CAS6_TAGS,
    "V-K": ("GTTGAAAG",),
    "VI-A": ("ACTAAAAC",),
    "VI-D": ("TCTAAAAC",),
}
MAX_TAG_MISMATCHES = 2
MAX_TAG_SHIFT = 2

# The next values were chosen with benchmarks/strand.py.
# Two repeats are relatives within this share of edits, if the other strand is clearly further.
RELATIVE_EDITS = 0.33
STRAND_MARGIN = 3
NEIGHBOURS = 10
# At each step a repeat keeps its own vote, and takes this share of its relatives' mean.
SPREAD = 0.98
SPREAD_STEPS = 100
MIN_POOLED_VOTE = 1.0
# A subtype with fewer oriented repeats than this is not learnt, and its repeats don't decide a strand.
MIN_ORIENTED = 10
# An array whose repeat is this sure (95%) teaches what shapes mean.
CLEAR_LOG_ODDS = 3.0
# Inverse strength of the penalty on word weights.
REGULARISATION = 0.5


class Vote(NamedTuple):
    """Log-odds that the repeat reads as it is transcribed."""

    repeat: str
    subtype: str
    weight: float


class Locus(NamedTuple):
    """`cas_subtype` and `cas_strand` are empty unless one subtype's genes, on one strand, are near."""

    array: Array
    cas_subtype: str
    cas_strand: str


@dataclass(frozen=True)
class Evidence:
    verified: list[Vote]
    typed: list[Vote]
    loci: list[Locus]

    @classmethod
    def read(cls, folder: Path) -> "Evidence":
        verified = [Vote(*row, VERIFIED_VOTE) for row in _read_repeats(folder / SOURCES[0])]
        typed = [Vote(*row, _tag_vote(*row)) for row in _read_repeats(folder / SOURCES[1])]
        return cls(verified, typed, _read_loci(folder / SOURCES[2], folder / SOURCES[3]))

    def without(self, are_held_out: Callable[[list[str]], Iterable[bool]]) -> "Evidence":
        def keep(items: list[Any], repeats: list[str]) -> list[Any]:
            return [item for item, is_out in zip(items, are_held_out(repeats), strict=True) if not is_out]

        return Evidence(
            keep(self.verified, [vote.repeat for vote in self.verified]),
            keep(self.typed, [vote.repeat for vote in self.typed]),
            keep(self.loci, [locus.array.consensus for locus in self.loci]),
        )


def train(evidence: Evidence) -> StrandModel:
    """Nothing in it is random: the same evidence gives the same model."""
    arrays = [locus.array for locus in evidence.loci]
    votes = [*evidence.verified, *evidence.typed]
    for array, subtype, strand in evidence.loci:
        if strand and subtype not in AGAINST_THE_GENES:
            votes.append(Vote(array.consensus, subtype, CAS_VOTE if strand == "+" else -CAS_VOTE))
    # The repeats orient the arrays, which shows what an array's shape is worth; then the shapes vote too.
    first = _fit_words(votes)
    shapes, odds = array_features(arrays), first.repeat_log_odds([array.consensus for array in arrays])
    is_clear = np.abs(odds) >= CLEAR_LOG_ODDS
    if not is_clear.any():
        raise DataError("the repeats orient none of the loci, so there is nothing to learn from")
    array_weights = _fit(shapes[is_clear] * np.sign(odds[is_clear])[:, None], None, 100)
    for locus, weight in zip(evidence.loci, shapes @ array_weights, strict=True):
        if locus.cas_subtype:
            votes.append(Vote(locus.array.consensus, locus.cas_subtype, weight))
    return _fit_words(votes)._replace(array_weights=array_weights.round(3))


def save(model: StrandModel, data: Path, folder: Path) -> None:
    sources = {name: file_checksum(data / name) for name in SOURCES}
    settings = {"array_features": ARRAY_FEATURES}
    StoredModel(MODEL_KIND, settings, model._asdict(), {"sources": sources}).save(folder)


def _fit_words(votes: Iterable[Vote]) -> StrandModel:
    """A model that doesn't yet look at the array."""
    by_subtype: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for repeat, subtype, weight in votes:
        spelling = canonical(repeat)
        by_subtype[subtype][spelling] += weight if spelling == repeat else -weight
    oriented, weights, thin = [], [], []
    for subtype, own_votes in sorted(by_subtype.items()):
        repeats = sorted(own_votes)
        links, crowding = _link_relatives(repeats)
        own = pooled = np.clip([own_votes[repeat] for repeat in repeats], -VERIFIED_VOTE, VERIFIED_VOTE)
        for _ in range(SPREAD_STEPS):
            pooled = own + SPREAD * (links @ pooled)
        clear = np.flatnonzero(np.abs(pooled) >= MIN_POOLED_VOTE)
        if len(clear) < MIN_ORIENTED:
            thin.append(subtype)
            continue
        for at in clear:
            oriented.append(repeats[at] if pooled[at] > 0 else reverse_complement(repeats[at]))
            # A family of thousands must not drown one of ten.
            weights.append(np.tanh(abs(pooled[at]) / 4) / np.sqrt(crowding[at]))
    if not oriented:
        raise DataError("no repeat has a known orientation")
    words = Words(oriented)
    shape = (2 * len(oriented), WORD_FEATURES)
    counts: Any = sum(
        sparse.csr_array((np.ones(len(each)), each, ends), shape) for each, ends in words.features()
    )
    table = counts[: len(oriented)] - counts[len(oriented) :]
    word_weights = np.round(_fit(table, np.array(weights), REGULARISATION) * WEIGHT_SCALE).astype(np.int16)
    return StrandModel(word_weights, words.vocabulary(), np.zeros(len(ARRAY_FEATURES)), np.array(thin, str))


def _fit(forward: Any, weights: NDArray[np.float64] | None, regularisation: float) -> NDArray[np.float64]:
    """Logistic regression on rows that are all forward. Every other one is mirrored, to give two classes."""
    signs = np.resize([1.0, -1.0], forward.shape[0])
    regression = LogisticRegression(C=regularisation, fit_intercept=False, max_iter=1000)
    return regression.fit(sparse.diags_array(signs) @ forward, signs, weights).coef_[0]


def _link_relatives(repeats: Sequence[str]) -> tuple[Any, NDArray[np.int64]]:
    """A matrix that averages over each repeat's nearest relatives, negative where one is reversed.

    Also how many relatives each repeat has, counting itself.
    """
    same, opposite = (
        cdist(repeats, others, scorer=Levenshtein.distance, dtype=np.int16)
        for others in (repeats, [reverse_complement(repeat) for repeat in repeats])
    )
    edits = np.minimum(same, opposite)
    is_near = edits <= RELATIVE_EDITS * np.array([len(repeat) for repeat in repeats])[:, None]
    is_relative = is_near & (np.abs(same - opposite) >= STRAND_MARGIN)
    np.fill_diagonal(is_relative, False)
    nearest = np.argsort(np.where(is_relative, edits, np.int16(1000)), axis=1, kind="stable")[:, :NEIGHBOURS]
    rows, columns = np.repeat(np.arange(len(repeats)), nearest.shape[1]), nearest.ravel()
    signs = np.sign(opposite[rows, columns] - same[rows, columns]) * is_relative[rows, columns]
    links = sparse.csr_array((signs.astype(float), (rows, columns)), edits.shape)
    links = links + links.T
    return sparse.diags_array(1 / np.maximum(abs(links).sum(axis=1), 1)) @ links, is_near.sum(axis=1)


def _tag_vote(repeat: str, subtype: str) -> float:
    """For the strand that ends in the subtype's tag, if the other is at least two mismatches worse."""
    if subtype not in TAGS:
        return 0
    forward, reverse = (
        min(
            Hamming.distance(tag, strand[: len(strand) - shift][-len(tag) :])
            for tag in TAGS[subtype]
            for shift in range(MAX_TAG_SHIFT + 1)
        )
        for strand in (repeat, reverse_complement(repeat))
    )
    if min(forward, reverse) > MAX_TAG_MISMATCHES or abs(forward - reverse) < 2:
        return 0
    return TAG_VOTE if forward < reverse else -TAG_VOTE


def _read_repeats(path: Path) -> Iterable[tuple[str, str]]:
    for row in Table(path, ("repeat", "subtype")):
        repeat = row.cells["repeat"].upper()
        if not (repeat and is_dna(repeat)):
            raise row.error("the repeat is not DNA")
        yield repeat, row.cells["subtype"]


def _read_loci(table: Path, fasta: Path) -> list[Locus]:
    """Our own arrays at the table's loci, because the table has neither copies nor flanks."""
    ((summary, arrays),) = scan_samples([Sample("loci", fasta)], DetectionOptions())
    if summary.error:
        raise DataError(summary.error)
    rows = defaultdict(list)
    for row in Table(table, ("window", "start", "end", "cas_subtype", "cas_strand")):
        rows[row.cells["window"]].append(row)
    loci = []
    for array in arrays:
        for row in rows[array.contig]:
            if row.integer("start") <= array.end and array.start <= row.integer("end"):
                subtype, strand = row.cells["cas_subtype"], row.cells["cas_strand"]
                is_typed = subtype not in ("none", "multiple")
                loci.append(Locus(array, subtype * is_typed, strand * (is_typed and strand in ("+", "-"))))
                break
    return loci
