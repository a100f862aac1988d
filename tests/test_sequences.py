"""Sequence files as they come."""

import bz2
import csv
import gzip
import io
import lzma
import random
import zipfile
from pathlib import Path

import pytest
from Bio import SeqIO, bgzf
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from crisprsift.core.errors import DataError
from crisprsift.formats.fasta_parser import MAX_NAME_LENGTH, Block, FastaParser
from crisprsift.formats.gff_sequence import GffSequence
from crisprsift.formats.samples import collect_samples
from crisprsift.formats.sequences import contigs_of, read_contigs

TOY = Path(__file__).parent / "detectors" / "toy.fna"
FASTA = TOY.read_bytes()
CONTIGS = [(record.id, str(record.seq)) for record in SeqIO.parse(TOY, "fasta")]
BGZIP_END = 28


def flat_file(format):
    records = list(SeqIO.parse(TOY, "fasta"))
    for record in records:
        record.annotations["molecule_type"] = "DNA"
    return "".join(record.format(format) for record in records).encode()


def bgzip(data):
    buffer = io.BytesIO()
    buffer.close = lambda: None
    with bgzf.BgzfWriter(fileobj=buffer) as writer:
        writer.write(data)
    return buffer.getvalue()


def zstd(data):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", threads=0, format="zst") as writer:
        writer.write(data)
    return buffer.getvalue()


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("toy.fna", data)
    return buffer.getvalue()


def each_sequence_line(change):
    return b"".join(line if line[:1] == b">" else change(line) for line in FASTA.splitlines(keepends=True))


GENE = b"NZ_TOY1.1\tx\tgene\t1\t5\t.\t+\t.\tID=a;product=A>G, LOCUS tag\n"
GFF_HEAD = b"##gff-version 3\n##sequence-region NZ_TOY1.1 1 460\n##sequence-region toy-2 1 340\n"
LONG_GFF = GFF_HEAD + GENE * 20_000 + b"##FASTA\n"
GENBANK, EMBL = flat_file("genbank"), flat_file("embl")
COMPRESSORS = {
    "gzip": gzip.compress,
    "bgzip": bgzip,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd,
}
SAME = {
    **{name: compress(FASTA[:300]) + compress(FASTA[300:]) for name, compress in COMPRESSORS.items()},
    "pzstd": bytes.fromhex("502a4d180400000000000000") + zstd(FASTA),
    "genbank": GENBANK,
    "genbank, gzipped on Windows": gzip.compress(GENBANK.replace(b"\n", b"\r\n")),
    "embl": EMBL,
    "gff with its sequence": b"##gff-version 3\nc\tx\tgene\t1\t5\t.\t+\t.\tID=a\n##FASTA\n" + FASTA,
    "long gff": LONG_GFF + FASTA,
    "long gff, gzipped on Windows": gzip.compress(
        b"\xef\xbb\xbf" + (LONG_GFF + FASTA).replace(b"\n", b"\r\n")
    ),
    "long gff, cr": (LONG_GFF + FASTA).replace(b"\n", b"\r"),
    "long gff, utf-16": (LONG_GFF + FASTA).decode().encode("utf-16"),
    "long gff without directives": GENE * 20_000 + FASTA,
    "gff with a long row": GFF_HEAD + GENE[:-1] + b"x>" * 400_000 + b"\n##FASTA\n" + FASTA,
    "crlf": FASTA.replace(b"\n", b"\r\n"),
    "cr": FASTA.replace(b"\n", b"\r"),
    "byte-order marks": FASTA.replace(b">", b"\xef\xbb\xbf>"),
    "utf-16": FASTA.decode().encode("utf-16"),
    "no final newline": FASTA.rstrip(),
    "joined without a newline": FASTA.replace(b"\n>", b">"),
    "blank lines": b"\n \n" + FASTA.replace(b"\n", b"\n\n"),
    "title": b"My assembly\n" + FASTA,
    "unwrapped": "".join(f">{name}\n{sequence}\n" for name, sequence in CONTIGS).encode(),
    "soft-masked": each_sequence_line(lambda line: line[:30].lower() + line[30:]),
    "rna": each_sequence_line(lambda line: line.replace(b"T", b"U")),
    "spaces": each_sequence_line(lambda line: b" " + line[:10] + b" \t" + line[10:]),
    "space after >": FASTA.replace(b">", b"> "),
    "tab in the header": FASTA.replace(b" Toy", b"\tToy"),
    "> in the header": FASTA.replace(b"Toy", b"A>G"),
    "long description": FASTA.replace(b"Toy", b"x" * 600_000),
}
REFUSED = {
    "protein": (b">p\nMKVLAAGIVGLLLAQ\n", "line 2: 'L' is not a base: this looks like protein"),
    "alignment": (b">a\nACGT\nAC-T\n", "line 3: .*gaps"),
    "fastq": (gzip.compress(b"@r\nACGT\n+\n>III\n"), "assemble them first"),
    **{f"cut {name}": (compress(FASTA)[:-9], "cut-short archive") for name, compress in COMPRESSORS.items()},
    "bgzip cut between blocks": (bgzip(FASTA)[:-BGZIP_END], "cut-short archive"),
    "damaged gzip": (gzip.compress(FASTA)[:50] + b"xx" + gzip.compress(FASTA)[52:], "damaged"),
    "cut genbank": (GENBANK[:-100], "GenBank record 2: Premature end"),
    "cut embl": (EMBL[:-100], "EMBL record 2: Premature end"),
    "genbank that lost a line": (GENBANK.replace(GENBANK.splitlines(True)[-3], b""), "says 340 bp"),
    "genbank without sequence": (
        GENBANK.split(b"ORIGIN")[0] + b"CONTIG      join(X:1..9)\n//\n",
        "no sequence",
    ),
    "genbank cut in a LOCUS line": (GENBANK + b"LOCUS  ", "GenBank record 3: Premature end"),
    "embl cut in an ID line": (EMBL + b"I", "EMBL record 3: Premature end"),
    "gff without sequence": (GFF_HEAD + GENE, "GFF3 without sequence"),
    "long gff with an empty section": (LONG_GFF, "GFF3 without sequence"),
    "gff cut in its first header": (LONG_GFF + b">NZ_T", "GFF3 without sequence"),
    "gff cut in a contig": (LONG_GFF + FASTA[:-5], "toy-2 has 336 nt of the 340 .*cut short"),
    "gff cut between contigs": (LONG_GFF + FASTA[: FASTA.index(b">toy")], "toy-2 is declared but absent"),
    "gff with no header": (LONG_GFF + b"ACGT" * 20 + b"\n" + FASTA, "line 20005: sequence without a '>'"),
    "gff with a gap": (LONG_GFF + b">a\nACGT\nAC-T\n", "line 20007: .*gaps"),
    "empty": (b"", "is empty"),
    "empty archive": (gzip.compress(b""), "is empty"),
    "binary": (random.Random(1).randbytes(5000), "binary data"),
    "zip": (zipped(FASTA), "unpack a zip"),
    "web page": (b"<html>\n<body>404</body>\n", "not FASTA"),
    "no header": (b"ACGT" * 20 + b"\n" + FASTA, "line 1: sequence without a '>' header"),
    "no name": (FASTA + b">\nACGT\n", "line 14: a header without a name"),
    "overlong name": (b">" + b"x" * (MAX_NAME_LENGTH + 1) + b"\nACGT\n", "longer than the limit"),
}


@pytest.fixture
def read(tmp_path):
    def contigs(content, name="in.fna"):
        (tmp_path / name).write_bytes(content)
        return list(read_contigs(tmp_path / name))

    return contigs


@pytest.fixture(scope="module")
def expected(tool):
    table = tool("find_arrays", stdin=FASTA).stdout
    assert len(table.splitlines()) == 3
    return table


@pytest.mark.parametrize("form", SAME)
def test_reads_the_same(form, read):
    assert read(SAME[form]) == CONTIGS


@pytest.mark.parametrize("form", [*COMPRESSORS, "genbank", "embl", "utf-16", "long gff, gzipped on Windows"])
def test_reads_the_same_from_a_pipe(form, tool, expected):
    assert tool("find_arrays", stdin=SAME[form]).stdout == expected


def test_the_content_decides_not_the_extension(read):
    assert read(FASTA, "in.fna.gz") == read(bz2.compress(FASTA), "in.gb.xz") == CONTIGS


@pytest.mark.parametrize("form", REFUSED)
def test_is_refused_by_file_and_cause(form, read):
    content, message = REFUSED[form]
    with pytest.raises(DataError, match=f"in.fna.*{message}"):
        read(content)


@pytest.mark.parametrize("form", ["protein", "fastq", "cut gzip", "cut genbank", "empty", "binary"])
def test_is_refused_in_one_line_with_no_output(form, tool):
    assert tool("find_arrays", stdin=REFUSED[form][0], exit_code=1).stdout == ""


def test_where_reads_end_does_not_matter_in_a_gff():
    text = (GFF_HEAD + GENE + b"##FASTA\n" + FASTA).replace(b"\n", b"\r\n")
    for size in range(1, 200):
        for end, message in ((text + b"-", "line 19: "), (text[:-5], "toy-2 has 337 nt")):
            chunks = (end[at : at + size] for at in range(0, len(end), size))
            with pytest.raises(DataError, match=message):
                list(contigs_of(GffSequence(chunks, "x"), None))


def test_a_folder_gives_its_gff_files_only_if_it_has_no_other_assemblies(tmp_path):
    def samples():
        return [(name, Path(source).name) for name, source in collect_samples([tmp_path])]

    for name in ("x.gff", "y.1.GFF3.gz"):
        (tmp_path / name).touch()
    assert samples() == [("x", "x.gff"), ("y.1", "y.1.GFF3.gz")]
    (tmp_path / "x.fna").touch()
    assert samples() == [("x", "x.fna")]


def test_iupac_codes_and_empty_records_are_kept(read):
    assert read(b">a\n>b\nrYkmBVdhswnX\n>c") == [("a", ""), ("b", "RYKMBVDHSWNN"), ("c", "")]


def test_odd_names_pass_through_a_pipe_unchanged(tool, tmp_path):
    names = ["gi|1|ref|a/b|", '"quoted"', "it's;a,b=c%20", "généß_菌", "#x", "x" * 10_000]
    fasta = "".join(f">{name} more\n{CONTIGS[0][1]}\n" for name in names)
    table = tool("filter_arrays", stdin=tool("find_arrays", stdin=fasta).stdout).stdout
    assert [row["contig"] for row in csv.DictReader(table.splitlines(), delimiter="\t")] == names


def test_contigs_of_one_name_are_refused_if_an_array_could_be_on_either(tool, expected):
    assert (
        "2 contigs are named toy-2" in tool("find_arrays", stdin=FASTA + b">toy-2\nAC\n", exit_code=1).stderr
    )
    assert tool("find_arrays", stdin=FASTA + b">x\nAC\n>x\nAC\n").stdout == expected


@pytest.mark.parametrize(
    ("locus", "version", "name"),
    [
        ("NODE_1_length_460_cov_12.345460 bp   DNA linear", "", "NODE_1_length_460_cov_12.345"),
        ("contig460   460 bp   DNA linear", ".", "contig460"),
        ("NZ_TOY1   460 bp   DNA linear", "NZ_TOY1.3  GI:12", "NZ_TOY1.3"),
    ],
)
def test_genbank_records_are_named_as_in_the_matching_fasta(locus, version, name, read):
    header = f"LOCUS       {locus}\nACCESSION   unknown\nVERSION     {version}\n".encode()
    assert read(header + GENBANK[GENBANK.index(b"ORIGIN") :])[0] == (name, CONTIGS[0][1])


def test_an_embl_record_for_submission_is_named_by_its_entry(read):
    header = b"ID   XXX; XXX; linear; XXX; XXX; XXX; 460 BP.\nAC   XXX;\nAC * _scaffold7\n"
    assert read(header + EMBL[EMBL.index(b"SQ   ") :])[0] == ("scaffold7", CONTIGS[0][1])


@given(
    st.lists(st.tuples(st.text("ab|é>", min_size=1), st.text("ACGTNacgtry")), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.integers(1, 70),
    st.integers(1, 40),
)
def test_neither_line_width_nor_where_reads_end_matters(records, newline, width, chunk_size):
    lines = []
    for name, sequence in records:
        lines += [f">{name} about", *(sequence[at : at + width] for at in range(0, len(sequence), width))]
    text = newline.join(lines).encode()
    block = Block()
    assert FastaParser((text[at : at + chunk_size] for at in range(0, len(text), chunk_size)), "x", 1).fill(
        block
    )
    found = [(block.name(index), str(block.sequence(index), "ascii")) for index in range(block.count)]
    assert found == [(name, sequence.upper()) for name, sequence in records]
