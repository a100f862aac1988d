"""The result folder: the same few sorted files, however many samples and batches there were."""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self, TextIO

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.browser import write_gff3
from crisprsift.formats.delimited import format_row
from crisprsift.formats.fasta_out import write_spacers
from crisprsift.formats.samples import SAMPLE_COLUMNS
from crisprsift.formats.table import REJECTED_COLUMNS, ArrayReader, array_cells
from crisprsift.results.provenance import Record, merge_records

ARRAYS, REPEATS, REJECTED, SAMPLES = "arrays.tsv", "repeats.tsv", "rejected.tsv", "samples.tsv"
GFF3, SPACERS, RUN_RECORD, REPORT = "arrays.gff3", "spacers.fna", "run.json", "report.html"
RESULT_FILES = (ARRAYS, REPEATS, REJECTED, SAMPLES, GFF3, SPACERS, RUN_RECORD, REPORT)


class SortedRows:
    """Rows in any order in, sorted by sample, contig and start out. Only their keys stay in memory."""

    def __init__(self, columns: Iterable[str], spool: IO[bytes]) -> None:
        self.columns = list(dict.fromkeys(columns))
        self._spool = spool
        self._size = 0
        self._index: list[tuple[str, str, int, int, int, int]] = []

    def add(self, cells: Mapping[str, str]) -> None:
        row = format_row([cells.get(column, "") for column in self.columns]).encode(errors="backslashreplace")
        place = (
            sys.intern(cells["sample"]),
            sys.intern(cells["contig"]),
            int(cells["start"]),
            int(cells["end"]),
        )
        self._index.append((*place, self._size, len(row)))
        self._size += self._spool.write(row)

    def write(self, path: Path) -> None:
        with open(path, "wb") as file:
            file.write(format_row(self.columns).encode())
            for *_, offset, length in sorted(self._index):
                self._spool.seek(offset)
                file.write(self._spool.read(length))


class Results:
    """Collects rows, and writes the files into `folder` when its `with` block ends without an error."""

    def __init__(self, folder: Path, array_columns: Sequence[str], repeat_columns: Sequence[str]) -> None:
        self._folder = folder
        self._spools = ExitStack()
        self._arrays, self.repeats, self._rejected = (
            SortedRows(columns, self._spools.enter_context(tempfile.TemporaryFile(dir=folder)))  # noqa: SIM115
            for columns in (array_columns, repeat_columns, REJECTED_COLUMNS)
        )
        self.records: list[Record] = []
        self._samples: dict[str, Mapping[str, str]] = {}
        self._n_arrays: Counter[str] = Counter()
        self._n_spacers: Counter[str] = Counter()

    def add_array(self, array: Array) -> None:
        self._arrays.add(array_cells(array))
        self._n_arrays[array.sample] += 1
        self._n_spacers[array.sample] += max(0, array.n_repeats - 1)

    def add_rejected(self, array: Array) -> None:
        self._rejected.add(array_cells(array))

    def add_sample(self, cells: Mapping[str, str]) -> None:
        if cells["sample"] in self._samples:
            raise DataError(f"sample {cells['sample']} is in two batches: give each sample a name of its own")
        self._samples[cells["sample"]] = cells

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._spools:
            if error_type is None:
                self._write()

    def _write(self) -> None:
        for name, rows in ((ARRAYS, self._arrays), (REPEATS, self.repeats), (REJECTED, self._rejected)):
            rows.write(self._folder / name)
        with self._open(SAMPLES) as file:
            file.writelines(map(format_row, self._sample_rows()))
        with self._open(GFF3) as features, self._open(SPACERS) as spacers:
            write_gff3(_writing_spacers(_once_each(ArrayReader(self._folder / ARRAYS)), spacers), features)
        with self._open(RUN_RECORD) as file:
            file.write(json.dumps(merge_records(self.records), indent=2) + "\n")

    def _sample_rows(self) -> Iterator[Sequence[str]]:
        yield (*SAMPLE_COLUMNS, "n_arrays", "n_spacers")
        for name in sorted(self._samples.keys() | self._n_arrays.keys()):
            cells = self._samples.get(name, {"sample": name})
            counts = (self._n_arrays[name], self._n_spacers[name])
            # A sample that couldn't be read is not one without arrays.
            shown = ("", "") if cells.get("status") == "error" else map(str, counts)
            yield (*(cells.get(column, "") for column in SAMPLE_COLUMNS), *shown)

    def _open(self, name: str) -> TextIO:
        return open(self._folder / name, "w", encoding="utf-8", errors="backslashreplace", newline="")


def _writing_spacers(arrays: Iterable[Array], stream: TextIO) -> Iterator[Array]:
    """Pass the arrays on, so that one reading of the table serves both exports."""
    for array in arrays:
        if array.spacers:
            write_spacers([array], stream)
        yield array


def _once_each(arrays: Iterable[Array]) -> Iterator[Array]:
    previous = None
    for array in arrays:
        if array.array_id == previous:
            raise DataError(f"array {previous} is given twice: merge each batch's last table once")
        previous = array.array_id
        yield array
