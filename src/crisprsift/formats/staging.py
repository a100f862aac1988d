"""The hidden folder in which outputs are made, and the clearing of those that a killed job has left."""

import fcntl
import os
import shutil
import signal
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".partial-"
# A lock may not show on another machine, whose folders are therefore left alone for longer than any job writes.
_ABANDONED_SECONDS = 24 * 3600


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """It is locked while in use. The system lifts the lock of a job that is killed."""
    own = f"{_PREFIX}{zlib.crc32(os.fsencode(os.uname().nodename)):08x}-"
    with ExitStack() as stack:
        with locked(parent):
            _clear_abandoned(parent, own)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=own, dir=parent)))
            stack.enter_context(locked(folder))
        yield folder


def _clear_abandoned(parent: Path, own: str) -> None:
    for folder in parent.glob(_PREFIX + "*/"):
        with suppress(OSError), locked(folder, waits=False) as is_free:
            if is_free and (
                folder.name.startswith(own) or time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS
            ):
                shutil.rmtree(folder)


@contextmanager
def locked(folder: Path, waits: bool = True) -> Iterator[bool]:
    """Whether the lock was had: some file systems have none, and a drop folder can't be read."""
    with ExitStack() as stack:
        try:
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            is_held = True
        except OSError:
            is_held = False
        yield is_held


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C waits, so that it can't leave half of an earlier result."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
