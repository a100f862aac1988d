"""The record that every step takes and returns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.sequence.dna import reverse_complement

FLANK_LENGTH = 100
# The longest known arrays have about a thousand copies.
MAX_COPIES = 20_000


class Flag(StrEnum):
    """First and last, start and end are on the forward strand."""

    CONTIG_START = "contig_start"
    CONTIG_END = "contig_end"
    PARTIAL_FIRST = "partial_first"
    PARTIAL_LAST = "partial_last"
    DEGENERATE_FIRST = "degenerate_first"
    DEGENERATE_LAST = "degenerate_last"
    LONG_SPACER = "long_spacer"
    ONE_SPACER = "one_spacer"


_FLAG_PAIRS = (
    (Flag.CONTIG_START, Flag.CONTIG_END),
    (Flag.PARTIAL_FIRST, Flag.PARTIAL_LAST),
    (Flag.DEGENERATE_FIRST, Flag.DEGENERATE_LAST),
)
_MIRRORED_FLAG: dict[str, str] = dict(_FLAG_PAIRS) | {last: first for first, last in _FLAG_PAIRS}
_FLAG_ORDER: dict[str, int] = {flag: rank for rank, flag in enumerate(Flag)}


class Part(NamedTuple):
    """A repeat copy or a spacer, with its 1-based inclusive coordinates."""

    is_repeat: bool
    start: int
    end: int
    sequence: str


@dataclass(frozen=True, slots=True)
class Array:
    """A CRISPR array, or a candidate for one.

    Coordinates are 1-based and inclusive; sequences are upper case and on the forward strand.
    `annotations` holds the columns that later steps add, as the text that the table shows, so that
    a pipe and a single process see the very same values.
    """

    sample: str
    contig: str
    start: int
    end: int
    n_repeats: int
    consensus: str
    repeats: tuple[str, ...] = ()
    spacers: tuple[str, ...] = ()
    left_flank: str = ""
    right_flank: str = ""
    flags: tuple[str, ...] = ()
    annotations: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def array_id(self) -> str:
        return f"{self.sample}:{self.contig}:{self.start}-{self.end}"

    @property
    def sequence(self) -> str:
        """The contig from `start` to `end`."""
        return "".join(map(str.__add__, self.repeats, (*self.spacers, "")))

    @property
    def whole_repeats(self) -> tuple[str, ...]:
        """The copies that the contig's ends don't cut."""
        first = Flag.PARTIAL_FIRST in self.flags
        return self.repeats[first : len(self.repeats) - (Flag.PARTIAL_LAST in self.flags)] or self.repeats

    @property
    def strand(self) -> str:
        return self.annotations.get("strand") or "."

    @property
    def subtype(self) -> str | None:
        return self.annotations.get("subtype") or None

    @property
    def probability(self) -> float | None:
        return self._number("probability")

    @property
    def validity(self) -> float | None:
        return self._number("validity")

    def _number(self, column: str) -> float | None:
        cell = self.annotations.get(column)
        return float(cell) if cell else None

    def parts(self) -> Iterator[Part]:
        """Repeats and spacers from left to right."""
        start = self.start
        for index in range(len(self.repeats) + len(self.spacers)):
            is_repeat = index % 2 == 0
            sequence = (self.repeats if is_repeat else self.spacers)[index // 2]
            yield Part(is_repeat, start, start + len(sequence) - 1, sequence)
            start += len(sequence)

    def annotated(self, **cells: str) -> "Array":
        return replace(self, annotations={**self.annotations, **cells})

    def reverse_complement(self, contig_length: int | None = None) -> "Array":
        """The array on the other strand. Its coordinates stay, unless the contig's length is given."""
        mirror = self.start + self.end if contig_length is None else contig_length + 1
        flags = (_MIRRORED_FLAG.get(flag, flag) for flag in self.flags)
        return replace(
            self,
            start=mirror - self.end,
            end=mirror - self.start,
            consensus=reverse_complement(self.consensus),
            repeats=_reverse_complement_all(self.repeats),
            spacers=_reverse_complement_all(self.spacers),
            left_flank=reverse_complement(self.right_flank),
            right_flank=reverse_complement(self.left_flank),
            flags=tuple(sorted(flags, key=lambda flag: _FLAG_ORDER.get(flag, len(_FLAG_ORDER)))),
        )

    def canonical(self) -> "Array":
        """The one orientation that an array shares with its mirror image, for strand-blind measures."""
        forward = self.sequence or self.consensus
        return self if forward <= reverse_complement(forward) else self.reverse_complement()

    def require_spacers(self, purpose: str) -> None:
        if not self.spacers:
            raise DataError(
                f"{self.array_id} has no spacers, which {purpose} needs: run import_arrays with --fasta"
            )


def _reverse_complement_all(sequences: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(reverse_complement(",".join(sequences)).split(",")) if sequences else ()


# Takes the arrays that a step drops, annotated with `step`, `reason` and `explanation`.
OnReject = Callable[[Array], None]
