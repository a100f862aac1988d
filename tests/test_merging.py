"""Tables are told apart for what they are, and steps can be run again."""

import csv
import json
import shutil

import pytest

from conftest import ROOT

CAS = {"cas_subtype": "II-C", "cas_genes": "cas9:1-4000:+", "cas_agreement": "agree", "cas_systems": "II-C"}


def rows(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def with_columns(text, **cells):
    header, *lines = text.splitlines()
    added = ["\t".join([line, *cells.values()]) for line in lines]
    return "\n".join(["\t".join([header, *cells]), *added, ""])


@pytest.fixture(scope="module")
def batches(tmp_path_factory, tool, examples):
    folder = tmp_path_factory.mktemp("batches")
    for name, fasta in (("a", "A.aeolicus.fna"), ("c", "C.diphtheriae.fna")):
        tool("crisprsift", "run", examples / fasta, "--no-report", "-o", folder / name)
    return folder


@pytest.fixture(scope="module")
def found(tool, examples):
    return tool("find_arrays", examples / "C.diphtheriae.fna").stdout


@pytest.fixture
def merge(tool, tmp_path):
    """Merges files and texts. Gives the message of a refusal, or else the tables."""

    def run(*sources, exit_code=0):
        files = list(sources)
        for at, source in enumerate(sources):
            if isinstance(source, str):
                files[at] = tmp_path / f"table{at}"
                files[at].write_text(source)
        done = tool("merge_results", *files, "-o", tmp_path / "merged", exit_code=exit_code)
        assert (tmp_path / "merged").exists() == (not exit_code)
        return done.stderr or {file.stem: rows(file.read_text()) for file in tmp_path.glob("merged/*.tsv")}

    return run


@pytest.mark.parametrize(
    ("step", "strict"),
    [("filter_arrays", "--max-triplet-share=0"), ("rf_validate", "--min-repeat-identity=1")],
)
def test_a_rescued_array_is_an_array(step, strict, tool, found, merge, tmp_path):
    rejected = tmp_path / "rejected.tsv"
    tool("filter_arrays", strict, "--rejected", rejected, stdin=with_columns(found, site="throat"))
    rescued = tool("classify", stdin=tool(step, rejected).stdout).stdout
    assert "reason" not in rescued
    tables = merge(rescued, rejected)
    assert ([(row["type"], row["site"]) for row in tables["arrays"]], tables["rejected"]) == (
        [("II", "throat")],
        [],
    )


def test_rejected_arrays_stay_so_when_they_are_only_classified(tool, found, merge):
    rejected = tool(
        "filter_arrays", "--max-triplet-share=0", "--rejected=-", "-o/dev/null", stdin=found
    ).stdout
    tables = merge(found.splitlines(keepends=True)[0], tool("classify", stdin=rejected).stdout)
    assert (tables["arrays"], [row["type"] for row in tables["rejected"]]) == ([], ["II"])


@pytest.mark.parametrize(
    "own",
    [
        {"step": "2", "reason": "outbreak"},
        {"step": "2", "reason": "outbreak", "explanation": "ward 3"},
        {"repeat": "no", "repeat_count": "once", "status": "done"},
    ],
)
def test_users_columns_do_not_change_what_a_table_is(own, tool, found, merge):
    filtered = tool("filter_arrays", stdin=with_columns(found, **own)).stdout
    [array] = merge(filtered)["arrays"]
    assert own.items() <= array.items()


@pytest.mark.parametrize("steps", [["rf_validate", "classify"], ["rf_validate", "featurize", "classify"]])
def test_users_columns_with_our_names_are_kept_under_another(steps, tool, found):
    own = {
        "type": "clinical",
        "subtype": "mitis",
        "strand": "reverse",
        "evidence": "PCR",
        "input_type": "swab",
    }
    table = with_columns(found, **own)
    table = table.replace("reverse", "-")
    for step in steps:
        table = tool(step, stdin=table).stdout
    [row] = rows(table)
    assert [row[f"input_{name}"] for name in ("input_type", "subtype", "strand", "evidence", "type")] == [
        "clinical", "mitis", "-", "PCR", "swab",
    ]  # fmt: skip
    assert (row["type"], row["subtype"]) == ("II", "II-C")
    assert tool("classify", stdin=table).stdout == table


def test_a_step_that_runs_again_renews_what_rests_on_it(tool, batches):
    typed = with_columns((batches / "c/arrays.tsv").read_text(), **CAS)
    unsure = tool("classify", "--cutoff", 1, stdin=typed).stdout
    assert [(row["subtype"], row["cas_agreement"]) for row in rows(unsure)] == [("unassigned", "")]
    assert rows(tool("classify", stdin=unsure).stdout) == rows(typed)


def test_batches_that_were_not_run_alike_are_refused_by_their_difference(
    tool, batches, found, merge, tmp_path
):
    a, c = batches / "a", batches / "c"
    arrays = (c / "arrays.tsv").read_text()
    assert "been through cas_benchmark, and" in merge(a, with_columns(arrays, **CAS), exit_code=1)
    assert "been through rf_validate, and" in merge(a / "arrays.tsv", found, exit_code=1)
    assert "records classify, which" in merge(
        tool("rf_validate", stdin=found).stdout, c / "run.json", exit_code=1
    )

    model = ROOT / "tests/stored/0.1.0/subtype"
    other = tool("classify", "--model", model, "--provenance", tmp_path / "other.json", stdin=arrays).stdout
    assert "recorded for 1" in merge(a, other, exit_code=1)
    assert "subtype in models is" in merge(a, other, tmp_path / "other.json", exit_code=1)

    shutil.copytree(c, tmp_path / "c")
    record = json.loads((c / "run.json").read_text())
    record["parameters"]["classify"]["cutoff"] = 0.5
    (tmp_path / "c/run.json").write_text(json.dumps(record))
    assert "cutoff of classify in parameters is" in merge(a, tmp_path / "c", exit_code=1)


def test_rows_that_are_doubled_or_missing_are_refused(tool, batches, found, merge):
    a, c = batches / "a", batches / "c"
    assert "given twice" in merge(a, a / "repeats.tsv", exit_code=1)
    rejected = tool(
        "filter_arrays", "--max-triplet-share=0", "--rejected=-", "-o/dev/null", stdin=found
    ).stdout
    assert "given twice" in merge(rejected, rejected, exit_code=1)
    assert "no table of repeats covers" in merge(a, c / "arrays.tsv", c / "run.json", exit_code=1)


@pytest.mark.parametrize("name", ["arrays.tsv", "repeats.tsv", "samples.tsv"])
def test_a_row_with_too_few_cells_is_refused(name, batches, merge):
    header, row, *_ = (batches / "c" / name).read_text().splitlines()
    cells = row.split("\t")
    last = max(at for at, heading in enumerate(header.split("\t")) if heading in ("novel", "status"))
    for count in (1, last // 2, last):
        assert f"line 2: {count} cells" in merge(f"{header}\n{chr(9).join(cells[:count])}\n", exit_code=1)
