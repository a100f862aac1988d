"""Each limit in docs/inputs.md, from both sides, under a cap on memory and processor time."""

import random
import resource
import subprocess
import sys
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path

import pytest

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.formats.delimited import MAX_COLUMNS
from crisprsift.formats.fasta_parser import MAX_CONTIG_LENGTH, MAX_NAME_LENGTH
from crisprsift.formats.streams import MAX_LINE_LENGTH

BIN = Path(__file__).parents[2] / "bin"
REPEAT = "GTTTCAATCCACGCGCCCATGCGGGGCGAC"
HEADER = b"sample\tcontig\tstart\tend\tconsensus\tnote\n"
ROW = f"s\tc\t1\t99\t{REPEAT}\t".encode()
CPU_SECONDS = 60


def capped(tool, *arguments, chunks, megabytes=500):
    """The exit code, the number of lines printed, and standard error."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, BIN / tool, *arguments], preexec_fn=cap, bufsize=0, **pipes
    ) as step:
        with suppress(BrokenPipeError):
            step.stdin.writelines(chunks)
        printed, message = step.communicate()
    assert len(message.splitlines()) == bool(step.returncode), message
    return step.returncode, printed.count(b"\n"), message.decode()


def dna(length, seed=0):
    return random.Random(seed).randbytes(length).translate(b"ACGT" * 64)


def array(copies):
    return b">c\n" + REPEAT.encode().join([b"", *(dna(34, seed) for seed in range(copies - 1)), b""]) + b"\n"


def assert_refused(result, cause):
    assert result[:2] == (1, 0)
    assert cause in result[2]


def test_contig_length():
    megabase = dna(10**6)
    at_limit = chain([b">c\n"], repeat(megabase, MAX_CONTIG_LENGTH // 10**6))
    assert capped("find_arrays", "-t1", chunks=at_limit, megabytes=2600)[0] == 0
    endless = chain([b">c\n"], repeat(megabase))
    assert_refused(capped("find_arrays", "-t1", chunks=endless, megabytes=2600), "longer than the limit")


def test_too_little_memory_is_one_line():
    result = capped("find_arrays", "-t1", chunks=chain([b">c\n"], repeat(dna(10**6))))
    assert result == (137, 0, "find_arrays: error: out of memory\n")


def test_header_length():
    assert capped("find_arrays", "-t1", chunks=[b">" + b"x" * MAX_NAME_LENGTH + array(5)[2:]])[:2] == (0, 2)
    description = chain([b">c "], repeat(b"x" * 10**6, 1000), [array(5)[2:]])
    assert capped("find_arrays", "-t1", chunks=description)[:2] == (0, 2)
    assert_refused(capped("find_arrays", "-t1", chunks=chain([b">"], repeat(b"x" * 10**6))), "the limit")


def test_copies_in_an_array(tool):
    assert capped("find_arrays", "-t1", chunks=[array(MAX_COPIES)])[:2] == (0, 2)
    assert_refused(capped("find_arrays", "-t1", chunks=[array(MAX_COPIES + 1)]), "the limit")
    table = tool("find_arrays", stdin=array(MAX_COPIES)).stdout
    assert capped("export_arrays", chunks=[table.encode()])[:2] == (0, 2 * MAX_COPIES + 2)
    report = tool("export_arrays", "--format", "minced", stdin=table).stdout
    assert capped("import_arrays", chunks=[report.encode()])[:2] == (0, 2)


@pytest.mark.parametrize("filler", [b"x", b"\t"])
def test_line_length(filler):
    longest = ROW + filler * (MAX_LINE_LENGTH - len(ROW) - 2) + b"\n"
    assert capped("export_arrays", "--format", "bed", chunks=[HEADER, longest])[:2] == (0, 1)
    endless = chain([HEADER, ROW], repeat(filler * 10**6))
    assert_refused(capped("export_arrays", chunks=endless), "characters")


def test_columns():
    def table(width):
        return [HEADER.rstrip(), *(b"\tx%d" % number for number in range(width - 6)), b"\n", ROW, b"\n"]

    assert capped("export_arrays", "--format", "bed", chunks=[b"".join(table(MAX_COLUMNS))])[:2] == (0, 1)
    assert_refused(capped("export_arrays", chunks=[b"".join(table(MAX_COLUMNS + 1))]), "columns")


@pytest.mark.parametrize("tool", ["export_arrays", "import_arrays"])
def test_a_huge_file_of_the_wrong_kind_is_refused_from_its_start(tool):
    unwrapped_genome = repeat(b">c\n" + dna(30 * 10**6) + b"\n")
    assert_refused(capped(tool, chunks=unwrapped_genome), "standard input")


def test_a_quote_that_never_closes():
    rows = chain([HEADER, b'"'], repeat((ROW + b"\n") * 10_000))
    assert_refused(capped("export_arrays", chunks=rows), "line 2: a quote is not closed")
