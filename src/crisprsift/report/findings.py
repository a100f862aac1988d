"""The tables that a report shows, read and checked."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from crisprsift.core.arrays import Array
from crisprsift.core.systems import System
from crisprsift.formats.cells import Cells
from crisprsift.formats.columns import NEVER_EMPTY
from crisprsift.formats.delimited import Row, Table, column_key
from crisprsift.formats.streams import Source, read_lines
from crisprsift.formats.systems import read_systems
from crisprsift.formats.table import REQUIRED_COLUMNS, open_array_table, parse_array
from crisprsift.results.provenance import Record, read_record
from crisprsift.results.tables import (
    ARRAYS,
    REJECTED,
    REPEATS,
    RUN_RECORD,
    SAMPLES,
    SYSTEMS,
    TABLES,
    ResultTable,
)

# Browsers refuse a string over 512 MB, which the downloads of twice as many arrays would near.
MAX_ARRAYS = 250_000
MAX_REJECTED = 5000


class Sources(NamedTuple):
    """`tables` has the arrays, and those of the others that were given."""

    tables: dict[ResultTable[Any], Source]
    run_json: Source | None = None

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        tables: dict[ResultTable[Any], Source] = {
            table: folder / table.file
            for table in TABLES
            if table is ARRAYS or (folder / table.file).exists()
        }
        return cls(tables, folder / RUN_RECORD if (folder / RUN_RECORD).exists() else None)


@dataclass
class Findings:
    """None stands for a table that wasn't given, which is not the same as an empty one."""

    arrays: list[Array] = field(default_factory=list)
    # The rows of `classify --repeats`, which a report shows in place of arrays.
    repeat_list: list[Cells] | None = None
    n_left_out: int = 0
    repeats: dict[str, list[Cells]] | None = None
    rejected: list[Array] | None = None
    rejection_reasons: Counter[str] = field(default_factory=Counter)
    samples: list[Cells] | None = None
    systems: list[System] | None = None
    run: Record | None = None

    def sample_names(self) -> list[str]:
        listed = (cells["sample"] for cells in self.samples or ())
        found = (each.sample for each in chain[Array | System](self.arrays, self.systems or ()))
        return list(dict.fromkeys(chain(listed, found)))


def read_findings(sources: Sources) -> Findings:
    findings = Findings()
    _read_main_table(sources.tables[ARRAYS], findings)
    if repeats := sources.tables.get(REPEATS):
        findings.repeats = _read_repeats(repeats, {array.array_id for array in findings.arrays})
    if rejected := sources.tables.get(REJECTED):
        findings.rejected = []
        for row in Table(rejected, (*REQUIRED_COLUMNS, "reason"), filled=NEVER_EMPTY):
            findings.rejection_reasons[row.cells["reason"]] += 1
            if len(findings.rejected) < MAX_REJECTED:
                findings.rejected.append(parse_array(row))
    if samples := sources.tables.get(SAMPLES):
        findings.samples = [
            SAMPLES.checked(row) for row in Table(samples, SAMPLES.required, filled=NEVER_EMPTY)
        ]
    if systems := sources.tables.get(SYSTEMS):
        findings.systems = [system for own in read_systems([systems]).values() for system in own]
    if sources.run_json:
        findings.run = read_record(sources.run_json)
    return findings


def _read_main_table(source: Source, findings: Findings) -> None:
    lines = read_lines(source)
    first = next(lines)
    headings = list(map(column_key, first[1].split("\t")))
    is_repeat_list = headings[0] == "repeat" and not {*REQUIRED_COLUMNS, "spacers"} <= set(headings)
    whole = chain([first], lines)
    table = (
        Table(source, ("repeat", "subtype"), lines=whole, filled=NEVER_EMPTY)
        if is_repeat_list
        else open_array_table(source, whole)
    )
    # The page knows columns by name, so one retitled "Edit Distance" is edit_distance again.
    for at, key in enumerate(map(column_key, table.columns)):
        if key not in table.columns:
            table.columns[at] = key
    rows = iter(table)
    kept = islice(rows, MAX_ARRAYS)
    if is_repeat_list:
        findings.repeat_list = [REPEATS.checked(row) for row in kept]
    else:
        findings.arrays = list(_distinct_arrays(kept))
    findings.n_left_out = sum(1 for _ in rows)


def _distinct_arrays(rows: Iterator[Row]) -> Iterator[Array]:
    seen = set()
    for row in rows:
        # The page shows users' own columns too, where NA is as empty.
        row.blank_missing(row.cells)
        array = parse_array(row)
        if array.array_id in seen:
            raise row.error(f"{array.array_id} has a second row, where a report needs one row for each array")
        seen.add(array.array_id)
        yield array


def _read_repeats(source: Source, array_ids: set[str]) -> dict[str, list[Cells]] | None:
    """Rows of other arrays are passed over, so a filtered array table still goes with its run's files."""
    repeats = defaultdict(list)
    has_rows = False
    for row in Table(source, ("array_id", "repeat", "repeat_count"), filled=NEVER_EMPTY):
        has_rows = True
        if row.cells["array_id"] in array_ids:
            # Most cells recur from row to row, and a survey has four of these rows to an array.
            cells = {column: sys.intern(cell) for column, cell in REPEATS.checked(row).items()}
            repeats[cells["array_id"]].append(cells)
    return dict(repeats) if has_rows else None
