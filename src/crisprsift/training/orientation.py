"""How the strand model is made.

Few repeats have a known orientation, and most of those are of three subtypes. So weaker evidence
(CRISPRmap's calls, cas genes, the conserved 3' tag, worn ends) is pooled over similar repeats of one
subtype, and the model learns from every repeat that this orients clearly.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path
from random import Random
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
from crisprsift.orientation.model import MODEL_KIND, SCALE, SHAPELESS_SUBTYPES, StrandModel
from crisprsift.orientation.shapes import ARRAY_FEATURES, Ends, array_features, real_ends
from crisprsift.orientation.spelling import FAMILIAR_LENGTH, VERIFIED_LENGTH, WORD_FEATURES, Words
from crisprsift.sequence.dna import canonical, is_dna, reverse_complement
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.steps.detection import scan_samples

SOURCES = ("repeats/oriented.tsv", "repeats/typed.tsv", "loci.tsv", "loci.fna.gz", "repeats/crisprmap.tsv")

# Votes are log-odds. Cas genes point the array's way at about four loci in five.
VERIFIED_VOTE = 6.0
PREDICTED_VOTE = 2.0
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
# These share repeats, and the sources draw the line between them differently, so their votes are pooled.
CAS9_SUBTYPES = ("II-A", "II-C", "II-A/C", "II-NA")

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
REGULARISATION = 1.0
# Type II has no tag to go by, so it takes more weight to learn.
CAS9_WEIGHT = 2.0
# Each repeat is also learnt at this weight with its ends misplaced: by up to 3 nt inwards or 2 nt outwards.
MISPLACED_WEIGHT = 0.5
MISPLACED_BY = (-3, 2)
# A subtype's genes count if, with one locus added to each side, this share point the way of their array.
MIN_GENE_AGREEMENT = 0.8

# `_link_relatives`, remembered from one fit to the next.
Relatives = Callable[[tuple[str, ...]], tuple[Any, NDArray[np.int64]]]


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
    predicted: list[str]
    """CRISPRmap's repeats, as it takes them to be transcribed."""

    @classmethod
    def read(cls, folder: Path) -> "Evidence":
        verified = [Vote(*row, VERIFIED_VOTE) for row in _read_repeats(folder / SOURCES[0])]
        typed = [Vote(*row, _tag_vote(*row)) for row in _read_repeats(folder / SOURCES[1])]
        predicted = [repeat for repeat, _ in _read_repeats(folder / SOURCES[4], "family")]
        return cls(verified, typed, _read_loci(folder / SOURCES[2], folder / SOURCES[3]), predicted)

    def without(self, are_held_out: Callable[[list[str]], Iterable[bool]]) -> "Evidence":
        def keep(items: list[Any], repeats: list[str]) -> list[Any]:
            return [item for item, is_out in zip(items, are_held_out(repeats), strict=True) if not is_out]

        return Evidence(
            keep(self.verified, [vote.repeat for vote in self.verified]),
            keep(self.typed, [vote.repeat for vote in self.typed]),
            keep(self.loci, [locus.array.consensus for locus in self.loci]),
            keep(self.predicted, self.predicted),
        )


def train(evidence: Evidence) -> StrandModel:
    """The same evidence gives the same model."""
    votes = _repeat_votes(evidence)
    for array, subtype, strand in evidence.loci:
        if strand and subtype not in AGAINST_THE_GENES:
            votes.append(Vote(array.consensus, subtype, CAS_VOTE if strand == "+" else -CAS_VOTE))
    relatives = cache(_link_relatives)
    # The repeats orient the arrays, which shows what an array's shape is worth; then the shapes vote too.
    loci = [locus for locus in evidence.loci if locus.cas_subtype not in SHAPELESS_SUBTYPES]
    arrays = [locus.array for locus in loci]
    first = _fit_words(votes, evidence.verified, relatives)
    signs = _clear_signs(first, arrays)
    if not signs.any():
        raise DataError("the repeats orient none of the loci, so there is nothing to learn from")
    first = first._replace(array_weights=_fit_shapes(arrays, signs))
    for locus, odds in zip(loci, first.shape_odds(arrays, real_ends(arrays)), strict=True):
        if locus.cas_subtype:
            votes.append(Vote(locus.array.consensus, locus.cas_subtype, odds / SCALE))
    model = _fit_words(votes, evidence.verified, relatives)
    genes = _weigh_genes(count_gene_agreement(model, evidence.loci))
    return model._replace(
        array_weights=first.array_weights,
        gene_subtypes=np.array(list(genes), str),
        gene_weights=np.array(list(genes.values()), np.int16),
    )


def count_gene_agreement(model: StrandModel, loci: Sequence[Locus]) -> dict[str, Counter[bool]]:
    """By subtype, how often the genes point the way that the repeat clearly does."""
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for locus, sign in zip(loci, _clear_signs(model, [locus.array for locus in loci]).tolist(), strict=True):
        if locus.cas_strand and sign:
            counts[locus.cas_subtype][(sign > 0) == (locus.cas_strand == "+")] += 1
    return dict(sorted(counts.items()))


def save(model: StrandModel, data: Path, folder: Path) -> None:
    sources = {name: file_checksum(data / name) for name in SOURCES}
    settings = {"array_features": ARRAY_FEATURES}
    StoredModel(MODEL_KIND, settings, model._asdict(), {"sources": sources}).save(folder)


def _repeat_votes(evidence: Evidence) -> list[Vote]:
    """A repeat with no known subtype takes that of its nearest typed relative.

    Without one it doesn't vote, which keeps out CRISPRmap's families of other repeats.
    """
    known = {vote.subtype for vote in evidence.typed} | {*CAS9_SUBTYPES}
    votes = [vote for vote in (*evidence.verified, *evidence.typed) if vote.subtype in known]
    untyped = [vote for vote in evidence.verified if vote.subtype not in known]
    untyped += [Vote(repeat, "", PREDICTED_VOTE) for repeat in sorted(set(evidence.predicted))]
    if evidence.typed:
        index = RepeatIndex([vote.repeat for vote in evidence.typed])
        for vote, (at, edits) in zip(untyped, index.nearest([vote.repeat for vote in untyped]), strict=True):
            if edits <= RELATIVE_EDITS * len(vote.repeat):
                votes.append(vote._replace(subtype=evidence.typed[at].subtype))
    return votes


def _clear_signs(model: StrandModel, arrays: Sequence[Array]) -> NDArray[np.float64]:
    """1 or -1 for each array that its repeat orients clearly, else 0."""
    odds = np.add(*model.repeat_odds([array.consensus for array in arrays])) / SCALE
    return np.sign(odds) * (np.abs(odds) >= CLEAR_LOG_ODDS)


def _fit_shapes(arrays: Sequence[Array], signs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each array is also seen with either end hidden, which shows what the other is worth alone."""
    ends = real_ends(arrays)
    views = ends, [Ends(left, False) for left, _ in ends], [Ends(False, right) for _, right in ends]
    forward = [(array_features(arrays, view) * signs[:, None])[signs != 0] for view in views]
    return _fit(np.concatenate(forward), None, 100).round(3)


def _weigh_genes(counts: Mapping[str, Counter[bool]]) -> dict[str, int]:
    return {
        subtype: round(SCALE * log((count[True] + 1) / (count[False] + 1)))
        for subtype, count in counts.items()
        if (count[True] + 1) / (count.total() + 2) >= MIN_GENE_AGREEMENT and subtype not in AGAINST_THE_GENES
    }


def _fit_words(votes: Iterable[Vote], verified: Iterable[Vote], relatives: Relatives) -> StrandModel:
    """A model that looks only at the repeat."""
    oriented, thin = _pool_votes(votes, relatives)
    if not oriented:
        raise DataError("no repeat has a known orientation")
    repeats, weights = [vote.repeat for vote in oriented], np.array([vote.weight for vote in oriented])
    draw = Random(0)
    examples = [*repeats, *(_misplace_ends(repeat, draw) for repeat in repeats)]
    shape = (2 * len(examples), WORD_FEATURES)
    counts: Any = sum(
        sparse.csr_array((np.ones(len(each)), each, ends), shape) for each, ends in Words(examples).features()
    )
    table = counts[: len(examples)] - counts[len(examples) :]
    word_weights = _fit(table, np.concatenate([weights, MISPLACED_WEIGHT * weights]), REGULARISATION)
    # The verified table has a few repeats both ways round. Their relatives decide.
    overruled = set(map(reverse_complement, repeats)) - set(repeats)
    trusted = [vote.repeat for vote in verified if vote.repeat not in overruled]
    return StrandModel(
        word_weights=np.round(word_weights * SCALE).astype(np.int16),
        vocabulary=Words(repeats).vocabulary(FAMILIAR_LENGTH, both_strands=True),
        verified_words=Words(trusted).vocabulary(VERIFIED_LENGTH, both_strands=False),
        thin_subtypes=np.array(thin, str),
        array_weights=np.zeros(len(ARRAY_FEATURES)),
        gene_subtypes=np.array([], str),
        gene_weights=np.array([], np.int16),
    )


def _pool_votes(votes: Iterable[Vote], relatives: Relatives) -> tuple[list[Vote], list[str]]:
    """The repeats that end up clearly oriented, each with its weight in training, and the thin subtypes."""
    by_subtype: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for repeat, subtype, weight in votes:
        spelling = canonical(repeat)
        group = "II" if subtype in CAS9_SUBTYPES else subtype
        by_subtype[group][spelling] += weight if spelling == repeat else -weight
    oriented, thin = [], []
    for subtype, own_votes in sorted(by_subtype.items()):
        repeats = tuple(sorted(own_votes))
        links, crowding = relatives(repeats)
        own = pooled = np.clip([own_votes[repeat] for repeat in repeats], -VERIFIED_VOTE, VERIFIED_VOTE)
        for _ in range(SPREAD_STEPS):
            pooled = own + SPREAD * (links @ pooled)
        clear = np.flatnonzero(np.abs(pooled) >= MIN_POOLED_VOTE)
        if len(clear) < MIN_ORIENTED:
            thin.append(subtype)
            continue
        # A family of thousands must not drown one of ten.
        weights = np.tanh(abs(pooled) / 4) / np.sqrt(crowding) * (CAS9_WEIGHT if subtype == "II" else 1)
        for at in clear:
            repeat = repeats[at] if pooled[at] > 0 else reverse_complement(repeats[at])
            oriented.append(Vote(repeat, subtype, weights[at]))
    return oriented, thin


def _misplace_ends(repeat: str, draw: Random) -> str:
    before, after = draw.randint(*MISPLACED_BY), draw.randint(*MISPLACED_BY)
    kept = repeat[max(-before, 0) : len(repeat) - max(-after, 0)]
    return "".join([*draw.choices("ACGT", k=max(before, 0)), kept, *draw.choices("ACGT", k=max(after, 0))])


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


def _read_repeats(path: Path, label: str = "subtype") -> Iterable[tuple[str, str]]:
    for row in Table(path, ("repeat", label)):
        repeat = row.cells["repeat"].upper()
        if not (repeat and is_dna(repeat)):
            raise row.error("the repeat is not DNA")
        yield repeat, row.cells[label]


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
