"""The record that every step takes and returns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from itertools import accumulate, chain, count, cycle, permutations
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.core.findings import (
    REJECTING_STEPS,
    Call,
    CasEvidence,
    Origin,
    Rejection,
    RepeatCall,
    StrandCall,
    SubtypeCall,
    Validation,
    opposite,
)
from crisprsift.sequence.dna import canonical, reverse_complement

FLANK_LENGTH = 100
# The longest known arrays have about a thousand copies.
MAX_COPIES = 20_000


# A copy is degenerate with this many differences more than its array's typical copy.
_DEGENERATE_EXCESS = 2


# An assembler's gap. One or two N are bases that weren't called, in a spacer that is still of use.
_GAP = "NNN"


# On the public genomes and metagenomes, the unknown repeats that we read as doubtful fall short of one of these.
_NOVEL_VALIDITY = 0.9
_NOVEL_SPACERS = 3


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
    GAP = "gap"
    INTERRUPTED = "interrupted"
    SPANS_ORIGIN = "spans_origin"
    MAY_SPAN_ORIGIN = "may_span_origin"


_FLAG_PAIRS = (
    (Flag.CONTIG_START, Flag.CONTIG_END),
    (Flag.PARTIAL_FIRST, Flag.PARTIAL_LAST),
    (Flag.DEGENERATE_FIRST, Flag.DEGENERATE_LAST),
)
_MIRRORED_FLAG = {one.value: other.value for pair in _FLAG_PAIRS for one, other in permutations(pair)}
_FLAG_ORDER: dict[str, int] = {flag: rank for rank, flag in enumerate(Flag)}


class Mark(StrEnum):
    """What makes a copy or a spacer less sure."""

    PARTIAL = "partial"
    DEGENERATE = "degenerate"
    BESIDE_DEGENERATE = "beside_degenerate"
    GAP = "gap"


# Each flag's end copy, the spacer beside it (counted from the same end), and what each is marked with.
_MARKS: dict[str, dict[int, Mark]] = {
    Flag.PARTIAL_FIRST: {0: Mark.PARTIAL},
    Flag.PARTIAL_LAST: {-1: Mark.PARTIAL},
    Flag.DEGENERATE_FIRST: {0: Mark.DEGENERATE, 1: Mark.BESIDE_DEGENERATE},
    Flag.DEGENERATE_LAST: {-1: Mark.DEGENERATE, -2: Mark.BESIDE_DEGENERATE},
}


class Part(NamedTuple):
    """A repeat copy or a spacer, with its 1-based inclusive coordinates. Each kind is numbered from 1."""

    is_repeat: bool
    start: int
    end: int
    sequence: str
    number: int
    mark: Mark | None


_new_part = partial(tuple.__new__, Part)


@dataclass(frozen=True, slots=True)
class Array:
    """A CRISPR array, or a candidate for one.

    Coordinates are 1-based and inclusive; sequences are upper case and on the forward strand. Across the origin
    of a circular contig, `end` lies past the contig's length.
    Each step that has seen it adds a record. `extra` has the cells of a table that no field holds.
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
    contig_length: int | None = None
    whole_range: tuple[int, int] | None = None
    """Of a part of an interrupted array: from the start of its first part to the end of its last."""
    origin: Origin | None = None
    validation: Validation | None = None
    subtyping: SubtypeCall | None = None
    transcription: StrandCall | None = None
    cas: CasEvidence | None = None
    verdict: Call | None = None
    rejection: Rejection | None = None
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def array_id(self) -> str:
        return f"{self.sample}:{self.contig}:{self.start}-{self.end}"

    @property
    def n_spacers(self) -> int:
        """Gaps are none."""
        return max(self.n_repeats - 1, 0) - sum(map(is_gap, self.spacers))

    @property
    def locus_id(self) -> str:
        """What the parts of an interrupted array share. Any other array's is its `array_id`."""
        start, end = self.whole_range or (self.start, self.end)
        return f"{self.sample}:{self.contig}:{start}-{end}"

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
        return self.transcription.strand if self.transcription else "."

    @property
    def subtype(self) -> str | None:
        return (self.subtyping.subtype or None) if self.subtyping else None

    @property
    def call(self) -> tuple[str, ...]:
        """The best answer. In a table from before there was one, that is the repeat's."""
        return self.verdict.subtypes if self.verdict else (self.subtype,) if self.subtype else ()

    @property
    def probability(self) -> float | None:
        return self.subtyping.probability if self.subtyping else None

    @property
    def validity(self) -> float | None:
        return self.validation.validity if self.validation else None

    @property
    def annotations(self) -> dict[str, str]:
        """The records and `extra`, as the cells that a table shows."""
        # The one import against the grain: only formats/ makes text.
        from crisprsift.formats.columns import annotations

        return annotations(self)

    def distinct_repeats(self) -> dict[str, int]:
        """Each repeat and its copies, the commonest first; the consensus for an import that lists no copies."""
        counts = Counter(self.repeats) or {self.consensus: self.n_repeats or 1}
        # Ties go by the canonical spelling, so that the mirrored array gives the same order.
        return dict(sorted(counts.items(), key=lambda item: (-item[1], canonical(item[0]))))

    def parts(self) -> Iterator[Part]:
        """Repeats and spacers from left to right."""
        return self._parts(is_reversed=False)

    def transcribed_parts(self) -> Iterator[Part]:
        """Repeats and spacers as they are transcribed: in that order, and reading that way."""
        return self._parts(is_reversed=self.strand == "-")

    def _parts(self, is_reversed: bool) -> Iterator[Part]:
        sequences = [""] * (len(self.repeats) + len(self.spacers))
        sequences[::2], sequences[1::2] = self.repeats, self.spacers
        marks: list[Mark | None] = [None] * len(sequences)
        for flag, marked in _MARKS.items():
            for index, mark in marked.items() if flag in self.flags else ():
                if -len(marks) <= index < len(marks):
                    marks[index] = mark
        if _GAP in ",".join(self.spacers):
            marks[1::2] = (
                Mark.GAP if is_gap(each) else mark
                for each, mark in zip(self.spacers, marks[1::2], strict=True)
            )
        starts = list(accumulate(map(len, sequences), initial=self.start))
        ends = [start - 1 for start in starts[1:]]
        if is_reversed:
            sequences = list(_reverse_complement_all(sequences))
            starts, ends, marks = starts[-2::-1], ends[::-1], marks[::-1]
        # A survey has millions of these, and this way no Python runs for each.
        numbers = chain.from_iterable(zip(count(1), count(1), strict=False))
        return map(
            _new_part, zip(cycle((True, False)), starts, ends, sequences, numbers, marks, strict=False)
        )

    def transcribed(self) -> "Array":
        """The array as it is transcribed; on the forward strand if that is unknown."""
        return self.reverse_complement() if self.strand == "-" else self

    def reverse_complement(self, contig_length: int | None = None) -> "Array":
        """The array and its records on the other strand. Coordinates stay, unless the contig's length is given."""
        mirror = self.start + self.end if contig_length is None else contig_length + 1
        if contig_length is not None and self.end > contig_length:
            mirror += contig_length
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
            flags=in_flag_order(flags),
            whole_range=self.whole_range and (mirror - self.whole_range[1], mirror - self.whole_range[0]),
            origin=self.origin and self.origin._replace(strand=opposite(self.origin.strand)),
            subtyping=self.subtyping and self.subtyping.mirrored(len(self.consensus)),
            transcription=self.transcription and self.transcription._replace(strand=opposite(self.strand)),
            cas=self.cas and self.cas.mirrored(None if contig_length is None else mirror),
        )

    def canonical(self) -> "Array":
        """The one orientation that an array shares with its mirror image, for strand-blind measures."""
        forward = self.sequence or self.consensus
        return self if forward <= reverse_complement(forward) else self.reverse_complement()

    def as_evidence(self) -> "Array":
        """What an array is judged by: its canonical strand, less each gap and the copy before it."""
        array = self.canonical()
        kept = [at for at, spacer in enumerate(array.spacers) if not is_gap(spacer)]
        if "N" not in "".join(array.repeats) and len(kept) in (0, len(array.spacers)):
            return array
        kept = kept or list(range(len(array.spacers)))
        # A copy that runs into a gap is taken to be like the others.
        repeats = [array.consensus if is_gap(repeat) else repeat for repeat in array.repeats]
        return replace(
            array,
            n_repeats=len(kept) + 1,
            repeats=(*(repeats[at] for at in kept), repeats[-1]),
            spacers=tuple(array.spacers[at] for at in kept),
        )

    @property
    def could_be_novel(self) -> bool:
        """Whether a new repeat here would be worth following up: few copies of anything can pass for an array."""
        n_distinct = (
            len({each for each in self.spacers if not is_gap(each)}) if self.spacers else self.n_spacers
        )
        is_sure = self.validity is None or self.validity >= _NOVEL_VALIDITY
        return is_sure and (n_distinct >= _NOVEL_SPACERS or not self.n_repeats)

    def place_in(self, contig: str) -> str:
        """What a contig has from `start` to `end`."""
        wrapped = self.end - len(contig) if Flag.SPANS_ORIGIN in self.flags else 0
        return contig[self.start - 1 : self.end] + contig[: max(wrapped, 0)]

    def overlaps(self, other: "Array") -> bool:
        return self.contig == other.contig and self.start <= other.end and other.start <= self.end

    def flagged(self, flag: Flag) -> "Array":
        return replace(self, flags=in_flag_order({*self.flags, flag.value}))

    def rescued(self) -> "Array":
        """No longer rejected, if it was."""
        return (
            replace(self, rejection=None)
            if self.rejection and self.rejection.step in REJECTING_STEPS
            else self
        )

    def require_spacers(self, purpose: str) -> None:
        if not self.spacers:
            raise DataError(
                f"{self.array_id} has no spacers, which {purpose} needs: run import_arrays with --fasta"
            )


class ArrayRepeat(NamedTuple):
    """One of an array's distinct repeats, with its own call."""

    array: Array
    n_copies: int
    call: RepeatCall


def is_gap(spacer: str) -> bool:
    return _GAP in spacer


def in_flag_order(flags: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(flags, key=lambda flag: _FLAG_ORDER.get(flag, len(_FLAG_ORDER))))


def are_degenerate(differences: Sequence[int]) -> list[bool]:
    """For each copy of an array, given its differences from the consensus."""
    limit = sorted(differences)[(len(differences) - 1) // 2] + _DEGENERATE_EXCESS if differences else 0
    return [count >= limit for count in differences]


def _reverse_complement_all(sequences: Sequence[str]) -> tuple[str, ...]:
    return tuple(reverse_complement(",".join(sequences)).split(",")) if sequences else ()


# Takes the arrays that a step drops, each with its `rejection`.
OnReject = Callable[[Array], None]
