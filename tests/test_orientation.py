import csv
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisprsift.core.arrays import Array
from crisprsift.core.findings import CasEvidence, StrandCall, SubtypeCall, opposite
from crisprsift.formats.samples import Sample
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter
from crisprsift.orientation import call_arrays, call_repeats, repeat_strands, settle_strands
from crisprsift.orientation.families import group_repeats
from crisprsift.orientation.shapes import Ends, array_features, real_ends
from crisprsift.pipeline import Pipeline
from crisprsift.results.merging import merge_results
from crisprsift.sequence.dna import reverse_complement
from crisprsift.steps.classification import Classifier
from crisprsift.training.orientation import TAG_VOTE, VERIFIED_VOTE, Evidence, Locus, Vote, train
from planting import change, interleave, make_spacers

# As transcribed.
S_PYOGENES = "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC"
S_THERMOPHILUS = "GTTTTTGTACTCTCAAGATTTAAGTAACTGTACAAC"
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
# Made up: its words lean neither way.
UNKNOWN = "GCTATGACCTAGCATTCGAGTACGGATCAATCTGCA"


def dna(draw, length, letters="ACGT"):
    return "".join(draw.choices(letters, k=length))


def make_array(consensus, last=None, left="", right="", flags=(), spacers=("ACGT" * 8,) * 4):
    repeats = (consensus,) * len(spacers) + (last or consensus,)
    length = sum(map(len, repeats + spacers))
    return Array("s", "c", 1, length, len(repeats), consensus, repeats, spacers, left, right, flags)


def predict_strands(arrays):
    return [call.strand for call in call_arrays(arrays)]


def worn(consensus, **fields):
    """An array whose shape alone says `+`."""
    return replace(
        make_array(consensus, change(consensus, 3, 9, 15, 20, 25), "AATT" * 25, "ACGT" * 25), **fields
    )


def with_genes(array, *systems, **fields):
    cas = CasEvidence(systems[0], distance=100, strand="-", systems=systems)._replace(**fields)
    return replace(array, cas=cas, transcription=StrandCall(".", 0.5))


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
    assert repeat_strands([KNOWN["V-A"]] * 2, ["V-A", "V-E"]) == ["+", "."]


@pytest.mark.parametrize(
    "repeat", [S_THERMOPHILUS, S_THERMOPHILUS[2:-1], f"CA{S_THERMOPHILUS}G", change(S_THERMOPHILUS, 18)]
)
def test_a_verified_repeat_and_its_near_matches_outweigh_the_shape(repeat):
    (call,) = call_arrays([worn(reverse_complement(repeat))])
    assert (call.strand, call.basis[0]) == ("-", "verified_repeat")
    assert "array_shape" not in call.basis


def test_the_shape_of_a_ii_c_array_is_not_used():
    assert predict_strands(
        [worn(UNKNOWN, sample=s, subtyping=SubtypeCall(s, s)) for s in ("II-A", "II-C")]
    ) == ["+", "."]


def test_the_worn_end_and_the_leader_orient_a_palindrome():
    array = make_array(PALINDROME, PALINDROME[:-5] + "TTTTT", left="AATT" * 25, right="ACGT" * 25)
    assert predict_strands([array, array.reverse_complement(), make_array(PALINDROME)]) == ["+", "-", "."]


def test_a_copy_cut_by_the_contig_is_not_worn():
    array = make_array(PALINDROME, PALINDROME[:12], flags=("partial_last",))
    assert not array_features([array], real_ends([array]))[0, :2].any()


def test_an_end_at_an_insertion_or_a_gap_is_no_end():
    def part(start, whole=(1000, 3270)):
        return worn(E_COLI, start=start, end=start + 270, flags=("interrupted",), whole_range=whole)

    arrays = [part(3000), part(1000), part(1000, None), worn(E_COLI, left_flank="N" * 60 + "ACGT" * 10)]
    assert real_ends(arrays) == [Ends(False, True), Ends(True, False), Ends(False, False), Ends(False, True)]
    assert [call.leader for call in call_arrays(arrays)] == ["", "AATT" * 25, "", ""]


def test_the_halves_of_a_split_array_agree():
    draw = random.Random(4)
    left, right = (interleave([S_THERMOPHILUS] * 7, make_spacers(6, draw, 30)) for _ in range(2))
    sequence = dna(draw, 300) + left + dna(draw, 1300) + right + dna(draw, 300)
    first, second = Pipeline().analyse_contigs([("c", sequence)])
    assert (first.strand, second.strand) == ("+", "+")
    assert (first.transcription.leader, second.transcription.leader) == (sequence[200:300], "")


def test_the_leader_reads_as_it_is_transcribed():
    array = make_array(E_COLI, left="AAAACG", right="CCCCTA")
    cut = replace(array, flags=("contig_start",))
    arrays = [
        array,
        array.reverse_complement(),
        cut,
        cut.reverse_complement(),
        make_array(UNKNOWN, left="AC"),
    ]
    assert [call.leader for call in call_arrays(arrays)] == ["AAAACG", "AAAACG", "", "", ""]


@pytest.mark.parametrize(
    "sister", [UNKNOWN, UNKNOWN[2:] + "GG", change(UNKNOWN, 8, 17, 26), UNKNOWN[:15] + UNKNOWN[17:]]
)
def test_a_sister_array_on_either_strand_follows_within_its_sample(sister):
    silent = make_array(reverse_complement(sister))
    calls = call_arrays([worn(UNKNOWN), silent, replace(silent, sample="other")])
    assert [call[::2] for call in calls] == [("+", ("array_shape",)), ("-", ("sister_arrays",)), (".", ())]
    assert calls[0].probability == calls[1].probability


def test_sisters_whose_shapes_conflict_get_no_strand():
    against = worn(reverse_complement(UNKNOWN))
    assert predict_strands([against]) == ["+"]
    assert predict_strands([worn(UNKNOWN), against]) == [".", "."]


def test_families_are_found_among_thousands_of_repeats():
    draw = random.Random(3)
    centres = [dna(draw, 32) for _ in range(3000)]
    relatives = [reverse_complement(change(each, *draw.sample(range(32), 2))[1:]) for each in centres]
    groups = group_repeats(centres + relatives)
    assert groups[:3000] == [(family, -sign) for family, sign in groups[3000:]]
    assert len({family for family, _ in groups}) == 3000


def test_a_near_palindrome_is_not_aligned_with_its_relatives():
    one, other = change(PALINDROME, 5), change(PALINDROME, 5, 10)
    families = [family for family, _ in group_repeats([one, reverse_complement(one), other])]
    assert families[0] == families[1] != families[2]


def test_reliable_genes_settle_a_whole_family():
    near = with_genes(make_array(UNKNOWN), "II-A")
    far = replace(near.reverse_complement(), cas=CasEvidence(""))
    settled = list(settle_strands([near, far]))
    assert [array.transcription[::2] for array in settled] == [
        ("-", ("cas_genes",)),
        ("+", ("sister_arrays",)),
    ]
    assert list(settle_strands(settled)) == settled


@pytest.mark.parametrize(
    ("systems", "fields"),
    [
        (["I-A"], {}),
        (["II-C"], {}),
        (["II-A", "III-B"], {}),
        (["II-A"], {"agreement": "disagree"}),
        (["II-A"], {"distance": 50_000}),
        (["II-A"], {"strand": ""}),
    ],
)
def test_other_genes_say_nothing(systems, fields):
    array = make_array(UNKNOWN)
    assert call_arrays([with_genes(array, *systems, **fields)]) == call_arrays([array])


def test_genes_leave_a_strand_that_classify_did_not_call():
    typed = with_genes(make_array(E_COLI), "I-E")
    arrays = [replace(typed, transcription=None), replace(typed, transcription=StrandCall("-"))]
    assert list(settle_strands(arrays)) == arrays


@pytest.mark.parametrize("threads", [1, 2])
def test_classify_pools_a_sample_that_spans_batches(threads):
    others = [replace(make_array(UNKNOWN), sample=f"other{at}") for at in range(100)]
    sample = [make_array(UNKNOWN), *[make_array(E_COLI)] * 400, worn(UNKNOWN)]
    classifier = Classifier(threads=threads)
    alone = list(classifier.classify(sample))
    assert alone[0].strand == "+"
    assert list(classifier.classify(others + sample))[100:] == alone


def test_after_cas_typing_classify_and_the_repeats_agree(tmp_path, tool):
    def write(name, arrays):
        with open(tmp_path / name, "w") as file:
            columns = [*ARRAY_COLUMNS, *arrays[0].annotations]
            ArrayWriter(file, columns).write_all(arrays)
        return tmp_path / name

    def strands(name):
        with open(tmp_path / name) as file:
            rows = csv.DictReader(file, delimiter="\t")
            return {
                (row["sample"], row["strand"], row["strand_probability"], row["strand_basis"]) for row in rows
            }

    found = [
        replace(make_array(UNKNOWN, change(UNKNOWN, 3)), sample=name) for name in ('"typed\t', "untyped")
    ]
    found = [replace(array, repeats=(array.repeats[-1], *array.repeats[1:])) for array in found]
    tool(
        "classify", write("found", found), "-o", tmp_path / "called", "--repeats-output", tmp_path / "repeats"
    )
    first, second = ArrayReader(tmp_path / "called")
    cas = with_genes(first, "II-A").cas.compared_with(first.subtype)
    typed = write(
        "typed", list(settle_strands([replace(first, cas=cas), replace(second, cas=CasEvidence(""))]))
    )
    assert strands("typed") != strands("called") == strands("repeats")
    assert tool("classify", typed).stdout == typed.read_text()
    merge_results([typed, tmp_path / "repeats"], tmp_path / "merged")
    assert strands("merged/repeats.tsv") == strands("merged/arrays.tsv") == strands("typed")


def test_a_mirrored_array_keeps_a_right_call(examples):
    arrays = list(Pipeline().analyse([Sample("s", examples / "A.aeolicus.fna")]))
    mirrored = [array.reverse_complement(array.contig_length) for array in arrays]
    assert all(array.transcription.leader for array in arrays)
    assert call_arrays(mirrored) == [array.transcription for array in mirrored]


def test_a_row_with_only_a_consensus():
    assert predict_strands([Array("s", "c", 1, 500, 0, reverse_complement(E_COLI))]) == ["-"]


def letters(least, most):
    return st.text("ACGTN", min_size=least, max_size=most)


@given(letters(1, 50), letters(1, 50), letters(0, 100), letters(0, 100), st.lists(letters(1, 40), min_size=1))
def test_mirror_images_get_exactly_opposite_calls_in_any_batch(consensus, last, left, right, spacers):
    array = make_array(consensus, last, left, right, spacers=tuple(spacers))
    sample = [array, make_array(consensus[1:] + "A", right=left), make_array(E_COLI)]
    mirrored = [each.reverse_complement() for each in reversed(sample)]
    *calls, _ = call_arrays([*mirrored, replace(array, sample="other")])
    assert [call._replace(strand=opposite(call.strand)) for call in reversed(calls)] == call_arrays(sample)


def test_training_spreads_one_vote_through_a_family_and_skips_thin_subtypes():
    draw = random.Random(2)

    def family(centre):
        places = (draw.randrange(len(centre)) for _ in range(40))
        return [centre[:at] + draw.choice("ACGT") + centre[at + 1 :] for at in places]

    centres = [dna(draw, 32) for _ in range(4)]
    typed = [Vote(reverse_complement(repeat), "I-E", 0) for repeat in family(centres[0])]
    typed += [Vote(reverse_complement(repeat), "I-B", -TAG_VOTE) for repeat in family(centres[1])]
    typed += [Vote(repeat, "V-E", 0) for repeat in family(centres[2])]
    loci = [Locus(make_array(centres[0], centres[0][:-4] + "NNNN"), "I-E", "+")] * 5
    loci += [Locus(make_array(centres[1], centres[1][:-4] + "NNNN"), "I-B", strand) for strand in "++-"]
    typed += [Vote(repeat, "I-F", 0) for repeat in family(centres[3])]
    model = train(Evidence([Vote(centres[0], "I-E", VERIFIED_VOTE)], typed, loci, family(centres[3])))
    calls = call_repeats(centres, model=model)
    assert [call.strand for call in calls] == ["+", "+", ".", "+"]
    assert ["verified_repeat" in call.basis for call in calls] == [True, False, False, False]
    assert model.gene_subtypes.tolist() == ["I-E"]
    assert model.thin_subtypes.tolist() == ["V-E"]
    assert model.array_weights[0] > 0


def test_training_names_a_missing_source(tool, tmp_path):
    done = tool("train_model", "strand", tmp_path, "-o", tmp_path / "model", exit_code=1)
    assert "oriented.tsv" in done.stderr
    assert not (tmp_path / "model").exists()
