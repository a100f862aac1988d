"""Write a row for each distinct repeat of each array, with the features that CRISPRclassify uses.

These are length, GC content, palindromic index, and each k-mer's count over both strands.
"""

import argparse

from crisprsift.cli import command
from crisprsift.core.errors import DataError
from crisprsift.formats.columns import made_room
from crisprsift.formats.feature_table import has_features
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayReader
from crisprsift.steps.features import Featurize

EXAMPLE = "featurize arrays.tsv | classify > classified.tsv\nfeaturize --k 4 --triplets arrays.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    command.add_output(parser)
    command.add_step_options(parser, Featurize)
    parser.add_argument("-k", dest="k", type=int, help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> None:
    step = command.start_step(arguments, Featurize)
    sources = command.inputs_from(arguments.tables)
    with Outputs(sources) as outputs:
        table = ArrayReader(sources)
        if has_features(table.columns):
            raise DataError(f"{table.name} already holds features: give the array table that it came from")
        table.rename(made_room(table.columns, step.names))
        output = outputs.open(arguments.output)
        command.write_provenance(arguments, outputs, step)
        step.write(command.progress(table, "arrays"), table.columns, output)
