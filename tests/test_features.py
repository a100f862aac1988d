import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisprsift.core.arrays import Array
from crisprsift.formats.table import ARRAY_COLUMNS
from crisprsift.sequence.dna import canonical, gc_content, reverse_complement
from crisprsift.sequence.features import FeatureSet
from crisprsift.steps.features import Featurize
from crisprsift.subtyping.options import FeatureOptions

REPEAT, VARIANT = "GTCGCACTCCGCAAGGAGTGCGTGGATTGAAAC", "GTCGCACTCCGCAAGGAGTGCGTGGATTGAAAT"
ARRAY = Array("s", "c", 1, 119, 3, REPEAT, (VARIANT, REPEAT, REPEAT), ("A" * 10, "C" * 10))


def featurized(array, **options):
    text = io.StringIO()
    Featurize(FeatureOptions(**options)).write([array], ARRAY_COLUMNS, text)
    return list(csv.DictReader(text.getvalue().splitlines(), delimiter="\t"))


@given(st.text("ACGTN", min_size=1, max_size=60), st.integers(3, 6), st.booleans())
def test_features_follow_their_definition(repeat, k, canonical_only):
    feature_set = FeatureSet(k, canonical_only)
    length, gc, palindromic, *counts = feature_set([repeat])[0].tolist()
    mirror = reverse_complement(repeat)
    words = Counter(strand[at : at + k] for strand in (repeat, mirror) for at in range(len(repeat) - k + 1))
    assert length == len(repeat)
    assert gc == pytest.approx(gc_content(repeat), abs=6e-5)
    paired = sum(a == b != "N" for a, b in zip(repeat, mirror, strict=True))
    assert palindromic == pytest.approx(paired / len(repeat), abs=6e-5)
    assert {kmer: count for kmer, count in zip(feature_set.kmers, counts, strict=True) if count} == {
        word: count
        for word, count in words.items()
        if "N" not in word and (word == canonical(word) or not canonical_only)
    }


def test_a_row_for_each_distinct_repeat_the_commonest_first():
    rows = featurized(ARRAY, k=7)
    assert [(row["repeat"], row["repeat_count"]) for row in rows] == [(REPEAT, "2"), (VARIANT, "1")]
    assert sum(column.startswith("kmer_") for column in rows[0]) == 4**7
    assert rows[0]["kmer_GTCGCAC"] == rows[0]["kmer_GTGCGAC"] == "1"


def test_triplets_are_shares():
    row = featurized(ARRAY, triplets=True)[0]
    shares = [float(cell) for column, cell in row.items() if column.startswith("triplet_")]
    assert len(shares) == 32
    assert sum(shares) == pytest.approx(1, abs=0.002)


def test_an_import_without_copies_stands_on_its_consensus():
    [row] = featurized(Array("s", "c", 1, 500, 8, REPEAT))
    assert (row["repeat"], row["repeat_count"]) == (REPEAT, "8")


def test_k_out_of_range_is_bad_usage(tool):
    assert "at most 7" in tool("featurize", "--k", 8, exit_code=2).stderr
