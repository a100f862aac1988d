"""Write one self-contained HTML report, which opens offline and can be emailed.

The input is a result folder, an array table from any step, or the table of `classify --repeats`.
"""

import argparse
import os
from pathlib import Path

from crisprsift.cli.command import (
    add_options,
    add_output,
    add_sample_names,
    inputs_from,
    options_from,
    samples_from,
)
from crisprsift.core.errors import DataError
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.samples import Sample
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.report import ReportOptions
from crisprsift.report.findings import Findings, Sources, read_findings
from crisprsift.results.tables import ARRAYS, CAS_GENES, TABLES

EXAMPLE = """make_report results --fasta genome.fna -o report.html
find_arrays genome.fna | filter_arrays | rf_validate | classify | make_report -o report.html"""

_COMPANIONS = [table for table in TABLES if table not in (ARRAYS, CAS_GENES)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "result", nargs="?", metavar="RESULT", help="result folder or table (default: standard input)"
    )
    add_output(parser)
    for table in _COMPANIONS:
        parser.add_argument("--" + table.name.replace("_", "-"), metavar="FILE", help=table.about)
    parser.add_argument("--run-json", metavar="FILE", help="versions and parameters")
    parser.add_argument(
        "--fasta", nargs="+", action="extend", default=[], help="assemblies to embed for the sequence viewer"
    )
    add_sample_names(parser)
    add_options(parser, ReportOptions, "content")


def run(arguments: argparse.Namespace) -> None:
    from crisprsift.report.page import write_page

    options = options_from(arguments, ReportOptions)
    [result] = inputs_from([arguments.result] if arguments.result else [])
    is_folder = result != STANDARD_STREAM and os.path.isdir(result)
    found = Sources.in_folder(Path(result)) if is_folder else Sources({ARRAYS: result})
    named = {table: file for table in _COMPANIONS if (file := getattr(arguments, table.name))}
    sources = Sources(found.tables | named, arguments.run_json or found.run_json)
    lists = [arguments.sample_sheet, arguments.files_from]
    samples = samples_from(arguments, arguments.fasta) if arguments.fasta or any(lists) else []
    with Outputs(
        [*sources.tables.values(), sources.run_json, *lists, *(sample.source for sample in samples)]
    ) as outputs:
        stream = outputs.open(arguments.output)
        findings = read_findings(sources)
        write_page(findings, _of_this_result(samples, findings), options, stream)


def _of_this_result(samples: list[Sample], findings: Findings) -> list[Sample]:
    """An assembly that the result doesn't name stays out of a file that may be passed on."""
    names = findings.sample_names()
    known = set(names)
    named = [sample for sample in samples if sample.name in known]
    if samples and names and not named:
        raise DataError(
            f"{samples[0].source} is sample {samples[0].name}, which the result doesn't have (it has"
            f" {names[0]}{', ...' * (len(names) > 1)}): name it with --sample or --sample-sheet"
        )
    return named
