"""cas_benchmark on real genomes. Needs `crisprsift download_cas_profiles` and NCBI BLAST+."""

import csv
import gc
import gzip
import os

import pytest
from pyhmmer.plan7 import Pipeline, TopHits

import crisprsift as cs
from crisprsift.cas import database
from crisprsift.cas.profile_search import ProfileSearch
from crisprsift.formats.columns import CAS
from crisprsift.formats.sequences import read_contigs
from crisprsift.sequence.dna import reverse_complement


def rows(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def genomes(examples):
    return sorted(examples.glob("*.fna"))


@pytest.fixture(scope="module")
def table(tool, genomes):
    return tool("filter_arrays", stdin=tool("find_arrays", *genomes).stdout).stdout


@pytest.fixture(scope="module")
def proteins(tmp_path_factory):
    return tmp_path_factory.mktemp("with space") / "cas.faa"


@pytest.fixture(scope="module")
def typed(tool, table, genomes, proteins):
    return rows(
        tool("cas_benchmark", "--fasta", *genomes, "-t", 1, "--write-proteins", proteins, stdin=table).stdout
    )


@pytest.fixture(scope="module")
def diphtheriae(examples):
    return next(read_contigs(examples / "C.diphtheriae.fna")).sequence


def type_contig(tool, folder, sequence):
    (folder / "one.fna").write_text(f">contig\n{sequence}\n")
    table = tool("filter_arrays", stdin=tool("find_arrays", folder / "one.fna").stdout).stdout
    (row,) = rows(tool("cas_benchmark", "--fasta", folder / "one.fna", stdin=table).stdout)
    return row


def test_examples(typed):
    assert {(row["contig"], row["cas_subtype"], row["cas_systems"]) for row in typed} == {
        ("aquifex_1", "multiple", "I-B,III-B"),
        ("aquifex_2", "", ""),
        ("aquifex_3", "", ""),
        ("aquifex_4", "", ""),
        ("diphtheriae_1", "II-C", "II-C"),
    }
    assert [gene.split(":")[0] for gene in typed[-1]["cas_genes"].split(",")] == ["cas9", "cas1", "cas2"]
    assert (typed[-1]["cas_strand"], typed[-1]["cas1_cas2"], typed[-1]["cas_window_cut"]) == (
        "+",
        "yes",
        "no",
    )


def test_row_order_and_threads_change_nothing(tool, table, genomes, typed):
    header, *lines = table.splitlines(keepends=True)
    order = [0, len(lines) - 1, *reversed(range(1, len(lines) - 1))]
    shuffled = header + "".join(lines[at] for at in order)
    done = tool("cas_benchmark", "--fasta", *genomes, "-t", 3, stdin=shuffled)
    assert rows(done.stdout) == [typed[at] for at in order]


def test_a_reverse_complement_is_mirrored(tool, tmp_path, diphtheriae, typed):
    row = type_contig(tool, tmp_path, reverse_complement(diphtheriae))
    mirrored = []
    for gene in reversed(typed[-1]["cas_genes"].split(",")):
        name, place, _ = gene.split(":")
        end, start = (len(diphtheriae) + 1 - int(at) for at in place.split("-"))
        mirrored.append(f"{name}:{start}-{end}:-")
    expected = typed[-1] | {"cas_genes": ",".join(mirrored), "cas_strand": "-"}
    columns = [column for column in CAS.names if column != "system_id"]
    assert [row[column] for column in columns] == [expected[column] for column in columns]


@pytest.mark.parametrize(("start", "subtype"), [(16_000, "II-C"), (19_500, ""), (20_800, "")])
def test_short_contigs(tool, tmp_path, diphtheriae, start, subtype):
    row = type_contig(tool, tmp_path, diphtheriae[start:21_400])
    assert (row["cas_subtype"], row["cas_window_cut"]) == (subtype, "yes")


def test_blastx_types_from_the_written_proteins(tool, table, genomes, typed, proteins):
    done = tool(
        "cas_benchmark", "--fasta", *genomes, "--method", "blastx", "--proteins", proteins, stdin=table
    )
    for column in ("cas_systems", "cas_strand"):
        assert [row[column] for row in rows(done.stdout)] == [row[column] for row in typed]


def test_metrics_score_the_classified_table(tool, table, genomes, tmp_path):
    header, *lines = table.splitlines()
    classified = f"{header}\tsubtype\n" + "".join(f"{line}\tII-C\n" for line in lines)
    done = tool("cas_benchmark", "--fasta", *genomes, "--metrics", tmp_path / "m.tsv", stdin=classified)
    assert [row["cas_agreement"] for row in rows(done.stdout)][:: len(lines) - 1] == ["disagree", "agree"]
    first = rows((tmp_path / "m.tsv").read_text())[0]
    assert (first["calls"], first["subtype"], first["f1"], first["support"]) == ("all", "II-C", "1.000", "1")


def test_a_window_leaves_no_matrices_or_hits_to_the_garbage_collector(diphtheriae):
    def count():
        return sum(isinstance(each, Pipeline | TopHits) for each in gc.get_objects())

    search = ProfileSearch(None)
    gc.collect()
    gc.disable()
    try:
        before = count()
        assert search.find_operons(diphtheriae[16_000:21_000], [(1000, 2000)])
        assert count() == before
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("fasta", "problem"),
    [
        (lambda contig: f">other\n{contig}\n", "contig diphtheriae_1 is not in the FASTA"),
        (lambda contig: f">diphtheriae_1\nA{contig}\n", "doesn't match the FASTA"),
    ],
)
def test_a_table_from_another_assembly(tool, table, genomes, tmp_path, diphtheriae, fasta, problem):
    (tmp_path / "C.diphtheriae.fna").write_text(fasta(diphtheriae))
    arguments = ("--fasta", genomes[0], tmp_path / "C.diphtheriae.fna", "-o", tmp_path / "out.tsv")
    assert problem in tool("cas_benchmark", *arguments, stdin=table, exit_code=1).stderr
    assert not (tmp_path / "out.tsv").exists()


def test_a_sample_without_fasta(tool, table, genomes):
    done = tool("cas_benchmark", "--fasta", genomes[0], stdin=table, exit_code=1)
    assert "no FASTA for sample C.diphtheriae" in done.stderr


@pytest.mark.parametrize("suffix", [".h3f", ".h3p", ".h3m", ".h3i", ".csv", ".json"])
def test_a_damaged_database(tool, table, genomes, tmp_path, suffix):
    for file in database.locate().glob("cas_profiles.*"):
        if file.suffix == suffix:
            (tmp_path / file.name).write_bytes(file.read_bytes()[:3])
        else:
            (tmp_path / file.name).symlink_to(file.resolve())
    environment = os.environ | {"CRISPRSIFT_CAS_DATABASE": str(tmp_path)}
    done = tool("cas_benchmark", "--fasta", *genomes, stdin=table, exit_code=1, env=environment)
    assert "damaged" in done.stderr
    assert "download_cas_profiles" in done.stderr


def test_a_failed_download_leaves_nothing(tool, tmp_path):
    environment = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    arguments = ("download_cas_profiles", "--database", tmp_path / "db")
    assert "--wheel" in tool("crisprsift", *arguments, exit_code=1, env=environment).stderr
    assert not (tmp_path / "db").exists()


def test_a_piped_assembly_is_typed_as_its_file_is(tool, examples, tmp_path):
    fasta = examples / "C.diphtheriae.fna"
    tool("crisprsift", "run", fasta, "--cas", "-o", tmp_path / "file")
    tool(
        "crisprsift", "run", "--sample", fasta.stem, "--cas", "-o", tmp_path / "pipe", stdin=fasta.read_text()
    )
    table = (tmp_path / "pipe/arrays.tsv").read_text()
    assert "cas9" in table
    assert table == (tmp_path / "file/arrays.tsv").read_text()


def test_a_damaged_pipe_costs_only_its_sample(tool, examples, tmp_path):
    fasta = examples / "C.diphtheriae.fna"
    cut = gzip.compress(fasta.read_bytes())[:-100]
    done = tool("crisprsift", "run", "-", fasta, "--cas", "-o", tmp_path, stdin=cut, exit_code=1)
    assert "standard input: damaged" in done.stderr
    assert [row["cas_subtype"] for row in rows((tmp_path / "arrays.tsv").read_text())] == ["II-C"]


def test_contigs_in_memory_are_typed_whatever_their_spelling(examples):
    contigs = [
        (f"{name} of a strain", bases.replace("T", "u"))
        for name, bases in read_contigs(examples / "C.diphtheriae.fna")
    ]
    [array] = cs.Pipeline(cs.Settings(cas=cs.CasOptions())).analyse_contigs(contigs)
    assert array.cas.subtype == "II-C"
