"""What the operons near an array say about it."""

from collections.abc import Sequence

from crisprsift.cas.systems import parts_of
from crisprsift.core.arrays import Array
from crisprsift.core.findings import CasEvidence
from crisprsift.core.systems import System

MULTIPLE = "multiple"


def operon_gap(array: Array, system: System) -> int:
    return system.gap_to(array.start, array.end, system.operon)


def describe(array: Array, near: Sequence[System], flank: int, contig_length: int | None) -> CasEvidence:
    """`near` has the systems whose operons lie within `flank` of the array."""
    typed = [system for system in near if system.has_subtype]
    subtypes = sorted({system.subtype for system in typed})
    genes = sorted(
        (gene for system in near for gene in system.genes), key=lambda gene: (gene.start, gene.end)
    )
    reaches_an_end = array.start <= flank or bool(contig_length and array.end + flank > contig_length)
    return CasEvidence(
        subtype=MULTIPLE if len(subtypes) > 1 else "".join(subtypes),
        genes=tuple(genes),
        # An untyped run, such as cas1 and cas2 alone, speaks only where there is nothing better.
        distance=min((operon_gap(array, system) for system in typed or near), default=None),
        strand=_strand(array, typed),
        has_cas1_and_cas2={"cas1", "cas2"} <= parts_of(gene.name for gene in genes),
        is_window_cut=reaches_an_end and not any(system.is_circular for system in near),
        systems=tuple(subtypes),
    ).compared_with(array.subtype)


def _strand(array: Array, systems: Sequence[System]) -> str:
    """That of the nearest system, or of those that are as near if they agree."""
    gaps = [system.gap_to(array.start, array.end) for system in systems]
    strands = {system.strand for system, gap in zip(systems, gaps, strict=True) if gap == min(gaps)}
    return strands.pop() if strands in ({"+"}, {"-"}) else ""
