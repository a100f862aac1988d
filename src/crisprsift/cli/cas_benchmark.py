"""Type each array from the cas genes around it, and score the calls made from repeats against them."""

import argparse
import json
import sqlite3
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager

from crisprsift.cas import CAS_COLUMNS, CasOptions, CasTyper
from crisprsift.cas.metrics import METRIC_COLUMNS, Metrics
from crisprsift.cas.operons import Operon
from crisprsift.cas.reference import format_proteins
from crisprsift.cli import command
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError, UsageError
from crisprsift.formats.delimited import Row, TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.sequences import Contig, read_contigs
from crisprsift.formats.streams import STANDARD_STREAM, Source
from crisprsift.formats.table import ArrayReader, array_cells, parse_array

EXAMPLE = """cas_benchmark arrays.tsv --fasta genome.fna --metrics metrics.tsv -o typed.tsv
cas_benchmark arrays.tsv --fasta genome.fna --method blastx --proteins cas.faa"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    parser.add_argument(
        "--fasta", nargs="+", action="extend", default=[], help="the assemblies that the arrays are from"
    )
    command.add_sample_names(parser)
    command.add_output(parser)
    parser.add_argument("--metrics", metavar="FILE", help="score the repeat calls against the genes here")
    parser.add_argument(
        "--write-proteins", metavar="FILE", help="keep the typed operons' proteins here, for --proteins"
    )
    command.add_threads(parser)
    command.add_provenance(parser)
    command.add_preset(parser, CasOptions)
    command.add_options(parser, CasOptions, "cas typing")


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, CasOptions)
    if not (arguments.fasta or arguments.sample_sheet or arguments.files_from):
        raise UsageError("name the assemblies with --fasta, --sample-sheet or --files-from")
    if arguments.write_proteins and options.method == "blastx":
        raise UsageError("--write-proteins needs --method hmm: blastx calls no whole genes")
    tables = command.inputs_from(arguments.tables)
    sources = dict(command.samples_from(arguments, arguments.fasta))
    if STANDARD_STREAM in tables and STANDARD_STREAM in sources.values():
        raise UsageError("the table and the FASTA can't both come from standard input")
    typer = CasTyper(options, arguments.threads)

    def contigs(sample: str, names: Collection[str]) -> Iterator[Contig]:
        return read_contigs(sources[sample], names)

    inputs = [*tables, *sources.values(), options.proteins, arguments.sample_sheet, arguments.files_from]
    with Outputs(inputs) as outputs:
        table = outputs.open(arguments.output)
        scores = outputs.open(arguments.metrics) if arguments.metrics else None
        proteins = outputs.open(arguments.write_proteins) if arguments.write_proteins else None

        def keep_proteins(operon: Operon, sample: str, contig: str) -> None:
            if proteins:
                proteins.writelines(format_proteins(operon, sample, contig))

        reader = ArrayReader(tables)
        writer = TableWriter(table, [*reader.columns, *CAS_COLUMNS])
        metrics = Metrics()
        arrays = _with_known_samples(reader, sources)
        for cells in _by_sample(arrays, lambda grouped: typer.annotate(grouped, contigs, keep_proteins)):
            writer.write(cells)
            metrics.add(cells)
        if scores:
            if "subtype" not in reader.columns:
                print("cas_benchmark: no repeat calls to score: run classify first", file=sys.stderr)
            metrics_writer = TableWriter(scores, METRIC_COLUMNS)
            for row in metrics.rows():
                metrics_writer.write(row)
        command.write_provenance(arguments, outputs, options, typer.checksums)


def _with_known_samples(arrays: Iterable[Array], sources: dict[str, Source]) -> Iterator[Array]:
    for array in arrays:
        if array.sample not in sources:
            raise DataError(
                f"no FASTA for sample {array.sample}: add it to --fasta, or name it with --sample or"
                " --sample-sheet"
            )
        yield array


@contextmanager
def _temporary_database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect("")) as connection:
            yield connection
    except sqlite3.OperationalError as error:
        raise DataError(f"can't write to the temporary folder ({error}): set TMPDIR") from error


def _by_sample(
    arrays: Iterable[Array], step: Callable[[Iterable[Array]], Iterable[Array]]
) -> Iterator[dict[str, str]]:
    """Run a step on the rows grouped by sample, and restore their order.

    However a table was sorted, each assembly is then read once. The rows wait on disk.
    """
    with _temporary_database() as spool:
        spool.execute("CREATE TABLE given (sample TEXT, cells TEXT)")
        spool.execute("CREATE TABLE done (position INTEGER PRIMARY KEY, cells TEXT)")
        rows = ((array.sample, json.dumps(array_cells(array))) for array in arrays)
        total = spool.executemany("INSERT INTO given VALUES (?, ?)", rows).rowcount
        spool.execute("CREATE INDEX by_sample ON given (sample)")
        grouped = spool.execute("SELECT rowid, cells FROM given ORDER BY sample, rowid")
        results = step(parse_array(Row(json.loads(cells), "table", at)) for at, cells in grouped)
        positions = spool.execute("SELECT rowid FROM given ORDER BY sample, rowid")
        for array, (position,) in zip(command.progress(results, "arrays", total), positions, strict=True):
            spool.execute("INSERT INTO done VALUES (?, ?)", (position, json.dumps(array_cells(array))))
        for (cells,) in spool.execute("SELECT cells FROM done ORDER BY position"):
            yield json.loads(cells)
