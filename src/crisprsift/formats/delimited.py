"""Tables as people save them, and as we write them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from crisprsift.core.errors import DataError
from crisprsift.formats.streams import (
    MAX_HEAD_LENGTH,
    MAX_LINE_LENGTH,
    STANDARD_STREAM,
    Source,
    first_lines,
    read_lines,
    source_name,
)

SEPARATORS = "\t,;|"
MAX_TITLE_LINES = 50
# featurize writes 16,384 k-mer counts at most.
MAX_COLUMNS = 100_000
# What fits in 64 bits.
_MAX_DIGITS = 18
# A row that repeats this many headings is no data.
_HEADER_START = 4
_NAMES = ("sample", "contig", "name", "file")

csv.field_size_limit(MAX_LINE_LENGTH)


class Row(NamedTuple):
    cells: dict[str, str]
    source: str
    line: int

    def error(self, problem: str) -> DataError:
        return DataError(f"{self.source}, line {self.line}: {problem}")

    def blank_missing(self, columns: Iterable[str]) -> None:
        """R writes NA for an empty cell. In a column of names, it is a name."""
        if "NA" in self.cells.values():
            self.cells.update(
                {each: "" for each in columns if self.cells.get(each) == "NA" and each not in _NAMES}
            )

    def integer(self, column: str) -> int:
        cell = self.cells[column]
        if cell.isascii() and cell.isdigit() and len(cell) <= _MAX_DIGITS:
            return int(cell)
        # R writes 100000 so, and only where that is exact. A spreadsheet's 1.23E+06 has lost digits.
        if re.fullmatch(r"[1-9](\.[0-9]+)?e\+0[0-9]", cell) and float(cell).is_integer():
            return int(float(cell))
        if not re.fullmatch(rf"[0-9]{{1,{_MAX_DIGITS}}}[.,]00?", cell):
            raise self.error(f"{column} must be a whole number, not {excerpt(cell)}")
        return int(re.split("[.,]", cell)[0])

    def number(self, column: str) -> float:
        """A decimal comma reads as a point."""
        cell = self.cells[column]
        if not re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?", cell):
            raise self.error(f"{column} must be a number, not {excerpt(cell)}")
        return float(cell.replace(",", "."))


class Table:
    """A table whose header is the first line that names all of `required`, in any case, with any separator.

    `aliases` maps other headings, as `column_key` spells them, to ours, the best first. `optional` names
    the other columns that the caller reads. `lines` stands in for the source's own, for a caller that has
    looked at them first. A row that stops before one of `filled` has been cut, not trimmed.
    Blank rows and repeated headers are skipped.
    """

    def __init__(
        self,
        source: Source,
        required: Sequence[str],
        aliases: Mapping[str, str] | None = None,
        lines: Iterable[tuple[int, str]] | None = None,
        optional: Collection[str] = (),
        filled: Collection[str] = (),
    ) -> None:
        self.name = source_name(source)
        self._is_piped = source == STANDARD_STREAM or Path(source).is_fifo()
        self._lines = read_lines(source) if lines is None else iter(lines)
        self._separator, self._headings, self.columns = self._find_header(required, aliases or {}, optional)
        self._rows = self._read_rows(filled)

    def _find_header(
        self, required: Sequence[str], aliases: Mapping[str, str], optional: Collection[str]
    ) -> tuple[str, list[str], list[str]]:
        missing = list(required)
        for number, line in first_lines(self._lines, MAX_TITLE_LINES):
            if len(line) > MAX_HEAD_LENGTH:
                break
            for separator in sorted(SEPARATORS, key=line.count, reverse=True):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                headings = _without_empty_end([cell.strip() for cell in cells[: MAX_COLUMNS + 1]])
                columns = _column_names(headings, required, aliases, optional)
                absent = [column for column in required if column not in columns]
                missing = min(missing, absent, key=len)
                if absent:
                    continue
                self._refuse_cut(number, line)
                if len(columns) > MAX_COLUMNS:
                    raise DataError(f"{self.name}, line {number}: over {MAX_COLUMNS:,} columns")
                if twice := [column for column, count in Counter(columns).items() if count > 1]:
                    raise DataError(f"{self.name}, line {number}: two columns are named {twice[0]}")
                return separator, headings, columns
        raise DataError(
            f"{self.name}: no header line with the column{'s' * (len(missing) > 1)} {', '.join(missing)}"
        )

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def peek(self) -> Row | None:
        """The next row, which stays to be read."""
        row = next(self._rows, None)
        self._rows = chain([row] if row else [], self._rows)
        return row

    def rename(self, renamed: Mapping[str, str]) -> None:
        """Before any row is read."""
        row = next(self._rows, None)
        self.columns[:] = [renamed.get(column, column) for column in self.columns]
        if row:
            cells = dict(zip(self.columns, row.cells.values(), strict=True))
            self._rows = chain([row._replace(cells=cells)], self._rows)

    def _read_rows(self, filled: Collection[str]) -> Iterator[Row]:
        fewest = max((at for at, column in enumerate(self.columns, 1) if column in filled), default=0)
        is_machine_made = self._is_piped or bool(filled)
        width = len(self.columns)
        keeps_empty_ends = False
        for number, line in self._lines:
            self._refuse_cut(number, line)
            cells = list(map(str.strip, self._split(number, line)))
            if not any(cells) or cells[:width] == self._headings:
                continue
            # grep, awk and sort put a newline after a row that was cut.
            may_be_trimmed = (
                line.endswith("\n") and len(cells) >= fewest and not (is_machine_made and keeps_empty_ends)
            )
            keeps_empty_ends = keeps_empty_ends or not cells[-1]
            if filled and cells[:_HEADER_START] == self._headings[:_HEADER_START] and width > _HEADER_START:
                raise DataError(
                    f"{self.name}, line {number}: a second header with other columns: join only tables from"
                    " the same step"
                )
            if any(cells[width:]) or (len(cells) < width and not may_be_trimmed):
                raise DataError(
                    f"{self.name}, line {number}: {len(cells)} cells, where the header has {width}"
                    + (": the file is cut short" if len(cells) < width else "")
                )
            # Editors trim trailing tabs, and with them empty last cells.
            cells += [""] * (width - len(cells))
            yield Row(dict(zip(self.columns, cells, strict=False)), self.name, number)

    def _split(self, number: int, line: str) -> list[str]:
        if '"' not in line:
            return line.split(self._separator, MAX_COLUMNS)
        # A quoted cell may run over several lines.
        lines = chain([line], (following for _, following in self._lines))
        try:
            return next(csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise DataError(
                f"{self.name}, line {number}: a quote is not closed properly ({error})"
            ) from error

    def _refuse_cut(self, number: int, line: str) -> None:
        if self._is_piped and not line.endswith("\n"):
            raise DataError(
                f"{self.name}, line {number}: the last row is cut short: did the step before fail?"
            )


class TableWriter:
    """Tab-separated rows under one header. Cells outside `columns` are left out, and absent ones empty."""

    def __init__(self, stream: TextIO, columns: Iterable[str]) -> None:
        self.columns = list(dict.fromkeys(columns))
        self._stream = stream
        stream.write(format_row(self.columns))

    def write(self, cells: Mapping[str, str]) -> None:
        self._stream.write(format_row([cells.get(column, "") for column in self.columns]))


def format_row(cells: Sequence[str]) -> str:
    """Cells are quoted only where a reader would misread them, so `cut` and `awk` see plain text."""
    line = "\t".join(cells)
    if '"' in line or "\n" in line or line.count("\t") >= len(cells):
        line = "\t".join(
            '"' + cell.replace('"', '""') + '"' if re.search('^"|[\t\n]', cell) else cell for cell in cells
        )
    return line + "\n"


def column_key(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.lstrip("#").strip()).lower()


def excerpt(text: str) -> str:
    """Users' text, short and on one line, for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def _column_names(
    headings: list[str], required: Sequence[str], aliases: Mapping[str, str], optional: Collection[str]
) -> list[str]:
    """Our names for our columns. Users' own keep their spelling, unless the whole header has been respelt."""
    keys = list(map(column_key, headings))
    for alias, column in aliases.items():
        if alias in keys and column not in keys:
            keys[keys.index(alias)] = column
    is_respelt = any(column not in headings for column in required)
    return [
        (key if is_respelt or (key in optional and key not in headings) else heading) or f"column_{at}"
        for at, (heading, key) in enumerate(zip(headings, keys, strict=True), 1)
    ]


def _without_empty_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
