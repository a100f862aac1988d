"""Write an array table as GFF3, BED, FASTA, CRISPRclassify's CSV or MinCED's report.

GFF3, BED and FASTA follow the strand column: repeats and spacers read, and are numbered, in the
direction of transcription.
"""

import argparse

from crisprsift.cli.command import add_output, add_tables, inputs_from
from crisprsift.core.errors import UsageError
from crisprsift.formats.exports import EXPORTERS
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.paper_csv import read_per_repeat, write_csv
from crisprsift.formats.table import ArrayReader

EXAMPLE = "export_arrays results/arrays.tsv --format spacers -o spacers.fna"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser)
    parser.add_argument(
        "--format",
        choices=EXPORTERS,
        default="gff3",
        help="spacers, repeats and arrays are FASTA; minced is MinCED's text report and minced-gff its"
        " GFF, a row per array; csv has CRISPRclassify's columns (default: gff3)",
    )
    parser.add_argument(
        "--per-repeat",
        metavar="TABLE",
        help="for csv: the run's repeats.tsv, to give each distinct repeat its own call, not its array's",
    )
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.per_repeat and arguments.format != "csv":
        raise UsageError("--per-repeat goes with --format csv only")
    tables = inputs_from(arguments.tables)
    with Outputs([*tables, arguments.per_repeat]) as outputs:
        stream = outputs.open(arguments.output)
        if arguments.per_repeat:
            write_csv(ArrayReader(tables), stream, read_per_repeat(arguments.per_repeat))
        else:
            EXPORTERS[arguments.format](ArrayReader(tables), stream)
