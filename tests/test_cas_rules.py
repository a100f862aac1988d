"""Typing rules, windows, columns and metrics, on made-up genes."""

import random
import subprocess
import sys

import pytest

from crisprsift.cas.assembly_check import check_match
from crisprsift.cas.calls import settle_calls
from crisprsift.cas.matching import is_credible
from crisprsift.cas.metrics import Metrics
from crisprsift.cas.operons import find_operons
from crisprsift.cas.reference import Protein, read_proteins
from crisprsift.cas.windows import opened, windows_around
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.core.findings import FOREIGN_OPERON, SHARED_REPEAT, KnownRepeat, SubtypeCall
from crisprsift.core.subtypes import subtype_of
from crisprsift.formats.columns import CAS
from made_up_genes import CAS9, I_C, III_B, genes, systems


def subtypes(found, end=100_000):
    return sorted(system.subtype for operon in find_operons(found, 1, end) for system in operon.systems)


@pytest.mark.parametrize(
    ("operon", "expected"),
    [
        (I_C, "I-C"),
        (III_B, "III-B"),
        (f"{I_C} cas10d:I-D csc1:I-D csc2:I-D", "I-C I-D"),
        (f"{I_C} {III_B}", "I-C III-B"),
        (f"{III_B} csm2:III-A csm3:III-A csm4:III-A", "III-A III-B"),
        ("cas8b1:I-B cas7:I-B cas5:I-A cas3 cas1:I-A cas4:I-A", "I-B"),
        ("cas10:III-A/III-D csm3:III-A/III-D csm3:III-A/III-D", "III-D"),
        ("cas10:III-A/III-D csm3:III-A/III-D", "III"),
        ("cas10:III-B/III-C cmr4:III-B/III-C", "III-B"),
        ("csf1:IV-A1 csf2:IV-A1 csf4:IV-A1", "IV-A"),
        ("cas8f:I-F/I-F_T cas7f:I-F/I-F_T tniq:I-F_T", "I-F"),
        ("cas8c:I-C cas1 cas2", "I-C"),
        ("cas8c:I-C", ""),
        ("cas3", ""),
        ("cas3:I-G cas1 cas2", ""),
        ("cas1:I-E cas2:I-E", ""),
        (f"{CAS9} cas1 cas2", "II-C"),
        (f"{CAS9} cas1 cas2 csn2:II-A", "II-A"),
        ("cas9:II-C cas1 cas2 csn2:II-C", "II-A"),
        ("cas9:II-B cas1 cas2 cas4", "II-B"),
        ("cas12b2:V-B2", "V-B"),
        ("cas13:VI-A/VI-B1/VI-D", "VI"),
        ("cas13:VI-A/VI-B1/VI-D csx27:VI-B1", "VI-B"),
        ("gramp:III-E", "III-E"),
    ],
)
def test_signature_genes_name_the_subtype(operon, expected):
    assert subtypes(genes(operon)) == expected.split()


def test_weak_or_distant_subunits_make_no_system():
    assert subtypes(genes(I_C, score=30)) == []
    assert subtypes(genes("cas5:I-C") + genes("cas7:I-C", start=20_000)) == []


def test_cas9_is_not_ii_c_where_csn2_could_lie_past_the_contig():
    assert subtypes(genes(CAS9), end=6500) == ["II"]
    assert subtypes(genes(CAS9, strand="-"), end=6500) == ["II-C"]


def test_everyday_genes_stay_out_of_an_operon():
    (operon,) = find_operons(genes(f"cysh csf4:IV-A1 {I_C} tnsb:V-K"), 1, 100_000)
    assert [gene.name for gene in operon.genes] == ["cas3", "cas5", "cas8c", "cas7"]


@pytest.mark.parametrize(
    ("name", "score", "length", "coverage", "aligned", "expected"),
    [
        ("tnpb", 500, 400, 0.95, 390, False),
        ("cas12f2", 143, 418, 0.8, 380, False),
        ("cas12f3", 503, 505, 0.9, 470, True),
        ("cas9", 78, 454, 0.19, 165, False),  # IscB
        ("cas9", 78, 1000, 0.1, 100, False),  # a long protein with an HNH domain
        ("cas9", 118, 1084, 0.6, 600, True),
        ("cas12k", 343, 286, 0.44, 280, True),  # a fragment
        ("cas3", 63, 800, 0.6, 300, False),  # a DEAD-box helicase
    ],
)
def test_relatives_of_cas_proteins_are_refused(name, score, length, coverage, aligned, expected):
    assert is_credible(name, score, length, coverage, aligned) is expected


def test_variants_fold_into_subtypes():
    names = ["IV-A3", "I-F_T", "V-U2", "I-U", "VI-B1"]
    assert list(map(subtype_of, names)) == ["IV-A", "I-F", "V-U2", "I-G", "VI-B"]


def columns(found, call="", start=21_001, contig_length=100_000):
    array = Array("s", "c", start, start + 499, 8, "ACGT", subtyping=SubtypeCall(call))
    [typed] = settle_calls([array], [0], systems(found, length=contig_length), 20_000, {"c": contig_length})
    return CAS.cells(typed.cas)


def test_columns():
    assert columns(genes("cas12a:V-A cas1 cas2", strand="-"), "V-A") == {
        "cas_subtype": "V-A",
        "cas_genes": "cas12a:5001-6000:-,cas1:6001-7000:-,cas2:7001-8000:-",
        "cas_distance": "13000",
        "cas_strand": "-",
        "cas1_cas2": "yes",
        "cas_window_cut": "no",
        "cas_agreement": "agree",
        "cas_systems": "V-A",
        "system_id": "s:c:5001-8000",
    }
    assert columns(genes(I_C), start=29_002)["cas_genes"] == ""
    assert columns([], start=20_000)["cas_window_cut"] == "yes"
    assert columns([], contig_length=41_499)["cas_window_cut"] == "yes"
    assert columns(genes("cas1 cas3-cas2"))["cas1_cas2"] == "yes"
    assert columns(genes(f"{I_C} {III_B}"))["cas_subtype"] == "multiple"


@pytest.mark.parametrize(
    ("operon", "call", "expected"),
    [
        (III_B, "I-B", SHARED_REPEAT),
        (f"{III_B} cas1 cas2", "I-B", "disagree"),
        (III_B, "II-A", "disagree"),
        (I_C, "I-B", "disagree"),
        (f"{I_C} {III_B}", "III-B", "agree"),
        (I_C, "unassigned", ""),
        ("cas1 cas2", "I-B", ""),
    ],
)
def test_agreement(operon, call, expected):
    assert columns(genes(operon), call, start=4001)["cas_agreement"] == expected
    assert columns(genes(operon), call)["cas_agreement"] == expected.replace("disagree", FOREIGN_OPERON)


def test_a_stray_gene_is_judged_by_its_own_run():
    far_apart = genes("cas12k:V-K tniq:V-K") + genes(f"{I_C} tniq:V-K", start=50_001)
    assert [len(system.genes) for system in systems(far_apart)] == [2, 4]


def test_systems_of_one_operon_share_out_its_genes():
    one, other = systems(genes(f"cas1 cas2 {I_C} csx1:III-A/III-B {III_B}"))
    assert (one.subtype, one.start, one.end, one.interference, one.missing) == ("I-C", 5001, 11_000, 1, ())
    assert (other.genes[0].name, other.adaptation, other.missing) == ("csx1", 1, ("cmr1", "cmr6"))
    assert one.operon == other.operon == (5001, 16_000)


def test_overlapping_windows_merge_and_stop_at_the_contig():
    assert windows_around([(4801, 4900), (101, 200), (601, 700)], 300, 5000) == [(1, 1000), (4501, 5000)]


def test_a_circle_is_opened_far_from_its_genes():
    circle = "".join(random.Random(0).choices("ACGT", k=1000))
    line, moved, spans = opened(circle, [(951, 1020), (101, 150)])
    assert (moved, spans, line) == (550, [(401, 470), (551, 600)], circle[550:] + circle[:550])


def test_an_array_is_checked_against_its_contig():
    contig = "".join(random.Random(0).choices("ACGT", k=5000))
    array = Array("s", "c", 4801, 4900, 0, contig[4801:4831])
    check_match(array, contig)
    with pytest.raises(DataError, match="only 4,850 nt"):
        check_match(array, contig[:4850])
    with pytest.raises(DataError, match="another sequence"):
        check_match(array, "A" * 5000)


def test_metrics():
    metrics = Metrics()
    for truth, best, call, edits in [
        ("I-B", "I-B", "I-B", "0"),
        ("I-B", "I-B", "unassigned", "9"),
        ("III-B", "I-B", "I-B", "7"),
        ("III-B", "III-B", "III-B", "6"),
        ("multiple", "I-B", "I-B", "0"),
        ("", "I-E", "I-E", "0"),
    ]:
        metrics.add(truth, SubtypeCall(call, best, closest=KnownRepeat(edits=int(edits))))
    scores = metrics.scores("all")
    assert scores["I-B"] == pytest.approx((2 / 3, 1, 0.8, 2))
    assert scores["III-B"] == pytest.approx((1, 0.5, 2 / 3, 2))
    assert scores["overall"].f1 == pytest.approx((0.8 + 2 / 3) / 2)
    assert scores["micro"].f1 == 0.75
    assert metrics.scores("confident")["overall"].support == 3
    assert metrics.confusion["novel"] == {("I-B", "I-B"): 1, ("III-B", "I-B"): 1}
    coverage = {row["calls"]: row["count"] for row in metrics.rows() if row["section"] == "coverage"}
    assert coverage == {
        "total": "6",
        "typed_by_genes": "4",
        "typed_by_repeat": "5",
        "typed_by_both": "3",
        "typed_by_either": "6",
        "left_out_no_signature": "1",
        "left_out_multiple": "1",
    }


def test_reference_headers_as_people_write_them(tmp_path):
    path = tmp_path / "cas.faa"
    path.write_bytes(
        b"My proteins\r\n>WP_1.1 Cas8c [CAS-I-C]\r\nmile\r\n\r\nKW*\r\n>csm3gr7_III-A\r\nMKLE\r\n>WYL|I-B\r\nMKLE"
    )
    assert list(read_proteins(path)) == [Protein("cas8c", "I-C", "MILEKW"), Protein("csm3", "III-A", "MKLE")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [(">cas9\nMKLE\n", "must name"), (">cas9|II-A\nATGAAA\n", "not a protein"), ("MKLE\n", "not FASTA")],
)
def test_bad_references(tmp_path, text, problem):
    (tmp_path / "cas.faa").write_text(text)
    with pytest.raises(DataError, match=problem):
        list(read_proteins(tmp_path / "cas.faa"))


def test_options_load_no_heavy_library():
    code = "import sys, crisprsift.cas; sys.exit(bool({'numpy', 'pyhmmer', 'pyrodigal'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_what_is_missing_is_named_before_any_work(tool, examples, tmp_path):
    arguments = ("cas_benchmark", tmp_path / "absent.tsv", "--fasta", examples / "A.aeolicus.fna")
    done = tool(*arguments, "--database", tmp_path / "db", exit_code=1)
    assert f"crisprsift download_cas_profiles --database {tmp_path / 'db'}" in done.stderr
    done = tool(
        *arguments, "--method", "blastx", "--proteins", "cas.faa", exit_code=1, env={"PATH": str(tmp_path)}
    )
    assert "blastx is not on the PATH" in done.stderr
    assert "--proteins" in tool(*arguments, "--method", "blastx", exit_code=2).stderr


def test_another_wheel_installs_nothing(tool, tmp_path):
    (tmp_path / "other.whl").write_text("something else")
    arguments = ("--database", tmp_path / "db", "--wheel", tmp_path / "other.whl")
    assert "SHA-256" in tool("crisprsift", "download_cas_profiles", *arguments, exit_code=1).stderr
    assert not (tmp_path / "db").exists()
