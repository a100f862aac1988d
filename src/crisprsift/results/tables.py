"""What a result folder holds. Writing, merging, the report and the wrappers all go by this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from crisprsift.core.arrays import Array, ArrayRepeat
from crisprsift.core.systems import Gene, System
from crisprsift.formats.cells import INTEGER, Cells, Column, names, respelt
from crisprsift.formats.columns import (
    CALL_COLUMNS,
    CONTIG_LENGTH,
    LOCUS_ID,
    REJECTION,
    VALIDATION,
    array_repeat_cells,
    in_order,
)
from crisprsift.formats.delimited import Row, Table
from crisprsift.formats.samples import SUMMARY_COLUMNS, SampleSummary
from crisprsift.formats.systems import GENE, GENE_REQUIRED, SYSTEM, SYSTEM_REQUIRED, parse_gene, parse_system
from crisprsift.formats.table import (
    FOUND_COLUMNS,
    LOCUS_COLUMNS,
    REQUIRED_COLUMNS,
    array_cells,
    holds_rejected,
    parse_array,
)

R = TypeVar("R")

_BY_LOCUS = ("sample", "contig", "start", "end")


@dataclass(frozen=True, eq=False)
class ResultTable(Generic[R]):
    """A table with a row for each record of one type. Rows that tie in `sort_key` stay in their order."""

    name: str
    about: str
    columns: tuple[Column, ...]
    required: tuple[str, ...]
    sort_key: tuple[str, ...]
    cells: Callable[[R], Cells]
    parse: Callable[[Row], R] | None = None
    """For a record that has more to check than each cell's kind."""
    told_apart_by: tuple[str, ...] = ()
    """With `sort_key`, what no two rows share."""
    is_this: Callable[[Table], bool] = lambda table: True
    """For a table whose columns don't settle what it is."""
    is_optional: bool = False
    """A folder has it only if its step was run."""
    in_order: Callable[[Iterable[str]], list[str]] = in_order
    """Puts its own and any added columns as they are written."""

    @property
    def file(self) -> str:
        return f"{self.name}.tsv"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return names(self.columns)

    def fits(self, table: Table) -> bool:
        return all(column in table.columns for column in self.required) and self.is_this(table)

    def identity(self, cells: Cells) -> tuple[str, ...]:
        return tuple([cells[name] for name in (*self.sort_key, *self.told_apart_by)])

    def checked(self, row: Row) -> Cells:
        """A row from outside, as we would have written it."""
        return self.cells(self.parse(row)) if self.parse else respelt(row, self.columns)


def _as_given(columns: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(columns))


ARRAYS: ResultTable[Array] = ResultTable(
    "arrays",
    "the arrays",
    FOUND_COLUMNS,
    REQUIRED_COLUMNS,
    _BY_LOCUS,
    array_cells,
    parse_array,
    is_this=lambda table: not holds_rejected(table),
)
REPEATS: ResultTable[ArrayRepeat] = ResultTable(
    "repeats",
    "calls for each distinct repeat, from classify --per-repeat",
    (*LOCUS_COLUMNS, Column("repeat"), Column("repeat_count", INTEGER), *CALL_COLUMNS),
    (*_BY_LOCUS, "repeat", "repeat_count"),
    _BY_LOCUS,
    array_repeat_cells,
    told_apart_by=("repeat",),
    is_this=lambda table: "consensus" not in table.columns,
)
REJECTED: ResultTable[Array] = ResultTable(
    "rejected",
    "rejected candidates",
    (*FOUND_COLUMNS, VALIDATION.columns[0], *REJECTION.columns, CONTIG_LENGTH, LOCUS_ID),
    (*REQUIRED_COLUMNS, "step", "reason"),
    _BY_LOCUS,
    array_cells,
    parse_array,
    told_apart_by=("step",),
    is_this=holds_rejected,
)
SAMPLES: ResultTable[SampleSummary] = ResultTable(
    "samples",
    "every input with its status, from find_arrays --samples",
    SUMMARY_COLUMNS,
    ("sample", "status"),
    ("sample",),
    SampleSummary.cells,
    is_this=lambda table: "start" not in table.columns,
)
SYSTEMS: ResultTable[System] = ResultTable(
    "systems",
    "the CRISPR-Cas systems, from find_cas",
    SYSTEM.columns,
    SYSTEM_REQUIRED,
    _BY_LOCUS,
    SYSTEM.cells,
    parse_system,
    is_optional=True,
    in_order=_as_given,
)
CAS_GENES: ResultTable[Gene] = ResultTable(
    "cas_genes",
    "their genes, from find_cas --genes",
    GENE.columns,
    GENE_REQUIRED,
    _BY_LOCUS,
    GENE.cells,
    parse_gene,
    is_optional=True,
    in_order=_as_given,
)
TABLES: tuple[ResultTable[Any], ...] = (ARRAYS, REPEATS, REJECTED, SAMPLES, SYSTEMS, CAS_GENES)

GFF3, SPACERS, RUN_RECORD, REPORT = "arrays.gff3", "spacers.fna", "run.json", "report.html"
PROTEINS = "cas_proteins.faa"
USUAL_FILES = (*(table.file for table in TABLES if not table.is_optional), GFF3, SPACERS, RUN_RECORD, REPORT)
OPTIONAL_FILES = (*(table.file for table in TABLES if table.is_optional), PROTEINS)
RESULT_FILES = (*USUAL_FILES, *OPTIONAL_FILES)
