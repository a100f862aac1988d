"""Join batches into one result folder, sorted by sample, contig and start.

Give, in any order, each batch's final array table and whatever it has of: the per-repeat table, the
--rejected and --samples tables, the systems and genes of find_cas, and the --provenance records.
An earlier result folder counts as a batch.
Batches must have been through the same steps, with the same settings and models.
"""

import argparse

from crisprsift.cli import command
from crisprsift.formats.outputs import refuse_overwrite
from crisprsift.results.merging import batch_files, merge_results
from crisprsift.results.tables import RESULT_FILES

EXAMPLE = "merge_results batch*/*.tsv batch*/*.json -o results\nmerge_results january february -o results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser, "tables, records or result folders")
    command.add_output_folder(parser)


def run(arguments: argparse.Namespace) -> None:
    files = list(batch_files(command.inputs_from(arguments.tables)))
    refuse_overwrite([arguments.output / name for name in RESULT_FILES], files)
    merge_results(files, arguments.output)
