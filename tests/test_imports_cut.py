"""A result that is cut short is refused, wherever its format shows it."""

import re

import pytest

from crisprsift.core.errors import DataError
from detector_files import FILES, RESULTS, TOY, load, written

# How a file can end that is, for all that anyone can tell, whole.
WHOLE_ENDS = {
    "minced.txt": r"repeats: 3 ms\n*",
    "crt.txt": r"repeats: 3 ms\n*",
    "crisprdetect.txt": r"\n//\n*",
    # After the last array that is announced, and without the summaries.
    "pilercr.txt": r"T-GCGGGGCGAC\n*(SUMMARY BY SIMILARITY\n+)?",
    "crisprdetect.gff": r"REPEAT4;.*GGGGCGAC",
    "crisprcasfinder.json": r"\n\}",
    "crisprcasfinder.gff": r"\A##gff-version 3|ID=fl_340",
    "cctyper.gff": r"REPEAT4;.*=CRISPR",
    "minced.gff": r"version 3\n?|GGGGCGAC",
    "minced_full.gff": r"version 3\n?|GGGGCGAC\n?|CRISPR1\.4",
    # An annotation may lack any of its rows, and its sequence.
    "refseq.gff": r"version 3|\n|###|ggggcgac",
    "prokka.gff": r"\A(?s:(?!.*##FASTA).*)(version 3|\n|GGGGCGAC)|ATGTCCCTG",
    "bakta.gff3": r"version 3\n?|(Bakta|460|340)\n|(product=.*length 33|repeat_4)\n?|ATGTCCCTG",
    "refseq.gbk": r"\n//\n?",
    "bakta.embl": r"\n//\n?",
    "crisprcasfinder.tsv": r"(Evidence_Level|\t3\t3)\n*",
    "crispridentify.csv": r"(Category|Bona-fide|Alternative)\n?",
    "crispridentify_complete.csv": r"(Category|Bona-fide)\n?",
    "cctyper.tab": r"Prediction\n|I-C",
}


@pytest.mark.parametrize("fasta", [None, TOY])
@pytest.mark.parametrize("name", FILES)
def test_every_cut_is_refused_or_leaves_a_whole_file(name, fasta, tmp_path):
    text, whole = (RESULTS / name).read_text(), load(name, TOY)
    for length in range(1, len(text)):
        try:
            load(cut := written(tmp_path, name, text[:length]), fasta)
        except DataError as error:
            assert name in str(error)
            assert "\n" not in str(error)
        else:
            assert re.search(f"(?:{WHOLE_ENDS[name]})\\Z", text[:length]), text[:length][-80:]
            arrays = load(cut, TOY)
            assert arrays == whole[: len(arrays)]


@pytest.mark.parametrize("name", FILES)
def test_a_whole_file_needs_no_final_newline(name, tmp_path):
    trimmed = written(tmp_path, name, (RESULTS / name).read_text().rstrip("\n"))
    assert load(trimmed, TOY) == load(name, TOY)
    if name == "minced.gff":
        # Only the contig tells how long its repeat is.
        with pytest.raises(DataError, match=r"line 2: the file ends in mid-line.*add a final newline"):
            load(trimmed)
    else:
        assert [array.spacers for array in load(trimmed)] == [array.spacers for array in load(name)]


def test_a_repeat_of_four_bases_is_a_cut_whatever_the_assembly(tool, tmp_path):
    cut = written(tmp_path, "cut.gff", (RESULTS / "minced.gff").read_text().replace("TOY", "X")[:-27])
    done = tool("import_arrays", cut, "--fasta", TOY, exit_code=1)
    assert (done.stdout, "cut.gff, line 2: the file ends in mid-line" in done.stderr) == ("", True)


@pytest.mark.parametrize(
    ("name", "end"), [("minced.txt", "Time to"), ("crt.txt", "Time to"), ("crisprdetect.txt", "//")]
)
def test_a_cut_report_is_seen_among_joined_ones(name, end, tmp_path):
    text = (RESULTS / name).read_text()
    with pytest.raises(DataError, match="cut short: no line"):
        load(written(tmp_path, name, text[: text.index(end)] + text))


@pytest.mark.parametrize("name", ["minced_full.gff", "crisprdetect.gff", "cctyper.gff"])
def test_a_last_array_without_the_copies_that_the_others_have_is_a_cut(name, tmp_path):
    text = (RESULTS / name).read_text()
    row = re.search(".*repeat_region.*\n", text)[0]
    other = row.replace("TOY1", "TOY2")
    with pytest.raises(DataError, match="before this array's copies"):
        load(written(tmp_path, name, text + other))
    assert len(load(written(tmp_path, "filtered.gff", row + other))) == 2


@pytest.mark.parametrize("name", ["cctyper.tab", "crisprcasfinder.tsv", "crispridentify_complete.csv"])
def test_a_row_that_was_cut_is_refused_with_a_newline_too(name, tmp_path):
    text = (RESULTS / name).read_text()
    with pytest.raises(DataError, match=r"line 2: .*cut short"):
        load(written(tmp_path, name, text[: re.search("[ACGT]{20}", text).end()] + "\n"))


@pytest.mark.parametrize(("name", "end"), [("refseq.gff", "###"), ("bakta.gff3", "##FASTA")])
def test_an_annotation_without_its_usual_end_is_warned_of(name, end, tmp_path, caplog):
    load(name)
    assert not caplog.text
    assert len(load(written(tmp_path, name, (RESULTS / name).read_text().partition(end)[0]))) == 1
    assert f"lacks the {end}" in caplog.text
