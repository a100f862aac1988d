"""What the operons near an array say about it: the columns that cas typing adds."""

from collections.abc import Sequence

from crisprsift.cas.genes import subtype_of, type_of
from crisprsift.cas.operons import Operon, System, distance, has_cas1_and_cas2
from crisprsift.core.arrays import Array

CAS_COLUMNS = (
    "cas_subtype", "cas_genes", "cas_distance", "cas_strand", "cas1_cas2", "cas_window_cut",
    "cas_agreement", "cas_systems",
)  # fmt: skip
MULTIPLE = "multiple"
UNASSIGNED = "unassigned"
SHARED_REPEAT = "type_III_shares_type_I_repeat"


def describe(array: Array, operons: Sequence[Operon], flank: int, contig_length: int) -> dict[str, str]:
    near = [operon for operon in operons if distance(operon.genes, array.start, array.end) <= flank]
    typed = [operon for operon in near if operon.systems]
    subtypes = sorted({system.subtype for operon in typed for system in operon.systems})
    # An untyped run, such as cas1 and cas2 alone, speaks only where there is nothing better.
    speaking = typed or near
    gaps = [distance(operon.genes, array.start, array.end) for operon in speaking]
    return {
        "cas_subtype": MULTIPLE if len(subtypes) > 1 else "".join(subtypes),
        "cas_genes": ",".join(f"{g.name}:{g.start}-{g.end}:{g.strand}" for o in near for g in o.genes),
        "cas_distance": str(min(gaps, default="")),
        "cas_strand": _strand(array, [system for operon in typed for system in operon.systems]),
        "cas1_cas2": _yes_no(has_cas1_and_cas2(gene for operon in near for gene in operon.genes)),
        "cas_window_cut": _yes_no(array.start <= flank or array.end + flank > contig_length),
        "cas_agreement": _agreement(array.subtype, subtypes, typed),
        "cas_systems": ",".join(subtypes),
    }


def _strand(array: Array, systems: Sequence[System]) -> str:
    """The strand that most of the nearest system's interference genes, by length, lie on."""
    gaps = [distance(system.genes, array.start, array.end) for system in systems]
    genes = [g for system, gap in zip(systems, gaps, strict=True) if gap == min(gaps) for g in system.genes]
    balance = sum((gene.end - gene.start) * (1 if gene.strand == "+" else -1) for gene in genes)
    return "+" if balance > 0 else "-" if balance < 0 else ""


def _agreement(called: str | None, subtypes: Sequence[str], operons: Sequence[Operon]) -> str:
    if not subtypes or not called or called == UNASSIGNED:
        return ""
    if subtype_of(called) in subtypes:
        return "agree"
    # Without its own cas1 and cas2, a type III system uses the arrays of a type I system.
    borrows = {type_of(subtype) for subtype in subtypes} == {"III"} and not any(
        has_cas1_and_cas2(operon.genes) for operon in operons
    )
    return SHARED_REPEAT if borrows and type_of(called) == "I" else "disagree"


def _yes_no(truth: bool) -> str:
    return "yes" if truth else "no"
