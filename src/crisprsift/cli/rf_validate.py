"""Score each candidate with a random forest, add its validity (0 to 1), and keep those that pass."""

import argparse

from crisprsift.cli import command
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.validation import VALIDATION_COLUMNS, ValidationOptions, Validator

EXAMPLE = "find_arrays genome.fna | filter_arrays | rf_validate --rejected rejected.tsv > valid.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser)
    command.add_output(parser)
    command.add_rejected(parser)
    command.add_provenance(parser)
    command.add_preset(parser, ValidationOptions)
    command.add_options(parser, ValidationOptions, "validation")


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, ValidationOptions)
    tables = command.inputs_from(arguments.tables)
    validator = Validator(options)
    with Outputs(tables) as outputs:
        output = outputs.open(arguments.output)
        on_reject = command.rejected_writer(arguments, outputs)
        command.write_provenance(arguments, outputs, options, validator.checksums)
        arrays = ArrayReader(tables)
        kept = validator.validate(command.progress(arrays, "arrays"), on_reject)
        ArrayWriter(output, [*arrays.columns, *VALIDATION_COLUMNS]).write_all(kept)
