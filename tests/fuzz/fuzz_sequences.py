"""FASTA, GenBank and EMBL: only bases come out, wherever the reads end."""

import gzip

import atheris
from Bio import SeqIO

with atheris.instrument_imports(include=["crisprsift"]):
    from harness import FIXTURES, as_file, fuzz, mutate_text

    from crisprsift.core.errors import DataError
    from crisprsift.formats import flat_files  # noqa: F401 (instrumented here, used later)
    from crisprsift.formats.fasta_parser import Block, FastaParser
    from crisprsift.formats.sequences import read_contigs
    from crisprsift.sequence.dna import is_dna

BLOCK = Block()


def parse(text, size):
    parser = FastaParser((text[at : at + size] for at in range(0, len(text), size)), "x", 1)
    try:
        parser.fill(BLOCK)
    except DataError as error:
        return str(error)
    return [(BLOCK.name(at), BLOCK.name_hashes[at], bytes(BLOCK.sequence(at))) for at in range(BLOCK.count)]


def check(data):
    text = b">" + data
    assert parse(text, 1 + len(data) % 37) == parse(text, len(text))
    for name, sequence in read_contigs(as_file(data)):
        assert name and is_dna(sequence)


record = next(SeqIO.parse(FIXTURES / "toy.fna", "fasta"))[:70]
record.annotations["molecule_type"] = "DNA"
seeds = [record.format(format).encode() for format in ("fasta", "genbank", "embl")]
fuzz(check, [*seeds, gzip.compress(seeds[0], mtime=0), seeds[0].decode().encode("utf-16")], mutate_text)
