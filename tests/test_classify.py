import csv
import io
import random
from dataclasses import replace

import pytest

from crisprsift.core.arrays import Array
from crisprsift.core.subtypes import subtype_of
from crisprsift.formats.cells import names
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayWriter
from crisprsift.models.known_repeats import bundled_repeats
from crisprsift.results.tables import REPEATS
from crisprsift.sequence.dna import reverse_complement
from crisprsift.steps.base import Context
from crisprsift.steps.classification import Classifier
from crisprsift.subtyping.options import ClassifyOptions
from planting import annotated

# Textbook repeats. All are in the training data: the benchmarks measure the model, these its wiring.
KNOWN = {
    "I-E": "GTGTTCCCCGCGCCAGCGGGGATAAACCG",
    "I-F": "GTTCACTGCCGTGTAGGCAGCTAAGAAA",
    "II-A": "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC",
    "III-A": "GATATAAACCTAATTACCTCGAGAGGGGACGGAAAC",
    "V-A": "GTCTAAGAACTTTAAATAATTTCTACTGTTGTAGAT",
}
CLASSIFY_COLUMNS = names(Classifier.columns)
INVENTED = "ACTGGTCATAGCATGCGTACCTAGATCGGTA"


@pytest.fixture(scope="module")
def classifier():
    return Classifier()


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def with_repeats(classifier, arrays):
    """Each array, with its rows of repeats.tsv."""
    repeats = []
    for array in classifier.apply(arrays, Context((), {REPEATS: repeats.append})):
        yield array, list(map(REPEATS.cells, repeats))
        repeats.clear()


def mutated(repeat, rng, edits=2):
    bases = list(repeat)
    for at in rng.sample(range(len(bases)), edits):
        bases[at] = rng.choice("ACGT".replace(bases[at], ""))
    return "".join(bases)


def array_of(copies, consensus=None, start=1, **fields):
    rng = random.Random(start)
    spacers = tuple("".join(rng.choices("ACGT", k=32)) for _ in copies[1:])
    end = start + len("".join([*copies, *spacers])) - 1
    return Array("s", "c", start, end, len(copies), consensus or copies[0], tuple(copies), spacers, **fields)


@pytest.fixture(scope="module")
def arrays():
    rng = random.Random(0)
    repeats = [*KNOWN.values(), INVENTED, *rng.sample(bundled_repeats().repeats, 140)]
    return [
        array_of([repeat, repeat, mutated(repeat, rng), mutated(repeat, rng)], start=1000 * number + 1)
        for number, repeat in enumerate(repeats)
    ]


@pytest.fixture(scope="module")
def table(arrays):
    text = io.StringIO()
    ArrayWriter(text, [*ARRAY_COLUMNS, "note"]).write_all(
        annotated(array, note="mine") for array in arrays[:8]
    )
    return text.getvalue()


def test_textbook_repeats_are_called(classifier):
    calls = list(classifier.classify_repeats(KNOWN.values()))
    assert [call["subtype"] for call in calls] == list(KNOWN)
    assert [call["type"] for call in calls] == ["I", "I", "II", "III", "V"]
    assert {call["novel"] for call in calls} == {"no"}


def test_every_subtype_of_the_model_can_be_called(classifier):
    subtypes = set(classifier.caller.model.members.subtypes)
    examples = {}
    for repeat, label in zip(*bundled_repeats(), strict=True):
        examples.setdefault(subtype_of(label), []).append(repeat)
    repeats = [repeat for own in examples.values() for repeat in own[:20]]
    called = {call["subtype"] for call in classifier.classify_repeats(repeats)}
    assert len(subtypes) == 31
    assert called >= subtypes & set(examples)


def test_a_variant_is_named_only_under_its_own_subtype(classifier):
    typed = [pair for pair in zip(*bundled_repeats(), strict=True) if pair[1] in ("I-F_T", "IV-A1", "VI-B2")]
    calls = list(classifier.classify_repeats(repeat for repeat, _ in typed))
    assert {call["variant"] for call in calls} - {""} == {"I-F_T", "IV-A1", "VI-B2"}
    assert all(subtype_of(call["variant"]) == call["subtype"] for call in calls if call["variant"])


def test_junk_gets_no_call(classifier):
    rng = random.Random(1)
    shuffled = [
        "".join(rng.sample(repeat, len(repeat))) for repeat in rng.sample(bundled_repeats().repeats, 300)
    ]
    assert sum(call["subtype"] != "unassigned" for call in classifier.classify_repeats(shuffled)) <= 2
    odd = ["A", "GTTTC", "N" * 30, "A" * 36, "CAG" * 10, "AT" * 15, "".join(rng.choices("ACGT", k=200))]
    assert {(call["subtype"], call["type"]) for call in classifier.classify_repeats(odd)} == {
        ("unassigned", "")
    }


def test_subtype_follows_the_cutoff_and_type_is_more_lenient(classifier):
    rng = random.Random(2)
    calls = list(
        classifier.classify_repeats(mutated(r, rng, 3) for r in rng.sample(bundled_repeats().repeats, 300))
    )
    for call in calls:
        passes = float(call["probability"]) >= classifier.caller.cutoff
        assert call["subtype"] == (call["best_subtype"] if passes else "unassigned")
        assert call["type"] in ("", call["best_subtype"].split("-")[0])
        assert float(call["runner_up_probability"]) <= float(call["probability"])
        assert call["runner_up"] != call["best_subtype"]
    assert any(call["type"] and call["subtype"] == "unassigned" for call in calls)


def test_key_kmers_stand_where_they_say(classifier):
    for call in classifier.classify_repeats(KNOWN.values()):
        for hit in call["key_kmers"].split(","):
            kmer, position, strand = hit.split(":")
            assert call["repeat"][int(position) - 1 :].startswith(kmer)
            assert strand == ("+" if kmer <= reverse_complement(kmer) else "-")


def test_mirror_image_gets_the_same_answer(classifier, arrays):
    mirrored = with_repeats(classifier, [array.reverse_complement() for array in arrays])
    same = [column for column in CLASSIFY_COLUMNS if column not in ("strand", "key_kmers")]
    for (one, own), (other, others) in zip(with_repeats(classifier, arrays), mirrored, strict=True):
        assert other.strand == {"+": "-", "-": "+", ".": "."}[one.strand]
        pairs = zip([one.annotations, *own], [other.annotations, *others], strict=True)
        for row, mirror in pairs:
            assert [row.get(column) for column in same] == [mirror.get(column) for column in same]


def test_batching_and_threads_change_nothing(classifier, arrays):
    arrays = [replace(array, sample=str(at)) for at, array in enumerate(arrays)]
    together = list(with_repeats(classifier, arrays))
    assert [next(with_repeats(classifier, [array])) for array in arrays] == together
    assert list(with_repeats(Classifier(threads=3), arrays * 4)) == together * 4


def test_a_copy_cut_by_the_contig_end_has_no_say(classifier):
    repeat = KNOWN["I-E"]
    whole, cut = array_of([repeat] * 2), array_of([repeat, repeat, repeat[:9]], flags=("partial_last",))
    assert len({array.probability for array in classifier.classify([whole, cut])}) == 1


def test_novel_needs_a_far_repeat_and_a_sound_array(classifier):
    array = array_of([INVENTED] * 4)
    duplicated = replace(array, spacers=(*array.spacers[:2], array.spacers[0]))
    valid, *others = classifier.classify(
        [
            annotated(array, validity="0.990"),
            annotated(array, validity="0.600"),
            annotated(duplicated, validity="0.990"),
            annotated(array_of([INVENTED] * 3), validity="0.990"),
        ]
    )
    assert valid.annotations["novel"] == "yes"
    assert [each.annotations["novel"] for each in others] == ["no"] * 3
    assert int(valid.annotations["edit_distance"]) > 6
    assert valid.annotations["closest_strain"] == valid.annotations["strain_edit_distance"] == ""


def test_an_import_without_copies_is_called_from_its_consensus(classifier):
    [array] = classifier.classify([replace(array_of([KNOWN["I-F"]] * 3), repeats=(), spacers=())])
    assert array.subtype == "I-F"


def test_bundled_strains(classifier):
    [call] = classifier.classify_repeats([KNOWN["III-A"]])
    assert call["closest_strain"].startswith("Streptococcus thermophilus")
    assert (call["strain_subtype"], call["strain_edit_distance"]) == ("III-A", "0")


def test_an_earlier_result_serves_as_reference(tmp_path, tool, table):
    reference = tmp_path / "arrays.tsv"
    tool("classify", "-o", reference, stdin=table)
    classifier = Classifier(ClassifyOptions(reference=reference))
    near, far = classifier.classify_repeats([reverse_complement(INVENTED[:-2]), bundled_repeats().repeats[0]])
    assert (near["closest_strain"], near["strain_accession"], near["strain_location"]) == (
        "s",
        "c",
        "5001-5220",
    )
    assert (near["closest_repeat"], near["edit_distance"], near["novel"]) == (INVENTED, "2", "no")
    assert int(far["edit_distance"]) > 6
    assert (far["closest_strain"], far["novel"]) == ("", "no")


def test_featurized_input_gives_the_same_bytes(tmp_path, tool, table):
    direct = tool("classify", "--repeats-output", tmp_path / "repeats.tsv", stdin=table).stdout
    features = tool("featurize", "--triplets", stdin=table).stdout
    assert tool("classify", stdin=features).stdout == direct
    assert list(rows(direct)[0]) == [*ARRAY_COLUMNS, "note", *CLASSIFY_COLUMNS]
    per_repeat = tool("classify", "--per-repeat", stdin=features).stdout
    assert per_repeat == (tmp_path / "repeats.tsv").read_text()
    assert tuple(rows(per_repeat)[0]) == REPEATS.names
    assert sum(int(row["repeat_count"]) for row in rows(per_repeat)) == 8 * 4

    lines = features.splitlines(keepends=True)
    assert "one row for each" in tool("classify", stdin="".join(lines[:2] + lines[3:]), exit_code=1).stderr
    assert tool("classify", stdin=features.replace("\t0\t", "\t2\t")).stdout != direct


def test_the_wrong_k_is_refused(tool, table):
    done = tool("classify", stdin=tool("featurize", "-k", 4, stdin=table).stdout, exit_code=1)
    assert "k = 4" in done.stderr
    assert done.stdout == ""


def test_a_list_keeps_its_order_duplicates_and_columns(tool):
    text = f"repeat,subtype\n{KNOWN['V-A']},a\n{KNOWN['I-E']},b\n{KNOWN['V-A']},c\n"
    calls = rows(tool("classify", "--repeats", "-", stdin=text).stdout)
    assert next(iter(calls[0])) == "repeat"
    assert [(call["subtype"], call["input_subtype"]) for call in calls] == [
        ("V-A", "a"),
        ("I-E", "b"),
        ("V-A", "c"),
    ]


def test_no_arrays_give_a_header(tool, table):
    assert len(tool("classify", stdin=table.splitlines(keepends=True)[0]).stdout.splitlines()) == 1


def test_novel_goes_by_the_distance_that_is_shown(classifier):
    rng = random.Random(0)
    repeats = []
    for repeat in rng.sample(bundled_repeats().repeats, 60):
        for _ in range(rng.randint(3, 8)):
            repeat = mutated(repeat, rng)
        repeats.append(repeat)

    calls = list(classifier.classify_repeats(repeats))

    assert {"6", "7"} <= {call["edit_distance"] for call in calls}
    assert all((call["novel"] == "yes") == (int(call["edit_distance"]) > 6) for call in calls)
