"""Find, filter, validate and classify the CRISPR arrays of some assemblies, and write a result folder.

An unreadable input is named on standard error and in samples.tsv. The others are finished, and the
exit code is 1. If no input can be read, an earlier result in the folder stays.
"""

import argparse
import sys
from contextlib import ExitStack
from typing import Any

from crisprsift.cli import command
from crisprsift.cli.closing import closing_lines
from crisprsift.cli.main import report_error
from crisprsift.cli.messages import message_stream
from crisprsift.core.errors import UsageError
from crisprsift.core.options import Options
from crisprsift.detection import DetectionOptions
from crisprsift.formats.outputs import refuse_overwrite
from crisprsift.formats.samples import SampleSummary
from crisprsift.pipeline import STEPS, Pipeline, Settings
from crisprsift.results.tables import RESULT_FILES

EXAMPLE = "crisprsift run genomes/*.fna.gz -o results\ncrisprsift run genomes/ --cas --threads 16 -o results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fasta", nargs="*", metavar="FASTA", help="files or folders (default: standard input)"
    )
    command.add_output_folder(parser)
    command.add_sample_names(parser)
    for name, step in STEPS.items():
        if step.switch:
            parser.add_argument(_switch(name), action="store_true", help=step.switch)
    parser.add_argument(
        "--progress", metavar="FILE", help="add each sample's name to this file once it is searched"
    )
    command.add_threads(parser)
    command.add_preset(parser, DetectionOptions)
    for step in STEPS.values():
        command.add_options(parser, step.options_type, step.title)


def _switch(name: str) -> str:
    return ("--no-" if getattr(Settings(), name) else "--") + name.replace("_", "-")


def _options(arguments: argparse.Namespace, name: str) -> Options | None:
    step = STEPS[name]
    options = command.options_from(arguments, step.options_type)
    is_switched = bool(step.switch) and getattr(arguments, _switch(name)[2:].replace("-", "_"))
    if getattr(Settings(), name):
        return None if is_switched else options
    for option in () if is_switched else options.describe():
        if getattr(arguments, option.name) is not None:
            raise UsageError(f"{option.flag} needs {_switch(name)}")
    return options if is_switched else None


def run(arguments: argparse.Namespace) -> int:
    options: dict[str, Any] = {name: _options(arguments, name) for name in STEPS}
    samples = command.samples_from(arguments, arguments.fasta)
    tables = [arguments.sample_sheet, arguments.files_from, arguments.reference, arguments.proteins]
    refuse_overwrite([arguments.output / name for name in RESULT_FILES], tables)
    pipeline = Pipeline(Settings(**options), arguments.threads)
    with ExitStack() as stack:
        log = None
        if arguments.progress:
            refuse_overwrite([arguments.progress], [*tables, *(sample.source for sample in samples)])
            log = stack.enter_context(message_stream(arguments.progress))
        bar = iter(command.progress(samples, "samples", len(samples)))
        searched = set()

        def on_sample(summary: SampleSummary) -> None:
            if summary.error:
                report_error("crisprsift run", summary.error)
            if summary.sample.name not in searched:
                searched.add(summary.sample.name)
                next(bar)
                if log:
                    print(summary.sample.name, file=log)

        summaries = pipeline.run(samples, arguments.output, on_sample)
    if any(summary.error for summary in summaries):
        return 1
    print(*closing_lines(arguments.output), sep="\n", file=sys.stderr)
    return 0
