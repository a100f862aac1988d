"""Arguments that several tools share."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from crisprsift.cli.main import report_error
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError, UsageError
from crisprsift.core.options import DEFAULT_PRESET, Options
from crisprsift.formats.cells import names
from crisprsift.formats.columns import (
    ADDED_COLUMNS,
    ORIGIN,
    REJECTION,
    VALIDATION,
    made_room,
    steps_behind,
)
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.samples import SEQUENCE_EXTENSIONS, Sample, collect_samples
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.formats.table import ArrayReader, ArrayWriter
from crisprsift.results.tables import REJECTED, ResultTable
from crisprsift.steps.base import ArrayStep, Context, Sinks, Step

T = TypeVar("T")
OptionsT = TypeVar("OptionsT", bound=Options)
StepT = TypeVar("StepT", bound=Step[Any])

# Reading and writing keep more threads than this from helping.
MAX_DEFAULT_THREADS = 8
MAX_THREADS = 256


def add_options(
    parser: argparse.ArgumentParser, options: type[Options], title: str, prefix: str = ""
) -> None:
    """A flag for each field. `prefix` tells apart the fields that two of `run`'s steps both have."""
    group = parser.add_argument_group(title)
    for option in options.describe():
        default = "" if option.default is None else f" (default: {option.default})"
        settings: dict[str, Any] = {"help": (option.help + default).replace("%", "%%")}
        if option.type is bool:
            settings["action"] = argparse.BooleanOptionalAction
        else:
            metavar = option.metavar or {int: "N", float: "X", Path: "FILE"}.get(option.type)
            settings |= {"type": option.type, "choices": option.choices, "metavar": metavar}
        group.add_argument("--" + (prefix + option.name).replace("_", "-"), **settings)


def add_preset(parser: argparse.ArgumentParser, options: type[Options]) -> None:
    parser.add_argument(
        "--preset",
        choices=[DEFAULT_PRESET, *options.PRESETS],
        default=DEFAULT_PRESET,
        help="a paper's values in place of our defaults; options that you give still win",
    )


def options_from(arguments: argparse.Namespace, options: type[OptionsT], prefix: str = "") -> OptionsT:
    values = {option.name: getattr(arguments, prefix + option.name) for option in options.describe()}
    given = {name: value for name, value in values.items() if value is not None}
    return options.preset(getattr(arguments, "preset", DEFAULT_PRESET), **given)


def add_tables(parser: argparse.ArgumentParser, help: str = "array tables") -> None:
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{help} (default: standard input)")


def inputs_from(named: Sequence[str]) -> list[str]:
    """The files named, or standard input."""
    if not named and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("name an input file or pipe one in (see --help)")
    return list(named) or [STANDARD_STREAM]


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write (default: standard output)")


def add_output_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="result folder (default: results)",
    )


def add_sample_names(parser: argparse.ArgumentParser, columns: str = "sample and fasta") -> None:
    parser.add_argument("--sample", metavar="NAME", help="name of the one input (default: its file's name)")
    parser.add_argument("--sample-sheet", metavar="FILE", help=f"table of inputs, with columns {columns}")
    parser.add_argument("--files-from", metavar="FILE", help="list of inputs, a path on each line")


def samples_from(
    arguments: argparse.Namespace, named: Sequence[str], extensions: Sequence[str] = SEQUENCE_EXTENSIONS
) -> list[Sample]:
    """The samples that `named` and the flags of `add_sample_names` give; standard input if they give none."""
    sheet, path_list = arguments.sample_sheet, arguments.files_from
    sources = named if sheet or path_list else inputs_from(named)
    return collect_samples(
        sources, name=arguments.sample, sheet=sheet, path_list=path_list, extensions=extensions
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    parser.add_argument(
        "-t",
        "--threads",
        type=_thread_count,
        default=min(cores, MAX_DEFAULT_THREADS),
        metavar="N",
        help=f"cores to use (default: those available, up to {MAX_DEFAULT_THREADS})",
    )


def _thread_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_THREADS):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to {MAX_THREADS}")
    return int(text)


def table_sinks(
    outputs: Outputs, targets: Mapping[ResultTable[Any], str | None], added: Sequence[str] = ()
) -> Sinks:
    """What writes each table that has been given a file."""

    def sink(table: ResultTable[Any], target: str) -> Callable[[Any], None]:
        writer = TableWriter(outputs.open(target), table.in_order([*table.names, *added]))
        return lambda record: writer.write(table.cells(record))

    return {table: sink(table, target) for table, target in targets.items() if target}


def add_step_options(parser: argparse.ArgumentParser, step: type[Step[Any]]) -> None:
    add_provenance(parser)
    add_preset(parser, step.options_type)
    add_options(parser, step.options_type, step.title)
    for name, options in step.needs.items():
        add_options(parser, options, f"{name}, {step.needs_them_for}")


def start_step(arguments: argparse.Namespace, step: type[StepT]) -> StepT:
    needed = {name: options_from(arguments, options) for name, options in step.needs.items()}
    return step(options_from(arguments, step.options_type), getattr(arguments, "threads", 1), **needed)


def add_sifting_arguments(parser: argparse.ArgumentParser, step: type[Step[Any]]) -> None:
    add_tables(parser)
    add_output(parser)
    parser.add_argument("--rejected", metavar="FILE", help="keep the dropped rows here, each with its reason")
    add_step_options(parser, step)


def sift(arguments: argparse.Namespace, step: ArrayStep[Any]) -> None:
    """Run a step that keeps some arrays and rejects the others."""
    tables = inputs_from(arguments.tables)
    with Outputs(tables) as outputs:
        output = outputs.open(arguments.output)
        write_provenance(arguments, outputs, step)
        arrays = ArrayReader(tables)
        columns = step.take_over(arrays)
        # Users' own columns go along, so that a rescued array still has them.
        behind = steps_behind(columns)
        ours = {*VALIDATION.names} if "rf_validate" in behind else set()
        if "classify" in behind:
            ours = {*names(ADDED_COLUMNS)} - {*ORIGIN.names, *REJECTION.names}
        renamed = made_room(columns, REJECTION.names)
        own = [renamed.get(column, column) for column in columns if column not in ours]
        sink = table_sinks(outputs, {REJECTED: arguments.rejected}, own).get(REJECTED)

        def on_reject(array: Array) -> None:
            assert sink
            sink(replace(array, extra={renamed.get(name, name): cell for name, cell in array.extra.items()}))

        context = Context((), {REJECTED: on_reject if sink else None})
        ArrayWriter(output, columns).write_all(step.apply(progress(arrays, "arrays"), context))


def add_provenance(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--provenance", metavar="FILE", help="record versions, parameters and model checksums here, as JSON"
    )


def write_provenance(arguments: argparse.Namespace, outputs: Outputs, step: Step[Any]) -> None:
    if arguments.provenance:
        json.dump(step.record(), outputs.open(arguments.provenance), indent=2)


class Failures:
    """The samples that a tool with --keep-going couldn't read. Without that flag, the first ends the run."""

    def __init__(self, arguments: argparse.Namespace, outputs: Outputs, n_samples: int) -> None:
        self._arguments, self._outputs, self._n_samples = arguments, outputs, n_samples
        self._count = 0

    def add(self, error: DataError) -> None:
        if not self._arguments.keep_going:
            raise error
        report_error(self._arguments.tool, str(error))
        self._count += 1

    def finish(self) -> int:
        """The exit code. If no sample could be read, earlier files stay."""
        if self._count == self._n_samples:
            self._outputs.spare_earlier_files()
        return int(self._count > 0)


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterable[T]:
    """A progress bar, on a terminal only."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, total=total, unit=f" {unit}", delay=1, leave=False)
