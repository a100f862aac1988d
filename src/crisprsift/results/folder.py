"""The result folder: the same few sorted files, however many samples and batches there were."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

from crisprsift.core.arrays import Array
from crisprsift.formats.browser import GffWriter
from crisprsift.formats.cells import WORDS, names
from crisprsift.formats.columns import STRAND_COLUMNS
from crisprsift.formats.fasta_out import write_spacers
from crisprsift.formats.outputs import open_text
from crisprsift.formats.systems import parse_system, read_genes, system_rows, write_proteins
from crisprsift.formats.table import ArrayReader
from crisprsift.results.provenance import Record
from crisprsift.results.sorting import Key, SortedRows
from crisprsift.results.tables import (
    ARRAYS,
    CAS_GENES,
    GFF3,
    PROTEINS,
    REPEATS,
    RUN_RECORD,
    SAMPLES,
    SPACERS,
    SYSTEMS,
    TABLES,
    ResultTable,
)
from crisprsift.results.tallies import TALLY, Tallies

# What only the whole folder can tell.
_TALLIED: dict[ResultTable[Any], tuple[str, ...]] = {SAMPLES: TALLY.names, SYSTEMS: ("arrays",)}
_STRAND = names(STRAND_COLUMNS)


class Results:
    """Collects rows in nameless files of `folder`, which not even a kill leaves behind.

    `added` has the columns that a table gets after its own. An optional table is written if it is a key.
    """

    def __init__(self, folder: Path, added: Mapping[ResultTable[Any], Sequence[str]]) -> None:
        self._spools = ExitStack()
        self._rows = {
            table: SortedRows(
                table,
                [*table.names, *_TALLIED.get(table, ()), *added.get(table, ())],
                self._spools.enter_context(tempfile.TemporaryFile(dir=folder)),  # noqa: SIM115
            )
            for table in TABLES
            if table in added or not table.is_optional
        }
        # These rows wait for their counts.
        self._samples: dict[str, Mapping[str, str]] = {}
        self._has_arrays = False
        # The strand cells of each locus, as either table was given them.
        self._strands: dict[ResultTable[Any], dict[Key, str]] = {ARRAYS: {}, REPEATS: {}}

    def add(self, table: ResultTable[Any], cells: Mapping[str, str]) -> None:
        """A sample's last row counts. If that is an error, its rows in the other tables are left out."""
        if table is SAMPLES:
            self._samples[cells["sample"]] = cells
        else:
            self._rows[table].add(cells)
            self._has_arrays |= table is ARRAYS
        if table in self._strands and cells.get("strand"):
            joined = "\t".join([cells.get(name, "") for name in _STRAND])
            self._strands[table][self._rows[table].key(cells)] = sys.intern(joined)

    @property
    def has_only_failures(self) -> bool:
        is_read = (cells["status"] != "error" for cells in self._samples.values())
        return bool(self._samples) and not (any(is_read) or self._has_arrays)

    def close(self) -> None:
        self._spools.close()

    def write(self, folder: Path, record: Record) -> None:
        failed = {name for name, cells in self._samples.items() if cells["status"] == "error"}
        self._rows[REPEATS].revise(self._settled_strands())
        for table, rows in self._rows.items():
            if table is not SAMPLES:
                rows.write(folder / table.file, without=failed)
        tallies = Tallies(has_systems=SYSTEMS in self._rows)
        with open_text(folder / GFF3) as features, open_text(folder / SPACERS) as spacers:
            gff = GffWriter(features)
            gff.write_arrays(_tallied(ArrayReader(folder / ARRAYS.file), tallies, spacers))
            if SYSTEMS in self._rows:
                self._finish_systems(folder, tallies, gff, failed)
        if CAS_GENES in self._rows:
            with open_text(folder / PROTEINS) as proteins:
                write_proteins(read_genes(folder / CAS_GENES.file), proteins)
        for name in self._samples.keys() | tallies.samples():
            # A sample that couldn't be read is not one without arrays.
            counts = dict.fromkeys(TALLY.names, "") if name in failed else TALLY.cells(tallies.of(name))
            self._rows[SAMPLES].add({**self._samples.get(name, {"sample": name}), **counts})
        self._rows[SAMPLES].write(folder / SAMPLES.file)
        with open_text(folder / RUN_RECORD) as file:
            file.write(json.dumps(record, indent=2) + "\n")

    def _settled_strands(self) -> dict[Key, dict[str, str]]:
        """The strand cells that cas typing has changed since an array's repeats were given theirs."""
        return {
            locus: dict(zip(_STRAND, joined.split("\t"), strict=False))
            for locus, joined in self._strands[ARRAYS].items()
            if self._strands[REPEATS].get(locus, joined) != joined
        }

    def _finish_systems(self, folder: Path, tallies: Tallies, gff: GffWriter, failed: set[str]) -> None:
        """Count and export the systems, and write them again with their arrays."""
        rows, linked = self._rows[SYSTEMS], {}
        for row in system_rows(folder / SYSTEMS.file):
            system = parse_system(row)
            tallies.add_system(system)
            gff.write_system(system)
            linked[rows.key(row.cells)] = {"arrays": WORDS.write(tallies.arrays_of(system))}
        rows.revise(linked)
        rows.write(folder / SYSTEMS.file, without=failed)


def _tallied(arrays: Iterable[Array], tallies: Tallies, spacers: TextIO) -> Iterator[Array]:
    """Pass the arrays on, so that one reading of the table serves the counts and both exports."""
    for array in arrays:
        tallies.add_array(array)
        if array.spacers:
            write_spacers([array], spacers)
        yield array
