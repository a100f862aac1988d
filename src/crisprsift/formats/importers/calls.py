"""An array as another detector's file gives it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import excerpt
from crisprsift.sequence.dna import is_dna

Lines = Iterator[tuple[int, str]]
Span = tuple[int, int]

# For regular expressions: a position, and short enough for `int`.
NUMBER = "[0-9]{1,12}"


@dataclass(frozen=True, slots=True)
class Call:
    """All on the forward strand. What the format doesn't say is empty, or 0."""

    place: str  # file and line, for messages
    contig: str
    start: int
    end: int
    n_repeats: int = 0
    consensus: str = ""
    sequence: str = ""  # from start to end
    copies: Sequence[Span] = ()  # 0-based and half-open, counted from start
    strand: str = ""
    confidence: str = ""
    other_names: tuple[str, ...] = ()  # what else the contig may be called in the FASTA
    contig_is_guess: bool = False
    consensus_is_one_copy: bool = False
    doubtful_bases: int = 0  # how many edits the format's own ambiguities may have put in `sequence`
    is_discarded: bool = False  # by the detector itself

    def __post_init__(self) -> None:
        if not self.contig or not self.contig.isprintable():
            raise self.error(f"{excerpt(self.contig)} is not a contig's name")
        if not 1 <= self.start <= self.end:
            raise self.error(f"start {self.start} and end {self.end} are not a 1-based range")
        if self.n_repeats > MAX_COPIES:
            raise self.error(f"{self.n_repeats:,} repeats, where the limit is {MAX_COPIES:,}")
        for sequence in (self.consensus, self.sequence):
            if not is_dna(sequence):
                raise self.error(f"{excerpt(sequence)} is not DNA")

    def error(self, problem: str) -> DataError:
        return DataError(f"{self.place}: {problem}")

    def with_parts(self, parts: Sequence[str]) -> "Call":
        """With these repeats and spacers, interleaved from `start` on. They decide the end."""
        edges = list(accumulate(map(len, parts), initial=0))
        copies = list(zip(edges[::2], edges[1::2], strict=False))
        sequence = bases("".join(parts))
        return replace(
            self, end=self.start + edges[-1] - 1, n_repeats=len(copies), sequence=sequence, copies=copies
        )


def bases(text: str) -> str:
    """Spelt as the sequence reader spells them."""
    return text.upper().replace("U", "T").replace("X", "N")


def first_word(text: str) -> str:
    return next(iter(text.split()), "")
