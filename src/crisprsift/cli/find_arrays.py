"""Find candidate CRISPR arrays in FASTA, GenBank or EMBL files, compressed or not."""

import argparse

from crisprsift.cli import command
from crisprsift.cli.main import report_error
from crisprsift.core.errors import DataError
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayWriter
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
    n_failed = 0
    with Outputs(
        [arguments.sample_sheet, arguments.files_from, *(sample.source for sample in samples)]
    ) as outputs:
        table = ArrayWriter(outputs.open(arguments.output))
        on_sample = command.table_sinks(outputs, {SAMPLES: arguments.samples}).get(SAMPLES)
        command.write_provenance(arguments, outputs, step)
        for summary, arrays in command.progress(step.scan(samples), "samples", len(samples)):
            if summary.error:
                if not arguments.keep_going:
                    raise DataError(summary.error)
                report_error(arguments.tool, summary.error)
                n_failed += 1
            if on_sample:
                on_sample(summary)
            table.write_all(arrays)
        if n_failed == len(samples):
            outputs.spare_earlier_files()
    return int(n_failed > 0)
