"""Train the subtype classifier on a table with columns `repeat` and `subtype`.

The folder gets the model, each k-mer's importance, and an evaluation on held-out repeat families:
scores for each subtype, a confusion matrix, ROC and reliability plots, and the chosen cut-off.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from crisprsift.cli import command
from crisprsift.formats.outputs import output_folder, refuse_overwrite
from crisprsift.training.subtype_options import SubtypeTrainingOptions

EXAMPLE = "train_model subtype repeats.tsv -o my_model\nclassify --model my_model arrays.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", nargs="?", metavar="TABLE", help="what to learn from (default: standard input)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="model folder to write"
    )
    parser.add_argument(
        "--lookup",
        metavar="FILE",
        help="keep only the repeats that this table also has, under its labels, for the model to look up"
        " (default: the model keeps a copy of every repeat in TABLE)",
    )
    command.add_threads(parser)
    command.add_preset(parser, SubtypeTrainingOptions)
    command.add_options(parser, SubtypeTrainingOptions, "training")


def run(arguments: argparse.Namespace) -> None:
    from crisprsift.core.subtypes import subtype_of
    from crisprsift.models.storage import file_checksum
    from crisprsift.training.subtype_data import Examples, assign_folds, read_labelled

    options = command.options_from(arguments, SubtypeTrainingOptions)
    [table] = command.inputs_from([arguments.table] if arguments.table else [])
    labelled = read_labelled(table)
    lookup = read_labelled(arguments.lookup) if arguments.lookup else None
    examples = Examples.of(labelled, options.min_examples, lookup)
    folds = assign_folds(examples, options.folds, options.seed)

    # These imports take seconds, which a bad table shouldn't have to wait for.
    from crisprsift.training.subtype import train_subtype_model
    from crisprsift.training.subtype_evaluation import Evaluation, write_table
    from crisprsift.training.subtype_trees import IMPORTANCE_COLUMNS

    counts = Counter(map(subtype_of, labelled.values()))
    rare = {subtype: counts[subtype] for subtype in sorted(counts) if subtype not in examples.subtypes}
    with output_folder(arguments.output) as folder:
        model, importance, splits = train_subtype_model(examples, folds, options, arguments.threads)
        evaluation = Evaluation.of(splits, options)
        sources = [Path(source) for source in (table, arguments.lookup) if source]
        provenance = {
            "sources": {path.name: file_checksum(path) for path in sources if path.is_file()},
            "options": options.parameters(),
            "repeats": len(labelled),
            "too_rare": rare,
            "held_out": evaluation.summary(),
        }
        model.stored(provenance).save(folder)
        evaluation.write(folder, model.cutoff)
        rows = importance.rows(examples.subtypes, model.members.feature_set.names)
        write_table(folder / "importance.tsv", IMPORTANCE_COLUMNS, rows)
        refuse_overwrite([arguments.output / file.name for file in folder.iterdir()], sources)
    if rare:
        print(f"left out, with under {options.min_examples} repeats: {', '.join(rare)}", file=sys.stderr)
    figures = ", ".join(f"{name} {value}" for name, value in evaluation.summary().items())
    print(f"cut-off {model.cutoff}; held-out families: {figures}", file=sys.stderr)
