"""CRISPR features among the others, in GFF3, GenBank and EMBL."""

import gzip
import re
import shutil

import pytest

from crisprsift.core.errors import DataError
from crisprsift.sequence.dna import reverse_complement
from detector_files import FILES, REPEAT, RESULTS, TOY, column, edited, load, written
from planting import bare

GENBANK = (RESULTS / "refseq.gbk").read_text()
WITH_SEQUENCE = ["prokka.gff", "bakta.gff3", "refseq.gbk", "bakta.embl"]
BAKTA = f"Name=CRISPR array with 4 repeats of length 30%2C consensus sequence {REPEAT} and spacer length 33"


def expected():
    return [bare(array) for array in load("minced.txt", TOY)]


def gff(tmp_path, *rows):
    """Each row is a source, type, start, end and attributes."""
    lines = ("NZ_TOY1.1\t{}\t{}\t{}\t{}\t.\t+\t.\t{}\n".format(*row) for row in rows)
    return written(tmp_path, "a.gff", "##gff-version 3\n" + "".join(lines))


def genbank(tmp_path, *features):
    """Each feature is a key, a location and the lines of its qualifiers."""
    table = "".join(f"     {key:16}" + f"\n{'':21}".join(lines) + "\n" for key, *lines in features)
    return written(
        tmp_path, "a.gbk", GENBANK[: GENBANK.index("     CDS")] + table + GENBANK[GENBANK.index("ORIGIN") :]
    )


@pytest.mark.parametrize("name", WITH_SEQUENCE)
def test_an_annotation_with_its_sequence_needs_no_fasta(name, tool):
    assert list(map(bare, load(name))) == expected()
    piped = tool("import_arrays", "--sample", "s", stdin=gzip.compress((RESULTS / name).read_bytes()))
    assert piped.stdout == tool("import_arrays", RESULTS / name, "--fasta", TOY, "--sample", "s").stdout


def test_arrays_and_sequence_may_lie_far_into_an_annotation(tmp_path):
    gene = "NZ_TOY1.1\tx\tgene\t1\t9\t.\t+\t.\tID=a\n"
    text = (RESULTS / "prokka.gff").read_text().replace("1 340\n", "1 340\n" + gene * 20_000)
    assert load(written(tmp_path, "long.gff", text)) == load("prokka.gff")
    with pytest.raises(DataError, match=f"line {len(text.splitlines()) + 1}: '-' is not a base"):
        load(written(tmp_path, "long.gff", text + "-\n"))


@pytest.mark.parametrize("name", ["prokka.gff", "bakta.gff3", "refseq.gbk"])
def test_a_contig_that_the_annotator_renamed_is_found_in_the_fasta(name, tmp_path):
    assert load(edited(tmp_path, name, "NZ_TOY1.1", "contig_1"), TOY) == load(name)


def test_a_genbank_record_without_sequence_gives_its_repeat(tmp_path):
    short = written(tmp_path, "a.gb", GENBANK.partition("ORIGIN")[0] + "CONTIG      join(X.1:1..460)\n//\n")
    assert [(array.start, array.consensus, array.spacers) for array in load(short)] == [(121, REPEAT, ())]
    assert load(short, TOY) == load("refseq.gbk")


@pytest.mark.parametrize(
    ("name", "strand"),
    [
        ("cctyper.gff", ""),
        ("refseq.gff", ""),
        ("refseq.gbk", ""),
        ("bakta.gff3", ""),
        ("crisprcasfinder.gff", "-"),
    ],
)
def test_a_plus_on_every_array_is_no_strand(name, strand):
    assert load(name)[0].annotations["source_strand"] == strand


@pytest.mark.parametrize("name", [name for name in FILES if ".gff" in name])
@pytest.mark.parametrize("format", ["minced-gff", "crisprdetect-gff", "gff3"])
def test_any_gff_format_reads_any_gff(name, format):
    assert list(map(bare, load(name, TOY, format=format))) == expected()


@pytest.mark.parametrize(
    "row",
    [
        ("minced:0.2.0", "repeat_region", 121, 340, "note=CRISPR with 4 repeat units;rpt_family=CRISPR"),
        ("minced:0.1.6", "CRISPR", 121, 340, "ID=CRISPR1"),
        ("Genbank", "direct_repeat", 121, 340, "rpt_family=CRISPR;rpt_unit_range=248..277"),
        ("Genbank", "repeat_region", 121, 340, "Note=CRISPR 2"),
        ("artemis", "repeat_region", 121, 340, 'colour 2 ; rpt_family "CRISPR"'),
        ("x", "repeat_region", 121, 340, "CRISPR1"),
        ("Genbank", "sequence_feature", 121, 340, "Note=CRISPR array"),
        ("x", "crispr_array", 121, 340, f"product=CRISPR region with repeat {REPEAT.lower()}"),
        ("PILER-CR", "CRISPR", 121, 340, BAKTA),
        # Counting gaps, and a further spacer.
        ("PILER-CR", "CRISPR", 121, 343, BAKTA),
        ("PILER-CR", "CRISPR", 121, 373, BAKTA),
    ],
)
def test_other_ways_to_write_an_array(row, tmp_path):
    assert list(map(bare, load(gff(tmp_path, row), TOY))) == expected()


def test_baktas_spacer_after_the_last_copy_is_left_off(tmp_path):
    spacer = "NZ_TOY1.1\tPILER-CR\tcrispr-spacer\t341\t350\t.\t?\t.\tID=TOY_1_spacer_4;sequence=ATTGCGAATG\n"
    text = (
        (RESULTS / "bakta.gff3")
        .read_text()
        .replace(";Parent=TOY_1", "")
        .replace("##FASTA", spacer + "##FASTA")
    )
    for each in (text, text.replace("121\t340", "121\t350")):
        assert load(written(tmp_path, "a.gff3", each)) == load("bakta.gff3")


def test_crisprcasfinders_flank_may_start_before_the_contig(tmp_path):
    assert load(edited(tmp_path, "crisprcasfinder.gff", "\t101\t", "\t-79\t")) == load("crisprcasfinder.gff")


def test_genbank_features_as_submitters_write_them(tmp_path):
    turned = reverse_complement(REPEAT).lower()
    wrapped = (f'/rpt_unit_seq="{turned[:20]}', f'{turned[20:]}"')
    (array,) = load(
        genbank(
            tmp_path,
            ("CDS", "join(1..9,", "20..90)", '/note="a quote that is not closed'),
            ("repeat_region", "complement(<121..>340)", '/rpt_family="CRISPR"', *wrapped),
            ("misc_feature", "151..183", '/note="CRISPR spacer"'),
        )
    )
    assert ([bare(array)], array.annotations["source_strand"]) == (expected(), "-")


@pytest.mark.parametrize(
    ("key", "note"),
    [
        ("misc_feature", "CRISPR locus"),
        ("misc_feature", "putative CRISPR array"),
        ("misc_feature", "type I-E CRISPR array; 5 copies"),
        ("misc_feature", "CRISPR1 locus"),
        ("repeat_region", "clustered regularly interspaced short palindromic repeats"),
    ],
)
def test_an_array_that_is_only_named_in_words_is_never_passed_over(key, note, tmp_path):
    (array,) = load(genbank(tmp_path, (key, "121..340", f'/note="{note}"')))
    assert [bare(array)] == expected()


def test_cas_genes_and_other_repeats_are_no_arrays(tmp_path):
    others = [
        ("CDS", "product", "CRISPR-associated protein Cas1"),
        ("gene", "note", "CRISPR"),
        ("ncRNA", "product", "CRISPR RNA direct repeat element"),
        ("misc_feature", "note", "CRISPR/Cas system-associated protein Cas9"),
        ("misc_feature", "note", "CRISPR target site"),
        ("misc_feature", "note", "CRISPR repeat RNA endoribonuclease Cas6"),
        ("repeat_region", "rpt_family", "REP"),
        ("repeat_region", "note", "IS element in a CRISPR-associated gene"),
        ("direct_repeat", "rpt_type", "direct"),
        ("repeat_unit", "note", "tandem"),
    ]
    assert (
        load(gff(tmp_path, *(("RefSeq", kind, 121, 340, f"{tag}={text}") for kind, tag, text in others)))
        == []
    )
    assert (
        load(genbank(tmp_path, *((kind, "121..340", f'/{tag}="{text}"') for kind, tag, text in others))) == []
    )
    named = "CRISPR_1\tRefSeq\tdirect_repeat\t1\t90\t.\t+\t.\tID=id-CRISPR_1:1..90;rpt_type=direct\n"
    assert load(written(tmp_path, "a.gff", named)) == []


@pytest.mark.parametrize(
    ("row", "fasta", "message"),
    [
        (("CRISPRCasFinder", "CRISPRdr", 121, 150, "ID=a"), TOY, "no CRISPR array spans it"),
        (("CRISPRfind", "cluster", 121, 340, "ID=a"), TOY, "can't read this 'cluster' feature"),
        (("x", "crispr_thing", 121, 340, "ID=a"), TOY, "can't read this 'crispr_thing' feature"),
        (("x", "mobile_element", 121, 340, "rpt_family=CRISPR"), TOY, "can't read"),
        (("x", "repeat_region", 121, 150, f"rpt_family=CRISPR;rpt_unit_seq={REPEAT}"), None, "too short"),
        (("x", "repeat_region", 121, 340, "rpt_family=CRISPR"), None, "is --fasta needed"),
        (("x", "repeat_region", 1, 120, "rpt_family=CRISPR"), TOY, "none spans its range"),
    ],
)
def test_a_crispr_feature_that_cannot_be_read_is_an_error(row, fasta, message, tmp_path):
    with pytest.raises(DataError, match=f"a.gff, line 2: .*{message}"):
        load(gff(tmp_path, row), fasta)


def test_errors_in_a_flat_file_name_the_record_and_feature(tmp_path):
    with pytest.raises(DataError, match=r"NZ_TOY1.1, repeat_region join\(400..460,5..90\): .*in pieces"):
        load(genbank(tmp_path, ("repeat_region", "join(400..460,5..90)", '/rpt_family="CRISPR"')))
    with pytest.raises(DataError, match=r"no copies of the repeat span NZ_TOY1.1:1-120$"):
        load(edited(tmp_path, "refseq.gbk", "121..340", "1..120"))
    with pytest.raises(DataError, match=r"two records are named NZ_TOY1\.1"):
        load(written(tmp_path, "twice.gbk", GENBANK * 2))


def test_a_fasta_section_must_hold_the_arrays_contig_once(tmp_path):
    text = re.sub("##sequence-region.*\n", "", (RESULTS / "prokka.gff").read_text())
    with pytest.raises(DataError, match="section has no contig NZ_TOY1"):
        load(written(tmp_path, "a.gff", text.replace(">NZ_TOY1", ">other")))
    with pytest.raises(DataError, match="two contigs are named"):
        load(written(tmp_path, "a.gff", text + TOY.read_text()))


def test_a_folder_gives_its_flat_files_only_if_it_has_no_other_results(tool, tmp_path):
    shutil.copy(RESULTS / "refseq.gbk", tmp_path / "x.gbff")
    assert column(tool("import_arrays", tmp_path).stdout, "source") == ["genbank"]
    shutil.copy(RESULTS / "minced.txt", tmp_path / "x.txt")
    assert column(tool("import_arrays", tmp_path, "--fasta", tmp_path).stdout, "source") == ["minced"]
