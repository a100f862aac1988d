"""Reject tandem repeats, simple sequence and other look-alikes by rule."""

import argparse

from crisprsift.cli import command
from crisprsift.filtering import FilterOptions, filter_arrays
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayReader, ArrayWriter

EXAMPLE = "find_arrays genome.fna | filter_arrays --rejected rejected.tsv > filtered.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    command.add_output(parser)
    command.add_rejected(parser)
    command.add_provenance(parser)
    command.add_preset(parser, FilterOptions)
    command.add_options(parser, FilterOptions, "filter")


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, FilterOptions)
    tables = command.inputs_from(arguments.tables)
    with Outputs(tables) as outputs:
        output = outputs.open(arguments.output)
        on_reject = command.rejected_writer(arguments, outputs)
        command.write_provenance(arguments, outputs, options)
        arrays = ArrayReader(tables)
        kept = filter_arrays(command.progress(arrays, "arrays"), options, on_reject)
        ArrayWriter(output, arrays.columns).write_all(kept)
