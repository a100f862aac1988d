"""Find the Cas operons of whole contigs with profile HMMs: a first look, then genes where it points."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from crisprsift.cas import database
from crisprsift.cas.first_look import find_anchors
from crisprsift.cas.genes import CasGene
from crisprsift.cas.matching import Matcher, is_used
from crisprsift.cas.operons import MAX_GAP, Operon, find_operons
from crisprsift.cas.seeds import SeedIndex
from crisprsift.cas.window_search import WindowSearch
from crisprsift.cas.windows import Span, genes_in, windows_around
from crisprsift.formats.sequences import Replicon

# A window is wide enough if the next gene of an operon would have this much of itself in it.
MARGIN = MAX_GAP + 1500
# What a window gets either side of an anchor. Most operons then fit at the first try.
REACH = 12_000
# How far the first look reads on across the origin: more than it aligns around a segment.
_WRAP = 3000


class ProfileSearch:
    needs_arrays = False
    checksums = (("cas_profiles", database.WHEEL_SHA256),)

    def __init__(self, folder: Path | None) -> None:
        folder = database.locate(folder)
        profiles, self._votes = database.load(folder)
        self._index: SeedIndex = database.load_seeds(folder)
        self._profiles = {name: profile for name, profile in profiles.items() if is_used(name)}
        self._idle = [Matcher(self._profiles)]

    def places(self, contigs: Sequence[Replicon], arrays: Sequence[Sequence[Span]]) -> list[list[Span]]:
        """Where to look on each contig, whatever arrays it has."""
        sequences = [bases + bases[:_WRAP] if is_circular else bases for _, bases, is_circular in contigs]
        with self._matcher() as matcher:
            found = find_anchors(sequences, self._index, matcher)
        return [
            [span for span in spans if span[0] <= len(contig.sequence)]
            for contig, spans in zip(contigs, found, strict=True)
        ]

    def find_operons(self, contig: str, places: Sequence[Span]) -> list[Operon]:
        spans, size = list(places), len(contig)
        searched: dict[Span, list[CasGene]] = {}
        with self._matcher() as matcher:
            search = WindowSearch(matcher, self._votes).find_genes
            while wanted := [each for each in windows_around(spans, REACH, size) if each not in searched]:
                for start, end in wanted:
                    genes = searched[start, end] = genes_in(contig, (start, end), places, search)
                    spans += (
                        (gene.start, gene.end)
                        for gene in genes
                        if max(1, gene.start - MARGIN) < start or min(size, gene.end + MARGIN) > end
                    )
        return find_operons(
            [g for window in windows_around(spans, REACH, size) for g in searched[window]], 1, size
        )

    @contextmanager
    def _matcher(self) -> Iterator[Matcher]:
        try:
            matcher = self._idle.pop()
        except IndexError:
            matcher = Matcher({name: profile.copy() for name, profile in self._profiles.items()})
        yield matcher
        self._idle.append(matcher)
        # pyhmmer's alignments are reference cycles that hold far more memory than the collector can see.
        gc.collect(0)
