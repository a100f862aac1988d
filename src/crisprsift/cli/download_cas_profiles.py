"""Get the Cas profiles that find_cas, cas_benchmark and run --cas need (130 MB on disk).

They are CRISPRCasTyper's (Russel et al. 2020, MIT licence), taken from its wheel through pip.
None of its code is installed or run.
"""

import argparse
import sys
from pathlib import Path

from crisprsift.cas.options import DatabaseOptions
from crisprsift.cli.command import add_options
from crisprsift.core.errors import DataError

EXAMPLE = """crisprsift download_cas_profiles
crisprsift download_cas_profiles --database /shared/cas_profiles"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, DatabaseOptions, "destination")
    parser.add_argument(
        "--wheel", type=Path, metavar="FILE", help="the cctyper 1.9.0 wheel, if you have it: no download"
    )


def run(arguments: argparse.Namespace) -> None:
    from crisprsift.cas import database

    folder = database.locate(arguments.database)
    try:
        database.load(folder)
        database.load_seeds(folder)
    except DataError:
        database.install(folder, arguments.wheel)
    print(f"The Cas profiles are in {folder}", file=sys.stderr)
