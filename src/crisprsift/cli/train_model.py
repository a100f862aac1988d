"""Train a model on your own table, or rebuild a bundled one from its public sources."""

import argparse
from importlib import import_module

from crisprsift.cli.main import describe

EXAMPLE = "train_model subtype repeats.tsv -o my_model\nclassify --model my_model arrays.tsv"

_KINDS = {
    "subtype": "the subtype classifier, from repeats and their subtypes",
    "validator": "the forest of rf_validate, from real and false arrays",
    "strand": "the strand model, from oriented repeats",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    for kind, summary in _KINDS.items():
        module = import_module(f"crisprsift.cli.train_{kind}")
        subparser = kinds.add_parser(kind, help=summary, **describe(module))  # type: ignore[arg-type]
        module.add_arguments(subparser)
        subparser.set_defaults(train=module.run)


def run(arguments: argparse.Namespace) -> int | None:
    return arguments.train(arguments)
