import gzip
import io
import re
import shutil

import pytest

from crisprsift.core.errors import DataError
from crisprsift.formats.exports import EXPORTERS
from crisprsift.formats.importers.recognition import FORMATS
from crisprsift.formats.sequences import read_contigs
from crisprsift.sequence.dna import reverse_complement
from detector_files import FILES, REPEAT, RESULTS, SECOND_COPY, TOY, column, edited, load, written
from planting import annotated, bare


def test_every_format_has_a_fixture():
    assert {format for format, _ in FILES.values()} == set(FORMATS)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_array_with_the_fasta(name):
    array = load(name, TOY)[0]
    contig = next(read_contigs(TOY)).sequence
    assert (array.contig, array.start, array.end, array.consensus) == ("NZ_TOY1.1", 121, 340, REPEAT)
    assert array.repeats == (REPEAT, SECOND_COPY, REPEAT, REPEAT)
    assert array.left_flank + array.sequence + array.right_flank == contig[20:440]
    assert array.annotations["source"] == FILES[name][0]


@pytest.mark.parametrize("name", FILES)
def test_without_the_fasta_an_array_has_what_its_file_has(name):
    array = load(name)[0]
    assert (array.start, array.end, array.n_repeats) == (121, 340, 0 if name == "refseq.gff" else 4)
    assert array.consensus == (SECOND_COPY if name in ("minced.gff", "minced_full.gff") else REPEAT)
    assert array.sequence == (next(read_contigs(TOY)).sequence[120:340] if FILES[name][1] else "")


@pytest.mark.parametrize("name", ["pilercr.txt", "crisprdetect.txt"])
def test_copies_printed_as_differences_keep_their_indels(name):
    array = load(name)[1]
    assert (array.contig, array.consensus) == ("toy-2", REPEAT)
    assert array.repeats[1:3] == (REPEAT[:12] + REPEAT[13:], REPEAT[:20] + "A" + REPEAT[20:])
    assert array.sequence == dict(read_contigs(TOY))["toy-2"][array.start - 1 : array.end]


@pytest.mark.parametrize("name", FILES)
def test_a_file_saved_on_windows_and_compressed_reads_the_same(name, tmp_path):
    text = "\ufeff" + (RESULTS / name).read_text().replace("\n", "\r\n")
    (tmp_path / "result").write_bytes(gzip.compress(text.encode()))
    assert load(tmp_path / "result", TOY) == load(name, TOY)


def test_a_table_from_a_spreadsheet_reads_the_same(tmp_path):
    rows = (RESULTS / "cctyper.tab").read_text().upper().splitlines()
    text = "My arrays;;\n" + "".join('"' + row.replace("\t", '";"') + '"\n' for row in rows)
    assert load(written(tmp_path, "sheet.csv", text)) == load("cctyper.tab")


@pytest.mark.parametrize("name", FILES)
def test_the_wrong_assembly_is_refused(name, tmp_path):
    other = written(tmp_path, "other.fna", f">NZ_TOY1.1\n{'ACGGT' * 100}\n")
    with pytest.raises(DataError, match=f"{name}.*(assembly that was searched|no contig)"):
        load(name, other)


def test_one_wrong_base_in_a_spacer_is_noticed(tmp_path):
    spacer = load("minced.txt")[0].spacers[0]
    changed = edited(tmp_path, "minced.txt", spacer, reverse_complement(spacer[0]) + spacer[1:])
    with pytest.raises(DataError, match=r"line 3: the repeats and spacers differ from NZ_TOY1.1:121-340"):
        load(changed, TOY)


def test_the_contig_decides_the_strand_of_a_repeat(tmp_path):
    turned = edited(tmp_path, "cctyper.tab", REPEAT, reverse_complement(REPEAT))
    assert load(turned, TOY) == load("cctyper.tab", TOY)


@pytest.mark.parametrize("header", ["gi|1|ref|NZ_TOY1.1|", "NZ_TOY1.2", "NZ_TOY1"])
def test_an_accession_is_found_whatever_surrounds_it(header, tmp_path):
    assert load("crisprdetect.gff", edited(tmp_path, "toy.fna", "NZ_TOY1.1", header))[0].contig == header


def test_a_contig_must_be_beyond_doubt(tmp_path):
    text = TOY.read_text()
    with pytest.raises(DataError, match="two contigs are named"):
        load("minced.txt", written(tmp_path, "twice.fna", text + text))
    twins = written(tmp_path, "twins.fna", text.replace("TOY1.1", "TOY1.2") + text)
    assert load("minced.txt", twins)[0].contig == "NZ_TOY1.1"
    with pytest.raises(DataError, match="fits both"):
        load("crispridentify.csv", twins)


def test_a_copy_cut_by_the_contigs_end_is_partial(tmp_path):
    fasta = written(tmp_path, "cut.fna", f">NZ_TOY1.1\n{next(read_contigs(TOY)).sequence[:334]}\n")
    array = load(edited(tmp_path, "minced.txt", f"{REPEAT}\t\n", f"{REPEAT[:24]}\t\n"), fasta)[0]
    assert (array.end, array.repeats[-1], array.flags) == (334, REPEAT[:24], ("contig_end", "partial_last"))


def test_a_copy_that_abuts_another_joins_a_spacer(tmp_path):
    array = load("crisprdetect.txt")[1]
    text = (RESULTS / "crisprdetect.txt").read_text().replace(array.spacers[0], "-")
    joined = load(written(tmp_path, "d.txt", text.replace(f"61-{array.end + 1}", f"61-{array.end - 32}")))[1]
    assert joined.spacers == (array.repeats[1] + array.spacers[1], array.spacers[2])


@pytest.mark.parametrize("format", ["minced", "minced-gff", "gff3"])
def test_our_exports_import_again(format, tmp_path):
    arrays = [annotated(array, strand="-") for array in load("pilercr.txt", TOY)]
    stream = io.StringIO()
    EXPORTERS[format](arrays, stream)
    again = load(written(tmp_path, "exported", stream.getvalue()), TOY)
    assert list(map(bare, again)) == list(map(bare, arrays))


def test_our_minced_report_is_minceds_but_for_the_length_and_time():
    stream = io.StringIO()
    EXPORTERS["minced"](load("minced.txt"), stream)
    assert stream.getvalue() == re.sub(r"\d+ (bp|ms)", r"0 \1", (RESULTS / "minced.txt").read_text())


def test_discarded_candidates_are_counted_or_kept(tool):
    done = tool("import_arrays", RESULTS / "crispridentify.csv")
    assert (column(done.stdout, "contig"), "left out 1" in done.stderr) == (["detectors"], True)
    kept = tool("import_arrays", RESULTS / "crispridentify.csv", "--keep-discarded").stdout
    assert column(kept, "source_confidence") == ["Bona-fide", "Alternative"]


def test_sample_names(tool, tmp_path):
    def samples(*arguments, **settings):
        return column(tool("import_arrays", *arguments, cwd=tmp_path, **settings).stdout, "sample")

    for name in ("K.12.fna.txt", "K.12_minced.gff", "B.txt"):
        shutil.copy(RESULTS / "minced.txt", tmp_path / name)
    for name in ("K.12.fna", "K.fa", "B.fa"):
        shutil.copy(TOY, tmp_path / name)
    written(tmp_path, "sheet.csv", "Sample;Arrays;Fasta\none;B.txt;B.fa\ntwo;B.txt;\n")
    assert samples("K.12.fna.txt", "B.txt") == ["K.12", "B"]
    assert samples("B.txt", "--fasta", TOY) == ["toy"]
    assert samples("B.txt", "--fasta", TOY, "--sample", "mine") == ["mine"]
    assert samples("K.12_minced.gff", "B.txt", "--fasta", ".") == ["K.12", "B"]
    assert samples("--sample-sheet", "sheet.csv") == ["one", "two"]
    assert samples(stdin=(tmp_path / "B.txt").read_text()) == ["stdin"]


def test_results_that_would_merge_are_refused(tool):
    done = tool("import_arrays", RESULTS / "minced.txt", RESULTS / "minced.gff", exit_code=2)
    assert "both sample minced" in done.stderr
    done = tool("import_arrays", RESULTS / "minced.txt", RESULTS / "minced.gff", "--sample", "s", exit_code=1)
    assert "different reading" in done.stderr


def test_an_array_that_is_printed_twice_is_imported_once(tmp_path):
    twice = written(tmp_path, "twice.txt", (RESULTS / "crisprdetect.txt").read_text() * 2)
    assert load(twice) == load("crisprdetect.txt")


def test_nothing_found_is_told_from_the_wrong_file(tmp_path):
    empty = written(tmp_path, "empty.txt", "")
    assert load(empty, format="minced") == []
    assert (
        load(written(tmp_path, "none.txt", "pilercr v1.06\n\nx.fa: 0 putative CRISPR arrays found.\n")) == []
    )
    assert load(written(tmp_path, "none.gff", "##gff-version 3\n")) == []
    for file, format, message in [
        (empty, None, "--format"),
        (TOY, None, "FASTA, not"),
        ("README.md", None, "known detector"),
        ("pilercr.txt", "minced", "not in the format minced"),
        ("minced.gff", "minced", "not in the format minced"),
    ]:
        with pytest.raises(DataError, match=message):
            load(file, format=format)


REAL = {
    "minced_aquifex.gff": ("NC_000918", 6),
    "crt.txt": ("NC_004547", 2),
    "crisprdetect_2.4.gff": ("NC_004547", 3),
    "crisprdetect_2.2_indels.txt": ("NZ_CP006019", 3),
    "minced_multi.txt": ("example_DGCC7710", 4),
    "minced_multi.gff": ("example_DGCC7710", 4),
    "minced_multi_full.gff": ("example_DGCC7710", 4),
    "pilercr_multi_noinfo.txt": ("example_DGCC7710", 4),
    "pilercr_multi_withhelp.txt": ("example_DGCC7710", 4),
}


@pytest.mark.parametrize("name", REAL)
def test_real_results_equal_their_genomes(name, data):
    genome, count = REAL[name]
    fasta = next((data / "genomes").glob(f"{genome}.*"))
    contigs = dict(read_contigs(fasta))
    recovered = load(data / "formats" / name, fasta)
    assert len(recovered) == count
    for array, alone in zip(recovered, load(data / "formats" / name), strict=True):
        assert array.sequence == contigs[array.contig][array.start - 1 : array.end]
        assert (alone.start, alone.end, alone.n_repeats) == (array.start, array.end, array.n_repeats)
        assert alone.spacers == (() if re.match(r"minced.*gff", name) else array.spacers)
        assert alone.repeats in ((), array.repeats)


def test_real_minced_gff_recovers_the_spacers_that_minced_printed(data):
    arrays = load(data / "formats/minced_multi.gff", next((data / "genomes").glob("example_DGCC7710.*")))
    printed = [contig.sequence for contig in read_contigs(data / "formats/minced_multi_spacers.fa")]
    assert [spacer for array in arrays for spacer in array.spacers] == printed


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        # CRISPRdb has the same ends for this reverse array.
        ("crisprdetect_2.3.txt", 3, ("gi|389839000|ref|NC_017933|", 3139749, 3140265, 9)),
        ("crisprdetect_3.0.txt", 2, ("NODE_492_length_39267_cov_15.735", 6679, 7426, 12)),
        ("crisprdetect_3.0.gff", 2, ("NODE_492_length_39267_cov_15.735", 6746, 7426, 11)),
        ("crisprcasfinder_Crisprs_REPORT.tsv", 9, ("CP014688.1", 303908, 303990, 2)),
        ("crisprcasfinder_Crisprs_list.json", 5, ("CP009273", 406532, 406676, 2)),
        ("minced_ecoli.txt", 2, ("NC_000913.3", 2877701, 2878463, 13)),
        ("pilercr_single.txt", 1, ("EF434469.1", 38, 2118, 32)),
    ],
)
def test_real_results_without_a_genome(name, count, first, data):
    arrays = load(data / "formats" / name)
    assert (len(arrays), (arrays[0].contig, arrays[0].start, arrays[0].end, arrays[0].n_repeats)) == (
        count,
        first,
    )
