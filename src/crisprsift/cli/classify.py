"""Name each array's CRISPR-Cas subtype and strand from its repeat, and find the closest known repeat.

The input is an array table or the output of featurize; with --repeats it is a list of bare repeats.
"""

import argparse
from itertools import tee

from crisprsift.cli import command
from crisprsift.core.errors import UsageError
from crisprsift.formats.cells import names
from crisprsift.formats.columns import CALL_COLUMNS, call_cells, in_order, made_room
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.feature_table import array_columns, has_features, read_featurized
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.repeat_tables import RepeatList
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.models.storage import MANIFEST, WEIGHTS
from crisprsift.results.tables import REPEATS
from crisprsift.steps.base import Context
from crisprsift.steps.classification import Classifier
from crisprsift.subtyping.options import ClassifyOptions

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
    command.add_step_options(parser, Classifier)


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
        command.write_provenance(arguments, outputs, classifier)
        if arguments.repeats:
            _classify_list(classifier, arguments, outputs)
        else:
            _classify_table(classifier, ArrayReader(sources), arguments, outputs)


def _classify_list(classifier: Classifier, arguments: argparse.Namespace, outputs: Outputs) -> None:
    listed = RepeatList(arguments.repeats)
    ours = names(CALL_COLUMNS)
    # A user's own `subtype` is what they want to compare ours with, so it stays, under another name.
    renamed = {column: column for column in listed.columns} | made_room(listed.columns, ours)
    writer = TableWriter(outputs.open(arguments.output), in_order(["repeat", *ours, *renamed.values()]))
    rows, ahead = tee(command.progress(listed, "repeats"))
    for cells, call in zip(
        rows, map(call_cells, classifier.call_repeats(row["repeat"] for row in ahead)), strict=True
    ):
        for column, name in renamed.items():
            call[name] = cells[column]
        writer.write(call)


def _classify_table(
    classifier: Classifier, table: ArrayReader, arguments: argparse.Namespace, outputs: Outputs
) -> None:
    output = None if arguments.per_repeat else outputs.open(arguments.output)
    per_repeat = (arguments.output or STANDARD_STREAM) if arguments.per_repeat else arguments.repeats_output
    context = Context((), command.table_sinks(outputs, {REPEATS: per_repeat}))
    columns = array_columns(classifier.take_over(table))
    if has_features(table.columns):
        needed = classifier.caller.model.members.feature_set
        arrays = classifier.apply_featurized(read_featurized(table, needed), context)
    else:
        arrays = classifier.apply(table, context)
    writer = output and ArrayWriter(output, columns)
    for array in command.progress(arrays, "arrays"):
        if writer:
            writer.write(array)
