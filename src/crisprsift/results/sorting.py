"""Rows sorted on disk."""

import csv
import sys
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from crisprsift.formats.delimited import format_row
from crisprsift.results.tables import ResultTable

Key = tuple[Any, ...]


class SortedRows:
    """Rows in any order in, sorted by their table's key out. Only the keys stay in memory."""

    def __init__(self, table: ResultTable[Any], columns: Iterable[str], spool: IO[bytes]) -> None:
        self.columns = table.in_order(columns)
        types = {column.name: column.kind.type for column in table.columns}
        self._key: list[tuple[str, Callable[[str], Any]]] = [
            (name, types[name] if types[name] in (int, float) else sys.intern) for name in table.sort_key
        ]
        self._spool = spool
        self._size = 0
        self._index: list[tuple[Any, ...]] = []

    def key(self, cells: Mapping[str, str]) -> Key:
        return tuple([value(cells[name]) for name, value in self._key])

    def add(self, cells: Mapping[str, str]) -> None:
        row = self._row(cells)
        self._index.append((*self.key(cells), self._size, len(row), sys.intern(cells.get("sample", ""))))
        self._size += self._spool.write(row)

    def revise(self, changes: Mapping[Key, Mapping[str, str]]) -> None:
        """Set some cells in the rows that have these keys."""
        for at, (*key, offset, length, sample) in enumerate(self._index if changes else ()):
            if change := changes.get(tuple(key)):
                self._spool.seek(offset)
                cells = next(csv.reader([self._spool.read(length).decode()], delimiter="\t"))
                row = self._row({**dict(zip(self.columns, cells, strict=True)), **change})
                self._spool.seek(self._size)
                self._index[at] = (*key, self._size, len(row), sample)
                self._size += self._spool.write(row)

    def write(self, path: Path, without: Container[str] = ()) -> None:
        """All rows but those of the samples in `without`."""
        with open(path, "wb") as file:
            file.write(format_row(self.columns).encode())
            for *_, offset, length, sample in sorted(self._index):
                if sample not in without:
                    self._spool.seek(offset)
                    file.write(self._spool.read(length))

    def _row(self, cells: Mapping[str, str]) -> bytes:
        return format_row([cells.get(column, "") for column in self.columns]).encode(
            errors="backslashreplace"
        )
