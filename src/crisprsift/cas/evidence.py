"""What the operons near an array say about it."""

from collections.abc import Sequence

from crisprsift.cas.operons import Operon, System, distance, has_cas1_and_cas2
from crisprsift.core.arrays import Array
from crisprsift.core.findings import CasEvidence, GenePlace

MULTIPLE = "multiple"


def describe(array: Array, operons: Sequence[Operon], flank: int, contig_length: int) -> CasEvidence:
    near = [operon for operon in operons if distance(operon.genes, array.start, array.end) <= flank]
    typed = [operon for operon in near if operon.systems]
    subtypes = sorted({system.subtype for operon in typed for system in operon.systems})
    # An untyped run, such as cas1 and cas2 alone, speaks only where there is nothing better.
    speaking = typed or near
    gaps = [distance(operon.genes, array.start, array.end) for operon in speaking]
    return CasEvidence(
        subtype=MULTIPLE if len(subtypes) > 1 else "".join(subtypes),
        genes=tuple(GenePlace(g.name, g.start, g.end, g.strand) for operon in near for g in operon.genes),
        distance=min(gaps, default=None),
        strand=_strand(array, [system for operon in typed for system in operon.systems]),
        has_cas1_and_cas2=has_cas1_and_cas2(gene for operon in near for gene in operon.genes),
        is_window_cut=array.start <= flank or array.end + flank > contig_length,
        systems=tuple(subtypes),
    ).compared_with(array.subtype)


def _strand(array: Array, systems: Sequence[System]) -> str:
    """The strand that most of the nearest system's interference genes, by length, lie on."""
    gaps = [distance(system.genes, array.start, array.end) for system in systems]
    genes = [g for system, gap in zip(systems, gaps, strict=True) if gap == min(gaps) for g in system.genes]
    balance = sum((gene.end - gene.start) * (1 if gene.strand == "+" else -1) for gene in genes)
    return "+" if balance > 0 else "-" if balance < 0 else ""
