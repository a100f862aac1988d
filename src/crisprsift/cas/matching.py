"""Which Cas profile a protein matches best, and whether that makes it the gene."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pyhmmer.easel import AA, DigitalSequence, TextSequence
from pyhmmer.plan7 import Hit, OptimizedProfile, OptimizedProfileBlock, Pipeline

from crisprsift.cas.genes import is_cas_gene, is_effector, profile_gene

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
# They must also score this many times what TnpB does. True ones reach 2.6 or more, and the TnpB of IS605 in
# Shigella and Cupriavidus, which passes the limits above, 1.1.
COMPACT_EFFECTOR_LEAD = 1.5
_COMPACT_EFFECTOR = re.compile(r"cas12(f\d*|m)")
_DECOY = "tnpb"

# Related profiles are dealt into this many rounds, so that an early match spares aligning worse ones.
ROUNDS = 16
# HMMER's three filters, as P-values. Its defaults keep matches far weaker than MIN_SCORE.
_MSV_FILTER = 2e-3
_VITERBI_FILTER = 1e-4
_FORWARD_FILTER = 1e-5
# The filter's score lacks a correction that the final one has, so the bound is loosened by this power.
_BOUND_SLACK = 0.9
_HMMER_MAX_LENGTH = 100_000

_AMINO = AA()


class Match(NamedTuple):
    """A protein against a profile. `first` and `last` are the ends of what is aligned of the profile."""

    profile: str
    score: float
    pvalue: float
    first: int
    last: int
    profile_coverage: float
    aligned_residues: int

    @property
    def name(self) -> str:
        return profile_gene(self.profile)


def is_used(profile: str) -> bool:
    """Those of generic partners (WYL, TPR, HTH and the like) match all over a genome."""
    return is_cas_gene(profile_gene(profile)) or profile_gene(profile) == _DECOY


def is_compact_effector(name: str) -> bool:
    return _COMPACT_EFFECTOR.fullmatch(name) is not None


def is_credible(name: str, score: float, length: int, profile_coverage: float, aligned_residues: int) -> bool:
    """Whether a protein's best match makes it that gene, rather than a relative with one shared domain."""
    if name == _DECOY or max(profile_coverage, aligned_residues / length) < MIN_COVERAGE:
        return False
    if not is_effector(name):
        return score >= MIN_SCORE_OF.get(name, MIN_SCORE)
    if is_compact_effector(name):
        return score >= COMPACT_EFFECTOR_SCORE and profile_coverage >= COMPACT_EFFECTOR_COVERAGE
    if length >= LONGER_THAN_TRANSPOSASES:
        return score >= LONG_EFFECTOR_SCORE
    return score >= max(SHORT_EFFECTOR_SCORE, SHORT_EFFECTOR_BITS_PER_RESIDUE * length)


class Matcher:
    """For one thread at a time. A profile is locked while it is aligned, so sharing would stall."""

    def __init__(self, profiles: Mapping[str, "OptimizedProfile[AA]"]) -> None:
        self._pipeline = Pipeline(_AMINO, Z=1, T=MIN_SCORE, F1=_MSV_FILTER, F2=_VITERBI_FILTER)
        self._alone = {name: OptimizedProfileBlock(_AMINO, [each]) for name, each in profiles.items()}
        ordered = [profiles[name] for name in sorted(profiles)]
        self._decoys = OptimizedProfileBlock(
            _AMINO, [profiles[name] for name in sorted(profiles) if profile_gene(name) == _DECOY]
        )
        self._rounds = [OptimizedProfileBlock(_AMINO, ordered[first::ROUNDS]) for first in range(ROUNDS)]

    def match(self, protein: str, profile: str, max_pvalue: float = _FORWARD_FILTER) -> Match | None:
        return self._best(_digital(protein), self._alone[profile], max_pvalue)

    def best_match(self, protein: str) -> Match | None:
        """Aligning is the slow part, so only a profile that is likely to be better is aligned."""
        digital, best = _digital(protein), None
        for block in self._rounds:
            found = self._best(digital, block, min(_FORWARD_FILTER, best.pvalue**_BOUND_SLACK if best else 1))
            if found and (best is None or found.score > best.score):
                best = found
        if best and is_compact_effector(best.name):
            decoy = self._best(digital, self._decoys, _FORWARD_FILTER)
            return decoy if decoy and best.score < COMPACT_EFFECTOR_LEAD * decoy.score else best
        return best

    def _best(
        self, protein: "DigitalSequence[AA]", block: "OptimizedProfileBlock[AA]", max_pvalue: float
    ) -> Match | None:
        self._pipeline.F3 = max_pvalue
        hit = max(self._pipeline.scan_seq(protein, block).reported, key=lambda hit: hit.score, default=None)
        self._pipeline.clear()
        return _described(hit) if hit is not None else None


def _digital(protein: str) -> "DigitalSequence[AA]":
    return TextSequence(sequence=protein[:_HMMER_MAX_LENGTH]).digitize(_AMINO)


def _described(hit: Hit) -> Match | None:
    alignments = [domain.alignment for domain in hit.domains if domain.score > 0]
    if not alignments:
        return None
    of_profile = [(each.hmm_from, each.hmm_to) for each in alignments]
    return Match(
        hit.name,
        hit.score,
        hit.pvalue,
        min(first for first, _ in of_profile),
        max(last for _, last in of_profile),
        _covered(of_profile) / hit.length,
        _covered((each.target_from, each.target_to) for each in alignments),
    )


def _covered(ranges: Iterable[tuple[int, int]]) -> int:
    return len({position for first, last in ranges for position in range(first, last + 1)})
