"""What the steps find out about an array or a repeat.

A number is rounded as its table shows it, so that a pipe and a single process see the very same values.
None, or empty text, is a value that isn't known, as in a table that has lost the column.
"""

from typing import NamedTuple

PROBABILITY_DECIMALS = 3
# Below this the forest takes a candidate for a look-alike.
MIN_VALIDITY = 0.5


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


class StrandCall(NamedTuple):
    """`+` if it is transcribed as it is written, `-` if the other way, and `.` if that is unsure."""

    strand: str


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
