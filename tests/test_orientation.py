import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisprsift.core.arrays import Array
from crisprsift.orientation.model import array_features, bundled_model, predict_strands, repeat_strands
from crisprsift.sequence.dna import reverse_complement
from crisprsift.training.orientation import TAG_VOTE, VERIFIED_VOTE, Evidence, Locus, Vote, train

# As transcribed.
S_PYOGENES = "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC"
E_COLI = "GAGTTCCCCGCGCCAGCGGGGATAAACCG"
KNOWN = {
    "I-B": "GTTCCTAATGTACCGTGTGGAGTTGAAAC",
    "I-C": "GTCGCACTCTTCATGGGTGCGTGGATTGAAAT",
    "I-E": E_COLI,
    "I-F": "GTTCACTGCCGTATAGGCAGCTAAGAAA",
    "II-A": S_PYOGENES,
    "II-C": "GTTTTAGTCCCTTTTTAAATTTCTTTATGGTAAAAT",
    "III-A": "GATCGATACCCACCCCGAAGAAAAGGGGACGAGAAC",
    "V-A": "GTCTAAGAACTTTAAATAATTTCTACTGTTGTAGAT",
    "VI-A": "GATTTAGACTACCCCAAAAACGAAGGGGACTAAAAC",
}
PALINDROME = "GTCAGTACCATGCAGCTGCATGGTACTGAC"


def dna(draw, length, letters="ACGT"):
    return "".join(draw.choices(letters, k=length))


def make_array(consensus, last=None, left="", right="", flags=(), spacers=("ACGT" * 8,) * 4):
    repeats = (consensus,) * len(spacers) + (last or consensus,)
    length = sum(map(len, repeats + spacers))
    return Array("s", "c", 1, length, len(repeats), consensus, repeats, spacers, left, right, flags)


@pytest.mark.parametrize("subtype", KNOWN)
def test_well_studied_repeats_read_as_transcribed(subtype):
    repeat = KNOWN[subtype]
    assert repeat_strands([repeat, reverse_complement(repeat)], [subtype] * 2) == ["+", "-"]


def test_random_sequence_is_seldom_called():
    draw = random.Random(1)
    assert repeat_strands([dna(draw, 32) for _ in range(500)]).count(".") > 450


def test_nothing_to_go_on():
    assert repeat_strands([PALINDROME, "N" * 30, "A"]) == [".", ".", "."]
    assert repeat_strands([]) == predict_strands([]) == []


def test_an_unlearnt_subtype_is_not_called_from_its_repeat():
    assert predict_strands([make_array(S_PYOGENES)], ["II-A"]) == ["+"]
    assert predict_strands([make_array(S_PYOGENES)], ["II-B"]) == ["."]


def test_the_worn_end_and_the_leader_orient_a_palindrome():
    array = make_array(PALINDROME, PALINDROME[:-5] + "TTTTT", left="AATT" * 25, right="ACGT" * 25)
    assert predict_strands([array, array.reverse_complement(), make_array(PALINDROME)]) == ["+", "-", "."]


def test_a_copy_cut_by_the_contig_is_not_worn():
    assert not array_features([make_array(PALINDROME, PALINDROME[:12], flags=("partial_last",))]).any()


def test_a_row_with_only_a_consensus():
    assert predict_strands([Array("s", "c", 1, 500, 0, reverse_complement(E_COLI))]) == ["-"]


def letters(least, most):
    return st.text("ACGTN", min_size=least, max_size=most)


@given(letters(1, 50), letters(1, 50), letters(0, 100), letters(0, 100), st.lists(letters(1, 40), min_size=1))
def test_mirror_images_get_exactly_opposite_odds_in_any_batch(consensus, last, left, right, spacers):
    array = make_array(consensus, last, left, right, spacers=tuple(spacers))
    model = bundled_model()
    together = model.log_odds([make_array(E_COLI), array.reverse_complement(), array])
    assert together[2] == -together[1] == model.log_odds([array])[0]


def test_training_spreads_one_vote_through_a_family_and_skips_thin_subtypes():
    draw = random.Random(2)

    def family(centre):
        places = (draw.randrange(len(centre)) for _ in range(40))
        return [centre[:at] + draw.choice("ACGT") + centre[at + 1 :] for at in places]

    centres = [dna(draw, 32) for _ in range(3)]
    typed = [Vote(reverse_complement(repeat), "I-E", 0) for repeat in family(centres[0])]
    typed += [Vote(reverse_complement(repeat), "I-B", -TAG_VOTE) for repeat in family(centres[1])]
    typed += [Vote(repeat, "V-E", 0) for repeat in family(centres[2])]
    loci = [Locus(make_array(centre, centre[:-4] + "NNNN"), "", "") for centre in centres[:2]]
    model = train(Evidence([Vote(centres[0], "I-E", VERIFIED_VOTE)], typed, loci))
    assert np.all(model.repeat_log_odds(centres[:2]) > 2)
    assert model.thin_subtypes.tolist() == ["V-E"]
    assert model.array_weights[0] > 0


def test_training_names_a_missing_source(tool, tmp_path):
    done = tool("train_model", "strand", tmp_path, "-o", tmp_path / "model", exit_code=1)
    assert "oriented.tsv" in done.stderr
    assert not (tmp_path / "model").exists()
