"""Batches' tables and records, told apart by their content, joined into one result folder."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.columns import NEVER_EMPTY, STEP_SIGNS, steps_behind
from crisprsift.formats.delimited import Table
from crisprsift.formats.feature_table import has_features
from crisprsift.formats.outputs import made_folder, output_folder
from crisprsift.formats.streams import Source, read_lines, source_name
from crisprsift.formats.table import OPTIONAL_COLUMNS
from crisprsift.results.folder import Results
from crisprsift.results.provenance import Record, merge_records, read_record
from crisprsift.results.tables import (
    ARRAYS,
    CAS_GENES,
    REJECTED,
    REPEATS,
    RESULT_FILES,
    RUN_RECORD,
    SAMPLES,
    SYSTEMS,
    TABLES,
    ResultTable,
)


class _Given(NamedTuple):
    kind: ResultTable[Any]
    source: Source
    columns: list[str]
    piped: Table | None
    """Files are opened again one by one, since there may be thousands; a pipe can't be."""


def batch_files(sources: Iterable[Source]) -> Iterator[Source]:
    """The files named, and the tables and record of each earlier result folder."""
    for source in sources:
        if not os.path.isdir(source):
            yield source
        elif not os.path.isfile(Path(source, ARRAYS.file)):
            raise DataError(f"{source} is not a result folder: it has no {ARRAYS.file}")
        else:
            names = (*(table.file for table in TABLES), RUN_RECORD)
            yield from filter(os.path.isfile, (Path(source, name) for name in names))


def merge_results(files: Iterable[Source], folder: Path) -> None:
    records: list[tuple[str, Record]] = []
    tables: list[_Given] = []
    for source in files:
        lines = read_lines(source)
        first = next(lines)
        if first[1].lstrip().startswith("{"):
            records.append((source_name(source), read_record(source, chain([first], lines))))
        else:
            table = _open(source, chain([first], lines))
            tables.append(
                _Given(_kind(table), source, table.columns, None if os.path.isfile(source) else table)
            )
    record = merge_records(records)
    _check_steps([table for table in tables if table.kind is ARRAYS], records)
    _check_links(tables)
    columns: dict[ResultTable[Any], list[str]] = defaultdict(list)
    for given in tables:
        columns[given.kind] += given.columns
    with made_folder(folder), closing(Results(folder, columns)) as results:
        _add_rows(tables, results)
        if ARRAYS not in columns:
            raise DataError("no array table is given: give each batch's last one, even if it has no rows")
        if results.has_only_failures and (folder / ARRAYS.file).exists():
            raise DataError(f"no sample could be read, so the result in {folder} stays as it was")
        with output_folder(folder, RESULT_FILES) as staging:
            results.write(staging, record)


def _open(source: Source, lines: Iterable[tuple[int, str]] | None = None) -> Table:
    return Table(source, ["sample"], lines=lines, optional=OPTIONAL_COLUMNS, filled=NEVER_EMPTY)


def _kind(table: Table) -> ResultTable[Any]:
    if has_features(table.columns):
        raise DataError(f"{table.name} holds features: run classify on it first")
    for kind in TABLES:
        if kind.fits(table):
            return kind
    raise DataError(
        f"{table.name} is none of the tables of a result: {', '.join(kind.name for kind in TABLES)}"
    )


def _check_steps(arrays: Sequence[_Given], records: Sequence[tuple[str, Record]]) -> None:
    """One run.json speaks for all rows, so all must have been through the steps that it names, and no others."""
    if not arrays:
        return
    for step in STEP_SIGNS:
        by_passing = {step in steps_behind(table.columns): source_name(table.source) for table in arrays}
        if len(by_passing) > 1:
            raise DataError(
                f"the batches were not run alike: {by_passing[True]} has been through {step}, and"
                f" {by_passing[False]} has not"
            )
    for step in dict.fromkeys(step for _, record in records for step in record["parameters"]):
        naming = [name for name, record in records if step in record["parameters"]]
        if step in STEP_SIGNS and step not in steps_behind(arrays[0].columns):
            raise DataError(
                f"{naming[0]} records {step}, which {source_name(arrays[0].source)} has not been through:"
                " give each batch's last table"
            )
        if len(naming) > len(arrays):
            raise DataError(
                f"{len(naming)} records of {step} are given, for {len(arrays)} array tables: is one missing?"
            )
        if len(naming) < len(arrays):
            raise DataError(
                f"the batches may not have been run alike: of {len(arrays)} array tables, the settings of {step} are"
                f" recorded for {len(naming)} ({naming[0]}): give each batch's --provenance records, or none"
            )


def _check_links(tables: Sequence[_Given]) -> None:
    """Arrays that were never linked to the systems would all pass for orphans."""
    systems = next((table for table in tables if table.kind is SYSTEMS), None)
    for table in tables:
        if systems and table.kind is ARRAYS and "system_id" not in table.columns:
            raise DataError(
                f"{source_name(table.source)} is not linked to the systems of {source_name(systems.source)}:"
                " run cas_benchmark --systems on it first"
            )


def _add_rows(tables: Sequence[_Given], results: Results) -> None:
    seen: dict[ResultTable[Any], set[int]] = defaultdict(set)
    # The arrays by the hash of their locus, until a row of their repeats comes.
    without_repeats: dict[int, str] = {}
    samples_with_arrays = set()
    # Likewise the systems that arrays and genes name, until their row comes.
    awaited: dict[str, str] = {}
    systems = set()
    without_genes: dict[str, str] = {}
    samples_with_systems = set()
    counted: dict[str, str] = {}
    for given in sorted(tables, key=lambda given: TABLES.index(given.kind)):
        kind = given.kind
        with_arrays = set()
        for row in given.piped or _open(given.source):
            cells = kind.checked(row)
            identity = kind.identity(cells)
            if hash(identity) in seen[kind]:
                raise row.error(
                    f"this row of {kind.name} ({', '.join(identity)}) is given twice, or its sample is in two"
                    " batches: merge each table once, and give each sample a name of its own"
                )
            seen[kind].add(hash(identity))
            if kind is REPEATS or (kind is SAMPLES and cells.get("n_arrays", "") not in ("", "0", "NA")):
                with_arrays.add(cells["sample"])
            if kind is SAMPLES and cells.get("n_systems", "") not in ("", "0", "NA"):
                counted[cells["sample"]] = row.source
            if kind is ARRAYS:
                without_repeats[hash(identity)] = row.source
                samples_with_arrays.add(cells["sample"])
                awaited |= dict.fromkeys(filter(None, cells.get("system_id", "").split(",")), row.source)
            elif kind is SYSTEMS:
                systems.add(cells["system_id"])
                without_genes[cells["system_id"]] = row.source
                samples_with_systems.add(cells["sample"])
            elif kind is CAS_GENES:
                awaited[cells["system_id"]] = row.source
                without_genes.pop(cells["system_id"], None)
            elif kind is REPEATS:
                without_repeats.pop(hash(ARRAYS.identity(cells)), None)
            elif kind is REJECTED and hash(ARRAYS.identity(cells)) in seen[ARRAYS]:
                continue  # It has since been rescued.
            elif kind is SAMPLES and cells["status"] == "error" and cells["sample"] in samples_with_arrays:
                raise row.error(
                    f"sample {cells['sample']} failed here, but has arrays in another batch: leave one out"
                )
            results.add(kind, cells)
        if with_arrays and with_arrays.isdisjoint(samples_with_arrays):
            raise DataError(
                f"{source_name(given.source)} speaks of arrays of {min(with_arrays)}, which no array table has:"
                " is that batch's table missing?"
            )
    if seen[CAS_GENES] and without_genes:
        raise DataError(
            f"no table of genes covers the systems of {next(iter(without_genes.values()))}: give each batch's, or none"
        )
    if seen[SYSTEMS] and (lacking := counted.keys() - samples_with_systems):
        raise DataError(
            f"no table has the systems that {counted[min(lacking)]} counts for {min(lacking)}:"
            " give each batch's, or none"
        )
    if any(given.kind.is_optional for given in tables) and (absent := awaited.keys() - systems):
        raise DataError(
            f"no table of systems has {min(absent)}, which {awaited[min(absent)]} names: give each batch's, or none"
        )
    if seen[REPEATS] and without_repeats:
        raise DataError(
            f"no table of repeats covers the arrays of {next(iter(without_repeats.values()))}:"
            " give each batch's, or none"
        )
