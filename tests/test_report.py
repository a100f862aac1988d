"""What goes into a report. tests/integration/test_report_page.py looks at it in a browser."""

import base64
import io
import json
import os
import re
import subprocess
import sys
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisprsift.core.arrays import Array
from crisprsift.formats.samples import Sample
from crisprsift.formats.table import array_cells
from crisprsift.report import ReportOptions, findings, write_report
from crisprsift.report.alignment import align_copies
from crisprsift.report.selection import pick_detailed
from made_up_result import ARRAYS, CONTIGS, MARKUP, MINUS, NOVEL, PLUS, REPEAT, write_result, write_table


@pytest.fixture
def result(tmp_path):
    return write_result(tmp_path / "result")


def report(folder, samples=(), **options):
    stream = io.StringIO()
    write_report(folder, samples, ReportOptions(**options), stream)
    return stream.getvalue()


def block(page, name):
    packed = re.search(f'id="data-{name}">([^<]*)<', page)[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def test_the_options_load_no_heavy_library():
    code = "import sys, crisprsift.report; print(*{'jinja2', 'RNA', 'numpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def test_a_folder_its_files_and_the_library_give_the_same_bytes(tool, result):
    fasta = result / "alpha.fna"
    named = [f"--{name}={result / name}.tsv" for name in ("repeats", "rejected", "samples")]
    piped = tool(
        "make_report", *named, "--run-json", result / "run.json", "--fasta", fasta,
        stdin=(result / "arrays.tsv").read_text(), env=os.environ | {"PYTHONHASHSEED": "1"},
    )  # fmt: skip
    assert piped.stdout == tool("make_report", result, "--fasta", fasta).stdout
    assert piped.stdout == report(result, [Sample.from_path(fasta)])


def test_users_text_is_never_markup(result):
    page = report(result, report_title=MARKUP)
    assert "<img" not in page
    assert "&lt;/script&gt;&lt;img" in page


@pytest.mark.parametrize("name", ["csv", "spacers", "arrays"])
def test_downloads_are_the_exporters_files(tool, result, name):
    header, pieces = block(report(result), name)
    per_repeat = ["--per-repeat", result / "repeats.tsv"] if name == "csv" else []
    assert (
        header + "".join(pieces)
        == tool("export_arrays", result / "arrays.tsv", "--format", name, *per_repeat).stdout
    )


def test_detail_is_limited_but_the_overview_is_not(result):
    page = report(result, report_details=1, report_pick="longest")
    assert [array_id for array_id, _ in block(page, "details")] == [NOVEL.array_id]
    assert dict(block(page, "overview")["rows"])["n_repeats"] == ["6", "3", "12"]
    assert all(block(page, "csv")[1])
    assert "limited to 1:" in page


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [PLUS, NOVEL]),
        ({"report_pick": "first"}, [PLUS, MINUS]),
        ({"report_pick": "longest"}, [NOVEL, PLUS]),
        ({"report_pick": "novel"}, [NOVEL, MINUS]),
        ({"report_pick": "uncertain"}, [NOVEL, MINUS]),
        ({"report_focus": f"nothing, {MINUS.array_id}"}, [MINUS, PLUS]),
        ({"report_focus": "alpha", "report_pick": "novel"}, [MINUS, PLUS]),
        ({"report_focus": "unassigned"}, [NOVEL, PLUS]),
    ],
)
def test_picking(options, expected):
    assert pick_detailed(ARRAYS, ReportOptions(report_details=2, **options)) == expected


def test_rows_past_the_limits_are_counted_and_said_to_be_left_out(result, monkeypatch):
    monkeypatch.setattr(findings, "MAX_ARRAYS", 2)
    monkeypatch.setattr(findings, "MAX_REJECTED", 1)
    rejected = (result / "rejected.tsv").read_text()
    (result / "rejected.tsv").write_text(rejected * 3)
    page = " ".join(report(result).split())
    assert "first 2 rows, which is its limit, and leaves out 1." in page
    assert "<strong>3</strong> alike spacers" in page
    assert "The first 1 are listed" in page


def test_an_assembly_is_embedded_whole_if_it_fits(result):
    samples = [Sample.from_path(result / "alpha.fna")]
    assert dict(block(report(result, samples), "assembly-0")) == CONTIGS
    assert "data-assembly" not in report(result, samples, report_sequence_mb=0.002)
    (result / "samples.tsv").unlink()
    assert "data-assembly" in report(result, samples, report_sequence_mb=0.003)
    assert "data-assembly" not in report(result, samples, report_sequence_mb=0.002)


def test_files_that_are_too_large_failed_missing_or_pipes_are_not_opened(result):
    (result / "unreadable").write_bytes(b"\0")
    os.mkfifo(result / "pipe")
    sources = {"without": "unreadable", "broken": "unreadable", MARKUP: "missing", "alpha": "pipe"}
    samples = [Sample(name, result / file) for name, file in sources.items()]
    assert block(report(result, samples, report_sequence_mb=0.008), "overview")["assemblies"] == []


def test_another_assembly_is_refused(tool, result):
    fasta = result / "alpha.fna"
    fasta.write_text(fasta.read_text().replace(">chromosome\n", ">chromosome\nA"))
    refusal = tool("make_report", result, "--fasta", fasta, exit_code=1).stderr
    assert f"alpha.fna doesn't hold {PLUS.array_id}" in refusal
    # Within a run, it costs only its place in the viewer.
    assert block(report(result, [Sample.from_path(fasta)]), "overview")["assemblies"] == []


def test_an_assembly_that_the_result_does_not_name_stays_out(tool, result):
    other = result / "other.fna"
    other.write_text(">private\nACGT\n")
    page = tool("make_report", result, "--fasta", other, result / "alpha.fna").stdout
    assert block(page, "overview")["assemblies"] == ["alpha"]
    assert "--sample" in tool("make_report", result, "--fasta", other, exit_code=1).stderr


def test_a_table_saved_by_a_spreadsheet_or_r_gives_the_same_page(result, tmp_path):
    row = array_cells(PLUS) | {"runner_up": "", "strain_edit_distance": "", "length": "a note of my own"}
    clean, saved = tmp_path / "clean", tmp_path / "saved"
    for folder in (clean, saved):
        folder.mkdir()
    write_table(clean / "arrays.tsv", [row])
    respelt = {"validity": "0,99", "edit_distance": "0.0", "runner_up": "NA", "strain_edit_distance": "NA"}
    table = write_table(saved / "arrays.tsv", [row | respelt])
    table.write_text("My arrays\n\n" + table.read_text().replace("key_kmers", "Key kmers"), newline="\r\n")
    assert report(saved) == report(clean)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("arrays.tsv", lambda text: text * 2, "line 6: alpha:chromosome:501-834 has a second row"),
        (
            "arrays.tsv",
            lambda text: text.replace("\t11\t", "\tmany\t"),
            "line 4: edit_distance must be a whole",
        ),
        ("arrays.tsv", lambda _: ">contig\nACGT\n", "no header line"),
        ("repeats.tsv", lambda text: text.replace("alpha:", "beta:"), "from another run"),
        ("run.json", lambda _: "[]", "not a run.json"),
    ],
)
def test_bad_input_leaves_no_report(tool, result, name, change, message):
    (result / name).write_text(change((result / name).read_text()))
    assert message in tool("make_report", result, "-o", result / "report.html", exit_code=1).stderr
    assert not (result / "report.html").exists()


def test_an_input_is_not_overwritten(tool, result):
    assert "also an input" in tool("make_report", result, "-o", result / "repeats.tsv", exit_code=2).stderr


def aligned(*copies, flags=()):
    array = Array("sample", "contig", 1, 2, len(copies), REPEAT, copies, flags=flags)
    return align_copies(array)


def test_alignment_of_partial_copies_and_gaps():
    inserted, deleted = REPEAT[:12] + "TT" + REPEAT[12:], REPEAT[:22] + REPEAT[23:]
    assert aligned(REPEAT[9:], inserted, deleted, REPEAT[:5], flags=("partial_first", "partial_last")) == (
        "GTGTTCCCCGCG--CCAGCGGGGATAAACCG",
        [
            "         GCG--CCAGCGGGGATAAACCG",
            "GTGTTCCCCGCGTTCCAGCGGGGATAAACCG",
            "GTGTTCCCCGCG--CCAGCGGGGA-AAACCG",
            "GTGTT                          ",
        ],
    )


def test_a_degenerate_end_is_not_explained_by_gaps():
    assert aligned(REPEAT[:-4] + "CCGT").copies == [REPEAT[:-4] + "CCGT"]


@given(st.lists(st.text("ACGTN", min_size=1, max_size=40), min_size=2, max_size=4), st.booleans())
def test_alignment_keeps_every_letter_in_rows_of_one_width(copies, is_partial):
    consensus, rows = aligned(*copies, flags=("partial_first", "partial_last") * is_partial)
    assert {len(row) for row in rows} == {len(consensus)}
    assert [re.sub("[ -]", "", row) for row in (consensus, *rows)] == [REPEAT, *copies]


def test_folds_are_of_the_transcribed_strand(result):
    folds = dict(block(report(result), "details"))[MINUS.array_id]["folds"]
    assert "((((....))))" in folds[REPEAT][0]
    assert set(MINUS.reverse_complement().spacers) <= folds.keys()
    assert set(MINUS.spacers).isdisjoint(folds)


def test_a_huge_spacer_is_not_folded(result):
    huge = replace(MINUS, spacers=("ACGT" * 5000, MINUS.spacers[1]), end=MINUS.end + 20_000 - 32)
    write_table(result / "arrays.tsv", [array_cells(huge)])
    (result / "repeats.tsv").unlink()
    [(_, detail)] = block(report(result), "details")
    assert max(map(len, detail["folds"])) == 33


def test_an_inner_copy_is_degenerate_by_the_rule_of_the_tables_flags(result):
    copies = (REPEAT, "AA" + REPEAT[2:], "A" + REPEAT[1:], REPEAT, REPEAT, REPEAT)
    write_table(result / "arrays.tsv", [array_cells(replace(PLUS, repeats=copies, flags=()))])
    [(_, detail)] = block(report(result), "details")
    assert detail["differences"] == [0, 2, 1, 0, 0, 0]
    assert [part[-1] for part in detail["parts"][::2]] == [None, "degenerate", None, None, None, None]
