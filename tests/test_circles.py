"""Arrays across the origin of a circular contig."""

import io
from random import Random

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from crisprsift.formats.table import ArrayReader
from planting import REPEAT, dna, find, interleave, make_spacers

SPACERS = make_spacers(7, Random(0))
ARRAY = interleave([REPEAT] * 8, SPACERS)
CIRCLE = ARRAY + dna(6000, Random(1))
CUT = 250
ROTATED = CIRCLE[CUT:] + CIRCLE[:CUT]
START, END = len(CIRCLE) - CUT + 1, len(CIRCLE) - CUT + len(ARRAY)


def flat_file(format, topology):
    record = SeqRecord(Seq(ROTATED), "c", "c", annotations={"molecule_type": "DNA", "topology": topology})
    SeqIO.write(record, text := io.StringIO(), format)
    return text.getvalue()


def gff3(attributes):
    return f"##gff-version 3\nc\tx\tregion\t1\t{len(CIRCLE)}\t.\t+\t.\t{attributes}\n##FASTA\n>c\n{ROTATED}\n"


def found_in(text, tool, tmp_path, *arguments):
    (tmp_path / "genome").write_text(text)
    tool("find_arrays", tmp_path / "genome", *arguments, "-o", tmp_path / "found.tsv")
    return list(ArrayReader(tmp_path / "found.tsv"))


@pytest.mark.parametrize(
    "cut", [0, 1, 20, 32, 50, 100, 250, len(ARRAY) - 10, len(ARRAY), len(ARRAY) + 5, 3000]
)
@pytest.mark.parametrize("rest", [300, 6000])
def test_a_circle_has_one_whole_array_wherever_it_is_opened(cut, rest):
    circle = CIRCLE[: len(ARRAY) + rest]
    cut %= len(circle)
    rotated = circle[cut:] + circle[:cut]

    [array] = find(rotated, circular=True)

    assert list(array.spacers) == SPACERS
    assert array.place_in(rotated) == ARRAY
    assert array.flags == (("spans_origin",) if 0 < cut < len(ARRAY) else ())
    assert array.left_flank.endswith(circle[-50:])


@pytest.mark.parametrize(
    "text",
    [
        f">c [topology=circular] [gcode=11]\n{ROTATED}\n",
        f">c length=6494 depth=1.00x circular=true\n{ROTATED}\n",
        f">c [completeness=complete] [topology=circular]\r\n{ROTATED.lower()}\r\n",
        flat_file("genbank", "circular"),
        flat_file("embl", "circular"),
        gff3("ID=c;Is_circular=true"),
    ],
    ids=["ncbi", "unicycler", "bakta", "genbank", "embl", "gff3"],
)
def test_a_file_says_that_its_contig_is_circular(text, tool, tmp_path):
    [array] = found_in(text, tool, tmp_path)

    assert (array.start, array.end, array.flags) == (START, END, ("spans_origin",))


@pytest.mark.parametrize(
    "text",
    [
        f">c\n{ROTATED}\n",
        f">c [topology=linear]\n{ROTATED}\n",
        f">c circular=false\n{ROTATED}\n",
        f">c suggestCircular=yes\n{ROTATED}\n",
        flat_file("genbank", "linear"),
        gff3("ID=c"),
    ],
    ids=["plain", "ncbi", "false", "suggested", "genbank", "gff3"],
)
def test_ends_that_fit_are_flagged_and_not_joined_unless_asked(text, tool, tmp_path):
    halves = found_in(text, tool, tmp_path)

    assert ["may_span_origin" in half.flags for half in halves] == [True, True]
    assert len(found_in(text, tool, tmp_path, "--circular")) == 1


def test_a_piece_of_an_array_is_no_circle():
    [array] = find(ARRAY[40:-40])

    assert "may_span_origin" not in array.flags


@pytest.fixture
def table(tool, tmp_path):
    found_in(f">c [topology=circular]\n{ROTATED}\n", tool, tmp_path)
    return tmp_path / "found.tsv"


def exported(table, format, tool):
    lines = tool("export_arrays", table, "--format", format).stdout.splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def test_gff3_runs_past_the_end_of_a_circular_region(table, tool):
    region, array, *_ = exported(table, "gff3", tool)

    assert region[2:5] == ["region", "1", str(len(CIRCLE))]
    assert "Is_circular=true" in region[8]
    assert array[3:5] == [str(START), str(END)]


def test_bed_has_a_row_on_each_side(table, tool):
    spans = sorted((int(row[1]), int(row[2])) for row in exported(table, "bed", tool))

    # BED12's rows start and end with a block, so the spacer that the origin cuts is in neither.
    fourth_end = 4 * len(REPEAT) + 3 * len(SPACERS[0])
    assert spans == [
        (fourth_end + len(SPACERS[3]) - CUT, len(ARRAY) - CUT),
        (START - 1, START - 1 + fourth_end),
    ]


def test_our_gff3_imports_as_the_same_array(table, tool, tmp_path):
    tool("export_arrays", table, "--format", "gff3", "-o", tmp_path / "genome.gff3")
    tool(
        "import_arrays", tmp_path / "genome.gff3", "--fasta", tmp_path / "genome", "-o", tmp_path / "back.tsv"
    )

    [array] = ArrayReader(tmp_path / "back.tsv")

    assert (array.start, array.end, list(array.spacers)) == (START, END, SPACERS)


def test_a_contig_name_that_samples_share_is_marked_once(table, tool):
    rows = table.read_text()

    gff = tool("export_arrays", "--format", "gff3", stdin=rows + rows.replace("genome", "other")).stdout

    assert (gff.count("\trepeat_region\t"), gff.count("Is_circular")) == (2, 1)
