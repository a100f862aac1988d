"""The same DNA gives the same spacers: wherever the contig starts, with a variable tip, and in a short piece."""

from random import Random

import pytest

from crisprsift.detection import DetectionOptions
from crisprsift.steps.detection import find_in_contigs
from crisprsift.training.simulation import Design, plant_array
from planting import E_COLI_REPEAT, REPEAT, change, contig, dna, find, interleave, make_spacers, sift


@pytest.fixture(params=range(6))
def random(request):
    return Random(request.param)


def reading(arrays):
    return [(array.consensus, array.repeats, array.spacers, array.flags) for array in arrays]


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_array_reads_alike_wherever_the_contig_starts(seed):
    random = Random(seed)
    design = Design(copies=(3, 12), spacer_jitter=4, substitutions=0.07, indels=0.01)
    sequence = plant_array(dna(20_000, random), design, random, flank=1200).sequence

    assert len({repr(reading(find(sequence[trim:]))) for trim in (*range(13), 101, 150)}) == 1


def test_a_hairpins_tip_may_vary_in_sequence_and_length(random):
    tips = [dna(4 + number % 5, random) for number in range(12)]
    repeats = [f"GCTATGACCTAGC{tip}GCTAGGTCGATCAATC" for tip in tips]
    spacers = make_spacers(11, random)

    (array,), _ = sift(contig(repeats, spacers, seed=random.random()))

    assert (list(array.repeats), list(array.spacers)) == (repeats, spacers)


def test_a_last_base_that_is_one_of_two_belongs_to_a_known_repeat(random):
    repeats = [E_COLI_REPEAT[:-1] + random.choice("AG") for _ in range(60)]
    spacers = make_spacers(59, random)

    [array] = find(contig(repeats, spacers))

    assert list(array.spacers) == spacers


def piece_whose_spacers_start_alike(repeat, random):
    spacers = ["GA" + spacer[2:] for spacer in make_spacers(3, random, 32)]
    return dna(12, random) + interleave([repeat] * 3, spacers[:2]) + spacers[2][:20], spacers[:2]


def test_a_known_repeat_tells_where_a_piece_of_its_array_ends(random):
    piece, spacers = piece_whose_spacers_start_alike(E_COLI_REPEAT, random)

    assert list(find(piece)[0].spacers) == spacers
    assert list(find(piece, known_ends=False)[0].spacers) != spacers


def test_a_longer_array_of_the_sample_tells_where_a_piece_ends(random):
    piece, spacers = piece_whose_spacers_start_alike(REPEAT, random)
    whole = contig([change(REPEAT, 15)] * 12, make_spacers(11, random))

    beside, _ = find_in_contigs([("piece", piece), ("whole", whole)], DetectionOptions())

    assert list(beside.spacers) == spacers
    assert beside.consensus == REPEAT
    assert list(find(piece)[0].spacers) != spacers


def test_an_array_with_its_surroundings_ignores_the_rest_of_the_sample(random):
    piece, _ = piece_whose_spacers_start_alike(REPEAT, random)
    surrounded = dna(1100, random) + piece + dna(1100, random)
    whole = contig([REPEAT] * 12, make_spacers(11, random))

    beside, _ = find_in_contigs([("contig", surrounded), ("whole", whole)], DetectionOptions())

    assert [beside] == find(surrounded)


def test_a_circles_origin_is_no_contig_end(random):
    piece, _ = piece_whose_spacers_start_alike(REPEAT, random)
    circle = dna(1100, random) + piece + dna(1100, random) + contig([REPEAT] * 12, make_spacers(11, random))

    assert reading(find(circle[900:] + circle[:900], circular=True)) == reading(find(circle, circular=True))
