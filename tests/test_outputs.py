"""Outputs appear whole or not at all."""

import gzip
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from crisprsift.core.errors import DataError
from crisprsift.formats.outputs import Outputs, output_folder

TESTS = Path(__file__).parent
FASTA = (TESTS / "detectors" / "toy.fna").read_bytes()
FIND_ARRAYS = [sys.executable, TESTS.parent / "bin" / "find_arrays"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_failure_keeps_the_earlier_output(tool, tmp_path):
    (tmp_path / "out.tsv").write_text("earlier")
    tool(
        "find_arrays", "-o", "out.tsv", "--samples", "s.tsv", stdin=FASTA + b"EFIL", cwd=tmp_path, exit_code=1
    )
    assert contents(tmp_path) == {"out.tsv": b"earlier"}


@pytest.mark.parametrize("output", ["toy.fna", "link.tsv", "hard.tsv"])
def test_an_input_is_not_overwritten_under_any_name(output, tool, tmp_path):
    (tmp_path / "toy.fna").write_bytes(FASTA)
    (tmp_path / "link.tsv").symlink_to("toy.fna")
    (tmp_path / "hard.tsv").hardlink_to(tmp_path / "toy.fna")
    assert "also an input" in tool("find_arrays", ".", "-o", output, cwd=tmp_path, exit_code=2).stderr
    assert set(contents(tmp_path).values()) == {FASTA}


def test_redirected_standard_input_is_not_overwritten(tmp_path):
    fasta = tmp_path / "toy.fna"
    fasta.write_bytes(FASTA)
    with fasta.open() as stdin:
        assert subprocess.run([*FIND_ARRAYS, "-o", fasta], stdin=stdin, capture_output=True).returncode == 2
    assert fasta.read_bytes() == FASTA


def test_a_write_that_runs_out_of_room_leaves_nothing(tool, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    settings = {
        "cwd": tmp_path,
        "preexec_fn": limit_file_size,
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }
    assert "can't write out.tsv" in tool(
        "find_arrays", "-o", "out.tsv", stdin=FASTA, exit_code=1, **settings
    ).stderr.replace(f"{tmp_path}/", "")
    assert contents(tmp_path) == {}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_standard_output_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(FIND_ARRAYS, input=FASTA, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (
        1,
        b"find_arrays: error: can't write: No space left on device\n",
    )


@pytest.mark.parametrize(("output", "exit_code"), [("missing/out.tsv", 1), (".", 2), ("s.tsv", 2)])
def test_an_impossible_output_is_one_line(output, exit_code, tool, tmp_path):
    tool("find_arrays", "-o", output, "--samples", "s.tsv", stdin=FASTA, cwd=tmp_path, exit_code=exit_code)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_step_leaves_nothing(ending, threads, tmp_path):
    command = [*FIND_ARRAYS, "-t", threads, "--samples", "s.tsv"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell's background jobs inherit an ignored SIGINT.
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes
    ) as step:
        # More than a pipe holds, so the step is at work when this returns.
        step.stdin.write(FASTA + b">more\n" + b"N" * 2_000_000)
        step.stdin.flush()
        step.send_signal(ending)
        step.stdin.close()
        assert step.wait(10) in (128 + ending, -ending)
        assert (step.stdout.read(), step.stderr.read(), contents(tmp_path)) == (b"", b"", {})


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(FIND_ARRAYS, input=FASTA, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_output_is_compressed_by_its_name_and_readable_as_any_new_file(tmp_path):
    with Outputs() as outputs:
        outputs.open(tmp_path / "out.tsv.gz").write("é\n")
    (tmp_path / "plain").touch()
    assert gzip.decompress((tmp_path / "out.tsv.gz").read_bytes()).decode() == "é\n"
    assert (tmp_path / "out.tsv.gz").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_jobs_in_one_folder_do_not_collide(tmp_path):
    with Outputs() as first, Outputs() as second:
        streams = [
            job.open(tmp_path / name)
            for job, name in [(first, "a"), (second, "b"), (first, "both"), (second, "both")]
        ]
        for letter, stream in zip("1212", streams, strict=True):
            stream.write(letter * 3)
        assert contents(tmp_path) == {}
    assert contents(tmp_path) == {"a": b"111", "b": b"222", "both": b"111"}


def test_a_result_folder_is_replaced_whole_or_not_at_all(tmp_path):
    def run(target, fails):
        with output_folder(target, replaces=["report.html"]) as folder:
            (folder / "arrays.tsv").write_text("new")
            if fails:
                raise DataError("bad")

    for name in ("arrays.tsv", "report.html", "notes.txt"):
        (tmp_path / name).write_text("old")
    for target in (tmp_path, tmp_path / "fresh"):
        with pytest.raises(DataError):
            run(target, fails=True)
    assert contents(tmp_path) == {"arrays.tsv": b"old", "report.html": b"old", "notes.txt": b"old"}
    run(tmp_path, fails=False)
    assert contents(tmp_path) == {"arrays.tsv": b"new", "notes.txt": b"old"}
