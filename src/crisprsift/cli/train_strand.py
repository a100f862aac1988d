"""Rebuild the strand model from the public data folder (see docs/strand.md)."""

import argparse
from pathlib import Path

from crisprsift.formats.outputs import output_folder

EXAMPLE = 'train_model strand "$CRISPRSIFT_DATA" -o src/crisprsift/data/orientation'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        metavar="DATA",
        help="folder with repeats/oriented.tsv, repeats/crisprmap.tsv, repeats/typed.tsv, loci.tsv and loci.fna.gz",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the model"
    )


def run(arguments: argparse.Namespace) -> None:
    from crisprsift.training import orientation

    with output_folder(arguments.output) as folder:
        model = orientation.train(orientation.Evidence.read(arguments.data))
        orientation.save(model, arguments.data, folder)
