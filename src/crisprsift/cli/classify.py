"""Name each array's CRISPR-Cas subtype and strand from its repeat, and find the closest known repeat.

The input is an array table or the output of featurize; with --repeats it is a list of bare repeats.
"""

import argparse
from itertools import tee

from crisprsift.cli import command
from crisprsift.core.errors import UsageError
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.feature_table import array_columns, has_features, read_featurized
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.repeat_tables import RepeatList
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.models.storage import MANIFEST, WEIGHTS
from crisprsift.subtyping import CLASSIFY_COLUMNS, REPEAT_COLUMNS, Classifier, ClassifyOptions

EXAMPLE = (
    "find_arrays genome.fna | filter_arrays | rf_validate | classify > arrays.tsv\n"
    "classify --repeats my_repeats.txt"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    command.add_tables(parser, "array tables, or featurize's output")
    command.add_output(parser)
    parser.add_argument(
        "--repeats", metavar="FILE", help="classify the repeats of a plain list, a table or a FASTA file"
    )
    parser.add_argument(
        "--per-repeat", action="store_true", help="write a row for each distinct repeat of each array"
    )
    parser.add_argument(
        "--repeats-output", metavar="FILE", help="write those rows here, as well as the arrays"
    )
    command.add_threads(parser)
    command.add_provenance(parser)
    command.add_preset(parser, ClassifyOptions)
    command.add_options(parser, ClassifyOptions, "classification")


def run(arguments: argparse.Namespace) -> None:
    options = command.options_from(arguments, ClassifyOptions)
    if arguments.repeats and (arguments.tables or arguments.per_repeat or arguments.repeats_output):
        raise UsageError("--repeats goes without a TABLE, --per-repeat and --repeats-output")
    if arguments.per_repeat and arguments.repeats_output:
        raise UsageError("give --per-repeat or --repeats-output, not both")
    if arguments.repeats_output == (arguments.output or "-") == "-":
        raise UsageError("arrays and repeats can't both go to standard output: name a file for one")
    sources = [arguments.repeats] if arguments.repeats else command.inputs_from(arguments.tables)
    model_files = [options.model / name for name in (MANIFEST, WEIGHTS)] if options.model else []
    with Outputs([*sources, options.reference, *model_files]) as outputs:
        classifier = Classifier(options, arguments.threads)
        command.write_provenance(arguments, outputs, options, classifier.checksums)
        if arguments.repeats:
            _classify_list(classifier, arguments, outputs)
        else:
            _classify_table(classifier, ArrayReader(sources), arguments, outputs)


def _classify_list(classifier: Classifier, arguments: argparse.Namespace, outputs: Outputs) -> None:
    listed = RepeatList(arguments.repeats)
    # A user's own `subtype` is what they want to compare ours with, so it stays, under another name.
    renamed = {
        column: f"input_{column}" if column in CLASSIFY_COLUMNS else column for column in listed.columns
    }
    writer = TableWriter(outputs.open(arguments.output), ["repeat", *CLASSIFY_COLUMNS, *renamed.values()])
    rows, ahead = tee(command.progress(listed, "repeats"))
    for cells, call in zip(rows, classifier.classify_repeats(row["repeat"] for row in ahead), strict=True):
        for column, name in renamed.items():
            call[name] = cells[column]
        writer.write(call)


def _classify_table(
    classifier: Classifier, table: ArrayReader, arguments: argparse.Namespace, outputs: Outputs
) -> None:
    arrays = repeats = None
    if not arguments.per_repeat:
        arrays = ArrayWriter(
            outputs.open(arguments.output), [*array_columns(table.columns), *CLASSIFY_COLUMNS]
        )
    if arguments.per_repeat or arguments.repeats_output:
        repeats = TableWriter(outputs.open(arguments.repeats_output or arguments.output), REPEAT_COLUMNS)
    if has_features(table.columns):
        results = classifier.classify_featurized(read_featurized(table, classifier.model.members.feature_set))
    else:
        results = classifier.classify_with_repeats(table)
    for array, rows in command.progress(results, "arrays"):
        if arrays:
            arrays.write(array)
        if repeats:
            for row in rows:
                repeats.write(row)
