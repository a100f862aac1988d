"""What docs/api.md promises beyond its examples."""

import io
from dataclasses import replace
from random import Random

import pytest

import crisprsift as cs
from made_up_result import PLUS
from planting import E_COLI_REPEAT, contig, dna, make_spacers

SEQUENCE = contig([E_COLI_REPEAT] * 6, make_spacers(5, Random(0)))


@pytest.fixture(scope="module")
def pipeline():
    return cs.Pipeline()


def exported(arrays, format):
    stream = io.StringIO()
    cs.EXPORTERS[format](arrays, stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("step", "tool", "column"),
    [
        ("filtering", "filter_arrays", None),
        ("validation", "rf_validate", "validity"),
        ("classification", "classify", "subtype"),
    ],
)
def test_a_step_set_to_none_is_left_out(step, tool, column, examples, tmp_path):
    pipeline = cs.Pipeline(cs.Settings(**{step: None}))
    pipeline.run(cs.collect_samples([examples]), tmp_path)
    assert f'"{tool}"' not in (tmp_path / "run.json").read_text()
    assert column not in cs.ArrayReader(tmp_path / "arrays.tsv").columns
    assert (tmp_path / "report.html").exists()
    [array] = pipeline.analyse_contigs([("c", SEQUENCE)])
    assert column not in array.annotations


def test_without_a_filter_its_rejects_go_on():
    element = [("e", contig(["CGTCATTCCCGCGCAGGCGGGAATCTAG"] * 4, make_spacers(3, Random(1))))]
    assert cs.Pipeline(cs.Settings(validation=None)).analyse_contigs(element) == []
    assert len(cs.Pipeline(cs.Settings(filtering=None, validation=None)).analyse_contigs(element)) == 1
    with pytest.raises(cs.UsageError, match="detection can't be left out"):
        cs.Pipeline(cs.Settings(detection=None))


def test_a_mirrored_array_is_that_of_the_mirrored_contig(pipeline):
    [array] = pipeline.analyse_contigs([("c", SEQUENCE)])
    [other] = pipeline.analyse_contigs([("c", SEQUENCE[::-1].translate(str.maketrans("ACGT", "TGCA")))])
    mirrored = array.reverse_complement(len(SEQUENCE))
    assert {array.strand, mirrored.strand} == {"+", "-"}
    assert exported([mirrored], "spacers") == exported([other], "spacers")
    assert set(mirrored.subtyping.key_kmers) == set(other.subtyping.key_kmers)
    assert exported([mirrored], "spacers").split("\n")[1::2] == exported([array], "spacers").split("\n")[1::2]


def test_mirroring_turns_the_genes_too():
    assert PLUS.reverse_complement(2000).cas.genes[0] == ("cas2", 1521, 1600, "+")
    assert PLUS.reverse_complement(2000).reverse_complement(2000) == PLUS


@pytest.mark.parametrize("names", [("a", "a"), ("contig 1", "contig 2")])
def test_contigs_in_memory_need_names_of_their_own(names, pipeline):
    for search in (pipeline.analyse_contigs, cs.find_in_contigs):
        with pytest.raises(cs.DataError, match="2 contigs are named"):
            search([(name, SEQUENCE) for name in names])


def test_contigs_in_memory_are_read_as_a_file_is(pipeline):
    clean = pipeline.analyse_contigs([("c", SEQUENCE)])
    assert pipeline.analyse_contigs(iter([("c a description", SEQUENCE.lower().replace("t", "u"))])) == clean
    assert pipeline.analyse_contigs([]) == cs.find_in_contigs([]) == []
    for bad in [("a\nb", SEQUENCE)], [("a", "ACGT\n>b\n" + SEQUENCE)], [("a", "MEFIL")], [("", SEQUENCE)]:
        with pytest.raises(cs.DataError):
            pipeline.analyse_contigs(bad)


def test_one_spacer_goes_by_the_validation_that_is_set():
    random = Random(3)
    repeat = dna(33, random)
    contigs = [(f"c{n}", contig([repeat] * n, make_spacers(n - 1, random), seed=n)) for n in (5, 2)]
    settings = cs.Settings(detection=cs.DetectionOptions(one_spacer=True))
    assert [array.n_repeats for array in cs.Pipeline(settings).analyse_contigs(contigs)] == [5, 2]
    strict = replace(settings, validation=cs.ValidationOptions(min_validity=1))
    assert cs.Pipeline(strict).analyse_contigs(contigs) == []
