"""`crisprsift list_samples` names and pairs as the tools do, without the files."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from crisprsift.formats.importers.pairing import plan_imports
from crisprsift.formats.samples import collect_samples

DETECTORS = Path(__file__).parent / "detectors"


@pytest.fixture
def listed(tool, tmp_path):
    """The samples, or the message. An input is a list of paths, or one path and the file's content."""

    def run(exit_code=0, **inputs):
        paths, copies = {}, []
        for name, given in inputs.items():
            paths[name] = given
            if isinstance(given, tuple):
                paths[name] = [given[0]]
                (tmp_path / name).write_bytes(given[1])
                copies += [f"--{name}-copy", tmp_path / name]
        done = tool("crisprsift", "list_samples", *copies, stdin=json.dumps(paths), exit_code=exit_code)
        return done.stderr if exit_code else json.loads(done.stdout)

    return run


def file(path, sheet=None):
    return {"path": path, "sheet": sheet}


def test_files_are_named_and_paired_as_import_arrays_does(listed):
    fastas = ["s3://bucket/K12.fna.gz", "s3://bucket/K12_b.FA", '/a $b/São "7".gbk']
    results = ["/r/K12_b_minced.gff", "/r/K12.fna.crisprs.txt", '/r/São "7"-crt.out']

    assert listed(input=fastas) == [
        {"name": name, "fasta": file(path)} for name, path in collect_samples(fastas)
    ]
    for assemblies in (fastas, []):
        assert [
            (each["name"], [each["arrays"]["path"]], each.get("fasta", {}).get("path"))
            for each in listed(input=assemblies, arrays=results)
        ] == plan_imports(results, assemblies)


@pytest.mark.parametrize("name", ["sheet.csv.gz", "sheet.txt"])
def test_a_sheets_paths_stay_as_written(name, listed):
    text = 'Spring\r\nSample ID;Genome\r\n"a; b";s3://bucket//a.fna\r\n007;~/x.fa\r\n'

    assert listed(input=(name, gzip.compress(text.encode("utf-16")))) == [
        {"name": "a; b", "fasta": file("s3://bucket//a.fna", "input")},
        {"name": "007", "fasta": file("~/x.fa", "input")},
    ]


@pytest.mark.parametrize("heading", ["fasta", "file", "path", "assembly", "genome"])
def test_assemblies_have_the_headings_that_the_tools_take(heading, listed, tmp_path):
    [sample] = listed(input=("sheet", f"name,{heading}\na,/x\n".encode()))

    assert collect_samples(sheet=tmp_path / "input") == [(sample["name"], Path(sample["fasta"]["path"]))]


@pytest.mark.parametrize("heading", ["arrays", "result", "results", "file", "path", "fasta"])
def test_results_have_the_headings_that_the_tools_take(heading, listed, tmp_path):
    [sample] = listed(arrays=("sheet", f"name,{heading}\na,/x\n".encode()))

    assert plan_imports([], sheet=tmp_path / "arrays") == [
        (sample["name"], [Path(sample["arrays"]["path"])], None)
    ]


def test_each_file_says_which_sheet_lists_it(listed):
    assemblies = b"sample,fasta\na,1.fna\nb,2.fna\n"
    results = b"sample,arrays,fasta\na_crt,1.txt,\nc,3.txt,3.fna\n"

    assert listed(input=("in.csv", assemblies), arrays=("out.csv", results)) == [
        {"name": "a_crt", "fasta": file("1.fna", "input"), "arrays": file("1.txt", "arrays")},
        {"name": "c", "fasta": file("3.fna", "arrays"), "arrays": file("3.txt", "arrays")},
    ]


def test_a_detectors_result_is_no_sheet(listed):
    for path in DETECTORS.glob("c*.[ct]*"):
        assert listed(arrays=(path.name, path.read_bytes())) == [
            {"name": path.stem, "arrays": file(path.name)}
        ]


@pytest.mark.parametrize("content", [b">c\nACGT\n", b"", b"\x1f\x8b\x08cut", b">c\n\x00\x01"])
def test_an_assembly_of_any_name_is_left_to_the_search(content, listed):
    assert listed(input=("a.seq", content)) == [{"name": "a.seq", "fasta": file("a.seq")}]


@pytest.mark.parametrize(
    ("inputs", "exit_code", "message"),
    [
        (
            {"input": ["x/a.fna", "y/a.fa"]},
            2,
            "y/a.fa are both sample a: give them two names in a sample sheet",
        ),
        ({"input": ["a\tb.fna"]}, 2, "can't name a sample: give a name with a sample sheet"),
        ({"input": ["a.fna"], "arrays": ["1.gff", "2.gff"]}, 2, "1.gff and 2.gff are both sample a"),
        ({"input": ["a.fna", "b.fna"], "arrays": ["c.gff"]}, 2, "no --input file is named like c.gff"),
        ({"input": ("s3://b/s.csv.gz", b"a,b\n")}, 1, "error: s3://b/s.csv.gz: no header line"),
        ({"input": ("s.txt", b"sample,fasta\na,\n")}, 1, "error: s.txt, line 2: fasta is empty"),
        ({"arrays": ("s.txt", b"sample,arrays\n")}, 1, "error: s.txt: the sample sheet has no rows"),
        ({"input": "a.fna"}, 1, "not a JSON object with lists of paths"),
        ({"fasta": ["a.fna"]}, 1, "not a JSON object with lists of paths"),
    ],
)
def test_a_mistake_is_told_in_the_users_terms(inputs, exit_code, message, listed):
    assert message in listed(exit_code, **inputs)


def test_a_copy_is_of_one_file(tool):
    done = tool("crisprsift", "list_samples", "--input-copy", "sheet.csv", stdin="{}", exit_code=2)

    assert "--input-copy needs one path" in done.stderr


def test_starts_without_numpy():
    script = "import sys, crisprsift.cli.list_samples; print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
