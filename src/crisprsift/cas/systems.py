"""An operon's systems as they are reported: which genes are whose, and what is missing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from crisprsift.cas.genes import CasGene, is_effector, subunit
from crisprsift.cas.operons import Operon, Signature
from crisprsift.core.findings import PROBABILITY_DECIMALS, GenePlace
from crisprsift.core.subtypes import type_of
from crisprsift.core.systems import UNTYPED, Gene, System, place_id

# The subunits of each complex, after Makarova et al. 2020; a subtype that isn't here has its type's. `a|b` is either.
# Systems that guide a transposon have TniQ in place of Cas3.
_CASCADE = ("cas3|tniq", "cas5", "cas7", "cas8")
_CMR = ("cas10", "cas11", "cmr1", "cmr3", "cmr4", "cmr6")
_COMPLEXES = {
    "I": _CASCADE,
    "I-A": (*_CASCADE, "cas11"),
    "I-E": (*_CASCADE, "cas11"),
    "III": ("cas10", "csm3|cmr4", "csm4|cmr3|csx10"),
    "III-A": ("cas10", "cas11", "csm3", "csm4", "csm5"),
    "III-B": _CMR,
    "III-C": _CMR,
    "III-D": ("cas10", "csm3", "csx10|csm4"),
    "IV": ("csf2", "csf3"),
    "IV-A": ("csf2", "csf3", "csf4"),
    "IV-B": ("csf1", "csf2", "csf3"),
}
_ADAPTATION = ("cas1", "cas2")
# An operon that ends this near a contig's end may go on past it: room for a short array, or the start of a gene.
CUT_WITHIN = 2000


class Site(NamedTuple):
    """A contig. If it is circular, it was searched as a line that starts `moved` bases in."""

    sample: str
    contig: str
    length: int
    is_circular: bool = False
    moved: int = 0

    def placed(self, start: int, end: int) -> tuple[int, int]:
        first = (start - 1 + self.moved) % self.length + 1
        return first, first + end - start


class Found(NamedTuple):
    system: System
    genes: tuple[Gene, ...]


def parts_of(names: Iterable[str]) -> set[str]:
    """The genes, those that are fused in them, and the subunits that they are."""
    parts = {part for name in names for part in (name, *name.split("-"))}
    return parts | {role for part in parts if (role := subunit(part))}


def majority_strand(genes: Iterable[CasGene | GenePlace]) -> str:
    """The strand that most of them, by length, lie on."""
    balance = sum((gene.end - gene.start) * (1 if gene.strand == "+" else -1) for gene in genes)
    return "+" if balance > 0 else "-" if balance < 0 else "."


def describe_operon(operon: Operon, site: Site) -> Iterator[Found]:
    """In contig order. Adaptation genes serve every system of their operon, whichever lists them."""
    first, last = _span(operon.genes)
    operon_start, operon_end = site.placed(first, last)
    lacking = _lacking(_ADAPTATION, operon.genes)
    for signature, own in sorted(_shared_out(operon), key=lambda pair: _span(pair[1])):
        start, end = site.placed(*_span(own))
        system_id = place_id(site.sample, site.contig, start, end)
        genes = tuple(
            Gene(
                site.sample, site.contig, system_id, *site.placed(gene.start, gene.end), gene.strand, gene.name,
                signature.subtype, gene.profile, round(gene.score), gene.is_broken, gene.is_cut, gene.genetic_code,
                gene.protein,
            )
            for gene in own
        )  # fmt: skip
        interference, missing = _interference(signature, own)
        system = System(
            site.sample, site.contig, system_id, start, end, majority_strand(signature.genes), signature.subtype,
            genes=tuple(GenePlace(gene.name, gene.start, gene.end, gene.strand) for gene in genes),
            interference=interference,
            adaptation=_share(_ADAPTATION, lacking),
            missing=(*missing, *lacking),
            broken=tuple(gene.name for gene in own if gene.is_broken),
            is_cut=not site.is_circular and min(first - 1, site.length - last) < CUT_WITHIN,
            genetic_code=own[0].genetic_code,
            operon_start=operon_start,
            operon_end=operon_end,
            is_circular=site.is_circular,
            contig_length=site.length,
        )  # fmt: skip
        yield Found(system, genes)


def _shared_out(operon: Operon) -> list[tuple[Signature, list[CasGene]]]:
    """Each other gene goes to the nearest system of a type that it is known from."""
    signatures = operon.systems or (Signature(UNTYPED, operon.genes),)
    owned: list[list[CasGene]] = [[] for _ in signatures]
    for gene in operon.genes:
        types = {type_of(variant) for variant, weight in gene.votes.items() if weight > 0}
        claims = [
            (
                gene not in signature.genes,
                type_of(signature.subtype) not in types,
                min(max(other.start - gene.end, gene.start - other.end) for other in signature.genes),
                signature.subtype,
            )
            for signature in signatures
        ]
        owned[claims.index(min(claims))].append(gene)
    return list(zip(signatures, owned, strict=True))


def _interference(signature: Signature, genes: Sequence[CasGene]) -> tuple[float, list[str]]:
    if signature.subtype == UNTYPED:
        return 0, []
    if is_effector(signature.genes[0].name):
        return 1, []
    needed = _COMPLEXES.get(signature.subtype) or _COMPLEXES[type_of(signature.subtype)]
    missing = _lacking(needed, genes)
    return _share(needed, missing), missing


def _lacking(needed: Sequence[str], genes: Iterable[CasGene]) -> list[str]:
    parts = parts_of(gene.name for gene in genes)
    return [either.partition("|")[0] for either in needed if parts.isdisjoint(either.split("|"))]


def _share(needed: Sequence[str], missing: Sequence[str]) -> float:
    return round(1 - len(missing) / len(needed), PROBABILITY_DECIMALS)


def _span(genes: Sequence[CasGene]) -> tuple[int, int]:
    return min(gene.start for gene in genes), max(gene.end for gene in genes)
