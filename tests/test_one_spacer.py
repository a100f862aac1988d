from random import Random

import pytest

from crisprsift.detection import DetectionOptions
from crisprsift.pipeline import Pipeline, Settings
from planting import E_COLI_REPEAT, OTHER_REPEAT, REPEAT, change, contig, make_spacers

SPACER = make_spacers(1, Random(1))
LONG = ("long", contig([REPEAT] * 8, make_spacers(7, Random(2))))


def arrays(*contigs, one_spacer=True):
    settings = Settings(detection=DetectionOptions(one_spacer=one_spacer))
    return {array.contig: array for array in Pipeline(settings).analyse_contigs(contigs)}


def pair(first, second=None, seed=1):
    return "pair", contig([first, second or first], SPACER, seed=seed)


@pytest.mark.parametrize("seed", range(5))
def test_a_known_repeat_is_enough(seed):
    found = arrays(pair(E_COLI_REPEAT, seed=seed))["pair"]
    assert (found.flags, found.subtype) == (("one_spacer",), "I-E")
    assert abs(found.start - 301) <= 2
    assert SPACER[0][2:-2] in found.spacers[0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_longer_array_gives_the_repeat_and_its_boundaries(order):
    found = arrays(*[pair(REPEAT, change(REPEAT, 24, 27, 28, 31)), LONG][::order])["pair"]
    assert (found.start, found.consensus, list(found.spacers)) == (301, REPEAT, SPACER)
    assert found.flags == ("degenerate_last", "one_spacer")


def test_other_pairs_are_not_reported():
    assert list(arrays(pair(REPEAT))) == []
    assert list(arrays(pair(OTHER_REPEAT), LONG)) == ["long"]


def test_it_is_off_by_default():
    assert list(arrays(pair(REPEAT), LONG, one_spacer=False)) == ["long"]
