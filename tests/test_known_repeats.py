import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from crisprsift.models.known_repeats import bundled_index, bundled_repeats
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.repeat_index import RepeatIndex


def distances(queries, repeats):
    """Forward and reverse; an N matches nothing, not even an N."""
    repeats = [repeat.replace("N", "?") for repeat in repeats]
    strands = queries, list(map(reverse_complement, queries))
    return np.array([cdist(strand, repeats, scorer=Levenshtein.distance) for strand in strands])


def mutated(repeat, edits, rng):
    for _ in range(edits):
        at = rng.randrange(len(repeat))
        repeat = repeat[:at] + rng.choice(["", *"ACGTN", "AC"]) + repeat[at + 1 :]
    return repeat


@given(
    st.lists(st.text("ACGTN", min_size=1, max_size=90), min_size=1, max_size=20),
    st.lists(st.text("ACGTN", max_size=90), min_size=1, max_size=5),
)
def test_search_agrees_with_comparing_every_pair(repeats, queries):
    expected = distances(queries, repeats).min(axis=0)
    assert RepeatIndex(repeats).nearest(queries) == list(
        zip(expected.argmin(1), expected.min(1), strict=True)
    )


def test_search_of_the_bundled_repeats_is_exact_near_and_far():
    rng, index = random.Random(0), bundled_index()
    queries = [mutated(rng.choice(index.repeats), edits % 16, rng) for edits in range(160)]
    both = distances(queries, index.repeats)
    found = index.neighbours(queries)
    assert (found.distance == both.min(axis=(0, 2))).all()
    assert (found.nearest == both.min(axis=0).argmin(axis=1)).all()
    ties = (both == found.distance[:, None]).sum(axis=0)
    assert (found.votes == ties @ (np.array(index.labels)[:, None] == index.label_names)).all()
    assert index.nearest(list(map(reverse_complement, queries))) == index.nearest(queries)


def test_nothing_is_found_beyond_the_limit():
    index = RepeatIndex(["GTTTCAATCCACGCGCCCGTGAAGGGCGCGAC"])
    found = index.neighbours(["GTTTCAATCCACGCGCCCGTGAAGGGCGC"] * 2, limit=[2, 3])
    assert found.nearest.tolist() == [-1, 0]


def test_bundled_repeats_keep_their_variants():
    repeats, subtypes = bundled_repeats()
    assert len(set(repeats)) == len(subtypes) == 20_142
    assert {"I-E", "I-F_T", "IV-A1"} <= set(subtypes)


@pytest.mark.parametrize("repeats", [[], [""], ["A" * 1001]])
def test_an_index_refuses_what_it_cannot_hold(repeats):
    with pytest.raises(ValueError, match="repeat"):
        RepeatIndex(repeats)
