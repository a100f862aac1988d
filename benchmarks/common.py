"""What the benchmarks share: the data folder, timing of whole processes, and tables for the docs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent


def data_folder() -> Path:
    if "CRISPRSIFT_DATA" not in os.environ:
        sys.exit("Set CRISPRSIFT_DATA to the public data folder (see docs/contributing.md).")
    return Path(os.environ["CRISPRSIFT_DATA"])


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def timed(command: Sequence[object] | str, repeats: int = 1) -> Timing:
    """The best wall time of a command, and the peak memory of its largest process. A string is a shell line."""
    line = ["bash", "-o", "pipefail", "-c", command] if isinstance(command, str) else list(map(str, command))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        # GNU time, because a child of this process would start with its parent's peak memory.
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *line],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PATH": path},
        )
        if done.returncode:
            sys.exit(f"{' '.join(line)[:200]} failed:\n{done.stderr[-2000:]}")
        timings.append(Timing(time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6))
    return min(timings)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row at a time."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
