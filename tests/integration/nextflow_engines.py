"""The Nextflow releases on PATH, as `nextflow` or `nextflow-VERSION`, and a way to run the pipeline on each."""

import csv
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
FIRST_WITH_STRICT_PARSER = (25, 4)


class Engine(NamedTuple):
    launcher: Path
    version: str
    parser: str

    def start(self, folder, *arguments, **variables):
        # Runs are short, so Java's optimising compiler would only take a core.
        quick = {"NXF_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", "NXF_ANSI_LOG": "false"}
        own = {"NXF_SYNTAX_PARSER": self.parser, "NXF_HOME": str(folder / "home"), "LC_ALL": "C.UTF-8"}
        return subprocess.Popen(
            [self.launcher, *map(str, arguments)],
            cwd=folder,
            env=os.environ | quick | own | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def launch(self, folder, *arguments, **variables):
        (folder / "trace.txt").unlink(missing_ok=True)
        return self.start(
            folder, "run", ROOT / "main.nf", "-with-trace", "trace.txt", *arguments, **variables
        )

    def run(self, folder, *arguments, exit_code=0, **variables):
        """The output of a run in `folder`."""
        with self.launch(folder, *arguments, **variables) as process:
            try:
                output, _ = process.communicate(timeout=600)
            finally:
                process.terminate()
        assert process.returncode == exit_code, output
        return output


def _engines():
    launchers = {}
    for folder in reversed(os.get_exec_path()):
        launchers |= {path.name: path for path in Path(folder).glob("nextflow*") if path.is_file()}
    for name, launcher in launchers.items():
        if re.fullmatch(r"nextflow(-[0-9.]+)?", name):
            answer = subprocess.run([launcher, "-v"], capture_output=True, text=True, check=True).stdout
            version = re.search(r"\d+\.\d+\.\d+", answer)[0]
            is_recent = tuple(map(int, version.split("."))) >= FIRST_WITH_STRICT_PARSER
            yield from (Engine(launcher, version, parser) for parser in ("v1", "v2")[: 1 + is_recent])


ENGINES = sorted(_engines(), key=lambda engine: engine[1:])
OLDEST, NEWEST = (ENGINES[0], ENGINES[-1]) if ENGINES else (None, None)
needs_nextflow = pytest.mark.skipif(not ENGINES, reason="nextflow is not on PATH")


def tasks(folder, status):
    """The names of the last run's tasks that ended so, such as `CLASSIFY (batch01)`."""
    with open(folder / "trace.txt") as trace:
        rows = csv.DictReader(trace, delimiter="\t")
        return sorted(row["name"].rpartition(":")[2] for row in rows if row["status"] == status)


def assert_same_files(folder, expected):
    names = sorted(path.name for path in expected.iterdir())
    assert sorted(path.name for path in folder.iterdir() if path.is_file()) == names
    for name in names:
        assert (folder / name).read_bytes() == (expected / name).read_bytes(), name
