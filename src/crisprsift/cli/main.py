"""The way into every tool: one parser set-up, and one place that turns errors into exit codes."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from crisprsift import __version__
from crisprsift.cli.messages import message_stream
from crisprsift.core.errors import CrisprsiftError

# Each is a module of this package with a docstring, EXAMPLE, add_arguments(parser) and run(arguments).
TOOLS = {
    "run": "everything, from assemblies to a result folder",
    "find_arrays": "find candidate arrays in assemblies",
    "import_arrays": "read another detector's result as an array table",
    "filter_arrays": "reject look-alikes by rule",
    "rf_validate": "score each array with a random forest",
    "featurize": "compute the features of each distinct repeat",
    "classify": "name each array's subtype and strand from its repeat",
    "find_cas": "find every CRISPR-Cas system in assemblies",
    "cas_benchmark": "settle each array's call by the cas genes, and score the repeat calls",
    "export_arrays": "write GFF3, BED, FASTA, CSV or MinCED's formats",
    "merge_results": "join batches' tables into a result folder",
    "make_report": "write one self-contained HTML report",
    "train_model": "train a subtype, validator or strand model",
    "download_cas_profiles": "get the database that find_cas needs",
    "list_samples": "name and pair the inputs of a workflow engine",
    "serve": "open a local upload page",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def describe(module: ModuleType) -> dict[str, object]:
    """The parser settings of a tool's module."""
    return {
        "description": module.__doc__,
        "epilog": "example:\n  " + module.EXAMPLE.replace("\n", "\n  "),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }


def build_parser(tool: str) -> argparse.ArgumentParser:
    module = import_module(f"crisprsift.cli.{tool}")
    is_subcommand = tool in ("run", "download_cas_profiles", "list_samples", "serve")
    parser = Parser(prog=f"crisprsift {tool}" if is_subcommand else tool, **describe(module))  # type: ignore[arg-type]
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    module.add_arguments(parser)
    parser.set_defaults(run=module.run, tool=tool)
    return parser


class _Stopped(BaseException):
    """Unlike a signal's default action, an exception lets temporary files be removed."""


def _stop(number: int, _: object) -> NoReturn:
    raise _Stopped(number)


def _guard_standard_streams() -> None:
    """A closed one mustn't lend its number to a file that we open, and no message may end the work."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    if sys.stderr is sys.__stderr__:
        sys.stderr = message_stream(2)


def run_tool(tool: str, argv: Sequence[str] | None = None) -> int:
    """Run a tool as its executable does, and return the exit code."""
    _guard_standard_streams()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        exit_code = _run(tool, argv)
        # Spares the interpreter a last collection of everything that was imported.
        gc.freeze()
        return exit_code
    except _Stopped as stopped:
        # Dying by the signal stops a shell's loop too, and doesn't wait for a thread that is blocked on a pipe.
        signal.signal(stopped.args[0], signal.SIG_DFL)
        signal.raise_signal(stopped.args[0])
        return 128 + stopped.args[0]


def _run(tool: str, argv: Sequence[str] | None) -> int:
    # Our matrices are small: OpenBLAS's threads only slow the start and ignore --threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage every few hundred objects costs a tenth of a short run, and we make few cycles.
    gc.set_threshold(100_000)
    try:
        parser = build_parser(tool)
        parse = parser.parse_args if tool == "train_model" else parser.parse_intermixed_args
        arguments = parse(argv)
        return arguments.run(arguments) or 0
    except CrisprsiftError as error:
        report_error(tool, str(error))
        return error.exit_code
    except OSError as error:
        report_error(
            tool,
            f"{error.filename}: {error.strerror}"
            if error.filename
            else f"can't write: {error.strerror or error}",
        )
        return 1
    except MemoryError:
        report_error(tool, "out of memory")
        # What a scheduler's kill gives, so that workflow engines retry with more.
        return 128 + signal.SIGKILL


def report_error(tool: str, message: str) -> None:
    print(f"{tool}: error: {' '.join(message.splitlines())}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """`crisprsift TOOL ...`"""
    argv = sys.argv[1:] if argv is None else argv
    parser = Parser(
        prog="crisprsift",
        usage="%(prog)s TOOL [options]",
        description="Find CRISPR arrays, reject look-alikes and name their subtypes.\n\ntools:\n"
        + "\n".join(f"  {tool:23}{summary}" for tool, summary in TOOLS.items()),
        epilog="example:\n  crisprsift run genomes/*.fna -o results",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("tool", choices=TOOLS, metavar="TOOL", help="each has its own --help")
    return run_tool(parser.parse_args(argv[:1]).tool, argv[1:])
