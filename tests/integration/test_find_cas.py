"""find_cas on real operons, damaged in known ways. Needs `crisprsift download_cas_profiles`."""

import csv
import os
import random

import pytest
from Bio.Data.CodonTable import standard_dna_table

import crisprsift as cs
from crisprsift.cas import database
from crisprsift.cas.finder import SystemFinder
from crisprsift.core.subtypes import subtype_of
from crisprsift.formats.streams import InMemory
from crisprsift.sequence.dna import reverse_complement

CODONS = {residue: codon for codon, residue in standard_dna_table.forward_table.items()}


def rows(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def find():
    finder = SystemFinder(cs.CasOptions())

    def search(*contigs):
        [searched] = finder.search([(cs.Sample("s", InMemory("s", contigs)), ())])
        return searched.found

    return search


@pytest.fixture(scope="module")
def contig(examples):
    return next(cs.read_contigs(examples / "C.diphtheriae.fna")).sequence


@pytest.fixture(scope="module")
def whole(find, contig):
    [found] = find(("c", contig))
    return found


def test_a_system_and_its_genes(whole):
    system = whole.system
    assert (system.subtype, system.strand, system.interference, system.adaptation) == ("II-C", "+", 1, 1)
    assert [(gene.name, gene.flags) for gene in whole.genes] == [("cas9", ()), ("cas1", ()), ("cas2", ())]
    assert len(whole.genes[0].protein) == (system.genes[0].end - system.genes[0].start + 1) / 3 - 1


def test_strand_and_order_of_contigs_change_nothing(find, examples):
    contigs = list(cs.read_contigs(examples / "A.aeolicus.fna"))
    lengths = {name: len(bases) for name, bases in contigs}
    forward = find(*contigs)
    turned = find(*((name, reverse_complement(bases)) for name, bases in reversed(contigs)))
    assert sorted(each.system.subtype for each in forward) == ["I-B", "III-B"]
    assert {(g.contig, g.start, g.subtype, g.protein) for each in forward for g in each.genes} == {
        (g.contig, lengths[g.contig] + 1 - g.end, g.subtype, g.protein) for each in turned for g in each.genes
    }


def test_a_frameshift_leaves_one_broken_gene(find, contig, whole):
    cas1 = whole.genes[1]
    middle = (cas1.start + cas1.end) // 2
    [(system, genes)] = find(("c", contig[:middle] + contig[middle + 1 :]))
    assert [gene.name for gene in genes] == ["cas9", "cas1", "cas2"]
    assert (system.broken, genes[1].start, genes[1].end) == (("cas1",), cas1.start, cas1.end - 1)


@pytest.mark.parametrize("before_its_end", [100, 1500])
def test_a_scaffolds_gap_in_a_gene_loses_no_system(find, contig, whole, before_its_end):
    at = whole.system.genes[0].end - before_its_end

    [found] = find(("c", contig[: at - 100] + "N" * 100 + contig[at:]))

    assert (found.system.subtype, found.system.missing) == ("II-C", ())


def test_a_shared_contig_name_costs_only_its_sample(tool, examples, contig, whole, tmp_path):
    operon = contig[whole.system.start - 200 : whole.system.end + 20]
    (tmp_path / "twice.fna").write_text(f">a\n{operon}\n" * 2)

    done = tool(
        "crisprsift", "run", tmp_path / "twice.fna", examples / "C.diphtheriae.fna", "--cas", "-o", tmp_path / "out",
        exit_code=1,
    )  # fmt: skip

    assert "several contigs are named a" in done.stderr
    assert [row["sample"] for row in rows((tmp_path / "out/systems.tsv").read_text())] == ["C.diphtheriae"]


def test_a_merge_needs_each_batchs_systems_and_genes(tool, examples, contig, whole, tmp_path):
    (tmp_path / "bare.fna").write_text(f">a\n{contig[whole.system.start - 200 : whole.system.end + 20]}\n")
    tool("crisprsift", "run", examples / "C.diphtheriae.fna", "--cas", "-o", tmp_path / "one")
    tool("crisprsift", "run", tmp_path / "bare.fna", "--cas", "-o", tmp_path / "two")

    for left_out in (("cas_genes",), ("cas_genes", "systems")):
        tables = [
            *tmp_path.glob("one/*.tsv"),
            *(t for t in tmp_path.glob("two/*.tsv") if t.stem not in left_out),
        ]
        assert (
            "give each batch's" in tool("merge_results", *tables, "-o", tmp_path / "out", exit_code=1).stderr
        )


def test_two_copies_of_a_gene_stay_two(find, contig, whole):
    cas1 = whole.genes[1]
    [(system, genes)] = find(("c", contig[: cas1.end] + contig[cas1.start - 40 :]))
    assert ([gene.name for gene in genes].count("cas1"), system.broken) == (2, ())


@pytest.mark.parametrize(("code", "residue", "stop"), [(4, "W", "TGA"), (15, "Q", "TAG"), (25, "G", "TGA")])
def test_other_genetic_codes(find, contig, whole, code, residue, stop):
    bases = list(contig)
    for gene in whole.genes:
        for at in [at for at, each in enumerate(gene.protein) if each == residue][
            :: 1 if residue == "W" else 2
        ]:
            bases[gene.start - 1 + 3 * at : gene.start + 2 + 3 * at] = stop
        bases[gene.end - 3 : gene.end] = "TAA"
    first = whole.system.start - 300
    [(system, genes)] = find(("c", "".join(bases[first : whole.system.end + 1000])))
    assert (system.subtype, system.genetic_code, system.broken) == ("II-C", code, ())
    assert whole.genes[0].protein[50:] in genes[0].protein


@pytest.mark.parametrize("mark", ["[topology=circular]", ""])
def test_a_gene_across_the_origin(tool, contig, whole, tmp_path, mark):
    origin = whole.genes[0].start + 1500
    (tmp_path / "s.fna").write_text(f">c {mark}\n{contig[origin:]}{contig[:origin]}\n")
    tool("crisprsift", "run", tmp_path / "s.fna", "--cas", *[] if mark else ["--circular"], "-o", tmp_path)
    [system], [array] = (rows((tmp_path / name).read_text()) for name in ("systems.tsv", "arrays.tsv"))
    assert [int(system[end]) + origin - len(contig) for end in ("start", "end")] == [*whole.system[3:5]]
    assert (system["broken_genes"], system["cut"], system["arrays"]) == ("", "no", array["array_id"])
    assert (array["call"], array["call_basis"]) == ("II-C", "repeat,genes_nearby")
    assert [row["protein"] for row in rows((tmp_path / "cas_genes.tsv").read_text())][-1] == whole.genes[
        0
    ].protein
    assert (tmp_path / "arrays.gff3").read_text().count("Is_circular=true") == 1


def test_an_operon_apart_from_its_array(contig, whole):
    cut = whole.system.end + 10
    pipeline = cs.Pipeline(cs.Settings(cas=cs.CasOptions()))
    [array] = pipeline.analyse_contigs([("genes", contig[:cut]), ("array", contig[cut:])], "s")
    assert array.verdict == (("II-C",), ("repeat", "system_elsewhere"))
    assert array.cas.system_ids == (f"s:genes:{whole.system.start}-{whole.system.end}",)


def test_cas1_and_cas2_alone_are_untyped(find, contig, whole):
    [(system, _)] = find(("c", contig[whole.genes[0].end :]))
    assert (system.subtype, system.interference, system.adaptation, system.is_cut) == ("untyped", 0, 1, True)


def test_every_single_protein_effector_is_typed_and_no_tnpb(find):
    """Most subtypes of types V and VI have no public locus at hand, so a gene is spelt from each profile."""
    profiles, votes = database.load(database.locate())
    effectors = {name: profile for name, profile in profiles.items() if name.startswith("TnpB")}
    for name, profile in sorted(profiles.items()):
        if name.startswith(("Cas12", "Cas13", "gRAMP", "Cas9")) and max(votes[name].values()) == 4:
            effectors[max(votes[name], key=votes[name].get)] = profile
    assert {"II-D", "V-L", "V-M", "TnpB_0_Competitive"} < effectors.keys()
    draw, contigs = random.Random(0), []
    for variant, profile in effectors.items():
        before, after = ("".join(draw.choices("ACGT", k=3000)) for _ in range(2))
        gene = "".join(CODONS[residue] for residue in profile.consensus.upper())
        contigs.append((variant, f"{before}TAAGGAGGTAAACCATG{gene}TAA{after}"))
    assert [(each.system.contig, each.system.subtype) for each in find(*contigs)] == [
        (variant, subtype_of(variant)) for variant in effectors if not variant.startswith("TnpB")
    ]


def test_the_tools_and_run_give_the_same_folder(tool, examples, tmp_path):
    genomes = sorted(examples.glob("*.fna"))
    done = tool("crisprsift", "run", *genomes, "--cas", "--no-report", "-t", 1, "-o", tmp_path / "run")
    assert "3 CRISPR-Cas systems (I-B, II-C, III-B)" in done.stderr
    systems, genes, proteins = (tmp_path / name for name in ("systems.tsv", "genes.tsv", "proteins.faa"))
    tool("find_cas", *genomes, "-t", 3, "-o", systems, "--genes", genes, "--proteins", proteins)
    table = tool("find_arrays", *genomes).stdout
    for step in ("filter_arrays", "rf_validate", "classify"):
        table = tool(step, stdin=table).stdout
    linked = tool("cas_benchmark", "--systems", systems, stdin=table).stdout
    assert linked == tool("cas_benchmark", "--fasta", *genomes, stdin=table).stdout
    tool("merge_results", "-", systems, genes, "-o", tmp_path / "tools", stdin=linked)
    for name in ("arrays.tsv", "systems.tsv", "cas_genes.tsv", "cas_proteins.faa", "arrays.gff3"):
        assert (tmp_path / "tools" / name).read_text() == (tmp_path / "run" / name).read_text()
    assert sorted(proteins.read_text().split(">")) == sorted(
        (tmp_path / "run/cas_proteins.faa").read_text().split(">")
    )
    assert [each.system.system_id for each in cs.find_cas(cs.collect_samples(genomes))] == [
        row["system_id"] for row in rows(systems.read_text())
    ]


def test_an_unreadable_file(tool, examples, tmp_path):
    (tmp_path / "bad.fna").write_text(">c\nACGT\nno sequence!\n")
    inputs = (tmp_path / "bad.fna", examples / "C.diphtheriae.fna")
    done = tool("find_cas", *inputs, exit_code=1)
    assert ("bad.fna, line 3" in done.stderr, done.stdout) == (True, "")
    assert [
        row["subtype"] for row in rows(tool("find_cas", *inputs, "--keep-going", exit_code=1).stdout)
    ] == ["II-C"]


def test_a_database_without_seeds_and_no_cache_to_write_to(tool, examples, tmp_path):
    (tmp_path / "db").mkdir()
    for file in database.locate().glob("cas_profiles.*"):
        (tmp_path / "db" / file.name).symlink_to(file.resolve())
    before = sorted((tmp_path / "db").iterdir())
    (tmp_path / "file").touch()
    arguments = ("find_cas", examples / "C.diphtheriae.fna", "--database", tmp_path / "db")
    done = tool(*arguments, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")})
    assert [row["subtype"] for row in rows(done.stdout)] == ["II-C"]
    assert sorted((tmp_path / "db").iterdir()) == before
