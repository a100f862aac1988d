"""Type each array from the cas genes around it, and score the calls made from repeats against them."""

import argparse
import sys

from crisprsift.cas.metrics import METRIC_COLUMNS, Metrics
from crisprsift.cas.options import CasOptions
from crisprsift.cas.reference import format_proteins
from crisprsift.cli import command
from crisprsift.core.errors import UsageError
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.spooling import in_sample_order
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.steps.base import Context
from crisprsift.steps.cas import TypeByCas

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
    command.add_step_options(parser, TypeByCas)


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, CasOptions)
    if not (arguments.fasta or arguments.sample_sheet or arguments.files_from):
        raise UsageError("name the assemblies with --fasta, --sample-sheet or --files-from")
    if arguments.write_proteins and options.method == "blastx":
        raise UsageError("--write-proteins needs --method hmm: blastx calls no whole genes")
    tables = command.inputs_from(arguments.tables)
    samples = command.samples_from(arguments, arguments.fasta)
    sources = [sample.source for sample in samples]
    if STANDARD_STREAM in tables and STANDARD_STREAM in sources:
        raise UsageError("the table and the FASTA can't both come from standard input")
    step = TypeByCas(options, arguments.threads)
    with Outputs(
        [*tables, *sources, options.proteins, arguments.sample_sheet, arguments.files_from]
    ) as outputs:
        table = outputs.open(arguments.output)
        scores = outputs.open(arguments.metrics) if arguments.metrics else None
        if arguments.write_proteins:
            proteins = outputs.open(arguments.write_proteins)
            step.on_operon = lambda *found: proteins.writelines(format_proteins(*found))
        reader = ArrayReader(tables)
        writer = ArrayWriter(table, step.take_over(reader))
        metrics = Metrics()
        context = Context(samples, {})
        for array in in_sample_order(
            reader, samples, lambda each: command.progress(step.apply(each, context), "arrays")
        ):
            writer.write(array)
            metrics.add(array.cas.subtype if array.cas else "", array.subtyping)
        if scores:
            if "subtype" not in reader.columns:
                print("cas_benchmark: no repeat calls to score: run classify first", file=sys.stderr)
            metrics_writer = TableWriter(scores, METRIC_COLUMNS)
            for row in metrics.rows():
                metrics_writer.write(row)
        command.write_provenance(arguments, outputs, step)
