"""`crisprsift run`, the pipe and merge_results give one result."""

import csv
import gzip
import json
from random import Random

import pytest

from planting import contig, dna

TABLES = (
    "arrays.tsv",
    "repeats.tsv",
    "rejected.tsv",
    "samples.tsv",
    "arrays.gff3",
    "spacers.fna",
    "run.json",
)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def files(folder):
    return {name: (folder / name).read_text() for name in TABLES}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, examples):
    """Real arrays, a look-alike and nothing at all, out of name order."""
    folder = tmp_path_factory.mktemp("inputs")
    random = Random(0)
    element = contig(["CGTCATTCCCGCGCAGGCGGGAATCTAG"] * 4, [dna(length, random) for length in (30, 45, 38)])
    (folder / "element.fna").write_text(f">e\n{element}\n")
    (folder / "bare.fna").write_text(f">b\n{dna(5000, random)}\n")
    return [
        examples / "C.diphtheriae.fna",
        folder / "element.fna",
        examples / "A.aeolicus.fna",
        folder / "bare.fna",
    ]


@pytest.fixture(scope="module")
def result(tmp_path_factory, tool, inputs):
    folder = tmp_path_factory.mktemp("run") / "results"
    done = tool("crisprsift", "run", *inputs, "-o", folder, "--threads", 2)
    found, advice = done.stderr.splitlines()
    assert (done.stdout, advice) == ("", f"Open {folder / 'report.html'}")
    assert found.startswith("Found 7 arrays with ")
    assert " in 4 samples: " in found
    return folder


def test_result_folder(result):
    assert sorted(file.name for file in result.iterdir()) == sorted([*TABLES, "report.html"])
    arrays = rows(result / "arrays.tsv")
    places = [(row["sample"], row["contig"], int(row["start"])) for row in arrays]
    assert places == sorted(places)
    assert (arrays[-1]["sample"], arrays[-1]["type"]) == ("C.diphtheriae", "II")
    assert [(row["sample"], row["status"], row["n_arrays"]) for row in rows(result / "samples.tsv")] == [
        ("A.aeolicus", "ok", str(len(arrays) - 1)),
        ("C.diphtheriae", "ok", "1"),
        ("bare", "ok", "0"),
        ("element", "ok", "0"),
    ]
    assert ("element", "drs3_element") in [
        (row["sample"], row["reason"]) for row in rows(result / "rejected.tsv")
    ]
    assert (result / "spacers.fna").read_text().count(">") == sum(int(row["n_repeats"]) - 1 for row in arrays)
    record = json.loads((result / "run.json").read_text())
    assert record["parameters"]["find_arrays"]["min_repeats"] == 3
    assert len(record["models"]["validator"]) == len(record["models"]["subtype"]) == 64


def test_batches_through_the_pipe_merge_to_the_same_files(result, inputs, tool, tmp_path):
    for number, batch in enumerate((inputs[:2], inputs[2:])):

        def step(name, *arguments, table, number=number):
            record = ["--provenance", f"{name}{number}.json"] * (name != "featurize")
            return tool(name, *arguments, *record, stdin=table, cwd=tmp_path).stdout

        table = step("find_arrays", *batch, "--samples", f"s{number}", "-t", 1, table="")
        table = step("filter_arrays", "--rejected", f"f{number}", table=table)
        table = step("rf_validate", "--rejected", f"v{number}", table=table)
        table = step("featurize", table=table)
        step("classify", "--repeats-output", f"r{number}", "-o", f"a{number}", table=table)
    tool("merge_results", *sorted(tmp_path.iterdir(), reverse=True), "-o", tmp_path / "merged")
    assert files(tmp_path / "merged") == files(result)


def test_result_folders_merge(result, inputs, tool, tmp_path):
    for name, batch in (("one", inputs[:1]), ("two", inputs[1:])):
        tool("crisprsift", "run", *batch, "--no-report", "-o", tmp_path / name)
    tool("merge_results", tmp_path / "two", tmp_path / "one", "-o", tmp_path / "merged")
    assert files(tmp_path / "merged") == files(result)


def test_merging_refuses_what_would_mislead(result, tool, tmp_path):
    def refusal(*sources, exit_code=1, output=tmp_path / "merged"):
        return tool("merge_results", *sources, "-o", output, exit_code=exit_code).stderr

    other = tmp_path / "other.json"
    other.write_text((result / "run.json").read_text().replace('"min_repeats": 3', '"min_repeats": 2'))
    assert "two batches" in refusal(result, result)
    assert "given twice" in refusal(result / "arrays.tsv", result / "arrays.tsv")
    assert "not run alike" in refusal(result, other)
    assert "also an input" in refusal(result, output=result, exit_code=2)
    assert not (tmp_path / "merged").exists()


def test_one_unreadable_input_costs_only_itself(result, inputs, tool, tmp_path):
    broken = tmp_path / "broken.fna.gz"
    broken.write_bytes(gzip.compress(inputs[0].read_bytes())[:-200])
    done = tool("crisprsift", "run", inputs[0], broken, *inputs[1:], "-o", tmp_path / "out", exit_code=1)
    assert str(broken) in done.stderr
    (failed,) = [row for row in rows(tmp_path / "out" / "samples.tsv") if row["status"] == "error"]
    assert (failed["sample"], failed["n_arrays"]) == ("broken", "")
    assert failed["message"].startswith("broken.fna.gz: ")
    assert (tmp_path / "out" / "arrays.tsv").read_text() == (result / "arrays.tsv").read_text()


def test_an_earlier_report_does_not_outlive_a_run_without_one(inputs, tool, tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    (tmp_path / "notes.txt").write_text("mine")
    tool("crisprsift", "run", "--no-report", "-o", tmp_path, stdin=inputs[0].read_text())
    assert sorted(file.name for file in tmp_path.iterdir()) == sorted([*TABLES, "notes.txt"])
    assert [row["sample"] for row in rows(tmp_path / "arrays.tsv")] == ["stdin"]


@pytest.mark.parametrize(("preset", "forest"), [("crf", "triplets"), ("crisprclassify", "array")])
def test_a_preset_reaches_every_step_and_an_option_still_wins(preset, forest, inputs, tool, tmp_path):
    tool("crisprsift", "run", *inputs, "--preset", preset, "--min-repeats", 4, "--no-report", "-o", tmp_path)
    parameters = json.loads((tmp_path / "run.json").read_text())["parameters"]
    assert (parameters["find_arrays"]["max_spacer_length"], parameters["find_arrays"]["min_repeats"]) == (
        50,
        4,
    )
    assert parameters["filter_arrays"]["count_duplicates"]
    assert parameters["rf_validate"]["forest"] == forest


def test_streptococcus_thermophilus_has_its_four_known_loci(data, tool, tmp_path):
    tool("crisprsift", "run", data / "genomes" / "example_DGCC7710.fna.gz", "--no-report", "-o", tmp_path)
    assert [row["subtype"] for row in rows(tmp_path / "arrays.tsv")] == ["II-A", "II-A", "III-A", "I-E"]
