"""Train the forest of rf_validate.

TABLE is an array table with a column `label`: 1 for a real array and 0 for a look-alike. With
--preset crf it is a table of real repeats instead, in a column `repeat`, `consensus` or `DRSeqData`.
"""

import argparse
import sys
from pathlib import Path

from crisprsift.cli import command
from crisprsift.core.errors import UsageError
from crisprsift.formats.delimited import Table
from crisprsift.formats.outputs import output_folder
from crisprsift.formats.streams import Source, source_name
from crisprsift.formats.table import MAX_REPEAT_LENGTH

EXAMPLE = "train_model validator labelled.tsv -o my_validator\ntrain_model validator --data public_data -o validator"

_PUBLIC_TABLES = ("genomes.tsv", "truth.tsv", "loci.tsv", "repeats/typed.tsv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", nargs="?", metavar="TABLE", help="what to learn from (default: standard input)"
    )
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="rebuild the bundled forest from the public data"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="model folder to write"
    )
    parser.add_argument(
        "--preset", choices=("default", "crf"), default="default", help="crf: that paper's forest"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="random seed (default: 0)")
    command.add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.table and arguments.data:
        raise UsageError("give a TABLE or --data, not both")
    if not 0 <= arguments.seed < 2**32:
        raise UsageError(f"--seed must be from 0 to {2**32 - 1}")

    from crisprsift.models.known_repeats import bundled_index
    from crisprsift.training.truth import Truth
    from crisprsift.training.validator import train_crf, train_validator
    from crisprsift.training.validator_examples import public_examples, read_examples

    seed, threads, data = arguments.seed, arguments.threads, arguments.data
    table = (
        data / "repeats" / "crisprdb.tsv"
        if data
        else command.inputs_from([arguments.table] if arguments.table else [])[0]
    )
    with output_folder(arguments.output) as folder:
        if arguments.preset == "crf":
            model = train_crf(_real_repeats(table), seed, threads, _checksums(table))
        elif data:
            sources = _checksums(*(data / name for name in _PUBLIC_TABLES))
            model = train_validator(
                public_examples(Truth(data), seed), bundled_index(), seed, threads, sources
            )
        else:
            model = train_validator(read_examples(table), bundled_index(), seed, threads, _checksums(table))
        model.save(folder)
    for section in ("examples", "held_out"):
        if figures := model.provenance.get(section):
            print(
                f"{section}: " + ", ".join(f"{name} {value}" for name, value in figures.items()),
                file=sys.stderr,
            )


def _real_repeats(source: Source) -> list[str]:
    """CRISPRdb's list has a few repeats with stray characters, which are left out."""
    from crisprsift.training.validator_examples import LABELS

    rows = Table(source, ["repeat"], {"drseqdata": "repeat", "consensus": "repeat"})
    repeats = (
        row.cells["repeat"].upper() for row in rows if LABELS.get(row.cells.get("label", "").lower(), True)
    )
    return [
        repeat for repeat in repeats if 3 <= len(repeat) <= MAX_REPEAT_LENGTH and set(repeat) <= set("ACGT")
    ]


def _checksums(*sources: Source) -> dict[str, str]:
    from crisprsift.models.storage import file_checksum

    paths = {Path(source_name(source)) for source in sources}
    return {path.name: file_checksum(path) if path.is_file() else "" for path in sorted(paths)}
