"""The stretches of a contig that are searched for Cas genes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from crisprsift.cas.genes import CasGene
from crisprsift.core.findings import opposite
from crisprsift.sequence.dna import canonical

# 1-based and inclusive.
Span = tuple[int, int]
# The genes of a sequence, given the places in it to start from.
GeneSearch = Callable[[str, Sequence[Span]], list[CasGene]]


def windows_around(spans: Iterable[Span], reach: int, length: int) -> list[Span]:
    """Those that overlap are merged."""
    windows: list[Span] = []
    for start, end in sorted(spans):
        first, last = max(1, start - reach), min(length, end + reach)
        if windows and first <= windows[-1][1]:
            first, earlier = windows.pop()
            last = max(last, earlier)
        windows.append((first, last))
    return windows


def genes_in(contig: str, window: Span, spans: Iterable[Span], search: GeneSearch) -> list[CasGene]:
    """Gene callers favour one strand slightly, so a window and its mirror image are searched alike."""
    start, end = window
    sequence = canonical(contig[start - 1 : end])
    inside = [(first, last) for first, last in spans if start <= first <= end]
    if sequence == contig[start - 1 : end]:
        genes = search(sequence, [(first + 1 - start, last + 1 - start) for first, last in inside])
        return [replace(gene, start=gene.start + start - 1, end=gene.end + start - 1) for gene in genes]
    genes = search(sequence, [(end + 1 - last, end + 1 - first) for first, last in inside])
    return [
        replace(gene, start=end + 1 - gene.end, end=end + 1 - gene.start, strand=opposite(gene.strand))
        for gene in genes
    ]


def opened(circle: str, spans: Sequence[Span]) -> tuple[str, int, list[Span]]:
    """A circular contig, cut as far from any span as can be: its sequence, the bases moved to its end, its spans."""
    size = len(circle)
    ranges = windows_around(
        (((start - 1) % size + 1, (start - 1) % size + 1 + end - start) for start, end in spans), 0, 2 * size
    )
    following = [*(start for start, _ in ranges[1:]), ranges[0][0] + size]
    gap, end = max((start - end - 1, end) for (_, end), start in zip(ranges, following, strict=True))
    moved = (end + gap // 2) % size
    line = circle[moved:] + circle[:moved]
    # A middle base goes to both ends, so that the other strand is cut alike.
    line += line[: gap % 2]
    starts = [(start - 1 - moved) % size + 1 for start, _ in spans]
    return line, moved, [(at, at + end - start) for at, (start, end) in zip(starts, spans, strict=True)]
