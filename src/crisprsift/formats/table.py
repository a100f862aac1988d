"""The array table: what one step writes and the next one reads."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import TextIO

from crisprsift.core.arrays import MAX_COPIES, Array
from crisprsift.core.errors import DataError
from crisprsift.core.findings import REJECTING_STEPS
from crisprsift.formats.cells import INTEGER, WORDS, Column, names
from crisprsift.formats.columns import CONTIG_LENGTH, LOCUS_ID, NEVER_EMPTY, added_cells, in_order, read_added
from crisprsift.formats.delimited import Row, Table, TableWriter, excerpt
from crisprsift.formats.streams import Source
from crisprsift.sequence.dna import IUPAC_CODES

LOCUS_COLUMNS = (
    Column("sample"), Column("contig"), Column("array_id"), Column("start", INTEGER), Column("end", INTEGER),
)  # fmt: skip
FOUND_COLUMNS = (
    *LOCUS_COLUMNS, Column("n_repeats", INTEGER), Column("consensus"), Column("repeats", WORDS),
    Column("spacers", WORDS), Column("left_flank"), Column("right_flank"), Column("flags", WORDS),
)  # fmt: skip
ARRAY_COLUMNS = names(FOUND_COLUMNS)
REQUIRED_COLUMNS = ("sample", "contig", "start", "end", "consensus")
# Read under a heading in any case.
OPTIONAL_COLUMNS = {
    *ARRAY_COLUMNS, "validity", "probability", "runner_up_probability", "strand", "subtype", "cas_subtype",
} - {*REQUIRED_COLUMNS}  # fmt: skip
# Natural repeats stay under 60 nt. Folding one takes the cube of its length.
MAX_REPEAT_LENGTH = 200

_OUR_EVIDENCE = re.compile("copies|known repeat")
_CODES = IUPAC_CODES.encode()
_CODES_AND_COMMA = _CODES + b","


class ArrayReader:
    """The arrays of one or more tables, in order. `columns` is known before the first array is read."""

    def __init__(self, sources: Source | Sequence[Source]) -> None:
        self._sources = [sources] if isinstance(sources, str | PathLike) else list(sources)
        self._first = open_array_table(self._sources[0])
        self.name = self._first.name
        self.is_rejected = holds_rejected(self._first)
        self._header = set(self._first.columns)
        self._renamed: dict[str, str] = {}

    @property
    def given_columns(self) -> list[str]:
        return self._first.columns

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*ARRAY_COLUMNS, *self.given_columns]))

    def rename(self, renamed: Mapping[str, str]) -> None:
        """Before any array is read."""
        self._renamed = dict(renamed)
        self._first.rename(renamed)

    def __iter__(self) -> Iterator[Array]:
        return map(parse_array, self.rows())

    def rows(self) -> Iterator[Row]:
        yield from self._first
        for source in self._sources[1:]:
            table = open_array_table(source)
            if different := set(table.columns) ^ self._header:
                raise DataError(
                    f"{table.name} and {self.name} differ in columns: {', '.join(sorted(different))}"
                )
            table.rename(self._renamed)
            yield from table


class ArrayWriter:
    def __init__(
        self, stream: TextIO, columns: Iterable[str] = (*ARRAY_COLUMNS, CONTIG_LENGTH.name, LOCUS_ID.name)
    ) -> None:
        self._table = TableWriter(stream, in_order(columns))

    def write(self, array: Array) -> None:
        self._table.write(array_cells(array))

    def write_all(self, arrays: Iterable[Array]) -> None:
        for array in arrays:
            self.write(array)


def array_cells(array: Array) -> dict[str, str]:
    return {
        "sample": array.sample,
        "contig": array.contig,
        "array_id": array.array_id,
        "start": str(array.start),
        "end": str(array.end),
        "n_repeats": str(array.n_repeats or ""),
        "consensus": array.consensus,
        "repeats": ",".join(array.repeats),
        "spacers": ",".join(array.spacers),
        "left_flank": array.left_flank,
        "right_flank": array.right_flank,
        "flags": ",".join(array.flags),
        LOCUS_ID.name: array.locus_id,
        **added_cells(array),
    }


def parse_array(row: Row) -> Array:
    cells = row.cells
    row.blank_missing(OPTIONAL_COLUMNS)
    for column in REQUIRED_COLUMNS:
        if not cells[column]:
            raise row.error(f"{column} is empty")
    repeats = _sequences(row, "repeats")
    array = Array(
        sample=cells["sample"],
        contig=cells["contig"],
        start=row.integer("start"),
        end=row.integer("end"),
        n_repeats=row.integer("n_repeats") if cells.get("n_repeats") else len(repeats),
        consensus=_dna(row, "consensus"),
        repeats=repeats,
        spacers=_sequences(row, "spacers"),
        left_flank=_dna(row, "left_flank"),
        right_flank=_dna(row, "right_flank"),
        flags=tuple(cells["flags"].split(",")) if cells.get("flags") else (),
        **read_added(row, ARRAY_COLUMNS),
    )
    if problem := inconsistency(array):
        raise row.error(problem)
    return array


def inconsistency(array: Array) -> str | None:
    """What keeps an array from outside from being trusted, if anything."""
    if not 1 <= array.start <= array.end:
        return f"start {array.start} and end {array.end} are not a 1-based range"
    if array.n_repeats > MAX_COPIES:
        return f"{array.n_repeats:,} repeats, where the limit is {MAX_COPIES:,}"
    if max(map(len, (array.consensus, *array.repeats))) > MAX_REPEAT_LENGTH:
        return f"a repeat is longer than the limit of {MAX_REPEAT_LENGTH} nt"
    if not (array.repeats or array.spacers):
        return None
    if not array.n_repeats == len(array.repeats) == len(array.spacers) + 1:
        return (
            f"n_repeats is {array.n_repeats}, but there are {len(array.repeats)} repeats"
            f" and {len(array.spacers)} spacers"
        )
    if not (all(array.repeats) and all(array.spacers)):
        return "a repeat or spacer is empty"
    length = sum(map(len, array.repeats)) + sum(map(len, array.spacers))
    if length != array.end - array.start + 1:
        return f"repeats and spacers add up to {length} nt, but start to end is {array.end - array.start + 1}"
    return None


def open_array_table(source: Source, lines: Iterable[tuple[int, str]] | None = None) -> Table:
    """The rows that `parse_array` takes."""
    return Table(source, REQUIRED_COLUMNS, lines=lines, optional=OPTIONAL_COLUMNS, filled=NEVER_EMPTY)


def holds_rejected(table: Table) -> bool:
    """Whether our steps rejected these arrays: users have a `step` and a `reason` of their own."""
    if not {"step", "reason"} <= set(table.columns):
        return False
    if not (row := table.peek()):
        return "explanation" in table.columns and "evidence" not in table.columns
    # An array that release 0.1.0 rescued has kept its `step`, beside the validator's `evidence`.
    return row.cells["step"] in REJECTING_STEPS and not _OUR_EVIDENCE.search(row.cells.get("evidence", ""))


def _sequences(row: Row, column: str) -> tuple[str, ...]:
    joined = _dna(row, column, _CODES_AND_COMMA)
    return tuple(joined.split(",")) if joined else ()


def _dna(row: Row, column: str, allowed: bytes = _CODES) -> str:
    cell = row.cells.get(column, "")
    # Our own tables pass the first test, and upper-casing would cost more than it does.
    if cell.encode().translate(None, allowed) and (cell := cell.upper()).encode().translate(None, allowed):
        raise row.error(f"{column} is not DNA: {excerpt(cell)}")
    return cell
