"""One call for each array, and the tables that carry it, on made-up systems."""

import csv
import random
from dataclasses import replace

import pytest

from crisprsift.cas.calls import MAX_OPERONS, settle_calls
from crisprsift.core.arrays import Array
from crisprsift.core.findings import FOREIGN_OPERON, SubtypeCall
from crisprsift.core.subtypes import type_of
from crisprsift.formats.systems import GENE, SYSTEM
from crisprsift.steps.remnants import SecondLook
from made_up_genes import CAS9, I_C, III_B, described, genes, systems
from made_up_result import MARKUP, REPEAT, write_table

I_E = "cas3 cas8e:I-E cse2:I-E cas7:I-E cas5:I-E cas1 cas2"


def array(start, repeat, contig="c"):
    """`repeat` is a clear subtype, or the likeliest ones with `?` between."""
    best, is_unsure, runner_up = repeat.partition("?")
    call = SubtypeCall(
        "unassigned" if is_unsure else best, best, 0.5 if is_unsure else 0.99, "" if is_unsure else type_of(best),
        runner_up=runner_up, runner_up_probability=0.3 if runner_up else 0,
    )  # fmt: skip
    return Array("s", contig, start, start + 499, 8, "ACGT", subtyping=call, contig_length=100_000)


def settled(arrays, found, families=None):
    return settle_calls(arrays, families or range(len(arrays)), found, 20_000, {})


def calls(*given):
    return [
        (",".join(each.call), ",".join(each.verdict.basis), len(each.cas.system_ids))
        for each in settled(*given)
    ]


@pytest.mark.parametrize(
    ("operon", "start", "repeat", "expected"),
    [
        (I_C, 9101, "I-C", ("I-C", "repeat,genes_nearby", 1)),
        (I_C, 9101, "I-B?", ("I-C", "genes_nearby", 1)),
        (I_C, 9101, "I-B", ("I-C", "genes_nearby", 1)),
        (I_C, 20_000, "I-F", ("I-F", "repeat", 0)),
        (I_C, 70_000, "I-C", ("I-C", "repeat,system_elsewhere", 1)),
        (I_C, 70_000, "II-A?I-C", ("I-C", "system_elsewhere", 1)),
        (I_C, 70_000, "II-A?", ("unassigned", "", 0)),
        (f"{I_C} {III_B}", 13_101, "I-C", ("I-C,III-B", "repeat,genes_nearby", 2)),
        (f"{I_C} {III_B}", 70_000, "III-B?I-C", ("I-C,III-B", "system_elsewhere", 2)),
        ("cas10:III-A/III-D csm3:III-A/III-D", 7101, "III-B?", ("III", "genes_nearby", 1)),
        ("cas1 cas2", 7101, "I-B", ("I-B", "repeat", 1)),
    ],
)
def test_a_call_and_its_basis(operon, start, repeat, expected):
    assert calls([array(start, repeat)], systems(genes(operon))) == [expected]


def test_a_clear_repeat_near_a_foreign_operon_is_an_orphan():
    own, orphan = settled([array(12_101, "I-E"), array(24_000, "I-F")], systems(genes(I_E)))
    assert (own.call, own.cas.agreement) == (("I-E",), "agree")
    assert (orphan.call, orphan.cas.agreement, orphan.cas.system_ids) == (("I-F",), FOREIGN_OPERON, ())


def test_a_sister_passes_on_its_systems_in_any_order():
    arrays, found = [array(9101, "II-A?"), array(1, "II-A?", "other")], systems(genes(I_C))
    expected = [("I-C", "genes_nearby", 1), ("I-C", "sister_array", 1)]
    assert calls(arrays, found, [0, 0]) == expected
    assert calls(arrays[::-1], found, [0, 0]) == expected[::-1]


def test_unsure_sisters_agree():
    found = [*systems(genes(I_C)), *systems(genes(I_E), contig="d")]
    sisters = [
        array(at, repeat, "other") for at, repeat in ((1, "I-C?I-E"), (1001, "I-E?I-C"), (2001, "I-E?"))
    ]
    assert {call for call, _, _ in calls(sisters, found, [0, 0, 0])} == {"I-E"}


def test_a_stray_array_goes_to_the_system_that_has_none():
    operon = genes(f"{CAS9} cas1 cas2 csn2:II-A")
    found = [*systems(operon), *systems(operon, contig="bare")]
    _, stray = settled([array(9101, "II-A"), array(1, "II-A", "other")], found)
    assert stray.cas.system_ids == ("s:bare:5001-9000",)


def test_in_a_mixture_other_contigs_settle_nothing():
    found = [each for at in range(MAX_OPERONS + 1) for each in systems(genes(I_C), contig=f"c{at}")]
    assert calls([array(1, "I-C?", "other")], found) == [("unassigned", "", 0)]
    assert calls([array(1, "I-C?", "other")], found[:2]) == [("I-C", "system_elsewhere", 2)]


def test_a_cut_operon_doesnt_outrank_a_repeat_of_its_type():
    found = systems(genes("cas7:I-A cas5:I-A", start=1))
    assert calls([array(2101, "I-B")], found)[0][0] == "I-B"


def test_an_array_lies_beside_genes_across_the_origin():
    [linked] = settled([array(99_401, "I-B?")], systems(genes(I_C, start=101), is_circular=True))
    assert (linked.call, linked.cas.distance, linked.cas.is_window_cut) == (("I-C",), 200, False)


@pytest.mark.parametrize(
    ("copies", "is_known", "kind"), [(2, True, "one_spacer"), (2, False, None), (6, True, None)]
)
def test_the_second_look(copies, is_known, kind):
    draw = random.Random(0)

    def dna(length):
        return "".join(draw.choices("ACGT", k=length))

    repeat = REPEAT if is_known else dna(29)
    contig = dna(9200) + "".join(repeat + dna(32) for _ in range(copies)) + dna(3000)
    remnant = SecondLook()(systems(genes(I_C), length=len(contig)), contig)
    assert (remnant and remnant.kind) == kind
    if remnant:
        assert remnant.start == pytest.approx(9201, abs=2)
        assert contig[9232:9258] in remnant.spacers[0]


def rows(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


SAMPLE = f"a,b;{MARKUP}"


@pytest.fixture(scope="module")
def batch(tool, examples, tmp_path_factory):
    """A classified array, and as find_cas would give them, a system beside it and one of another sample."""
    folder = tmp_path_factory.mktemp("batch")
    found = tool("find_arrays", examples / "C.diphtheriae.fna", "--sample", SAMPLE).stdout
    tool("classify", "-o", folder / "classified.tsv", stdin=tool("filter_arrays", stdin=found).stdout)
    found = [
        *described(genes(f"{CAS9} cas1 cas2", start=17_501), 45_000, SAMPLE, "diphtheriae_1"),
        *described(genes(I_C), sample="no arrays"),
    ]
    write_table(folder / "systems.tsv", (SYSTEM.cells(each.system) for each in found))
    write_table(folder / "genes.tsv", (GENE.cells(gene) for each in found for gene in each.genes))
    tool(
        "cas_benchmark",
        folder / "classified.tsv",
        "--systems",
        folder / "systems.tsv",
        "-o",
        folder / "typed.tsv",
    )
    return folder


def test_classify_calls_from_the_repeat_and_leaves_nothing_stale(tool, batch):
    [before], [typed] = (rows((batch / name).read_text()) for name in ("classified.tsv", "typed.tsv"))
    assert (before["call"], before["call_basis"]) == ("II-C", "repeat")
    assert (typed["call"], typed["call_basis"]) == ("II-C", "repeat,genes_nearby")
    assert typed["system_id"].endswith(":diphtheriae_1:17501-20500")
    assert not any(column.startswith("input_") for column in typed)
    [again] = rows(tool("classify", batch / "typed.tsv").stdout)
    assert again == typed
    [unsure] = rows(tool("classify", batch / "typed.tsv", "--cutoff", 1).stdout)
    assert (unsure["call"], unsure["system_id"]) == ("unassigned", typed["system_id"])


def test_a_users_own_call_is_kept(tool, batch, tmp_path):
    [row] = rows((batch / "classified.tsv").read_text())
    del row["call_basis"]
    [row] = rows(tool("classify", write_table(tmp_path / "own.tsv", [row | {"call": "mine"}])).stdout)
    assert (row["input_call"], row["call"]) == ("mine", "II-C")


def test_systems_merge_into_a_folder(tool, batch, tmp_path):
    tool(
        "merge_results",
        *(batch / name for name in ("genes.tsv", "typed.tsv", "systems.tsv")),
        "-o",
        tmp_path / "a",
    )
    tables = {path.name: path.read_text() for path in (tmp_path / "a").iterdir()}
    linked, bare = rows(tables["systems.tsv"])
    assert list(linked)[:7] == ["sample", "contig", "system_id", "start", "end", "strand", "subtype"]
    assert (linked["arrays"].count(":diphtheriae_1:208"), "," in linked["arrays"], bare["arrays"]) == (
        1,
        False,
        "",
    )
    assert [
        (row["subtypes"], row["n_arrays"], row["n_systems"], row["n_orphan_arrays"])
        for row in rows(tables["samples.tsv"])
    ] == [("II-C", "1", "1", "0"), ("I-C", "0", "1", "0")]
    assert tables["cas_proteins.faa"].count("\nMKLE\n") == 7
    assert ">no%20arrays:c:5001-6000 gene=cas3 subtype=I-C " in tables["cas_proteins.faa"]
    features = [line.split("\t") for line in tables["arrays.gff3"].splitlines() if "\tgene\t" in line]
    assert [[part.split("=")[0] for part in cells[8].split(";")] for cells in features] == [
        ["ID", "Parent", "Name"]
    ] * 7

    tool("merge_results", tmp_path / "a", "-o", tmp_path / "b")
    assert {path.name: path.read_text() for path in (tmp_path / "b").iterdir()} == tables
    tool("merge_results", batch / "classified.tsv", "-o", tmp_path / "b")
    assert not {"systems.tsv", "cas_genes.tsv", "cas_proteins.faa"} & {
        path.name for path in (tmp_path / "b").iterdir()
    }


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (("classified.tsv", "systems.tsv"), "run cas_benchmark --systems"),
        (("typed.tsv", "genes.tsv"), "no table of systems has"),
    ],
)
def test_merging_refuses_systems_that_dont_go_with_the_arrays(tool, batch, tmp_path, names, problem):
    done = tool("merge_results", *(batch / name for name in names), "-o", tmp_path / "out", exit_code=1)
    assert problem in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"start": "x"}, "line 2: start must be a whole number"),
        ({"genes": "cas9"}, "line 2: genes must be a list"),
        ({"subtype": ""}, "line 2: subtype is empty"),
        ({"contig_length": "46000"}, "are both from one assembly?"),
    ],
)
def test_a_bad_table_of_systems(tool, batch, tmp_path, change, problem):
    table = write_table(tmp_path / "bad.tsv", [rows((batch / "systems.tsv").read_text())[0] | change])
    done = tool("cas_benchmark", batch / "classified.tsv", "--systems", table, exit_code=1)
    assert (problem in done.stderr, done.stdout) == (True, "")


def test_an_unclassified_array_takes_the_genes_call():
    [linked] = settled([replace(array(9101, "I-C"), subtyping=None)], systems(genes(I_C)))
    assert linked.verdict == (("I-C",), ("genes_nearby",))


def test_systems_of_other_samples_are_remarked_on(tool, batch, tmp_path):
    table = write_table(tmp_path / "other.tsv", rows((batch / "systems.tsv").read_text())[1:])
    done = tool("cas_benchmark", batch / "classified.tsv", "--systems", table)
    assert "named alike" in done.stderr
    assert [(row["call"], row["system_id"]) for row in rows(done.stdout)] == [("II-C", "")]


def test_the_second_look_takes_copies_too_worn_for_the_first():
    """No two neighbours share the 11 bases that the search of whole assemblies needs."""
    draw = random.Random(0)

    def dna(length):
        return "".join(draw.choices("ACGT", k=length))

    def worn(*places):
        return "".join("A" if at in places else base for at, base in enumerate(REPEAT))

    copies = (worn(9), worn(18), worn(9))
    contig = dna(9200) + "".join(copy + dna(32) for copy in copies) + dna(3000)
    remnant = SecondLook()(systems(genes(I_C), length=len(contig)), contig)
    assert (remnant.kind, len(remnant.spacers)) == ("degraded", 2)
