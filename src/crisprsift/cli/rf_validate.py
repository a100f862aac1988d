"""Score each candidate with a random forest, add its validity (0 to 1), and keep those that pass."""

import argparse

from crisprsift.cli import command
from crisprsift.steps.validation import ValidateArrays

EXAMPLE = "find_arrays genome.fna | filter_arrays | rf_validate --rejected rejected.tsv > valid.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_sifting_arguments(parser, ValidateArrays)


def run(arguments: argparse.Namespace) -> None:
    command.sift(arguments, command.start_step(arguments, ValidateArrays))
