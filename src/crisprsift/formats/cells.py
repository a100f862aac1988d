"""How typed values are spelt in a table's cells, and which columns hold which record."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from crisprsift.core.findings import PROBABILITY_DECIMALS
from crisprsift.formats.delimited import Row, excerpt

R = TypeVar("R")
Cells = dict[str, str]


class Kind(NamedTuple):
    """A kind of value. `read` is given only a cell that isn't empty, and `write` any value."""

    type: type
    read: Callable[[Row, str], Any]
    write: Callable[[Any], str]
    empty: Any = None


def choice(kind: type, values: Mapping[str, Any], empty: Any = None) -> Kind:
    """One of a few words, in any case."""
    *others, last = values

    def read(row: Row, column: str) -> Any:
        cell = row.cells[column]
        if cell.lower() not in values:
            raise row.error(f"{column} must be {', '.join(others)} or {last}, not {excerpt(cell)}")
        return values[cell.lower()]

    return Kind(
        kind, read, ({value: word for word, value in values.items()} | {empty: ""}).__getitem__, empty
    )


def listed(record: type, template: str, pattern: str) -> Kind:
    """Records with commas between, each spelt by `template` and read by the groups of `pattern`."""
    types = list(get_type_hints(record).values())
    matches = re.compile(pattern).fullmatch

    @lru_cache(maxsize=20_000)
    def read_one(item: str) -> Any:
        found = matches(item.strip())
        return found and record(*(kind(text) for kind, text in zip(types, found.groups(), strict=True)))

    def read(row: Row, column: str) -> tuple[Any, ...]:
        records = tuple(map(read_one, row.cells[column].split(",")))
        if not all(records):
            shape = template % tuple(get_type_hints(record))
            raise row.error(f"{column} must be a list of {shape}, not {excerpt(row.cells[column])}")
        return records

    return Kind(tuple, read, lambda records: ",".join(map(template.__mod__, records)), ())


@lru_cache(maxsize=2000)
def _probability(value: float | None) -> str:
    return "" if value is None else f"{value:.{PROBABILITY_DECIMALS}f}"


_AS_WRITTEN = {_probability(value / 1000): value / 1000 for value in range(1001)}


def _read_probability(row: Row, column: str) -> float:
    return _AS_WRITTEN.get(row.cells[column]) or round(row.number(column), PROBABILITY_DECIMALS)


TEXT = Kind(str, lambda row, column: row.cells[column], str, "")
INTEGER = Kind(int, Row.integer, lambda value: "" if value is None else str(value))
# The decimals are restored on reading: spreadsheets drop zeros and may use a comma.
PROBABILITY = Kind(float, _read_probability, _probability)
YES_NO = choice(bool, {"yes": True, "no": False})
STRAND = choice(str, {strand: strand for strand in "+-."}, "")
WORDS = Kind(tuple, lambda row, column: tuple(row.cells[column].split(",")), ",".join, ())


class Column(NamedTuple):
    name: str
    kind: Kind = TEXT

    def read(self, row: Row) -> Any:
        return self.kind.read(row, self.name) if row.cells.get(self.name) else self.kind.empty


class Layout(Generic[R]):
    """The columns that hold a record: for each field a column, or the layout of the record in it."""

    def __init__(self, record: type[R], **fields: "Column | Layout[Any]") -> None:
        self._record = record
        self._fields = [(name, fields[name]) for name in record._fields]  # type: ignore[attr-defined]
        paths, columns = zip(*self._flattened(), strict=True)
        self.columns: tuple[Column, ...] = columns
        self.names = tuple(column.name for column in columns)
        # Given one path, attrgetter would return no tuple.
        self._values = attrgetter(*paths, paths[0])
        # Most cells are text, and are passed on without a call.
        self._readers = [
            (held.name if isinstance(held, Column) and held.kind is TEXT else "", held.read)
            for _, held in self._fields
        ]
        self._writers = [(each.name, each.kind.write) for each in self.columns if each.kind is not TEXT]

    def _flattened(self) -> Iterator[tuple[str, Column]]:
        for name, held in self._fields:
            if isinstance(held, Layout):
                yield from ((f"{name}.{path}", column) for path, column in held._flattened())
            else:
                yield name, held

    def read(self, row: Row) -> R:
        cell = row.cells.get
        return self._record(*[cell(text, "") if text else read(row) for text, read in self._readers])

    def cells(self, record: R) -> Cells:
        cells = dict(zip(self.names, self._values(record), strict=False))
        for name, write in self._writers:
            cells[name] = write(cells[name])
        return cells


def names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def respelt(row: Row, columns: Sequence[Column]) -> Cells:
    """A row's cells as we write them, whatever a spreadsheet or R has made of those in `columns`."""
    row.blank_missing(names(columns))
    return row.cells | {
        column.name: column.kind.write(column.read(row))
        for column in columns
        if column.kind is not TEXT and row.cells.get(column.name)
    }
