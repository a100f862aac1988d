"""A run that goes wrong costs neither an earlier result nor the other samples, and says so."""

import csv
import gzip
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from random import Random

import pytest

import crisprsift as cs
from conftest import ROOT
from crisprsift.core.options import Options
from crisprsift.formats.outputs import output_folder
from crisprsift.pipeline import STEPS
from crisprsift.steps.base import SampleStep
from planting import REPEAT, contig, make_spacers

RUN = [sys.executable, ROOT / "bin" / "crisprsift", "run"]
SEQUENCE = contig([REPEAT] * 6, make_spacers(5, Random(0)))


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def good(tmp_path):
    (tmp_path / "good.fna").write_text(f">c\n{SEQUENCE}\n")
    return tmp_path / "good.fna"


@pytest.fixture
def unread_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_when_nothing_is_read_an_earlier_result_stays(tool, good, tmp_path):
    tool("crisprsift", "run", good, "-o", tmp_path / "r")
    earlier = contents(tmp_path / "r")
    assert "typo.fna" in tool("crisprsift", "run", "typo.fna", "-o", tmp_path / "r", exit_code=1).stderr
    tool("find_arrays", "--keep-going", "typo.fna", "-o", tmp_path / "r/arrays.tsv", exit_code=1)
    assert contents(tmp_path / "r") == earlier
    tool("crisprsift", "run", "typo.fna", "-o", tmp_path / "new", exit_code=1)
    assert [row["status"] for row in rows(tmp_path / "new/samples.tsv")] == ["error"]


def test_messages_that_no_one_reads_do_not_end_the_run(good, unread_pipe, tmp_path):
    command = [*RUN, "typo1.fna", good, "typo2.fna", "-o", tmp_path / "r"]
    assert subprocess.run(command, stderr=unread_pipe).returncode == 1
    assert [row["status"] for row in rows(tmp_path / "r/samples.tsv")] == ["ok", "error", "error"]
    command = [*RUN, good, "--progress", "/dev/stdout", "-o", tmp_path / "p"]
    assert subprocess.run(command, stdout=unread_pipe).returncode == 0
    assert len(rows(tmp_path / "p/arrays.tsv")) == 1


def test_one_closed_data_stream_does_not_cost_another(good, unread_pipe):
    command = [sys.executable, ROOT / "bin" / "find_arrays", good, "--samples", "/dev/stderr"]
    done = subprocess.run(command, stdout=unread_pipe, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.splitlines()[1].split("\t")[0]) == (0, "good")


@pytest.mark.parametrize(("closed", "has_file"), [(0, False), (1, True)])
def test_a_closed_standard_stream_is_one_line_where_it_is_needed(closed, has_file, tool, good):
    done = tool("find_arrays", *[good] * has_file, preexec_fn=lambda: os.close(closed), exit_code=2 - closed)
    assert ("standard output is closed" if closed else "name an input file") in done.stderr
    assert "is closed" in tool("classify", "-", preexec_fn=lambda: os.close(0), exit_code=1).stderr


def test_closed_standard_streams_that_are_not_needed_do_no_harm(good, tmp_path):
    command = [*RUN, good, "typo.fna", "-o", tmp_path / "r"]
    assert subprocess.run(command, preexec_fn=lambda: os.closerange(0, 3)).returncode == 1
    assert len(rows(tmp_path / "r/arrays.tsv")) == 1
    assert "error:" not in (tmp_path / "r/arrays.tsv").read_text()


def test_a_kill_in_mid_run_leaves_nothing(good, tmp_path):
    progress = tmp_path / "progress"
    command = [*RUN, good, "-", "-t", "1", "--progress", progress, "-o", tmp_path / "r"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as run:
        while not (progress.exists() and progress.read_text()):
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    assert contents(tmp_path / "r") == {}


def test_what_a_kill_in_the_writing_leaves_is_cleared_but_not_a_live_jobs_folder(tmp_path):
    code = "with output_folder(Path(sys.argv[1])) as f: (f / 'half').touch(); os.kill(os.getpid(), 9)"
    imports = "import os, sys; from pathlib import Path; from crisprsift.formats.outputs import output_folder"
    assert (
        subprocess.run([sys.executable, "-c", f"{imports}\n{code}", tmp_path]).returncode == -signal.SIGKILL
    )
    assert len(list(tmp_path.glob(".partial-*/half"))) == 1
    for name, age in ((".partial-elsewhere", 60), (".partial-long-ago", 10**6)):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - age,) * 2)
    with output_folder(tmp_path) as live:
        with output_folder(tmp_path):
            pass
        (live / "whole").touch()
    assert sorted(os.listdir(tmp_path)) == [".partial-elsewhere", "whole"]


@pytest.mark.parametrize("space", ["\u00a0", "\u2003", "\u0085"])
def test_a_name_with_an_odd_space_at_its_end(space, tool, good, tmp_path):
    (tmp_path / "odd.fna").write_text(f">é1{space} E. coli\n{SEQUENCE}\n>{space}two\n{SEQUENCE}\n")
    tool("crisprsift", "run", tmp_path / "odd.fna", good, "-o", tmp_path / "r")
    assert [row["contig"] for row in rows(tmp_path / "r/arrays.tsv")] == ["c", "two", "é1"]
    assert "data-assembly-1" in (tmp_path / "r/report.html").read_text()
    twins = f">a{space}\n{SEQUENCE}\n>a\n{SEQUENCE}\n"
    assert "2 contigs are named a" in tool("find_arrays", stdin=twins, exit_code=1).stderr


def test_a_sample_that_fails_in_a_late_step_costs_only_itself(good, tmp_path, monkeypatch):
    class Fussy(SampleStep):
        tool, options_type = "fussy", Options

        def apply_to_samples(self, samples, context):
            for sample, arrays in samples:
                if sample.name == "b":
                    context.fail(sample, cs.DataError("no good"))
                else:
                    yield from arrays

    @dataclass(frozen=True)
    class Settings(cs.Settings):
        fussy: Options = Options()  # noqa: RUF009

    monkeypatch.setitem(STEPS, "fussy", Fussy)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(good.read_bytes())[:-30])
    with subprocess.Popen(["cat", tmp_path / "cut.gz"], stdout=subprocess.PIPE) as pipe:
        piped = f"/dev/fd/{pipe.stdout.fileno()}"
        samples = [cs.Sample("a", good), cs.Sample("b", good), cs.Sample("c", piped), cs.Sample("d", good)]
        summaries = cs.Pipeline(Settings()).run(samples, tmp_path / "r")
    assert [summary.error.split(":")[0] for summary in summaries] == ["", "no good", piped, ""]
    assert [row["status"] for row in rows(tmp_path / "r/samples.tsv")] == ["ok", "error", "error", "ok"]
    for table in ("arrays.tsv", "repeats.tsv"):
        assert [row["sample"] for row in rows(tmp_path / "r" / table)] == ["a", "d"]


def test_the_record_has_the_values_in_force(tool, good, tmp_path):
    validator = ROOT / "tests/stored/0.1.0/validator"
    tool("crisprsift", "run", good, "--one-spacer", "--validator", validator, "-o", tmp_path / "r")
    record = json.loads((tmp_path / "r/run.json").read_text())
    assert record["parameters"]["classify"]["cutoff"] == cs.Classifier().caller.cutoff
    assert record["models"]["one_spacer_validator"] == record["models"]["validator"]
    tool(
        "find_arrays", good, "--one-spacer", "--validator", validator, "--provenance", tmp_path / "found.json"
    )
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["parameters"]["find_arrays"] == record["parameters"]["find_arrays"]


def test_samples_may_come_from_a_generator(good, tmp_path):
    pipeline = cs.Pipeline()

    assert len(list(pipeline.analyse(iter(cs.collect_samples([good]))))) == 1
    assert len(pipeline.run(iter(cs.collect_samples([good])), tmp_path / "out")) == 1


def test_a_merge_of_nothing_leaves_an_earlier_result(tool, good, tmp_path):
    out = tmp_path / "out"
    tool("crisprsift", "run", good, "-o", out)
    tool("crisprsift", "run", tmp_path / "typo.fna", "-o", tmp_path / "failed", exit_code=1)
    before = contents(out)

    for given in (tmp_path / "failed", tmp_path / "failed/run.json"):
        tool("merge_results", given, "-o", out, exit_code=1)

    assert contents(out) == before


@pytest.mark.parametrize("name", ["repeats.tsv", "samples.tsv", "run.json"])
def test_a_batch_without_its_arrays_is_refused(name, tool, good, tmp_path):
    tool("crisprsift", "run", good, "-o", tmp_path / "one")
    tool("crisprsift", "run", good, "--sample", "other", "-o", tmp_path / "two")

    result = tool(
        "merge_results", tmp_path / "one", tmp_path / "two" / name, "-o", tmp_path / "out", exit_code=1
    )

    assert "missing?" in result.stderr


def test_a_folder_in_a_files_place_costs_no_earlier_file(tool, good, tmp_path):
    out = tmp_path / "out"
    tool("crisprsift", "run", good, "-o", out)
    (out / "spacers.fna").unlink()
    (out / "spacers.fna").mkdir()

    tool("crisprsift", "run", good, "-o", out, exit_code=2)

    assert len(rows(out / "arrays.tsv")) == 1


def test_rejected_rows_keep_the_users_columns(tool, good, tmp_path):
    header, row = tool("find_arrays", good).stdout.splitlines()
    own = {
        "step": "1",
        "reason": "why",
        "type": "mine",
        "subtype": "X",
        "evidence": "PCR",
        "cas_genes": "cas1",
    }
    table = "\t".join([header, *own]) + "\n" + "\t".join([row, *own.values()]) + "\n"
    rejected = tmp_path / "rejected.tsv"

    kept = tool("filter_arrays", "--max-spacer-identity", 0, "--rejected", rejected, stdin=table).stdout
    tool("merge_results", "-", rejected, "-o", tmp_path / "out", stdin=kept)

    [cells] = rows(tmp_path / "out/rejected.tsv")
    assert {name: cells.get(f"input_{name}", cells[name]) for name in own} == own
    assert cells["reason"] == "similar_spacers"


def test_a_row_cut_in_its_last_columns_is_refused(tool, good, tmp_path):
    table = tool("find_arrays", good).stdout
    (tmp_path / "cut.tsv").write_text(table[: table.rindex("\t") - 1] + "\n")

    assert "cut short" in tool("classify", tmp_path / "cut.tsv", exit_code=1).stderr
