"""Outputs that appear whole or not at all."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Self, TextIO

from xopen import xopen

from crisprsift.core.errors import DataError, UsageError
from crisprsift.formats.staging import locked, staging_folder, uninterrupted
from crisprsift.formats.streams import STANDARD_STREAM, Source

# Standard output is held in memory up to this size, so that small jobs need no temporary folder.
_SPOOL_IN_MEMORY = 16_000_000


class Outputs:
    """A command's outputs, published together when its `with` block ends without an error.

    Standard output is held back too: a step that fails prints nothing, which the next step in a
    pipe takes as a failure, where the first rows of a table would pass for all of it.
    """

    def __init__(self, inputs: Iterable[Source | None] = ()) -> None:
        self._inputs = list(inputs)
        self._files: dict[Path, TextIO] = {}
        self._streams: list[tuple[Source, TextIO]] = []
        self._cleanup = ExitStack()
        self._is_wanted = True

    def open(self, target: Source | None) -> TextIO:
        """A text stream for a file, compressed if its name says so, or for standard output (None or `-`)."""
        if target in (None, STANDARD_STREAM) and sys.stdout is None:
            raise DataError("standard output is closed: name a file with -o")
        if target is None or target == STANDARD_STREAM or _is_stream(target):
            text = self._text(tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY))  # noqa: SIM115
            self._streams.append((target or STANDARD_STREAM, text))
            return text
        path = Path(target).resolve()
        if path in self._files:
            raise UsageError(f"{target} is named for two outputs")
        if path.is_dir():
            raise UsageError(f"{target} is a folder, where a file name is needed")
        refuse_overwrite([target], self._inputs)
        with _writing(target):
            # A file without a name leaves nothing behind, even after a kill.
            self._files[path] = self._text(tempfile.TemporaryFile(dir=path.parent))  # noqa: SIM115
        return self._files[path]

    def _text(self, spool: IO[bytes]) -> TextIO:
        text = io.TextIOWrapper(spool, "utf-8", errors="backslashreplace", newline="")
        self._cleanup.callback(_discard, text)
        return text

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._cleanup:
            if error_type is None and self._is_wanted:
                self._publish()

    def spare_earlier_files(self) -> None:
        """Publish nothing if that would replace a file: for a run that read none of its inputs."""
        self._is_wanted = not any(path.exists() and path.stat().st_size for path in self._files)

    def _publish(self) -> None:
        staged = {}
        for path, text in self._files.items():
            with _writing(path):
                folder = self._cleanup.enter_context(staging_folder(path.parent))
                staged[path] = folder / path.name
                with xopen(staged[path], "wb", threads=0) as file:
                    _copy(text, file)
        with uninterrupted():
            for path, ready in staged.items():
                ready.replace(path)
        for target, text in self._streams:
            destination = sys.stdout.fileno() if target == STANDARD_STREAM else target
            # A reader that has closed its pipe has all that it wants.
            with (
                suppress(BrokenPipeError),
                open(destination, "ab", closefd=target != STANDARD_STREAM) as stream,
            ):
                _copy(text, stream)


@contextmanager
def made_folder(target: Path) -> Iterator[None]:
    """If it is new and stays empty, it is removed again."""
    existed = target.exists()
    with _writing(target):
        target.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=target).close()
    try:
        yield
    finally:
        if not existed:
            with suppress(OSError):
                target.rmdir()


@contextmanager
def output_folder(target: Path, replaces: Iterable[str] = ()) -> Iterator[Path]:
    """An empty folder, whose files move into `target` when the block ends without an error.

    Files named in `replaces` don't outlive the move, so an earlier run's can't pass for this one's.
    """
    with made_folder(target), ExitStack() as cleanup:
        with _writing(target):
            staging = cleanup.enter_context(staging_folder(target))
        yield staging
        # The lock keeps two jobs from interleaving their files.
        with _writing(target), locked(target), uninterrupted():
            earlier = [target / name for name in replaces]
            if blocking := next(filter(Path.is_dir, earlier), None):
                raise UsageError(f"{blocking} is a folder, where a file of the result belongs")
            for file in earlier:
                file.unlink(missing_ok=True)
            for file in staging.iterdir():
                file.replace(target / file.name)


def open_text(path: Path) -> TextIO:
    """A new file in the folder that `output_folder` gave."""
    return open(path, "w", encoding="utf-8", errors="backslashreplace", newline="")


def refuse_overwrite(outputs: Iterable[Source], inputs: Iterable[Source | None]) -> None:
    existing = {_identity(output): output for output in outputs if os.path.isfile(output)}
    for source in inputs if existing else ():
        if source is not None and (output := existing.get(_identity(source))):
            raise UsageError(f"{output} is also an input, and would be overwritten: choose another output")


def _identity(source: Source) -> tuple[int, int] | None:
    try:
        status = os.stat(0 if source == STANDARD_STREAM else source)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_stream(target: Source) -> bool:
    """Devices and pipes are written to; renaming a file over one would replace it."""
    named_descriptor = os.fspath(target).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return named_descriptor or (
        os.path.exists(target) and not (os.path.isfile(target) or os.path.isdir(target))
    )


@contextmanager
def _writing(target: Source) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"can't write {target}: {error.strerror}") from error


def _copy(text: TextIO, destination: IO[bytes]) -> None:
    text.seek(0)
    shutil.copyfileobj(text.buffer, destination, 1 << 20)


def _discard(text: TextIO) -> None:
    # Closing flushes, which on a full disk would hide the first error behind a second.
    with suppress(OSError):
        text.close()
