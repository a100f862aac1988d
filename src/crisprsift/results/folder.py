"""The result folder: the same few sorted files, however many samples and batches there were."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TextIO

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.browser import write_gff3
from crisprsift.formats.fasta_out import write_spacers
from crisprsift.formats.outputs import open_text
from crisprsift.formats.table import ArrayReader
from crisprsift.results.provenance import Record, merge_records
from crisprsift.results.sorting import SortedRows
from crisprsift.results.tables import ARRAYS, GFF3, RUN_RECORD, SAMPLES, SPACERS, TABLES, ResultTable

_COUNTS = ("n_arrays", "n_spacers")


class Results:
    """Collects rows, and writes the files into `folder` when its `with` block ends without an error.

    `added` has the columns that a table gets after its own.
    """

    def __init__(self, folder: Path, added: Mapping[ResultTable[Any], Sequence[str]]) -> None:
        self._folder = folder
        self._spools = ExitStack()
        self._rows = {
            table: SortedRows(
                table,
                [*table.names, *(_COUNTS if table is SAMPLES else ()), *added.get(table, ())],
                self._spools.enter_context(tempfile.TemporaryFile(dir=folder)),  # noqa: SIM115
            )
            for table in TABLES
        }
        self.records: list[Record] = []
        # These rows wait for their counts.
        self._samples: dict[str, Mapping[str, str]] = {}
        self._n_arrays: Counter[str] = Counter()
        self._n_spacers: Counter[str] = Counter()

    def add(self, table: ResultTable[Any], cells: Mapping[str, str]) -> None:
        if table is not SAMPLES:
            self._rows[table].add(cells)
        elif self._samples.setdefault(cells["sample"], cells) is not cells:
            raise DataError(f"sample {cells['sample']} is in two batches: give each sample a name of its own")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._spools:
            if error_type is None:
                self._write()

    def _write(self) -> None:
        arrays = self._folder / ARRAYS.file
        self._rows.pop(ARRAYS).write(arrays)
        with open_text(self._folder / GFF3) as features, open_text(self._folder / SPACERS) as spacers:
            write_gff3(self._tallied(_once_each(ArrayReader(arrays)), spacers), features)
        self._add_samples()
        for table, rows in self._rows.items():
            rows.write(self._folder / table.file)
        with open_text(self._folder / RUN_RECORD) as file:
            file.write(json.dumps(merge_records(self.records), indent=2) + "\n")

    def _tallied(self, arrays: Iterable[Array], spacers: TextIO) -> Iterator[Array]:
        """Pass the arrays on, so that one reading of the table serves the counts and both exports."""
        for array in arrays:
            self._n_arrays[array.sample] += 1
            self._n_spacers[array.sample] += array.n_spacers
            if array.spacers:
                write_spacers([array], spacers)
            yield array

    def _add_samples(self) -> None:
        for name in self._samples.keys() | self._n_arrays.keys():
            cells = self._samples.get(name, {"sample": name})
            # A sample that couldn't be read is not one without arrays.
            counts = (
                ("", "") if cells.get("status") == "error" else (self._n_arrays[name], self._n_spacers[name])
            )
            self._rows[SAMPLES].add({**cells, **dict(zip(_COUNTS, map(str, counts), strict=True))})


def _once_each(arrays: Iterable[Array]) -> Iterator[Array]:
    previous = None
    for array in arrays:
        if array.array_id == previous:
            raise DataError(f"array {previous} is given twice: merge each batch's last table once")
        previous = array.array_id
        yield array
