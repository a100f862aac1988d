"""Rows sorted on disk."""

import sys
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from crisprsift.formats.columns import in_order
from crisprsift.formats.delimited import format_row
from crisprsift.results.tables import ResultTable


class SortedRows:
    """Rows in any order in, sorted by their table's key out. Only the keys stay in memory."""

    def __init__(self, table: ResultTable[Any], columns: Iterable[str], spool: IO[bytes]) -> None:
        self.columns = in_order(columns)
        types = {column.name: column.kind.type for column in table.columns}
        self._key: list[tuple[str, Callable[[str], Any]]] = [
            (name, types[name] if types[name] in (int, float) else sys.intern) for name in table.sort_key
        ]
        self._spool = spool
        self._size = 0
        self._index: list[tuple[Any, ...]] = []

    def add(self, cells: Mapping[str, str]) -> None:
        row = format_row([cells.get(column, "") for column in self.columns]).encode(errors="backslashreplace")
        key = [value(cells[name]) for name, value in self._key]
        self._index.append((*key, self._size, len(row), sys.intern(cells.get("sample", ""))))
        self._size += self._spool.write(row)

    def write(self, path: Path, without: Container[str] = ()) -> None:
        """All rows but those of the samples in `without`."""
        with open(path, "wb") as file:
            file.write(format_row(self.columns).encode())
            for *_, offset, length, sample in sorted(self._index):
                if sample not in without:
                    self._spool.seek(offset)
                    file.write(self._spool.read(length))
