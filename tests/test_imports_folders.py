"""Result folders, and the names that CRISPRidentify gives."""

import shutil

import pytest

from crisprsift.core.errors import DataError
from detector_files import RESULTS, TOY, column, edited, load, written

SUMMARY = "crispridentify_complete.csv"


def folder_of(path, *names, **results):
    """Names that end in a slash are folders."""
    path.mkdir()
    for name in names:
        (path / name).mkdir() if name.endswith("/") else written(path, name, "keep_tmp:\tFalse\n")
    for name, result in results.items():
        shutil.copy(RESULTS / result, path / name)
    return path


@pytest.mark.parametrize(
    ("others", "results"),
    [
        (
            ("arguments.tab", "genes.tab", "spacers/"),
            {"crisprs_all.tab": "cctyper.tab", "crisprs.gff": "cctyper.gff"},
        ),
        (("arguments.tab",), {"crisprs.gff": "cctyper.gff"}),
        ((), {"crisprs_all.tab": "cctyper.tab"}),
        (("Complete_Cas_summary.csv", "NZ_TOY1/"), {"Complete_summary.csv": SUMMARY}),
        (("TSV/", "GFF/"), {"result.json": "crisprcasfinder.json"}),
    ],
)
def test_a_runs_folder_is_one_sample(others, results, tool, tmp_path):
    folder = folder_of(tmp_path / "K.12", *others, **results)
    assert load(folder, TOY) == load(next(iter(results.values())), TOY)
    assert column(tool("import_arrays", ".", cwd=folder).stdout, "sample") == ["K.12"]


def test_folders_are_paired_with_assemblies_and_listed_in_sheets(tool, tmp_path):
    folder_of(tmp_path / "A_cctyper", "arguments.tab", **{"crisprs_all.tab": "cctyper.tab"})
    folder_of(tmp_path / "B_cctyper", "arguments.tab", "genes.tab", "hmmer.tab")
    for name in ("A.fna", "B.fna"):
        shutil.copy(TOY, tmp_path / name)
    written(tmp_path, "sheet.csv", "sample,arrays\nA,A_cctyper\nB,B_cctyper\n")
    for given in (("A_cctyper/", "B_cctyper"), ("--sample-sheet", "sheet.csv")):
        assert column(tool("import_arrays", *given, "--fasta", ".", cwd=tmp_path).stdout, "sample") == ["A"]
    tool("import_arrays", "A_cctyper", "-o", "A_cctyper/crisprs_all.tab", cwd=tmp_path, exit_code=2)


def test_a_collection_of_results_is_not_taken_for_one_run(tool, tmp_path):
    folder = folder_of(tmp_path / "all", **{"crisprs_all.tab": "cctyper.tab", "b.txt": "minced.txt"})
    assert column(tool("import_arrays", folder).stdout, "sample") == ["b", "crisprs_all"]


def test_a_run_that_found_nothing_is_told_from_one_that_died(tmp_path):
    assert load(folder_of(tmp_path / "none", "arguments.tab", "genes.tab", "hmmer.tab")) == []
    died = folder_of(tmp_path / "died", "arguments.tab", "genes.tab", "hmmer.tab", "hmmer/")
    with pytest.raises(DataError, match="did not finish"):
        load(died)
    written(died, "arguments.tab", "input:\tx.fna\nkeep_tmp:\tTrue\n")
    assert load(died) == []
    with pytest.raises(DataError, match="is missing"):
        load(folder_of(tmp_path / "lost", "arguments.tab", "crisprs_orphan.tab"))


@pytest.mark.parametrize("text", ["No arrays found", "No arrays found\n", "\ufeffNo arrays found.\r\n\r\n"])
@pytest.mark.parametrize("format", [None, "crispridentify"])
def test_no_arrays_found(text, format, tmp_path):
    assert load(written(tmp_path, "Complete_summary.csv", text), TOY, format=format) == []


def test_no_arrays_found_hides_none_in_joined_summaries(tmp_path):
    text = "No arrays found\n" + (RESULTS / SUMMARY).read_text() + "No arrays found"
    assert load(written(tmp_path, "joined.csv", text)) == load(SUMMARY)


@pytest.mark.parametrize(
    ("contig", "name"),
    [
        ("NODE_1_length_460_cov_12.345678", "NODE_1_length_460_cov_12"),
        ("NODE_1_cov_12.345_ID_7", "NODE_1_cov_12_ID_7"),
        ("bin.3.contig.1045", "bin.3.contig"),
    ],
)
def test_a_name_without_its_decimals_tells_like_contigs_apart(contig, name, tmp_path):
    twins = written(tmp_path, "twins.fna", TOY.read_text() + TOY.read_text().replace("NZ_TOY1.1", contig))
    assert load(edited(tmp_path, SUMMARY, "NZ_TOY1_1", name), twins)[0].contig == contig


def test_rows_may_be_named_after_the_input_file(tmp_path):
    assert load(edited(tmp_path, SUMMARY, "NZ_TOY1_1", "my_genome"), TOY) == load(SUMMARY, TOY)


def test_no_contig_is_guessed_where_other_rows_name_theirs(tmp_path):
    text = (RESULTS / SUMMARY).read_text()
    text += text.splitlines(True)[1].replace("NZ_TOY1_1", "absent")
    with pytest.raises(DataError, match=r"line 3: .* has no contig absent"):
        load(written(tmp_path, "two.csv", text), TOY)


def test_one_summary_of_several_assemblies_gives_a_sample_each(tool, tmp_path):
    header, row = (RESULTS / SUMMARY).read_text().splitlines(True)
    written(tmp_path, "all.csv", header + "".join(row.replace("NZ_TOY1_1", name) for name in ("A", "GCF_1")))
    for name in ("A.fna", "GCF_1.2_genomic.fna", "none.fna"):
        shutil.copy(TOY, tmp_path / name)
    table = tool("import_arrays", "all.csv", "--fasta", ".", cwd=tmp_path).stdout
    assert column(table, "array_id") == ["A:NZ_TOY1.1:121-340", "GCF_1.2_genomic:NZ_TOY1.1:121-340"]
    done = tool("import_arrays", "all.csv", "--fasta", "A.fna", "none.fna", cwd=tmp_path, exit_code=2)
    assert "named like GCF_1, in all.csv" in done.stderr
