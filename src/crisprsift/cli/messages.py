"""Streams for what isn't data."""

import io
import os
from typing import Any, TextIO


class _Unheeded(io.FileIO):
    """Whether anyone still listens has no bearing on the work."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content) or len(content)
        except OSError:
            return len(content)


def message_stream(target: int | str | os.PathLike[str]) -> TextIO:
    file = _Unheeded(target, "a", closefd=not isinstance(target, int))
    return io.TextIOWrapper(io.BufferedWriter(file), "utf-8", "backslashreplace", line_buffering=True)
