"""The contract that all the commands share."""

import subprocess
import sys

import pytest

from conftest import ROOT
from crisprsift import __version__
from crisprsift.cli.main import TOOLS, build_parser

EXECUTABLES = sorted(path.name for path in (ROOT / "bin").iterdir() if path.is_file())


def test_each_executable_is_a_tool():
    subcommands = {"run", "serve", "download_cas_profiles", "list_samples"}
    assert set(EXECUTABLES) == {"crisprsift", *TOOLS} - subcommands


@pytest.mark.parametrize("name", TOOLS)
def test_help_has_an_example(name):
    example = build_parser(name).format_help().partition("example:")[2]
    assert name in example


@pytest.mark.parametrize("name", EXECUTABLES)
def test_version(name, tool):
    assert tool(name, "--version").stdout == f"{name} {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nonsense"], "invalid choice"),
        (["find_arrays", "--min-repeat", "3"], "unrecognized"),
        (["find_arrays", "--min-repeats", "1"], "--min-repeats must be at least 2"),
        (["find_arrays", "--threads", "0"], "from 1 to"),
        (["rf_validate", "--min-validity", "nan"], "--min-validity must be"),
        (["run", "--cas-flank", "100"], "--cas-flank needs --cas"),
    ],
)
def test_bad_usage_exits_2(arguments, message, tool):
    assert message in tool("crisprsift", *arguments, exit_code=2).stderr


def test_nothing_found_is_a_header_all_the_way(tool):
    table = ">empty\nACGTACGGT\n"
    for name in ("find_arrays", "filter_arrays", "rf_validate", "featurize", "classify"):
        table = tool(name, stdin=table).stdout
        assert table.startswith("sample\tcontig\t")
        assert table.count("\n") == 1


def test_unknown_columns_pass_through(tool, examples):
    lines = tool("find_arrays", examples / "C.diphtheriae.fna").stdout.splitlines()
    table = "".join(
        f"{line}\t{cell}\n" for line, cell in zip(lines, ["My Note", *["kept"] * len(lines)], strict=False)
    )
    for name in ("filter_arrays", "rf_validate", "featurize", "classify"):
        table = tool(name, stdin=table).stdout
    header, row = (line.split("\t") for line in table.splitlines())
    assert row[header.index("My Note")] == "kept"


def test_keep_going_finishes_the_others(tool, examples, tmp_path):
    inputs = [tmp_path / "absent.fna", examples / "C.diphtheriae.fna"]
    assert tool("find_arrays", *inputs, exit_code=1).stdout == ""
    done = tool("find_arrays", *inputs, "--keep-going", "--samples", tmp_path / "samples.tsv", exit_code=1)
    assert "C.diphtheriae" in done.stdout
    assert [line.split("\t")[4] for line in (tmp_path / "samples.tsv").read_text().splitlines()] == [
        "status",
        "error",
        "ok",
    ]


@pytest.mark.parametrize(
    ("name", "too_slow"),
    [("find_arrays", {"numpy"}), ("run", {"sklearn", "xgboost", "scipy", "pyhmmer", "Bio"})],
)
def test_slow_libraries_are_not_imported(name, too_slow, examples, tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        ROOT / "bin" / "crisprsift",
        name,
        examples / "A.aeolicus.fna",
    ]
    log = subprocess.run(
        [*command, "-o", tmp_path / "out"], capture_output=True, text=True, check=True
    ).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "xopen" in imported
    assert not imported & too_slow
