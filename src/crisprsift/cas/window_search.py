"""The Cas genes of one stretch of DNA. They come in runs, so only genes beside an anchor or a match are tried."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pyrodigal import Gene

from crisprsift.cas.gene_calling import TGA_GLYCINE, TGA_TRYPTOPHAN, call_genes
from crisprsift.cas.genes import CasGene, subunit
from crisprsift.cas.matching import Match, Matcher, is_credible
from crisprsift.cas.operons import MAX_GAP

# The pieces of a gene lie this far apart at most: room for an insertion sequence.
MAX_BREAK = 2500
# Alignments run on a little past a break. Two copies of a gene share far more of the profile than this.
MAX_SHARED = 0.25


class _Reading(NamedTuple):
    """Open reading frames that are one gene, in contig order."""

    pieces: tuple[Gene, ...]
    protein: str
    match: Match

    @property
    def is_forward(self) -> bool:
        return self.pieces[0].strand > 0

    @property
    def is_credible(self) -> bool:
        match = self.match
        return is_credible(
            match.name, match.score, len(self.protein), match.profile_coverage, match.aligned_residues
        )


class WindowSearch:
    """Remembers each protein's match, since a window that proves too narrow is searched again."""

    def __init__(self, matcher: Matcher, votes: Mapping[str, Mapping[str, float]]) -> None:
        self._matcher, self._votes = matcher, votes
        self._best_match: Callable[[str], Match | None] = cache(matcher.best_match)

    def find_genes(self, sequence: str, anchors: Sequence[tuple[int, int]]) -> list[CasGene]:
        genes, code = call_genes(sequence)
        readings = self._read(list(genes), anchors, code)
        if code == TGA_TRYPTOPHAN and self._prefers_glycine(readings):
            code = TGA_GLYCINE
            readings = self._read(list(genes), anchors, code)
        return [self._described(each, code) for each in self._joined(readings) if each.is_credible]

    def _read(self, waiting: list[Gene], anchors: Sequence[tuple[int, int]], code: int) -> list[_Reading]:
        """The genes that match any profile, in contig order."""
        readings = []
        reaches = [(start, end, MAX_GAP) for start, end in anchors]
        while reaches:
            start, end, reach = reaches.pop()
            near = [gene for gene in waiting if max(gene.begin - end, start - gene.end) <= reach]
            waiting = [gene for gene in waiting if gene not in near]
            for gene in near:
                protein = _translated(gene, code)
                if match := self._best_match(protein):
                    readings.append(_Reading((gene,), protein, match))
                    reaches.append((gene.begin, gene.end, MAX_GAP if readings[-1].is_credible else 0))
        return sorted(readings, key=lambda reading: reading.pieces[0].begin)

    def _prefers_glycine(self, readings: Sequence[_Reading]) -> bool:
        gain = 0.0
        for (gene,), _, match in readings:
            other = self._matcher.match(_translated(gene, TGA_GLYCINE), match.profile)
            gain += (other.score if other else 0) - match.score
        return gain > 0

    def _joined(self, readings: Sequence[_Reading]) -> list[_Reading]:
        joined: list[_Reading] = []
        for reading in readings:
            if joined and (whole := self._as_one(joined[-1], reading)):
                joined[-1] = whole
            else:
                joined.append(reading)
        return joined

    def _as_one(self, left: _Reading, right: _Reading) -> _Reading | None:
        """Neighbours are one broken gene if they match successive parts of one profile."""
        if left.is_forward != right.is_forward or right.pieces[0].begin - left.pieces[-1].end > MAX_BREAK:
            return None
        if _family(left.match.name) != _family(right.match.name):
            return None
        head, tail = (left, right) if left.is_forward else (right, left)
        for profile in dict.fromkeys((head.match.profile, tail.match.profile)):
            one, two = (
                each.match if each.match.profile == profile else self._matcher.match(each.protein, profile)
                for each in (head, tail)
            )
            if one and two and one.last - two.first <= MAX_SHARED * min(m.last - m.first for m in (one, two)):
                protein = head.protein + tail.protein
                match = self._best_match(protein)
                if match and match.score > max(head.match.score, tail.match.score):
                    return _Reading((*left.pieces, *right.pieces), protein, match)
        return None

    def _described(self, reading: _Reading, code: int) -> CasGene:
        pieces, protein, match = reading
        return CasGene(
            match.name,
            pieces[0].begin,
            pieces[-1].end,
            "+" if reading.is_forward else "-",
            match.score,
            self._votes[match.profile],
            protein,
            match.profile,
            code,
            is_broken=len(pieces) > 1,
            is_cut=pieces[0].partial_begin or pieces[-1].partial_end,
        )


def _translated(gene: Gene, code: int) -> str:
    return gene.translate(code, include_stop=False)  # type: ignore[arg-type]


def _family(name: str) -> str:
    """Type I-A has its nuclease and its helicase in two genes, which are whole."""
    return name if name == "cas3hd" else subunit(name) or name
