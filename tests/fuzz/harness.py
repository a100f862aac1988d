"""What the fuzzers share. A DataError is the right answer to bad input; anything else is a finding."""

import io
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from crisprsift.errors import DataError
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter

FIXTURES = Path(__file__).parent.parent / "detectors"
_FOLDER = tempfile.TemporaryDirectory(dir=".")


def as_file(data):
    path = Path(_FOLDER.name, "input")
    path.write_bytes(data)
    return path


def as_table(arrays):
    stream = io.StringIO()
    ArrayWriter(stream, [*ARRAY_COLUMNS, *arrays[0].annotations]).write_all(arrays)
    return stream.getvalue().encode(errors="backslashreplace")


def check_round_trip(arrays):
    """What one step writes, the next reads."""
    try:
        assert not arrays or list(ArrayReader(as_file(as_table(arrays)))) == arrays
    except DataError as error:
        raise AssertionError("our own table is refused") from error


def fuzz(check, seeds):
    def one_input(data):
        with suppress(DataError):
            check(data)

    def abort(unraisable):
        # Where compiled code can't raise, a failed bounds check would only be printed.
        sys.__unraisablehook__(unraisable)
        os.abort()

    sys.unraisablehook = abort
    corpus = Path(sys.argv[-1])
    for number, seed in enumerate(seeds if corpus.is_dir() else ()):
        (corpus / f"seed{number}").write_bytes(seed)
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
