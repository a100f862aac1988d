import csv
import io
from dataclasses import replace
from urllib.parse import unquote

import pytest

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.exports import EXPORTERS
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayWriter
from crisprsift.sequence.dna import reverse_complement
from planting import annotated

ARRAY = Array(
    "s", "c", 11, 41, 3, "GTTTC", ("GTTAC", "GTTTC", "GTTTC"), ("AAAACCC", "GGGGGTTAT"),
    flags=("degenerate_first",),
)  # fmt: skip
CONTIG = "N" * 10 + ARRAY.sequence + "N" * 10
REVERSED = annotated(ARRAY, strand="-", subtype="I-E", probability="0.990")
BARE = replace(ARRAY, repeats=(), spacers=())


def export(name, *arrays):
    stream = io.StringIO()
    EXPORTERS[name](iter(arrays), stream)
    return stream.getvalue()


def features(*arrays):
    rows = [line.split("\t") for line in export("gff3", *arrays).splitlines() if line[0] != "#"]
    return [(*row[:8], dict(pair.split("=") for pair in row[8].split(";"))) for row in rows]


def table(*arrays):
    stream = io.StringIO()
    ArrayWriter(stream, [*ARRAY_COLUMNS, *arrays[0].annotations]).write_all(arrays)
    return stream.getvalue()


@pytest.mark.parametrize("array", [ARRAY, REVERSED])
def test_gff3_children_tile_the_array_and_slice_from_the_contig(array):
    parent, *children = features(array)
    assert parent[2:5] == ("repeat_region", "11", "41")
    assert [int(child[3]) for child in children] == [11, 16, 23, 28, 37]
    for _, _, _, start, end, _, strand, _, attributes in children:
        forward = CONTIG[int(start) - 1 : int(end)]
        assert attributes["sequence"] == (reverse_complement(forward) if strand == "-" else forward)
        assert (strand, attributes["Parent"]) == (array.strand, parent[8]["ID"])


def test_gff3_numbers_and_marks_in_the_direction_of_transcription():
    parent, *children = features(REVERSED)
    assert parent[8]["rpt_unit_seq"] == "GAAAC"
    assert [(child[8]["Name"], child[8].get("flags")) for child in children] == [
        ("repeat3", "degenerate"), ("spacer2", "beside_degenerate"),
        ("repeat2", None), ("spacer1", None), ("repeat1", None),
    ]  # fmt: skip


def test_gff3_keeps_users_text_as_text():
    parent = features(replace(ARRAY, sample="a;b=c,d%20&\té", contig="#c/1>é"))[0]
    assert parent[0] == "%23c%2F1%3E%C3%A9"
    assert unquote(parent[8]["sample"]) == "a;b=c,d%20&\té"


def test_ids_are_unique_single_words():
    arrays = [replace(ARRAY, sample=name) for name in ("a b", "a%20b", "a_b", "a\u00a0b", "s", "s")]
    ids = [line.split()[0] for line in export("spacers", *arrays).splitlines()[::2]]
    assert len(set(ids)) == 12
    assert all(name.endswith((":spacer1", ":spacer2")) for name in ids)
    assert len({feature[8]["ID"] for feature in features(*arrays)}) == 36


def test_spacers_read_in_the_direction_of_transcription():
    assert export("spacers", REVERSED) == (
        ">s:c:11-41:spacer1 location=28-36 strand=- subtype=I-E\nATAACCCCC\n"
        ">s:c:11-41:spacer2 location=16-22 strand=- subtype=I-E flags=beside_degenerate\nGGGTTTT\n"
    )


def test_repeats_and_arrays():
    lines = export("repeats", replace(REVERSED, flags=("partial_last",))).splitlines()
    assert lines[1::2] == ["GAAAC", "GAAAC", "GTAAC"]
    assert [line.endswith("flags=partial") for line in lines[::2]] == [True, False, False]
    assert export("arrays", REVERSED).splitlines()[1] == reverse_complement(CONTIG[10:41])


def test_bed_is_zero_based_with_a_block_per_repeat():
    assert export("bed", REVERSED) == "c\t10\t41\ts:c:11-41\t3\t-\t10\t41\t0\t3\t5,5,5\t0,12,26\n"


def test_an_array_without_copies_exports_what_it_has():
    assert len(features(BARE)) == 1
    assert export("bed", BARE).endswith("\t1\t31\t0\n")
    assert export("repeats", BARE) == ">s:c:11-41:consensus strand=.\nGTTTC\n"
    for name in ("spacers", "arrays", "minced"):
        with pytest.raises(DataError, match="--fasta"):
            export(name, BARE)


def test_minced_gff_is_a_row_per_array_scored_by_copies():
    rows = [line.split("\t") for line in export("minced-gff", REVERSED, ARRAY).splitlines()[1:]]
    assert [row[2:8] for row in rows] == [["repeat_region", "11", "41", "3", ".", "."]] * 2
    assert rows[1][8] == "ID=CRISPR2;rpt_type=direct;rpt_family=CRISPR;rpt_unit_seq=GTTTC"


def test_csv_has_a_row_per_distinct_repeat_and_no_formula():
    array = annotated(replace(REVERSED, sample="=1+1", contig="@c"), strain_repeat="GAAAC")
    rows = list(csv.DictReader(io.StringIO(export("csv", array))))
    assert [(row["Repeat"], row["Repeat Count"], row["Edit Dist"]) for row in rows] == [
        ("GTTTC", "2", "0"), ("GTTAC", "1", "1"),
    ]  # fmt: skip
    assert (rows[0]["Locus"], rows[0]["Contig Name"], rows[0]["Subtype"]) == ("'=1+1:@c:11-41", "'@c", "I-E")


def test_csv_takes_each_repeats_own_call_from_the_per_repeat_table(tool, tmp_path):
    repeats = tmp_path / "repeats.tsv"
    repeats.write_text(
        "array_id\trepeat\trepeat_count\tsubtype\tprobability\ns:c:11-41\tGTTAC\t1\tI-F\t0,9\n"
    )
    arguments = ("export_arrays", "--format", "csv", "--per-repeat", repeats)
    assert tool(*arguments, stdin=table(REVERSED)).stdout.splitlines()[1:] == [
        "s:c:11-41,c,11-41,I-F,GTTAC,1,0.900,,,,,,"
    ]
    assert "another run" in tool(*arguments, stdin=table(replace(ARRAY, sample="t")), exit_code=1).stderr


def test_no_arrays_give_only_a_header():
    assert [name for name in EXPORTERS if export(name)] == ["gff3", "minced-gff", "csv"]


@pytest.mark.parametrize("format", ["bed", "minced-gff"])
def test_no_row_passes_for_a_comment_a_header_or_fasta(format):
    names = {"#c": "%23c", ">x": "%3Ex", "track1": "%74rack1", "browser": "%62rowser", "tracing#": "tracing#"}
    stream = io.StringIO()
    EXPORTERS[format]([replace(ARRAY, contig=name) for name in names], stream)
    rows = stream.getvalue().removeprefix("##gff-version 3\n").splitlines()
    assert [row.split("\t")[0] for row in rows] == list(names.values())
