"""Find every CRISPR-Cas system of some assemblies, with or without an array, and name its subtype.

It needs the profiles of `crisprsift download_cas_profiles`.
"""

import argparse

from crisprsift.cli import command
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.systems import write_proteins
from crisprsift.results.tables import CAS_GENES, SYSTEMS
from crisprsift.steps.cas import FindCas

EXAMPLE = """find_cas genome.fna.gz > systems.tsv
find_cas genomes/ -o systems.tsv --genes cas_genes.tsv --proteins cas_proteins.faa"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fasta", nargs="*", metavar="FASTA", help="files or folders (default: standard input)"
    )
    command.add_output(parser)
    command.add_sample_names(parser)
    parser.add_argument("--genes", metavar="FILE", help="write a row for each gene here")
    parser.add_argument("--proteins", metavar="FILE", help="write their proteins here, as FASTA")
    parser.add_argument(
        "--keep-going",
        action="store_true",
        help="name an unreadable input on standard error, and finish the others",
    )
    command.add_threads(parser)
    command.add_provenance(parser)
    command.add_options(parser, FindCas.options_type, FindCas.title)


def run(arguments: argparse.Namespace) -> int:
    samples = command.samples_from(arguments, arguments.fasta)
    step = command.start_step(arguments, FindCas)
    with Outputs(
        [arguments.sample_sheet, arguments.files_from, *(sample.source for sample in samples)]
    ) as outputs:
        table = TableWriter(outputs.open(arguments.output), SYSTEMS.names)
        on_gene = command.table_sinks(outputs, {CAS_GENES: arguments.genes}).get(CAS_GENES)
        proteins = arguments.proteins and outputs.open(arguments.proteins)
        command.write_provenance(arguments, outputs, step)
        failures = command.Failures(arguments, outputs, len(samples))
        for searched in command.progress(step.search(samples), "samples", len(samples)):
            if searched.error:
                failures.add(searched.error)
            for system, genes in searched.found:
                table.write(SYSTEMS.cells(system))
                if on_gene:
                    for gene in genes:
                        on_gene(gene)
                if proteins:
                    write_proteins(genes, proteins)
        return failures.finish()
