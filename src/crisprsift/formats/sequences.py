"""Sequence files in: FASTA, GenBank, EMBL or GFF3, compressed or not."""

import codecs
import json
import re
from collections.abc import Container, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.fasta_parser import Block, FastaParser
from crisprsift.formats.gff_sequence import GFF_SIGNATURE, GffSequence
from crisprsift.formats.streams import Source, empty_input, open_binary, source_name

# Small enough to stay in the processor's cache between reading and parsing.
_CHUNK_SIZE = 1 << 18
_FIRST_RECORD = re.compile(rb"(?:^|\r)[ \t]*(>)|^(LOCUS )|^(ID   )", re.MULTILINE)
_GFF = re.compile(GFF_SIGNATURE.encode(), re.MULTILINE)
_BARE_SEQUENCE = re.compile(rb"^[ACGTUN]{20,}\s*$", re.MULTILINE | re.IGNORECASE)


class Contig(NamedTuple):
    name: str
    sequence: str


class Replicon(NamedTuple):
    name: str
    sequence: str
    is_circular: bool


class SequenceReader:
    """Fills blocks with a file's contigs. The file is opened by the first `fill`."""

    def __init__(self, source: Source) -> None:
        self._name = source_name(source)
        self._source = source
        self._chunks = self._read_chunks()
        self._parser: FastaParser | GffSequence | None = None

    def fill(self, block: Block) -> bool:
        self._parser = self._parser or self._start()
        return self._parser.fill(block)

    def close(self) -> None:
        self._chunks.close()  # type: ignore[attr-defined]

    def _read_chunks(self) -> Iterator[bytes]:
        with open_binary(self._source) as stream:
            head = stream.read(_CHUNK_SIZE)
            chunks = chain([head], iter(partial(stream.read, _CHUNK_SIZE), b""))
            encoding = json.detect_encoding(head)
            if encoding == "utf-8":
                yield from chunks
            else:
                yield from map(str.encode, codecs.iterdecode(chunks, encoding, "backslashreplace"))

    def _start(self) -> FastaParser | GffSequence:
        """Skip any title, and tell the format from the first record."""
        head = next(self._chunks, b"")
        if not head or head.isspace():
            raise empty_input(self._source)
        record = _FIRST_RECORD.search(head)
        title = head[: record.start(record.lastindex or 0)] if record else head
        if title.lstrip().startswith(b"@"):
            raise DataError(f"{self._name}: FASTQ holds reads: assemble them first, and give the contigs")
        if b"\0" in title:
            raise DataError(
                f"{self._name}: binary data, not FASTA, GenBank or EMBL (unpack a zip or tar first)"
            )
        if _GFF.search(title.removeprefix(codecs.BOM_UTF8)):
            return GffSequence(chain([head], self._chunks), self._name)
        if bare := _BARE_SEQUENCE.search(title):
            line = title.count(b"\n", 0, bare.start()) + 1
            raise DataError(f"{self._name}, line {line}: sequence without a '>' header above it")
        if not record:
            raise DataError(
                f"{self._name}: not FASTA, GenBank or EMBL: no '>', LOCUS or ID line near its start"
            )
        chunks: Iterator[bytes] = chain([head[len(title) :]], self._chunks)
        if not record[1]:
            from crisprsift.formats.flat_files import as_fasta

            chunks = as_fasta(chunks, self._name, is_genbank=bool(record[2]))
        return FastaParser(chunks, self._name, title.count(b"\n") + 1)


def read_contigs(source: Source, names: Container[str] | None = None) -> Iterator[Contig]:
    """A file's contigs in order, in upper case; only those in `names`, if given."""
    with closing(SequenceReader(source)) as reader:
        yield from contigs_of(reader, names)


def contigs_of(reader: SequenceReader | GffSequence, names: Container[str] | None) -> Iterator[Contig]:
    return (Contig(name, sequence) for name, sequence, _ in _replicons_of(reader, names))


def read_replicons(source: Source, names: Container[str] | None = None) -> Iterator[Replicon]:
    """`read_contigs`, with what the file says of each one's topology."""
    with closing(SequenceReader(source)) as reader:
        yield from _replicons_of(reader, names)


def _replicons_of(reader: SequenceReader | GffSequence, names: Container[str] | None) -> Iterator[Replicon]:
    block = Block()
    while reader.fill(block):
        for index in range(block.count):
            name = block.name(index)
            if names is None or name in names:
                yield Replicon(name, str(block.sequence(index), "ascii"), bool(block.is_circular[index]))
