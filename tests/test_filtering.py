from random import Random

import pytest

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.filtering.options import FilterOptions
from crisprsift.filtering.rules import filter_arrays
from crisprsift.sequence.composition import (
    commonest_triplet_share,
    longest_open_frame,
    shared_words,
    tandem_cover,
)
from crisprsift.sequence.identity import mean_identity
from crisprsift.training.simulation import substitute
from planting import REPEAT, change, dna, interleave, make_spacers

SPACERS = [dna(30 + number, Random(number + 20)) for number in range(6)]


def reason(preset, spacers=SPACERS, repeats=None):
    repeats = repeats or [REPEAT] * (len(spacers) + 1)
    array = Array(
        "s", "c", 1, len(interleave(repeats, spacers)), len(repeats), REPEAT, tuple(repeats), tuple(spacers)
    )
    rejected = []
    kept = list(filter_arrays([array], FilterOptions.preset(preset), rejected.append))
    assert len(kept) + len(rejected) == 1
    return rejected[0].annotations["reason"] if rejected else None


DRIFTED = [substitute(REPEAT, 8, Random(number)) for number in range(7)]
ALIKE = [change(SPACERS[0], number) + "ACGTAC"[:number] for number in range(6)]


@pytest.mark.parametrize(
    ("case", "default", "crisprclassify", "crf"),
    [
        ({}, None, None, None),
        ({"repeats": DRIFTED}, "dissimilar_repeats", "dissimilar_repeats", None),
        ({"spacers": ALIKE}, "similar_spacers", "similar_spacers", None),
        ({"spacers": [*SPACERS, SPACERS[0]]}, None, None, "similar_spacer_pair"),
        ({"spacers": [SPACERS[0], SPACERS[0], SPACERS[1]]}, None, "similar_spacers", "similar_spacer_pair"),
        ({"spacers": [*SPACERS, "GATTCGACCATGAGTC"]}, None, "short_spacer", None),
        ({"spacers": [*SPACERS, "GCTAGGTCAGTC" + "AC" * 7 + "GGATCGATCTGA"]}, None, None, "tandem_repeat"),
        ({"repeats": ["AAAAAAGCAAAAAATCGAAAAACTGCAAAAAG"] * 7}, "low_complexity", None, "low_complexity"),
        ({"repeats": ["AAAAGCTCAAAATCGGTAAAACTGCCTGAAAA"] * 7}, None, None, "low_complexity"),
    ],
)
def test_each_rule_under_each_preset(case, default, crisprclassify, crf):
    assert [reason(preset, **case) for preset in ("default", "crisprclassify", "crf")] == [
        default,
        crisprclassify,
        crf,
    ]


def test_a_very_short_repeat_must_be_clean():
    def rejected(repeats, spacers):
        length = len(interleave(repeats, spacers))
        return not list(
            filter_arrays([Array("s", "c", 1, length, 7, repeats[0], tuple(repeats), tuple(spacers))])
        )

    exact, uneven = [REPEAT[:22]] * 7, [*SPACERS[:5], dna(55, Random(0))]
    assert not rejected(exact, SPACERS)
    assert rejected(exact, uneven)
    assert rejected([substitute(REPEAT[:22], 2, Random(seed)) for seed in range(7)], SPACERS)
    assert not rejected([REPEAT[:23]] * 7, uneven)


def test_an_array_without_spacers_says_what_to_do():
    with pytest.raises(DataError, match="import_arrays with --fasta"):
        list(filter_arrays([Array("s", "c", 1, 200, 3, REPEAT)]))


def test_mean_identity_is_over_all_pairs():
    assert mean_identity(["AAAA", "AAAA", "AATT"]) == pytest.approx((1 + 0.5 + 0.5) / 3)
    assert mean_identity(["AAAA", "AAAAAAAA"]) == 0.5


def test_mean_identity_of_a_huge_array_is_sampled():
    assert mean_identity(make_spacers(5000, Random(0))) == pytest.approx(0.42, abs=0.03)


def test_tandem_score_leaves_out_the_first_unit():
    flank = "GATTCGCTAGG"
    assert tandem_cover(flank + "AC" * 6 + "T", 10, 10) == (12 / 24, 2)
    assert tandem_cover(flank + "AC" * 5 + "AT", 10, 10) == (0, 0)


def test_triplets_do_not_span_pieces_or_unknown_bases():
    assert commonest_triplet_share(["AAAA", "AC", "GTNAAC"]) == 2 / 3


def test_shared_words_on_either_strand():
    assert shared_words(["ACCGTTAGGG", "TTCTAACGGT"], [], 8) == 0.8
    assert shared_words(["ACCGTTAGACCGTTAG"], [], 8) == 0


def test_open_frame():
    stops_in_every_frame = "TTAATTAATTAA"
    assert 60 <= longest_open_frame(stops_in_every_frame + "GCC" * 20 + stops_in_every_frame) < 75
