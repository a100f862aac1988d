"""Group Cas genes into operons, and name the systems in each from its signature genes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from crisprsift.cas.genes import CasGene, is_effector, is_stray, subunit
from crisprsift.core.subtypes import subtype_of, type_of

# Room for three average genes, or an insertion sequence, between two Cas genes.
MAX_GAP = 4000
# A helicase or a RAMP on its own is common outside CRISPR loci; two subunits together are not.
MIN_SUBUNITS = 2
# Profiles of sister subtypes often win a gene or two, so a second system must bring more.
MIN_RIVAL_SUBUNITS = 3
# Bits, about E = 1e-12: one subunit, not the helicase, must match far beyond chance.
SURE_SCORE = 50
# Where csn2 exists it starts about 1.3 kb after cas9, behind cas1 and cas2.
CSN2_REACH = 1500


@dataclass(frozen=True, slots=True)
class Signature:
    """The interference genes that show one subtype, or only a type."""

    subtype: str
    genes: tuple[CasGene, ...]


@dataclass(frozen=True, slots=True)
class Operon:
    """A run of Cas genes in contig order. It holds no system, one, or several."""

    genes: tuple[CasGene, ...]
    systems: tuple[Signature, ...]


def find_operons(genes: Sequence[CasGene], start: int, end: int) -> list[Operon]:
    """The operons among the genes found between `start` and `end` of one contig. Each is judged on its own.

    A run with no system, no cas1 and no effector is dropped: its members are relatives of Cas
    proteins, such as helicases and nucleases, that most genomes have.
    """
    operons = (Operon(run, (*_complexes(run), *_single_effectors(run, start, end))) for run in _runs(genes))
    return [operon for operon in operons if operon.systems or any(g.name == "cas1" for g in operon.genes)]


def _runs(genes: Sequence[CasGene]) -> Iterator[tuple[CasGene, ...]]:
    runs: list[list[CasGene]] = []
    reach = 0
    for gene in sorted(genes, key=lambda gene: (gene.start, gene.end)):
        if not runs or gene.start - reach > MAX_GAP:
            runs.append([])
        runs[-1].append(gene)
        reach = max(reach, gene.end)
    for run in runs:
        names = {gene.name for gene in run}
        kept = [gene for gene in run if not is_stray(gene.name, names)]
        yield from [tuple(run)] if len(kept) == len(run) else _runs(kept)


def _favourites(votes: Mapping[str, float]) -> set[str]:
    top = max(votes.values(), default=0)
    return {subtype_of(variant) for variant, weight in votes.items() if weight == top > 0}


def _tally(genes: Iterable[CasGene], subtypes: set[str]) -> set[str]:
    """Those of `subtypes` with the most votes. A gene that is split or doubled votes once."""
    best = {gene.name: gene for gene in sorted(genes, key=lambda gene: gene.score)}
    total: dict[str, float] = {}
    for _, gene in sorted(best.items()):
        for variant, weight in gene.votes.items():
            if subtype_of(variant) in subtypes:
                total[variant] = round(total.get(variant, 0) + weight, 6)
    return _favourites(total)


def _complexes(genes: Sequence[CasGene]) -> Iterator[Signature]:
    """Class 1 systems: the likeliest of each type, then any that the leftover genes show."""
    for cas_type in ("I", "III", "IV"):
        members = [
            gene for gene in genes if subunit(gene.name) and cas_type in map(type_of, _favourites(gene.votes))
        ]
        enough = _is_complex(members, genes)
        while enough:
            subtype = _elect(members, genes, cas_type) or cas_type
            own = [gene for gene in members if subtype in _favourites(gene.votes)]
            rest = [gene for gene in members if gene not in own]
            enough = bool(own) and _count_subunits(rest) >= MIN_RIVAL_SUBUNITS
            yield Signature(subtype, tuple(own if enough else members))
            members = rest


def _count_subunits(genes: Iterable[CasGene]) -> int:
    return len({subunit(gene.name) for gene in genes})


def _is_complex(members: Sequence[CasGene], operon: Sequence[CasGene]) -> bool:
    """Two subunits, or one that is peculiar to a subtype beside cas1 (a contig's last gene)."""
    sure = [gene for gene in members if gene.score >= SURE_SCORE and subunit(gene.name) != "cas3"]
    if _count_subunits(members) >= MIN_SUBUNITS:
        return bool(sure)
    peculiar = any(len(_favourites(gene.votes)) == 1 for gene in sure)
    return peculiar and any(gene.name == "cas1" for gene in operon)


def _elect(members: Sequence[CasGene], operon: Sequence[CasGene], cas_type: str) -> str | None:
    """The subunits decide. Adaptation genes move between subtypes, so they only break ties."""
    voted = {subtype_of(variant) for gene in members for variant in gene.votes}
    leaders = _tally(members, {subtype for subtype in voted if type_of(subtype) == cas_type})
    for subtype in sorted(leaders):
        if (
            _count_subunits(g for g in members if _favourites(g.votes) & leaders == {subtype})
            >= MIN_RIVAL_SUBUNITS
        ):
            return subtype  # it stands on its own genes, whatever ties with it
    if len(leaders) > 1 and "III-D" in leaders and Counter(g.name for g in members)["csm3"] > 1:
        return "III-D"  # III-A has one csm3; III-D has several paralogues
    if len(leaders) > 1:
        leaders = _tally(operon, leaders)
    if leaders == {"III-B", "III-C"} and any(gene.name == "cas10" for gene in members):
        return "III-B"  # III-C is told by a Cas10 of its own, which would have broken the tie
    return leaders.pop() if len(leaders) == 1 else None


def _single_effectors(genes: Sequence[CasGene], start: int, end: int) -> Iterator[Signature]:
    for gene in genes:
        if not is_effector(gene.name):
            continue
        subtypes = _favourites(gene.votes)
        if gene.name.startswith("cas9"):
            seen_after = end - gene.end if gene.strand == "+" else gene.start - start
            if any(other.name == "csn2" for other in genes):
                subtypes = {"II-A"}
            elif seen_after >= CSN2_REACH and len(subtypes) > 1:
                subtypes = {"II-C"}
        if len(subtypes) > 1:
            subtypes = _tally(genes, subtypes) if type_of(min(subtypes)) != "II" else set()
        yield Signature(
            subtypes.pop() if len(subtypes) == 1 else type_of(min(_favourites(gene.votes))), (gene,)
        )
