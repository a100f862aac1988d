"""Read another detector's result as an array table, to validate, classify and report its arrays.

Reads MinCED (text, GFF), CRT, PILER-CR, CRISPRDetect (text, GFF), CRISPRCasFinder (JSON, TSV, GFF),
CRISPRidentify (Summary.csv, Complete_summary.csv), CRISPRCasTyper (crisprs_all.tab, GFF), the result folders
of the last three, and the CRISPR features of an annotation (RefSeq, Bakta, Prokka) in GFF3, GenBank or EMBL.
"""

import argparse
import sys

from crisprsift.cli import command
from crisprsift.formats.importers.pairing import plan_imports
from crisprsift.formats.importers.recognition import FORMATS
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayWriter
from crisprsift.importing import IMPORT_COLUMNS, import_arrays

EXAMPLE = "import_arrays minced.gff --fasta genome.fna | filter_arrays | rf_validate | classify"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="*", metavar="FILE", help="files or folders (default: standard input)"
    )
    parser.add_argument(
        "--fasta",
        nargs="+",
        action="extend",
        default=[],
        metavar="FASTA",
        help="the assembly that was searched: checks each array, supplies spacers and flanks, and names the"
        " sample; several are paired with the results by name. An annotation with its sequence needs none",
    )
    parser.add_argument(
        "--format",
        choices=sorted(FORMATS),
        metavar="FORMAT",
        help=f"{', '.join(sorted(FORMATS))} (default: told from the content)",
    )
    parser.add_argument(
        "--keep-discarded",
        action="store_true",
        help="also import CRISPRidentify's alternative, discarded and low-score candidates",
    )
    command.add_output(parser)
    command.add_sample_names(parser, "sample, arrays (the result file) and, if you have it, fasta")


def run(arguments: argparse.Namespace) -> None:
    sheet, path_list = arguments.sample_sheet, arguments.files_from
    results = arguments.results if sheet or path_list else command.inputs_from(arguments.results)
    jobs = plan_imports(results, arguments.fasta, name=arguments.sample, sheet=sheet, path_list=path_list)
    n_discarded = 0
    with Outputs(
        [sheet, path_list, *(file for job in jobs for file in (*job.results, job.fasta))]
    ) as outputs:
        table = ArrayWriter(outputs.open(arguments.output), IMPORT_COLUMNS)
        for sample, files, fasta in command.progress(jobs, "samples", len(jobs)):
            imported = import_arrays(
                files, sample, fasta, format=arguments.format, keep_discarded=arguments.keep_discarded
            )
            table.write_all(imported.arrays)
            n_discarded += imported.n_discarded
    if n_discarded:
        print(
            f"import_arrays: left out {n_discarded} that the detector discarded (see --keep-discarded)",
            file=sys.stderr,
        )
