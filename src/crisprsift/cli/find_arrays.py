"""Find candidate CRISPR arrays in FASTA, GenBank or EMBL files, compressed or not."""

import argparse

from crisprsift.cli import command
from crisprsift.core.errors import DataError
from crisprsift.formats.cells import names
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayWriter
from crisprsift.results.tables import SAMPLES
from crisprsift.steps.detection import FindArrays

EXAMPLE = "find_arrays genome.fna.gz | filter_arrays | rf_validate | classify > arrays.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fasta", nargs="*", metavar="FASTA", help="files or folders (default: standard input)"
    )
    command.add_output(parser)
    command.add_sample_names(parser)
    parser.add_argument("--samples", metavar="FILE", help="list every input here, with its size and status")
    parser.add_argument(
        "--keep-going",
        action="store_true",
        help="name an unreadable input on standard error and in --samples, and finish the others",
    )
    command.add_threads(parser)
    command.add_step_options(parser, FindArrays)


def run(arguments: argparse.Namespace) -> int:
    step = command.start_step(arguments, FindArrays)
    samples = command.samples_from(arguments, arguments.fasta)
    with Outputs(
        [arguments.sample_sheet, arguments.files_from, *(sample.source for sample in samples)]
    ) as outputs:
        table = ArrayWriter(outputs.open(arguments.output), [*ARRAY_COLUMNS, *names(step.columns)])
        on_sample = command.table_sinks(outputs, {SAMPLES: arguments.samples}).get(SAMPLES)
        command.write_provenance(arguments, outputs, step)
        failures = command.Failures(arguments, outputs, len(samples))
        for summary, arrays in command.progress(step.scan(samples), "samples", len(samples)):
            if summary.error:
                failures.add(DataError(summary.error))
            if on_sample:
                on_sample(summary)
            table.write_all(arrays)
        return failures.finish()
