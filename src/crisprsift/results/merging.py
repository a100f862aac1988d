"""Batches' tables and records, told apart by their content, joined into one result folder."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import Table
from crisprsift.formats.feature_table import has_features
from crisprsift.formats.streams import Source, read_lines
from crisprsift.results.folder import Results
from crisprsift.results.provenance import read_record
from crisprsift.results.tables import ARRAYS, RUN_RECORD, TABLES, ResultTable


def batch_files(sources: Iterable[Source]) -> Iterator[Source]:
    """The files named, and the tables and record of each earlier result folder."""
    for source in sources:
        if not os.path.isdir(source):
            yield source
        elif not os.path.isfile(Path(source, ARRAYS.file)):
            raise DataError(f"{source} is not a result folder: it has no {ARRAYS.file}")
        else:
            yield from filter(
                os.path.isfile,
                (Path(source, name) for name in (*(table.file for table in TABLES), RUN_RECORD)),
            )


def merge_results(files: Iterable[Source], folder: Path) -> None:
    """Write the result files into an existing folder."""
    records = []
    tables: list[tuple[ResultTable[Any], Source, Table | None]] = []
    columns: dict[ResultTable[Any], dict[str, None]] = defaultdict(dict)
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
    with Results(folder, {kind: list(names) for kind, names in columns.items()}) as results:
        results.records += records
        for kind, source, piped in tables:
            for row in piped or Table(source, ["sample"]):
                results.add(kind, kind.checked(row))


def _kind(table: Table) -> ResultTable[Any]:
    if has_features(table.columns):
        raise DataError(f"{table.name} holds features: run classify on it first")
    if fitting := [kind for kind in TABLES if kind.fits(table.columns)]:
        return max(fitting, key=lambda kind: len(kind.required))
    raise DataError(f"{table.name} is not a table of {', '.join(kind.name for kind in TABLES)}")
