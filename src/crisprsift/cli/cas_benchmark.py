"""Link each array to its CRISPR-Cas systems, settle its call, and score the calls made from repeats.

The systems come from find_cas (--systems), or from the same search of the assemblies (--fasta).
"""

import argparse
import sys
from collections.abc import Sequence

from crisprsift.cas.metrics import METRIC_COLUMNS, Metrics
from crisprsift.cas.options import CasOptions
from crisprsift.cas.reference import labelled_protein
from crisprsift.cli import command
from crisprsift.core.errors import UsageError
from crisprsift.core.systems import Gene
from crisprsift.detection import DetectionOptions
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.samples import Sample
from crisprsift.formats.spooling import in_sample_order
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.formats.systems import read_systems
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.results.tables import CAS_GENES, SYSTEMS
from crisprsift.steps.base import Context
from crisprsift.steps.cas import LinkToSystems, TypeByCas

EXAMPLE = """cas_benchmark arrays.tsv --systems systems.tsv --metrics metrics.tsv -o typed.tsv
cas_benchmark arrays.tsv --fasta genome.fna -o typed.tsv
cas_benchmark arrays.tsv --fasta genome.fna --method blastx --proteins cas.faa"""

# What only a search has a use for.
_WITH_FASTA = ("sample", "circular", "proteins", "systems_output", "genes_output", "write_proteins")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    parser.add_argument(
        "--systems", action="append", default=[], metavar="FILE", help="find_cas's table, in place of --fasta"
    )
    parser.add_argument(
        "--fasta", nargs="+", action="extend", default=[], help="the assemblies that the arrays are from"
    )
    command.add_sample_names(parser)
    parser.add_argument("--circular", action="store_true", help="take every contig for circular")
    command.add_output(parser)
    parser.add_argument("--metrics", metavar="FILE", help="score the repeat calls against the genes here")
    parser.add_argument("--systems-output", metavar="FILE", help="keep the systems that were found here")
    parser.add_argument("--genes-output", metavar="FILE", help="keep their genes here")
    parser.add_argument(
        "--write-proteins", metavar="FILE", help="keep the typed systems' proteins here, for --proteins"
    )
    command.add_threads(parser)
    command.add_step_options(parser, LinkToSystems)


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, CasOptions)
    samples = _samples(arguments, options)
    tables = command.inputs_from(arguments.tables)
    sources = [*arguments.systems, *(sample.source for sample in samples or ())]
    if STANDARD_STREAM in tables and STANDARD_STREAM in sources:
        raise UsageError(
            f"the table and the {'FASTA' if samples else 'systems'} can't both come from standard input"
        )
    step: LinkToSystems
    if samples:
        step = TypeByCas(options, arguments.threads, detection=DetectionOptions(circular=arguments.circular))
    else:
        step = LinkToSystems(options)
        step.systems = read_systems(arguments.systems)
    with Outputs(
        [*tables, *sources, options.proteins, arguments.sample_sheet, arguments.files_from]
    ) as outputs:
        table = outputs.open(arguments.output)
        scores = outputs.open(arguments.metrics) if arguments.metrics else None
        context = _context(arguments, samples or (), outputs)
        reader = ArrayReader(tables)
        writer = ArrayWriter(table, step.take_over(reader))
        metrics, named = Metrics(), set()
        for array in in_sample_order(
            reader, samples, lambda each: command.progress(step.apply(each, context), "arrays")
        ):
            writer.write(array)
            named.add(array.sample)
            metrics.add(array.cas.subtype if array.cas else "", array.subtyping)
        if named and step.systems and named.isdisjoint(step.systems):
            print(
                "cas_benchmark: no sample has both arrays and systems: are they named alike?", file=sys.stderr
            )
        if scores:
            if "subtype" not in reader.columns:
                print("cas_benchmark: no repeat calls to score: run classify first", file=sys.stderr)
            metrics_writer = TableWriter(scores, METRIC_COLUMNS)
            for row in metrics.rows():
                metrics_writer.write(row)
        command.write_provenance(arguments, outputs, step)


def _samples(arguments: argparse.Namespace, options: CasOptions) -> list[Sample] | None:
    """None if the systems are given."""
    has_assemblies = bool(arguments.fasta or arguments.sample_sheet or arguments.files_from)
    if has_assemblies == bool(arguments.systems):
        raise UsageError(
            "give either --systems, or the assemblies with --fasta, --sample-sheet or --files-from"
        )
    if has_assemblies:
        if arguments.write_proteins and options.method == "blastx":
            raise UsageError("--write-proteins needs --method hmm: blastx calls no whole genes")
        return command.samples_from(arguments, arguments.fasta)
    if options.method == "blastx":
        raise UsageError("--method blastx needs --fasta, not --systems")
    for name in _WITH_FASTA:
        if getattr(arguments, name):
            raise UsageError(f"--{name.replace('_', '-')} needs --fasta, not --systems")
    return None


def _context(arguments: argparse.Namespace, samples: Sequence[Sample], outputs: Outputs) -> Context:
    sinks = dict(
        command.table_sinks(outputs, {SYSTEMS: arguments.systems_output, CAS_GENES: arguments.genes_output})
    )
    if arguments.write_proteins:
        proteins, on_gene = outputs.open(arguments.write_proteins), sinks.get(CAS_GENES)

        def keep(gene: Gene) -> None:
            proteins.write(labelled_protein(gene))
            if on_gene:
                on_gene(gene)

        sinks[CAS_GENES] = keep
    return Context(samples, sinks)
