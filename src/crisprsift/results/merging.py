"""Batches' tables and records, told apart by their content, joined into one result folder."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import Table
from crisprsift.formats.feature_table import has_features
from crisprsift.formats.streams import Source, read_lines
from crisprsift.formats.table import ARRAY_COLUMNS, REQUIRED_COLUMNS, parse_array, probabilities
from crisprsift.results.folder import ARRAYS, REJECTED, REPEATS, RUN_RECORD, SAMPLES, Results
from crisprsift.results.provenance import read_record
from crisprsift.subtyping import REPEAT_COLUMNS

_KINDS = {
    REJECTED: (*REQUIRED_COLUMNS, "step", "reason"),
    REPEATS: ("sample", "contig", "start", "end", "repeat", "repeat_count"),
    ARRAYS: REQUIRED_COLUMNS,
    SAMPLES: ("sample", "status"),
}


def batch_files(sources: Iterable[Source]) -> Iterator[Source]:
    """The files named, and the tables and record of each earlier result folder."""
    for source in sources:
        if not os.path.isdir(source):
            yield source
        elif not os.path.isfile(Path(source, ARRAYS)):
            raise DataError(f"{source} is not a result folder: it has no {ARRAYS}")
        else:
            yield from filter(os.path.isfile, (Path(source, name) for name in (*_KINDS, RUN_RECORD)))


def merge_results(files: Iterable[Source], folder: Path) -> None:
    """Write the result files into an existing folder."""
    records = []
    tables: list[tuple[str, Source, Table | None]] = []
    columns: dict[str, dict[str, None]] = defaultdict(dict, {ARRAYS: dict.fromkeys(ARRAY_COLUMNS)})
    for source in files:
        lines = read_lines(source)
        first = next(lines)
        if first[1].lstrip().startswith("{"):
            records.append(read_record(source, chain([first], lines)))
            continue
        table = Table(source, ["sample"], lines=chain([first], lines))
        kind = _kind(table)
        columns[kind] |= dict.fromkeys(table.columns)
        # Files are opened again one by one, since there may be thousands; a pipe can't be.
        tables.append((kind, source, None if os.path.isfile(source) else table))
    with Results(folder, list(columns[ARRAYS]), list(columns[REPEATS] or REPEAT_COLUMNS)) as results:
        results.records += records
        for kind, source, piped in tables:
            _add_rows(results, kind, piped or Table(source, ["sample"]))


def _kind(table: Table) -> str:
    if has_features(table.columns):
        raise DataError(f"{table.name} holds features: run classify on it first")
    for kind, required in _KINDS.items():
        if all(column in table.columns for column in required):
            return kind
    raise DataError(f"{table.name} is not a table of arrays, repeats, rejected arrays or samples")


def _add_rows(results: Results, kind: str, table: Table) -> None:
    for row in table:
        if kind == ARRAYS:
            results.add_array(parse_array(row))
        elif kind == REJECTED:
            results.add_rejected(parse_array(row))
        elif kind == REPEATS:
            place = {column: str(row.integer(column)) for column in ("start", "end")}
            results.repeats.add(row.cells | place | probabilities(row))
        else:
            results.add_sample(row.cells)
