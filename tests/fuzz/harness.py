"""What the fuzzers share. A DataError is the right answer to bad input; anything else is a finding."""

import io
import os
import random
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from crisprsift.core.errors import DataError
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter

FIXTURES = Path(__file__).parent.parent / "detectors"
_AWKWARD = (b"-", b'"', b"%00", b"%20", b"\\u0000", b"NA", b"null", b"1e999", "é\xa0".encode(), b"\xff")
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


def mutate_text(data, max_size, seed):
    """Random bytes mostly break a row's syntax. Whole lines and fields reach the logic behind it."""
    chance = random.Random(seed)
    lines = chance.random() < 0.3
    pieces = data.splitlines(keepends=True) if lines else re.split(rb"(\w+)", data)
    if not pieces or chance.random() < 0.3:
        return atheris.Mutate(data, max_size)
    at = chance.randrange(len(pieces))
    if pieces[at].isdigit() and len(pieces[at]) < 20:
        number = int(pieces[at])
        pieces[at] = b"%d" % chance.choice([0, 1, 2, number - 1, number + 1, number + 30, 10**11])
    else:
        half = pieces[at][: len(pieces[at]) // 2]
        pieces[at] = chance.choice([b"", half, pieces[at] * 2, chance.choice(pieces), *_AWKWARD])
    return b"".join(pieces)[:max_size]


def fuzz(check, seeds, mutator=None):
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
    atheris.Setup(sys.argv, one_input, **({"custom_mutator": mutator} if mutator else {}))
    atheris.Fuzz()
