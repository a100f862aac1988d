"""Array tables and sample sheets as they come."""

import csv
import gzip
import io
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisprsift.core.arrays import MAX_COPIES, Array
from crisprsift.core.errors import DataError, UsageError
from crisprsift.formats import streams
from crisprsift.formats.delimited import Table, format_row
from crisprsift.formats.samples import Sample, collect_samples
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter
from planting import annotated

TOY = Path(__file__).parent / "detectors" / "toy.fna"
FIRST = Array("007", "c 1", 100_000, 100_013, 2, "GTTTC", ("GTTTC", "GTTAC"), ("AAAC",), "TT", "GG")
ARRAYS = [
    annotated(FIRST, validity="0.950", strand="-", note="n"),
    annotated(replace(FIRST, sample="é", left_flank=""), validity="1.000", strand=".", note='a "b"; c'),
]


def written(arrays):
    stream = io.StringIO()
    ArrayWriter(stream, [*ARRAY_COLUMNS, *arrays[0].annotations]).write_all(arrays)
    return stream.getvalue()


TEXT = written(ARRAYS)
ROWS = [line.split("\t") for line in TEXT.splitlines()]


def saved(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


SAME = {
    "csv": saved(),
    "quoted": saved(delimiter="\t", quoting=csv.QUOTE_ALL),
    "decimal commas": "sep=;\n" + saved(delimiter=";").replace("0.950", "0,95").replace("1.000", "1"),
    "upper-case header": saved([[heading.upper() for heading in ROWS[0]], *ROWS[1:]]),
    "one heading respelt": TEXT.replace("\tspacers", "\tSpacers").replace("\tleft_flank", "\tLeft Flank"),
    "title and empty rows": "My arrays\t\t\n\n" + TEXT.replace("\n", "\n\t\t\n"),
    "trimmed": "".join(line.rstrip() + "\n" for line in TEXT.splitlines()),
    "no final newline": TEXT.rstrip("\n"),
    "columns reordered": saved([row[::-1] for row in ROWS]),
    "pandas": TEXT.replace("\t100013\t", "\t100013.0\t"),
    "R": TEXT.replace("\t100000\t", "\t1e+05\t").replace("\t\t", "\tNA\t"),
    "lower case": TEXT.replace("GTTTC", "gtttc"),
    "concatenated": written(ARRAYS[:1]) + "\ufeff" + written(ARRAYS[1:]),
}
REFUSED = {
    "rounded position": (TEXT.replace("\t100013\t", "\t1.00E+05\t"), "line 2: end must be a whole number"),
    "lost base": (TEXT.replace("AAAC", "AAC"), "line 2: repeats and spacers add up to 13 nt"),
    "not DNA": (TEXT.replace("AAAC", "AA?C"), "line 2: spacers is not DNA"),
    "strand": (TEXT.replace("\t-\t", "\treverse\t"), "line 2: strand must be"),
    "missing column": (TEXT.replace("consensus", "repeat"), "no header line with the column consensus"),
    "column twice": (TEXT.replace("note", "flags"), "two columns are named flags"),
    "cut": (TEXT[:-25], "line 3: .*cut short"),
    "open quote": (TEXT.replace("007", '"007'), "line 2: a quote"),
    "another step's table": (TEXT + written([FIRST]), "line 4: a second header"),
    "too many copies": (TEXT.replace("\t2\t", f"\t{MAX_COPIES + 1}\t"), "line 2: .*the limit"),
    "long repeat": (TEXT.replace("\tGTTTC\t", f"\t{'A' * 201}\t"), "line 2: .*the limit"),
    "binary": ("PK\3\4\0\0", "binary data"),
}


@pytest.fixture
def save(tmp_path):
    def to_file(content, name="in.tsv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return to_file


@pytest.mark.parametrize("form", SAME)
def test_reads_the_same(form, save):
    assert list(ArrayReader(save(SAME[form]))) == ARRAYS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_what_windows_saves_compressed(encoding, save):
    assert list(ArrayReader(save(gzip.compress(TEXT.replace("\n", "\r\n").encode(encoding))))) == ARRAYS


@pytest.mark.parametrize("form", REFUSED)
def test_is_refused_by_place_and_cause(form, save):
    content, message = REFUSED[form]
    with pytest.raises(DataError, match=f"in.tsv.*{message}"):
        list(ArrayReader(save(content)))


def test_an_endless_line_is_refused(save, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_LENGTH", 1000)
    with pytest.raises(DataError, match="line 4: over 1,000 characters"):
        list(ArrayReader(save(TEXT + "A" * 5000)))


@pytest.mark.parametrize("piped", ["", TEXT[:20], TEXT[:-3], TEXT[:-25], TEXT[:-25] + "\n"])
def test_a_step_that_died_fails_the_next(piped, tool):
    assert tool("export_arrays", stdin=piped, exit_code=1).stdout == ""


def test_a_cut_row_from_process_substitution_fails_too(tool):
    reading, writing = os.pipe()
    os.write(writing, TEXT[:-3].encode())
    os.close(writing)
    done = tool("export_arrays", f"/dev/fd/{reading}", pass_fds=[reading], exit_code=1)
    os.close(reading)
    assert "cut short" in done.stderr


@given(st.lists(st.text('ab"\t\n,; é').map(str.strip), min_size=2, max_size=2))
def test_any_text_survives_a_table(cells):
    text = "key\ta\tb\n" + format_row(["k", *cells])
    (row,) = Table("x", ["key"], lines=enumerate(io.StringIO(text)))
    assert [row.cells["a"], row.cells["b"]] == cells


@pytest.mark.parametrize(
    ("file", "sample"),
    [
        ("A.thaliana.fna.gz", "A.thaliana"),
        ("x/B.FASTA", "B"),
        ("bin.7.gbff.zst", "bin.7"),
        ("contigs", "contigs"),
    ],
)
def test_a_sample_is_named_after_its_file(file, sample):
    assert Sample.from_path(file).name == sample


def test_a_folder_a_list_and_a_sheet_give_what_arguments_give(tool, save, tmp_path):
    for name in ("a.fna", "b c.fa", ".hidden.fna", "notes.txt"):
        save(TOY.read_bytes(), f"genomes/{name}")
    expected = tool("find_arrays", "a.fna", "b c.fa", cwd=tmp_path / "genomes").stdout
    assert len(expected.splitlines()) == 5
    listed = save("genomes/a.fna\r\n\r\ngenomes/b c.fa")
    sheet = save('Batch 1;;\nName;Sample ID;Path\nx;a;"genomes/a.fna"\ny;b c;genomes/b c.fa\n', "sheet.csv")
    for arguments in ([tmp_path / "genomes"], ["--files-from", listed], ["--sample-sheet", sheet]):
        assert tool("find_arrays", *arguments).stdout == expected


def test_two_samples_of_one_name_are_refused(save, tmp_path):
    with pytest.raises(UsageError, match="both sample toy"):
        collect_samples([TOY, shutil.copy(TOY, tmp_path / "toy.fa.gz")])
    with pytest.raises(UsageError, match="both sample a"):
        collect_samples(sheet=save("sample,fasta\na,1.fna\na ,2.fna\n"))
