"""What has to be read twice, or in another order, waits on disk."""

import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import Row
from crisprsift.formats.samples import Sample
from crisprsift.formats.staging import staging_folder
from crisprsift.formats.streams import STANDARD_STREAM, Renamed, Source, is_pipe, source_name
from crisprsift.formats.table import array_cells, parse_array


@contextmanager
def rereadable(samples: Sequence[Sample]) -> Iterator[Sequence[Sample]]:
    """The samples, with each pipe copied to a file."""
    piped = [sample for sample in samples if is_pipe(sample.source)]
    if not piped:
        yield samples
        return
    with staging_folder(Path(tempfile.gettempdir())) as folder:
        copies = {sample: Sample(sample.name, _copy(sample.source, folder)) for sample in piped}
        yield [copies.get(sample, sample) for sample in samples]


def _copy(source: Source, folder: Path) -> Source:
    """Its bytes as they come. Whatever is wrong with them, or with opening it, the step that reads it will say."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(
                open(0 if source == STANDARD_STREAM else source, "rb", closefd=source != STANDARD_STREAM)
            )
        except OSError:
            return source
        copy = Path(tempfile.mkdtemp(dir=folder), os.path.basename(source))
        with open(copy, "wb") as file:
            shutil.copyfileobj(stream, file)
    return Renamed(copy, source_name(source))


def in_sample_order(
    arrays: Iterable[Array],
    samples: Sequence[Sample] | None,
    step: Callable[[Iterable[Array]], Iterable[Array]],
) -> Iterator[Array]:
    """Give a step the arrays in the order of `samples`, and restore theirs. It must keep each one.

    However a table was sorted, each assembly is then read once. Given None, samples go as they first appear.
    """
    ranks = {sample.name: rank for rank, sample in enumerate(samples or ())}

    def rank(array: Array) -> int:
        if samples is not None and array.sample not in ranks:
            raise DataError(
                f"no FASTA for sample {array.sample}: add it to --fasta, or name it with --sample or --sample-sheet"
            )
        return ranks.setdefault(array.sample, len(ranks))

    with _temporary_database() as spool:
        spool.execute("CREATE TABLE given (sample INTEGER, cells TEXT)")
        spool.execute("CREATE TABLE done (position INTEGER PRIMARY KEY, cells TEXT)")
        spool.executemany("INSERT INTO given VALUES (?, ?)", ((rank(each), _packed(each)) for each in arrays))
        spool.execute("CREATE INDEX by_sample ON given (sample)")
        results = step(_unpacked(spool.execute("SELECT cells FROM given ORDER BY sample, rowid")))
        positions = spool.execute("SELECT rowid FROM given ORDER BY sample, rowid")
        for array, (position,) in zip(results, positions, strict=True):
            spool.execute("INSERT INTO done VALUES (?, ?)", (position, _packed(array)))
        yield from _unpacked(spool.execute("SELECT cells FROM done ORDER BY position"))


def _packed(array: Array) -> str:
    return json.dumps(array_cells(array))


def _unpacked(rows: Iterable[tuple[str]]) -> Iterator[Array]:
    return (parse_array(Row(json.loads(cells), "table", number)) for number, (cells,) in enumerate(rows, 1))


@contextmanager
def _temporary_database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect("")) as connection:
            yield connection
    except sqlite3.OperationalError as error:
        raise DataError(f"can't write to the temporary folder ({error}): set TMPDIR") from error
