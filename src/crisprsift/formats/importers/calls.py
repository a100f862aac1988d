"""An array as another detector's file gives it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import excerpt
from crisprsift.sequence.dna import is_dna

Lines = Iterator[tuple[int, str]]
Span = tuple[int, int]

# For regular expressions: a position, and short enough for `int`.
NUMBER = "[0-9]{1,12}"
# The least that any detector can be set to find.
SHORTEST_REPEAT = 14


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
    contig_is_guess: bool = False  # it may be a file's name, or one that the program made up
    own_contig: bytes = field(default=b"", repr=False)  # the whole of it, if the file carries its sequence
    consensus_is_one_copy: bool = False
    consensus_may_be_cut: bool = False  # it ends a file that has no final newline
    known_copy: Span | None = None  # where one copy lies
    end_is_loose: bool = False  # it may lie past the last copy
    format: str = ""  # where a file can hold several programs' arrays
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


def with_contigs(calls: Sequence[Call], contigs: Iterable[tuple[str, str]]) -> list[Call]:
    """Each call with its contig, of those that its file carries."""
    sequences = {}
    for name, sequence in contigs:
        if name in sequences:
            raise next(call for call in calls if call.contig == name).error(f"two contigs are named {name}")
        sequences[name] = sequence.encode()
    return [replace(call, own_contig=sequences.get(call.contig, b"")) for call in calls]


def as_chunks(lines: Lines) -> Iterator[bytes]:
    """For the sequence readers, which take bytes."""
    return iter(lambda: "".join(line for _, line in islice(lines, 4096)).encode(), b"")


def cut_short(place: str, where: str) -> DataError:
    return DataError(f"{place}: the file is cut short: it ends {where}")


def in_mid_line(place: str) -> DataError:
    return DataError(
        f"{place}: the file ends in mid-line, as if cut short: if it is whole, add a final newline"
    )


def bases(text: str) -> str:
    """Spelt as the sequence reader spells them."""
    return text.upper().replace("U", "T").replace("X", "N")


def first_word(text: str) -> str:
    return next(iter(text.split()), "")
