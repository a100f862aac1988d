"""Name the samples of a workflow engine's inputs, and pair results with assemblies, from paths alone.

Reads a JSON object with a list of paths for `input` (assemblies) and for `arrays` (another detector's
results). Writes a JSON list of samples, each with a `name` and its files, `fasta` and `arrays`. A file has
its `path` as it was written and, as `sheet`, the input whose sheet lists it, or null. Paths may be remote:
the engine finds the files.
"""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from crisprsift.cli import command
from crisprsift.core.errors import CrisprsiftError, DataError, UsageError
from crisprsift.formats.delimited import MAX_TITLE_LINES, Row
from crisprsift.formats.importers.naming import assembly_of, named_result, unpaired
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.samples import Sample, check_names, read_sheet
from crisprsift.formats.streams import first_lines, read_lines, source_name

EXAMPLE = """echo '{"input": ["s3://bucket/K12.fna.gz"]}' | crisprsift list_samples"""

INPUTS = ("input", "arrays")
_TABLE_EXTENSIONS = ("csv", "tsv")


class File(NamedTuple):
    path: str
    sheet: str | None = None


class Entry(NamedTuple):
    name: str
    fasta: File | None = None
    arrays: File | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="?", metavar="JSON", help="the paths (default: standard input)")
    for name in INPUTS:
        parser.add_argument(
            f"--{name}-copy",
            metavar="FILE",
            help=f"a copy of the only file of `{name}`, which is read if it is a sample sheet",
        )
    command.add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    [source] = command.inputs_from([arguments.paths] if arguments.paths else [])
    paths = _read_paths(source)
    copies = {name: getattr(arguments, f"{name}_copy") for name in INPUTS}
    for name in INPUTS:
        if copies[name] and len(paths[name]) != 1:
            raise UsageError(f"--{name}-copy needs one path in `{name}`, not {len(paths[name])}")
    with _reworded({"--sample or --sample-sheet": "a sample sheet", "--sample-sheet": "sample sheet"}):
        entries = _assemblies(paths["input"], copies["input"])
        if paths["arrays"]:
            entries = _imports(paths["arrays"], copies["arrays"], entries)
    with Outputs([source, *copies.values()]) as outputs:
        json.dump(list(map(_as_json, entries)), outputs.open(arguments.output))


def _read_paths(source: str) -> dict[str, list[str]]:
    try:
        given = json.loads("".join(line for _, line in read_lines(source)))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or not all(
        name in INPUTS and isinstance(paths, list) and all(isinstance(path, str) for path in paths)
        for name, paths in given.items()
    ):
        raise DataError(f"{source_name(source)}: not a JSON object with lists of paths for input and arrays")
    return {name: given.get(name, []) for name in INPUTS}


def _assemblies(paths: Sequence[str], copy: str | None) -> list[Entry]:
    # No assembly is named like a table, so a missing header is a mistake there.
    is_table = bool(copy) and Sample.from_path(paths[0], _TABLE_EXTENSIONS) != Sample.from_path(paths[0], ())
    rows = _sheet_rows(paths, copy, "fasta", is_required=is_table)
    named = [(row.cells["sample"], File(row.cells["fasta"], "input")) for row in rows] or [
        (Sample.from_path(path).name, File(path)) for path in paths
    ]
    check_names(Sample(name, fasta.path) for name, fasta in named)
    return [Entry(name, fasta) for name, fasta in named]


def _imports(paths: Sequence[str], copy: str | None, assemblies: Sequence[Entry]) -> list[Entry]:
    by_name = {entry.name: entry for entry in assemblies}

    def paired(name: str, path: str) -> Entry:
        if not by_name:
            return Entry(name)
        if not (assembly := assembly_of(name, by_name)):
            raise unpaired(path, "--input")
        return by_name[assembly]

    listed: list[tuple[Entry, File]] = []
    rows = _sheet_rows(paths, copy, "arrays")
    for row in rows:
        name, path, fasta = row.cells["sample"], row.cells["arrays"], row.cells.get("fasta")
        entry = Entry(name, File(fasta, "arrays") if fasta else paired(name, path).fasta)
        listed.append((entry, File(path, "arrays")))
    for path in () if rows else paths:
        listed.append((paired(named_result(path).name, path), File(path)))
    check_names(Sample(entry.name, result.path) for entry, result in listed)
    return [entry._replace(arrays=result) for entry, result in listed]


def _sheet_rows(paths: Sequence[str], copy: str | None, column: str, is_required: bool = False) -> list[Row]:
    """No rows if the file is no sheet. What else is wrong with it is for the step that reads it to say."""
    if not copy or not (is_required or _is_text(copy)):
        return []
    try:
        with _reworded({copy: paths[0]}):
            return read_sheet(copy, column)
    except DataError as error:
        if is_required or not str(error).startswith(f"{paths[0]}: no header line"):
            raise
        return []


def _is_text(path: str) -> bool:
    try:
        return any(list(first_lines(read_lines(path), MAX_TITLE_LINES)))
    except DataError:
        return False


@contextmanager
def _reworded(replacements: Mapping[str, str]) -> Iterator[None]:
    """The engine's user knows neither our flags nor our copies of their files."""
    try:
        yield
    except CrisprsiftError as error:
        message = str(error)
        for ours, theirs in replacements.items():
            message = message.replace(ours, theirs, 1)
        raise type(error)(message) from error


def _as_json(entry: Entry) -> dict[str, object]:
    files = {"fasta": entry.fasta, "arrays": entry.arrays}
    return {"name": entry.name} | {column: file._asdict() for column, file in files.items() if file}
