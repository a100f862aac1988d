"""Real arrays that are hard to find, or whose ends are."""

import pytest

from crisprsift.formats.sequences import read_contigs
from crisprsift.pipeline import Pipeline, Settings

PIPELINE = Pipeline(Settings(classification=None))


@pytest.fixture
def analysed(data):
    return lambda name: list(PIPELINE.analyse_contigs(read_contigs(data / name)))


def around(arrays, place):
    [array] = [array for array in arrays if array.start - 100 <= place <= array.end]
    return array


def test_hairpins_with_variable_tips(analysed):
    long, other, short = analysed("../faults/variable_loops.fna")

    assert (long.n_repeats, short.n_repeats) == (18, 4)
    assert other.n_repeats == 14
    assert short.consensus.endswith("CTGAC")


def test_trims_of_a_contig_with_gaps(analysed):
    readings = {}
    for array in analysed("../faults/shifted.fna"):
        readings.setdefault(array.contig, []).append(array.spacers)

    assert len(readings) == 10
    assert all(spacers == readings["trim0"] for spacers in readings.values())
    assert sum(len(spacers) + 1 for spacers in readings["trim0"]) >= 25


@pytest.mark.parametrize(
    ("genome", "place", "length"),
    [("NC_009012", 2729678, 30), ("NC_009656", 1204501, 28)],
)
def test_repeat_lengths(analysed, genome, place, length):
    array = around(analysed(f"genomes/{genome}.fna.gz"), place)

    assert len(array.consensus) == length


def test_a_confirmed_array_with_two_uneven_spacers_is_kept(analysed):
    assert around(analysed("genomes/NC_003413.fna.gz"), 275806).n_repeats == 3


def test_parts_that_both_start_with_a_piece_of_a_copy_are_linked(analysed):
    arrays = analysed("genomes/NC_010296.fna.gz")

    assert around(arrays, 2823103).locus_id == around(arrays, 2826228).locus_id
