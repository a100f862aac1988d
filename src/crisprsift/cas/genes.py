"""A Cas gene as either search method reports it, and the part that it plays in a system."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

# Homologous subunits go by different names in different subtypes (Makarova et al. 2020).
_SUBUNITS = {
    "cas3": r"cas3(hd|d|-cas2)?",
    "cas5": r"cas5[a-z]?|csy2|csc1|csb2",
    "cas7": r"cas7[a-z]?|csy3|csc2|csb1",
    "cas8": r"cas8([a-z]\d*)?|cse1|csy1|csb3|csx17|csax|cas10d",
    "cas10": r"cas10(-like)?|csm1|cmr2",
    "cas11": r"cas11([a-z]\d*)?|cse2|csa5|csm2|cmr5|ss",
    "csf3": r"csf3(-csf1)?",
    **{name: name for name in ("csm3", "csm4", "csm5", "csx10", "csx19")},
    **{name: name for name in ("cmr1", "cmr3", "cmr4", "cmr6", "csf1", "csf2")},
}
_EFFECTOR = re.compile(r"cas9[a-z]?|cas1[23]([a-z]\d*)?|cpf1|gramp")
# Adaptation, processing and signalling genes.
_ACCESSORY = re.compile(r"cas[1246][a-z]?|csn2|csy4|cse3|csm6|csx\d+|cmr[78]")
_ADOPTED_BY = {
    **dict.fromkeys(("csf4", "recd", "cysh"), frozenset(("csf1", "csf2", "csf3"))),
    **dict.fromkeys(("tniq", "tnsb", "tnsc"), frozenset(("cas12k", "cas7f", "csy3"))),
}


@dataclass(frozen=True, slots=True)
class CasGene:
    """A gene on a contig (1-based, inclusive), with the weight it lends to each variant."""

    name: str
    start: int
    end: int
    strand: str
    score: float
    votes: Mapping[str, float]
    protein: str = ""
    profile: str = ""
    genetic_code: int | None = None
    is_broken: bool = False
    is_cut: bool = False


def gene_name(label: str) -> str:
    """`Cmr4gr7` is `cmr4`: lower case, without the structural group."""
    return re.sub(r"gr\d+$", "", label.lower())


@cache
def subunit(name: str) -> str | None:
    """The place of this gene in a class 1 interference complex, if it has one."""
    return next((part for part, names in _SUBUNITS.items() if re.fullmatch(names, name)), None)


def is_effector(name: str) -> bool:
    """Whether this one protein does all the interference, and so names a subtype alone."""
    return _EFFECTOR.fullmatch(name) is not None


def is_cas_gene(name: str) -> bool:
    return bool(subunit(name) or is_effector(name) or name in _ADOPTED_BY or _ACCESSORY.fullmatch(name))


def is_stray(name: str, neighbours: Collection[str]) -> bool:
    """Whether this is an everyday gene, such as cysH or dinG, away from the system that has adopted it."""
    return name in _ADOPTED_BY and _ADOPTED_BY[name].isdisjoint(neighbours)


def is_core(name: str) -> bool:
    """Whether an operon can be listed on this gene's account. Every listed one has such a gene."""
    return name == "cas1" or is_effector(name) or subunit(name) not in (None, "cas3")


def profile_gene(profile: str) -> str:
    """The gene that a profile of the database finds."""
    return gene_name(profile.partition("_")[0])
