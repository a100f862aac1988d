"""Reject tandem repeats, simple sequence and other look-alikes by rule."""

import argparse

from crisprsift.cli import command
from crisprsift.steps.filtering import FilterArrays

EXAMPLE = "find_arrays genome.fna | filter_arrays --rejected rejected.tsv > filtered.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_sifting_arguments(parser, FilterArrays)


def run(arguments: argparse.Namespace) -> None:
    command.sift(arguments, command.start_step(arguments, FilterArrays))
