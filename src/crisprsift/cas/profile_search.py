"""Find Cas genes with profile HMMs.

Few genes near an array are Cas genes, and Cas genes come in runs. So every gene meets a fifth of the
profiles, the scouts, and only genes beside the array or beside a match meet the rest.
"""

import gc
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyhmmer.easel import AA, DigitalSequence, TextSequence
from pyhmmer.plan7 import Hit, OptimizedProfile, OptimizedProfileBlock, Pipeline
from pyrodigal import Gene, GeneFinder

from crisprsift.cas import database
from crisprsift.cas.genes import CasGene, gene_name, is_cas_gene, is_effector, subunit
from crisprsift.cas.operons import MAX_GAP

# Bits, which unlike an E-value don't depend on the amount of input. Chance matches reach 24.
MIN_SCORE = 25
# Beside the benchmark's arrays, ordinary helicases score up to 63 as Cas3, and nucleases 52 as Cas4.
MIN_SCORE_OF = {"cas3": 70, "cas4": 55}
# Of the profile or of the protein, whichever is covered more: genes are both fused and cut short.
MIN_COVERAGE = 0.3

# Cas12 descends from TnpB and Cas9 from IscB, which are about 400 residues long and far commoner.
# A protein too long to be either needs only a clear match; a shorter one needs a close one.
LONGER_THAN_TRANSPOSASES = 700
LONG_EFFECTOR_SCORE = 50
SHORT_EFFECTOR_SCORE = 100
SHORT_EFFECTOR_BITS_PER_RESIDUE = 0.5
# Cas12f and Cas12m are TnpB's size too. Beside the benchmark's arrays, TnpB-like proteins with no
# cas operon score up to 245 bits against them.
COMPACT_EFFECTOR_SCORE = 250
COMPACT_EFFECTOR_COVERAGE = 0.75
_COMPACT_EFFECTOR = re.compile(r"cas12(f\d*|m)")
_DECOY = "tnpb"

# Every class 1 complex has a Cas7-like backbone; the others find what is left of a broken one.
_SCOUTS = ("cas7", "csm3", "cmr4", "csf2", "cas10", "cas1")
# A scout of more positions than this is tried only on proteins that long.
LONG_PROFILE = 550
# Genes this near an array meet every profile, whatever the scouts say: room for a leader and a small gene.
ARRAY_REACH = 1000
# Related profiles are dealt into this many rounds, so that an early match spares aligning worse ones.
ROUNDS = 8
# HMMER's three filters, as P-values. Its defaults keep matches far weaker than MIN_SCORE.
_MSV_FILTER = 2e-3
_VITERBI_FILTER = 1e-4
_FORWARD_FILTER = 1e-5
# The filter's score lacks a correction that the final one has, so the bound is loosened by this power.
_BOUND_SLACK = 0.9
_HMMER_MAX_LENGTH = 100_000

_AMINO = AA()


Rounds = list["OptimizedProfileBlock[AA]"]


@dataclass(slots=True)
class _Candidate:
    gene: Gene
    protein: str
    digital: "DigitalSequence[AA]"
    untried: Rounds
    best: Hit | None = None


class _Workspace:
    """What one thread searches with. A profile is locked while it is aligned, so sharing would stall."""

    def __init__(self, tiers: Iterable[Sequence["OptimizedProfile[AA]"]]) -> None:
        self.pipeline = Pipeline(_AMINO, Z=1, T=MIN_SCORE, F1=_MSV_FILTER, F2=_VITERBI_FILTER)
        self.rounds = [
            OptimizedProfileBlock(_AMINO, tier[first::ROUNDS]) for tier in tiers for first in range(ROUNDS)
        ]


class ProfileSearch:
    checksums = (("cas_profiles", database.WHEEL_SHA256),)

    def __init__(self, folder: Path | None) -> None:
        profiles, self._votes = database.load(database.locate(folder))
        self._finder = GeneFinder(meta=True, mask=True)
        # Short scouts, long scouts, the rest.
        tiers: tuple[list[OptimizedProfile[AA]], ...] = ([], [], [])
        for label, profile in sorted(profiles.items()):
            name = _name(label)
            if is_effector(name) or (subunit(name) or name) in _SCOUTS:
                tiers[profile.M > LONG_PROFILE].append(profile)
            elif is_cas_gene(name) or name == _DECOY:
                tiers[2].append(profile)
        self._tiers = tiers
        self._idle = [_Workspace(tiers)]

    def find_genes(self, sequence: str, arrays: Sequence[tuple[int, int]]) -> list[CasGene]:
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = _Workspace([profile.copy() for profile in tier] for tier in self._tiers)
        found = self._search(workspace, sequence, arrays)
        self._idle.append(workspace)
        # pyhmmer's alignments are reference cycles that hold far more memory than the collector can see.
        gc.collect(0)
        return found

    def _search(
        self, workspace: _Workspace, sequence: str, arrays: Sequence[tuple[int, int]]
    ) -> list[CasGene]:
        pipeline = workspace.pipeline
        waiting = []
        for gene in self._finder.find_genes(sequence):
            protein = gene.translate(include_stop=False)[:_HMMER_MAX_LENGTH]
            # A gene that the window cuts may be all that is left of an operon.
            is_cut = gene.partial_begin or gene.partial_end
            first = ROUNDS * (3 if is_cut else 2 if len(protein) >= LONG_PROFILE else 1)
            digital = TextSequence(sequence=protein).digitize(_AMINO)
            waiting.append(_Candidate(gene, protein, digital, workspace.rounds[first:]))
            _scan(pipeline, waiting[-1], workspace.rounds[:first])

        found = []
        anchors = [(start, end, ARRAY_REACH) for start, end in arrays]
        anchors += [(each.gene.begin, each.gene.end, 0) for each in waiting if each.best]
        while anchors:
            near, waiting = _split_by_distance(waiting, *anchors.pop())
            for candidate in near:
                _scan(pipeline, candidate, candidate.untried)
                if cas_gene := self._accept(candidate):
                    found.append(cas_gene)
                    anchors.append((cas_gene.start, cas_gene.end, MAX_GAP))
        return found

    def _accept(self, candidate: _Candidate) -> CasGene | None:
        gene, hit = candidate.gene, candidate.best
        if hit is None:
            return None
        name = _name(hit.name)
        alignments = [domain.alignment for domain in hit.domains if domain.score > 0]
        of_profile = _covered((each.hmm_from, each.hmm_to) for each in alignments) / hit.length
        residues = _covered((each.target_from, each.target_to) for each in alignments)
        if not is_credible(name, hit.score, len(candidate.protein), of_profile, residues):
            return None
        strand = "+" if gene.strand > 0 else "-"
        return CasGene(
            name, gene.begin, gene.end, strand, hit.score, self._votes[hit.name], candidate.protein
        )


def is_credible(name: str, score: float, length: int, profile_coverage: float, aligned_residues: int) -> bool:
    """Whether a protein's best match makes it that gene, rather than a relative with one shared domain."""
    if name == _DECOY or max(profile_coverage, aligned_residues / length) < MIN_COVERAGE:
        return False
    if not is_effector(name):
        return score >= MIN_SCORE_OF.get(name, MIN_SCORE)
    if _COMPACT_EFFECTOR.fullmatch(name):
        return score >= COMPACT_EFFECTOR_SCORE and profile_coverage >= COMPACT_EFFECTOR_COVERAGE
    if length >= LONGER_THAN_TRANSPOSASES:
        return score >= LONG_EFFECTOR_SCORE
    return score >= max(SHORT_EFFECTOR_SCORE, SHORT_EFFECTOR_BITS_PER_RESIDUE * length)


def _name(profile: str) -> str:
    return gene_name(profile.partition("_")[0])


def _scan(pipeline: "Pipeline[AA]", candidate: _Candidate, rounds: Rounds) -> None:
    """Keep the candidate's best match. Aligning is the slow part, so only a likely better one is aligned."""
    for block in rounds:
        bound = candidate.best.pvalue**_BOUND_SLACK if candidate.best else 1
        pipeline.F3 = min(_FORWARD_FILTER, bound)
        for hit in pipeline.scan_seq(candidate.digital, block).reported:
            if candidate.best is None or hit.score > candidate.best.score:
                candidate.best = hit
        pipeline.clear()


def _split_by_distance(
    candidates: list[_Candidate], start: int, end: int, reach: int
) -> tuple[list[_Candidate], list[_Candidate]]:
    near: list[_Candidate] = []
    far: list[_Candidate] = []
    for candidate in candidates:
        gap = max(candidate.gene.begin - end, start - candidate.gene.end)
        (near if gap <= reach else far).append(candidate)
    return near, far


def _covered(ranges: Iterable[tuple[int, int]]) -> int:
    return len({position for first, last in ranges for position in range(first, last + 1)})
