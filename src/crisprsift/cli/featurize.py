"""Write a row for each distinct repeat of each array, with the features that CRISPRclassify uses.

These are length, GC content, palindromic index, and each k-mer's count over both strands.
"""

import argparse

from crisprsift.cli import command
from crisprsift.core.errors import DataError
from crisprsift.formats.feature_table import has_features
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.subtyping.featurizing import FeatureOptions, feature_columns, featurize

EXAMPLE = "featurize arrays.tsv | classify > classified.tsv\nfeaturize --k 4 --triplets arrays.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    command.add_output(parser)
    command.add_provenance(parser)
    command.add_preset(parser, FeatureOptions)
    command.add_options(parser, FeatureOptions, "features")
    parser.add_argument("-k", dest="k", type=int, help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, FeatureOptions)
    sources = command.inputs_from(arguments.tables)
    with Outputs(sources) as outputs:
        table = ArrayReader(sources)
        if has_features(table.columns):
            raise DataError(f"{table.name} already holds features: give the array table that it came from")
        writer = ArrayWriter(outputs.open(arguments.output), [*table.columns, *feature_columns(options)])
        command.write_provenance(arguments, outputs, options)
        writer.write_all(featurize(command.progress(table, "arrays"), options))
