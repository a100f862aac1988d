"""The contigs that follow a GFF3 file's annotation."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from crisprsift.core.errors import DataError
from crisprsift.formats.fasta_parser import MAX_NAME_LENGTH, Block, FastaParser

# The version line, or a row up to its strand.
GFF_SIGNATURE = r"^##\s?gff-version|^[^\t\n]+\t[^\t\n]*\t[^\t\n]+\t-?[0-9]+\t[0-9]+\t[^\t\n]*\t[-+.?]\t"

_REGION = re.compile(rb"##sequence-region[ \t]+(\S+)[ \t]+[0-9]+[ \t]+([0-9]{1,12})\s")
_CIRCULAR = re.compile(rb"^([^\t\n#][^\t\n]*)\t.*[\t;]Is_circular=true\b", re.MULTILINE | re.IGNORECASE)
# Sequence without a header is found too, so that it is refused and not passed over.
_SEQUENCE = re.compile(rb"[\r\n][ \t]*(>|[ACGTUNacgtun]{20,}[\r\n])")
# Enough of an unfinished line to tell what it is.
_LINE_START = 2 * MAX_NAME_LENGTH


class GffSequence:
    """Fills blocks as `FastaParser` does, and holds each contig to the length that the annotation declares."""

    def __init__(self, chunks: Iterator[bytes], source: str) -> None:
        self._source = source
        self._lengths: dict[str, int] = {}
        self._circular: set[str] = set()
        self._parser = self._pass_annotation(chunks)
        self._n_declared = len(self._lengths)
        self._has_bases = False

    def fill(self, block: Block) -> bool:
        if self._parser.fill(block):
            self._has_bases |= block.length > 0
            for index in range(block.count if self._lengths else 0):
                self._check_length(block.name(index), len(block.sequence(index)))
            for index in range(block.count if self._circular else 0):
                block.is_circular[index] |= block.name(index) in self._circular
            return True
        if not self._has_bases:
            raise self._no_sequence()
        if 0 < len(self._lengths) < self._n_declared:
            missing = next(iter(self._lengths))
            raise DataError(f"{self._source}: contig {missing} is declared but absent: the file is cut short")
        return False

    def _pass_annotation(self, chunks: Iterator[bytes]) -> FastaParser:
        unfinished, line = b"\n", 0
        for chunk in chunks:
            text = unfinished + chunk
            found = _SEQUENCE.search(text)
            stop = found.start(1) if found else max(text.rfind(b"\n"), text.rfind(b"\r"))
            line += text.count(b"\n", 0, stop)
            for name, length in _REGION.findall(text, 0, stop + 1):
                self._lengths[name.decode(errors="backslashreplace")] = int(length)
            for name in _CIRCULAR.findall(text, 0, stop + 1) if b"circular" in text else ():
                self._circular.add(unquote(name.decode(errors="backslashreplace")))
            if found and found[1] != b">":
                raise DataError(f"{self._source}, line {line}: sequence without a '>' header above it")
            if found:
                return FastaParser(chain([text[stop:]], chunks), self._source, line)
            unfinished = text[stop : stop + _LINE_START]
        raise self._no_sequence()

    def _check_length(self, name: str, length: int) -> None:
        if length < (declared := self._lengths.pop(name, 0)):
            raise DataError(
                f"{self._source}: contig {name} has {length} nt of the {declared} that are declared:"
                " the file is cut short"
            )

    def _no_sequence(self) -> DataError:
        return DataError(f"{self._source}: GFF3 without sequence: its ##FASTA section is missing or cut off")
