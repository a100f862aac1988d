"""Inputs, compressed or not, from a file or a pipe."""

import io
import json
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from xopen import xopen

from crisprsift.core.errors import DataError

STANDARD_STREAM = "-"
MAX_LINE_LENGTH = 64_000_000
# How much of a file is searched for what it is. Ten times the header that featurize writes at most.
MAX_HEAD_LENGTH = 2_000_000

# pzstd opens with a frame to skip, which xopen doesn't know for zstd.
_PZSTD_START = bytes.fromhex("502a4d18")
# The empty block that ends a bgzip file (SAM specification, 4.1.2). Every block starts as it does.
_BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_BGZIP_HEADER = 16

Source = str | os.PathLike[str]


class Renamed(os.PathLike[str]):
    """A copy of an input, which messages call by the original's name."""

    def __init__(self, path: Source, name: str) -> None:
        self._path = os.fspath(path)
        self.name = name

    def __fspath__(self) -> str:
        return self._path


class InMemory(Renamed):
    """Named sequences, which are read as a FASTA file is, and as often as `contigs` can be."""

    def __init__(self, name: str, contigs: Iterable[tuple[str, str]]) -> None:
        # No file has this path.
        super().__init__(os.path.join(os.devnull, "contigs"), name)
        self._contigs = contigs

    def chunks(self) -> Iterator[bytes]:
        for number, (name, sequence) in enumerate(self._contigs, 1):
            record = f">{name}\n{sequence}\n".encode(errors="backslashreplace")
            if len(str(name).splitlines()) > 1 or record.find(b">", record.index(b"\n")) > 0:
                raise DataError(
                    f"{self.name}, contig {number}: a line break in its name, or a '>' in its sequence"
                )
            yield record


class ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def source_name(source: Source) -> str:
    if isinstance(source, Renamed):
        return source.name
    return "standard input" if source == STANDARD_STREAM else os.fspath(source)


def is_pipe(source: Source) -> bool:
    """Whether it can be read only once."""
    return source == STANDARD_STREAM or (os.path.exists(source) and not os.path.isfile(source))


def empty_input(source: Source) -> DataError:
    cause = ": did the step before fail?" if source == STANDARD_STREAM else ""
    return DataError(f"{source_name(source)} is empty{cause}")


@contextmanager
def open_binary(source: Source) -> Iterator[BinaryIO]:
    """The decompressed bytes. A failure to open or read them becomes a DataError that names the file."""
    if isinstance(source, InMemory):
        yield io.BufferedReader(ChunkStream(source.chunks()))
        return
    if source == STANDARD_STREAM and sys.stdin is None:
        raise DataError("standard input is closed")
    try:
        # Given a descriptor and no name, xopen goes by the content, which a wrong extension can't mislead.
        with (
            nullcontext(sys.stdin) if source == STANDARD_STREAM else open(source, "rb", buffering=0) as named,
            open(named.fileno(), "rb", closefd=False) as file,
        ):
            head = file.peek(_BGZIP_HEADER)
            _refuse_cut_bgzip(file.fileno(), head)
            with xopen(
                file, "rb", threads=0, format="zst" if head.startswith(_PZSTD_START) else None
            ) as stream:
                yield stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"damaged or cut-short archive ({error})"
        raise DataError(f"{source_name(source)}: {cause}") from error
    except Exception as error:
        # The optional decompressors behind xopen each have an error class of their own.
        if type(error).__name__ not in ("IsalError", "ZstdError", "error"):
            raise
        raise DataError(f"{source_name(source)}: damaged archive ({error})") from error


def _refuse_cut_bgzip(descriptor: int, head: bytes) -> None:
    """A bgzip file whose writer died ends with a whole block, so that gzip finds nothing amiss."""
    if head.startswith(_BGZIP_END[:_BGZIP_HEADER]):
        tail = os.fstat(descriptor).st_size - len(_BGZIP_END)
        # A pipe has no size.
        if tail > 0 and os.pread(descriptor, len(_BGZIP_END), tail) != _BGZIP_END:
            raise EOFError("bgzip's end-of-file block is missing")


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Numbered lines of a text file. Each ends in a plain newline, unless the file's last one has none."""
    with open_binary(source) as stream:
        buffered = io.BufferedReader(stream)  # type: ignore[type-var]
        encoding = json.detect_encoding(buffered.peek(4)[:4])
        text = io.TextIOWrapper(buffered, encoding, errors="backslashreplace")
        first = text.readline(MAX_LINE_LENGTH)
        if not first:
            raise empty_input(source)
        for number, line in enumerate(chain([first], iter(partial(text.readline, MAX_LINE_LENGTH), "")), 1):
            if "\0" in line:
                raise DataError(f"{source_name(source)}, line {number}: binary data, where text is needed")
            if len(line) == MAX_LINE_LENGTH:
                raise DataError(f"{source_name(source)}, line {number}: over {MAX_LINE_LENGTH:,} characters")
            # Concatenated files keep their byte-order marks.
            yield number, line.removeprefix("\ufeff")


def first_lines(lines: Iterator[tuple[int, str]], count: int) -> Iterator[tuple[int, str]]:
    """Up to `count` lines, and fewer if they are long, so that a genome given by mistake isn't read through."""
    length = 0
    for numbered in islice(lines, count):
        yield numbered
        length += len(numbered[1])
        if length > MAX_HEAD_LENGTH:
            return
