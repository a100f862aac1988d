"""What the steps find out about an array or a repeat.

A number is rounded as its table shows it, so that a pipe and a single process see the very same values.
None, or empty text, is a value that isn't known, as in a table that has lost the column.
"""

from enum import StrEnum
from typing import NamedTuple

from crisprsift.core.subtypes import UNASSIGNED, subtype_of, type_of
from crisprsift.sequence.dna import reverse_complement

PROBABILITY_DECIMALS = 3
REJECTING_STEPS = ("filter_arrays", "rf_validate")
SHARED_REPEAT = "type_III_shares_type_I_repeat"
FOREIGN_OPERON = "foreign_operon"
# An array this near an operon is part of its locus: room for a leader and a gene that isn't cas.
BESIDE = 2000


def opposite(strand: str) -> str:
    return {"+": "-", "-": "+"}.get(strand, strand)


class Origin(NamedTuple):
    """What another detector said of an imported array."""

    format: str = ""
    strand: str = ""
    confidence: str = ""


class Validation(NamedTuple):
    validity: float | None
    evidence: str = ""


class Rejection(NamedTuple):
    step: str
    reason: str
    explanation: str


class KnownRepeat(NamedTuple):
    """A repeat of the catalogue, and how many edits away it is."""

    repeat: str = ""
    subtype: str = ""
    edits: int | None = None


class KnownStrain(NamedTuple):
    """Likewise, for one that comes from a named strain."""

    name: str = ""
    accession: str = ""
    location: str = ""
    subtype: str = ""
    repeat: str = ""
    edits: int | None = None


class KeyKmer(NamedTuple):
    """A k-mer behind a call, at a 1-based position. On strand `-` the trees know its reverse complement."""

    kmer: str
    position: int
    strand: str

    def mirrored(self, repeat_length: int) -> "KeyKmer":
        kmer = reverse_complement(self.kmer)
        position = repeat_length + 2 - self.position - len(kmer)
        return KeyKmer(kmer, position, self.strand if kmer == self.kmer else opposite(self.strand))


class CallBasis(StrEnum):
    """What a call rests on."""

    REPEAT = "repeat"
    GENES_NEARBY = "genes_nearby"
    SISTER_ARRAY = "sister_array"
    SYSTEM_ELSEWHERE = "system_elsewhere"


class Call(NamedTuple):
    """The best answer from all evidence: one or more subtypes, a bare type, or `unassigned`."""

    subtypes: tuple[str, ...]
    basis: tuple[str, ...] = ()


class SubtypeCall(NamedTuple):
    subtype: str
    best_subtype: str = ""
    probability: float | None = None
    type: str = ""
    variant: str = ""
    runner_up: str = ""
    runner_up_probability: float | None = None
    closest: KnownRepeat = KnownRepeat()
    strain: KnownStrain = KnownStrain()
    is_novel: bool | None = None
    key_kmers: tuple[KeyKmer, ...] = ()

    def on_its_own(self) -> Call:
        """The call of an array of which only the repeat is known."""
        answer = self.type if self.subtype == UNASSIGNED else self.subtype
        return Call((answer,), (CallBasis.REPEAT.value,)) if answer else Call((UNASSIGNED,))

    def mirrored(self, repeat_length: int) -> "SubtypeCall":
        """The call of the repeat's reverse complement."""
        return self._replace(key_kmers=tuple(each.mirrored(repeat_length) for each in self.key_kmers))


class StrandBasis(StrEnum):
    """What speaks for a strand."""

    VERIFIED_REPEAT = "verified_repeat"
    REPEAT_MODEL = "repeat_model"
    ARRAY_SHAPE = "array_shape"
    CAS_GENES = "cas_genes"
    SISTER_ARRAYS = "sister_arrays"


class StrandCall(NamedTuple):
    """`+` if it is transcribed as it is written, `-` if the other way, and `.` if that is unsure.

    `probability` is the likelier strand's, and `leader` reads as it is transcribed, so the mirror image shares them.
    """

    strand: str
    probability: float | None = None
    basis: tuple[str, ...] = ()
    leader: str = ""


class RepeatCall(NamedTuple):
    repeat: str
    subtyping: SubtypeCall
    transcription: StrandCall


class GenePlace(NamedTuple):
    """1-based and inclusive."""

    name: str
    start: int
    end: int
    strand: str


class CasEvidence(NamedTuple):
    """What the operons near an array say about it."""

    subtype: str
    genes: tuple[GenePlace, ...] = ()
    distance: int | None = None
    strand: str = ""
    has_cas1_and_cas2: bool | None = None
    is_window_cut: bool | None = None
    agreement: str = ""
    systems: tuple[str, ...] = ()
    system_ids: tuple[str, ...] = ()
    """Of the systems that the array is linked to, near or not."""

    def compared_with(self, called: str | None) -> "CasEvidence":
        """With the `agreement` between these genes and the repeat's subtype."""
        systems = self.systems or ((self.subtype,) if self.subtype else ())
        if not systems or not called or called == UNASSIGNED:
            return self._replace(agreement="")
        if subtype_of(called) in systems:
            return self._replace(agreement="agree")
        # Without its own cas1 and cas2, a type III system uses the arrays of a type I system.
        borrows = set(map(type_of, systems)) == {"III"} and not self.has_cas1_and_cas2
        if borrows and type_of(called) == "I":
            return self._replace(agreement=SHARED_REPEAT)
        return self._replace(agreement=FOREIGN_OPERON if (self.distance or 0) > BESIDE else "disagree")

    def mirrored(self, mirror: int | None) -> "CasEvidence":
        """On the other strand, where position p is `mirror` - p. Given None, positions stay."""
        genes = [gene._replace(strand=opposite(gene.strand)) for gene in self.genes]
        if mirror is not None:
            genes = [
                gene._replace(start=mirror - gene.end, end=mirror - gene.start) for gene in reversed(genes)
            ]
        return self._replace(genes=tuple(genes), strand=opposite(self.strand))
