"""The CRISPR-Cas systems of an assembly, and their genes.

Coordinates are 1-based and inclusive. Across the origin of a circular contig, `end` lies past the contig's length.
"""

from typing import NamedTuple

from crisprsift.core.findings import GenePlace
from crisprsift.core.subtypes import is_subtype

# An operon without interference genes, such as cas1 and cas2 alone.
UNTYPED = "untyped"
ONE_SPACER, DEGRADED = "one_spacer", "degraded"


class Remnant(NamedTuple):
    """What is left of an array beside an operon: too short or too worn for the search of whole assemblies."""

    kind: str = ""
    start: int | None = None
    end: int | None = None
    repeat: str = ""
    spacers: tuple[str, ...] = ()


class System(NamedTuple):
    """`subtype` is a bare type where the genes fit several subtypes. Systems of one operon share its range."""

    sample: str
    contig: str
    system_id: str
    start: int
    end: int
    strand: str
    subtype: str
    genes: tuple[GenePlace, ...] = ()
    interference: float | None = None
    adaptation: float | None = None
    missing: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    is_cut: bool | None = None
    genetic_code: int | None = None
    operon_start: int | None = None
    operon_end: int | None = None
    is_circular: bool | None = None
    remnant: Remnant = Remnant()
    contig_length: int | None = None

    @property
    def has_subtype(self) -> bool:
        return is_subtype(self.subtype)

    @property
    def operon(self) -> tuple[int, int]:
        return self.operon_start or self.start, self.operon_end or self.end

    def gap_to(self, start: int, end: int, span: tuple[int, int] | None = None) -> int:
        """Bases between a range and this system, or another `span` of its contig; 0 if they touch or overlap."""
        first, last = span or (self.start, self.end)
        turn = (self.contig_length or 0) if self.is_circular else 0
        return min(max(0, first + shift - end - 1, start - last - shift - 1) for shift in (0, turn, -turn))


class Gene(NamedTuple):
    """A broken gene reaches from its first piece to its last, and its protein is theirs, joined."""

    sample: str
    contig: str
    system_id: str
    start: int
    end: int
    strand: str
    name: str
    subtype: str = ""
    profile: str = ""
    score: int | None = None
    is_broken: bool | None = None
    is_cut: bool | None = None
    genetic_code: int | None = None
    protein: str = ""

    @property
    def flags(self) -> tuple[str, ...]:
        return ("broken",) * bool(self.is_broken) + ("cut",) * bool(self.is_cut)

    @property
    def gene_id(self) -> str:
        return place_id(self.sample, self.contig, self.start, self.end)


def place_id(sample: str, contig: str, start: int, end: int) -> str:
    """Spelt as an `array_id` is, but without the commas that part a list of them."""
    return f"{sample}:{contig}:{start}-{end}".replace("%", "%25").replace(",", "%2C")
