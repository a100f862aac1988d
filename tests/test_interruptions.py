"""Gaps and insertion sequences within an array."""

from random import Random

import pytest

from planting import OTHER_REPEAT, REPEAT, contig, dna, find, interleave, make_spacers


def two_parts(between, second_repeat=REPEAT, leader=""):
    random = Random(0)
    first = interleave([REPEAT] * 6, make_spacers(5, random))
    second = interleave([second_repeat] * 5, make_spacers(4, random))
    return find(dna(300, random) + leader + first + dna(between, random) + leader + second + dna(300, random))


def test_the_parts_around_an_insertion_share_a_locus():
    first, second = two_parts(1355)

    assert first.flags == second.flags == ("interrupted",)
    assert first.locus_id == second.locus_id
    assert first.locus_id.endswith(f":{first.start}-{second.end}")


@pytest.mark.parametrize(
    "arrays",
    [two_parts(8000), two_parts(1355, OTHER_REPEAT), two_parts(1355, leader=dna(70, Random(1)))],
    ids=["an operon apart", "other repeats", "a leader each"],
)
def test_two_whole_arrays_are_two_loci(arrays):
    assert [(array.flags, array.locus_id) for array in arrays] == [((), array.array_id) for array in arrays]
    assert len(arrays) == 2


@pytest.mark.parametrize("unknown", ["N" * 34, "ACGTTGCA" + "N" * 20 + "TTGACA"])
def test_a_gap_is_flagged_and_is_no_spacer(unknown, tool, tmp_path):
    spacers = make_spacers(9, Random(0))
    (tmp_path / "a.fna").write_text(f">c\n{contig([REPEAT] * 11, [*spacers[:4], unknown, *spacers[4:]])}\n")

    tool("crisprsift", "run", tmp_path / "a.fna", "-o", tmp_path / "out", "--no-report")

    table = (tmp_path / "out/arrays.tsv").read_text()
    assert "\tgap\t" in table
    assert sorted((tmp_path / "out/spacers.fna").read_text().splitlines()[1::2]) == sorted(spacers)
    assert "\tgap\t" in (tmp_path / "out/arrays.gff3").read_text()
    assert "NNN" not in tool("export_arrays", "--format", "minced", stdin=table).stdout


def test_one_element_may_be_inserted_twice():
    random = Random(0)
    parts = [interleave([REPEAT] * 5, make_spacers(4, random)) for _ in range(3)]

    arrays = find(dna(300, random) + dna(1200, random).join(parts) + dna(300, random))

    assert [array.locus_id for array in arrays] == [arrays[0].locus_id] * 3


def test_parts_whose_repeats_end_differently_are_linked():
    first, second = two_parts(1355, REPEAT[3:] + "GAT")

    assert first.locus_id == second.locus_id


@pytest.mark.parametrize("start", range(500, 570, 7))
def test_a_gap_is_no_copy(start):
    sequence = contig([REPEAT] * 12, make_spacers(11, Random(0)))

    arrays = find(sequence[:start] + "N" * 100 + sequence[start + 100 :])

    assert sum(array.n_repeats for array in arrays) >= 9
    assert all(copy.count("N") <= 18 for array in arrays for copy in array.repeats)


def test_imported_parts_are_marked_too(tool, tmp_path):
    random = Random(0)
    parts = [interleave([REPEAT] * 5, make_spacers(4, random)) for _ in range(2)]
    (tmp_path / "a.fna").write_text(
        f">c\n{dna(300, random)}{dna(1200, random).join(parts)}{dna(300, random)}\n"
    )
    gff = tool(
        "export_arrays", "--format", "minced-gff", stdin=tool("find_arrays", tmp_path / "a.fna").stdout
    ).stdout

    imported = tool("import_arrays", "--fasta", tmp_path / "a.fna", stdin=gff).stdout

    assert imported.count("\tinterrupted\t") == 2
