"""Each kind of array that the detector must get right. Every case runs with several seeds and on both strands."""

from random import Random

import pytest

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.core.errors import DataError, UsageError
from crisprsift.detection import DetectionOptions
from crisprsift.sequence.dna import reverse_complement
from crisprsift.steps.detection import find_in_contigs
from planting import OTHER_REPEAT, REPEAT, change, contig, dna, find, interleave, make_spacers, sift


@pytest.fixture(params=range(6))
def random(request):
    return Random(request.param)


def only_array(sequence, **options):
    (array,), _ = sift(sequence, **options)
    (mirrored,), _ = sift(reverse_complement(sequence), **options)
    assert mirrored.reverse_complement(len(sequence)) == array
    assert array.sequence == sequence[array.start - 1 : array.end]
    return array


def assert_exact(repeats, spacers, random, flags=(), flank=300):
    array = only_array(contig(repeats, spacers, flank, random.random()))
    assert (list(array.repeats), list(array.spacers), array.flags) == (repeats, spacers, flags)
    return array


@pytest.mark.parametrize("copies", [4, 5, 12, 600])
def test_plain_array(copies, random):
    array = assert_exact([REPEAT] * copies, make_spacers(copies - 1, random), random)
    assert (array.start, array.consensus, array.n_repeats) == (301, REPEAT, copies)
    assert len(array.left_flank) == len(array.right_flank) == 100


@pytest.mark.parametrize(
    ("repeat_length", "spacer_length"), [(23, 20), (24, 70), (47, 30), (50, 20), (50, 70)]
)
def test_lengths_outside_the_usual(repeat_length, spacer_length, random):
    assert_exact([dna(repeat_length, random)] * 8, make_spacers(7, random, spacer_length), random)


@pytest.mark.parametrize("kept", [7, 12, 20, 31])
def test_contig_starts_and_ends_inside_a_repeat(kept, random):
    repeats = [REPEAT[-kept:], *[REPEAT] * 5, REPEAT[:kept]]
    flags = ("contig_start", "contig_end", "partial_first", "partial_last")
    assert assert_exact(repeats, make_spacers(6, random), random, flags, flank=0).consensus == REPEAT


def test_contig_that_is_all_array(random):
    assert_exact([REPEAT] * 5, make_spacers(4, random), random, ("contig_start", "contig_end"), flank=0)


def test_contig_ends_inside_a_spacer(random):
    spacers = make_spacers(6, random)
    array = only_array(dna(300, random) + interleave([REPEAT] * 6, spacers[:5]) + spacers[5][:20])
    assert (array.n_repeats, array.flags) == (6, ("contig_end",))


@pytest.mark.parametrize("columns", [(4,), (26,), (3, 4), (5, 27)])
def test_what_is_conserved_beyond_a_variable_column_is_repeat(columns, random):
    repeats = [
        "".join("ACGT"[(copy + at) % 4] if at in columns else base for at, base in enumerate(REPEAT))
        for copy in range(8)
    ]
    spacers = make_spacers(7, random)
    array = only_array(contig(repeats, spacers))
    assert (list(array.repeats), list(array.spacers)) == (repeats, spacers)


@pytest.mark.parametrize("base", "ACGT")
def test_three_spacers_that_start_alike_do_not_lengthen_the_repeat(base, random):
    spacers = [base + spacer for spacer in make_spacers(3, random)]
    sequence = dna(300, random) + interleave([REPEAT] * 4, spacers) + change(base, 0) + dna(300, random)
    assert list(only_array(sequence).spacers) == spacers


@pytest.mark.parametrize("mismatches", [3, 7, 11])
@pytest.mark.parametrize("copies", [3, 7])
def test_degenerate_last_copy_is_included_and_marked(copies, mismatches, random):
    last = change(REPEAT, *random.sample(range(3, len(REPEAT) - 3), mismatches))
    assert_exact([REPEAT] * copies + [last], make_spacers(copies, random), random, ("degenerate_last",))


@pytest.mark.parametrize("changed", [(22, 24, 25, 27, 28, 30, 31), range(19, 32)])
def test_last_copy_that_decays_at_its_far_end(changed, random):
    last = change(REPEAT, *changed)
    assert_exact([REPEAT] * 3 + [last], make_spacers(3, random), random, ("degenerate_last",))


@pytest.mark.parametrize(
    "damaged",
    [
        change(REPEAT, *range(1, 32, 3)),
        change(REPEAT, *range(1, 30, 2)),
        REPEAT[:12] + REPEAT[15:],
        REPEAT[:16] + "TT" + REPEAT[16:],
        REPEAT[:10] + "NNNNN" + REPEAT[15:],
        REPEAT[:8] + "N" * 16 + REPEAT[24:],
    ],
)
def test_one_damaged_copy_does_not_split(damaged, random):
    assert_exact([REPEAT] * 4 + [damaged] + [REPEAT] * 4, make_spacers(8, random), random)


@pytest.mark.parametrize(("length", "flags"), [(68, ("long_spacer",)), (100, ("long_spacer",)), (12, ())])
def test_one_odd_spacer_does_not_split(length, flags, random):
    spacers = make_spacers(8, random)
    spacers[4] = make_spacers(1, random, length)[0]
    assert_exact([REPEAT] * 9, spacers, random, flags)


def test_unknown_bases_in_a_spacer(random):
    spacers = make_spacers(8, random)
    spacers[3] = spacers[3][:10] + "N" * 12 + spacers[3][22:]
    assert assert_exact([REPEAT] * 9, spacers, random, ("gap",)).n_spacers == 7


@pytest.mark.parametrize(
    "order",
    [(0, 1, 1, 2, 3), (0, 0, 1, 1, 2, 2, 3, 3), (0, 1, 2, 0, 1, 2, 3), (0, 0, 0, 1, 2, 3), (0, 1, 2, 0)],
)
def test_duplicated_spacers(order, random):
    spacers = make_spacers(4, random)
    assert_exact([REPEAT] * (len(order) + 1), [spacers[number] for number in order], random)


@pytest.mark.parametrize("gap", [0, 10, 34, 90])
def test_neighbours_with_different_repeats_stay_apart(gap, random):
    arrays = [interleave([repeat] * 6, make_spacers(5, random)) for repeat in (REPEAT, OTHER_REPEAT)]
    kept, _ = sift(dna(300, random) + dna(gap, random).join(arrays) + dna(300, random))
    assert [array.sequence for array in kept] == arrays


@pytest.mark.parametrize("differences", [5, 8])
@pytest.mark.parametrize("gap", [34, 90])
def test_neighbours_with_related_repeats_stay_apart(differences, gap, random):
    related = change(REPEAT, *random.sample(range(2, len(REPEAT) - 2), differences))
    arrays = [interleave([repeat] * 6, make_spacers(5, random)) for repeat in (REPEAT, related)]
    kept, _ = sift(dna(300, random) + dna(gap, random).join(arrays) + dna(300, random))
    assert [array.sequence for array in kept] == arrays


def test_a_variant_repeat_does_not_split(random):
    assert_exact([REPEAT] * 5 + [change(REPEAT, 12, 20)] * 4 + [REPEAT], make_spacers(9, random), random)


def test_a_damaged_copy_in_the_middle_of_five(random):
    damaged = change(REPEAT, *range(1, 30, 2))
    assert_exact([REPEAT, REPEAT, damaged, REPEAT, REPEAT], make_spacers(4, random), random)


def test_a_changed_outermost_base_does_not_shorten_the_repeat(random):
    assert_exact([REPEAT] * 5 + [change(REPEAT, len(REPEAT) - 1)], make_spacers(5, random), random)


def test_two_copies_need_asking_for(random):
    sequence = contig([REPEAT] * 2, make_spacers(1, random))
    assert find(sequence) == []
    (pair,) = find(sequence, min_repeats=2)
    assert pair.n_repeats == 2
    assert REPEAT in pair.consensus


@pytest.mark.parametrize("preset", ["crisprclassify", "crf"])
def test_presets_keep_to_their_papers_ranges(preset, random):
    def found(repeat, spacer_length):
        sequence = contig([repeat] * 8, make_spacers(7, random, spacer_length))
        return [
            array.consensus for array in find_in_contigs([("c", sequence)], DetectionOptions.preset(preset))
        ]

    assert found(REPEAT, 34) == [REPEAT]
    assert found(REPEAT, 20) == found(REPEAT, 60) == []
    assert found(REPEAT[:21], 34) == ([REPEAT[:21]] if preset == "crf" else [])


def test_crf_extends_further_at_the_3_prime_end_on_either_strand(random):
    """Six of ten copies agree just outside each end: enough at the 3' end only."""
    spacers = make_spacers(9, random)
    sequence = contig(["AAAAAACCGT"[n] + REPEAT + "CCCCCCAAGT"[n] for n in range(10)], spacers)
    crf = DetectionOptions.preset("crf")
    assert [array.consensus for array in find_in_contigs([("c", sequence)], crf)] == [REPEAT + "C"]
    mirrored = find_in_contigs([("c", reverse_complement(sequence))], crf)
    assert [array.consensus for array in mirrored] == [reverse_complement("A" + REPEAT)]


@pytest.mark.parametrize("unit", ["N", "A", "AT", "ACGGT", REPEAT + OTHER_REPEAT])
def test_perfect_tandem_repeats_are_no_candidates(unit):
    assert find(unit * (20_000 // len(unit))) == []


def test_too_many_copies_are_refused():
    sequence = contig([REPEAT] * (MAX_COPIES + 1), make_spacers(MAX_COPIES, Random(0)))
    with pytest.raises(DataError, match="over 20,000 repeats"):
        find(sequence)


@pytest.mark.parametrize("options", [{"min_repeats": 1}, {"min_repeat_length": 50, "max_repeat_length": 40}])
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        DetectionOptions(**options)


@pytest.mark.parametrize("unit", ["N", "A", "GGAAT"])
def test_arrays_beside_a_long_barren_stretch(unit, random):
    spacers = make_spacers(5, random)
    array = contig([REPEAT] * 6, spacers, flank=40)

    found = find(array + unit * random.randint(9000, 20_000) + array)

    assert [list(each.spacers) for each in found] == [spacers] * 2
