"""GenBank and EMBL records: their names, sequences and features."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from Bio import BiopythonParserWarning
from Bio.GenBank.Scanner import EmblScanner, GenBankScanner, InsdcScanner

from crisprsift.core.errors import DataError
from crisprsift.formats.fasta_parser import CIRCULAR_TAG
from crisprsift.formats.streams import ChunkStream

# What annotation programs write where an accession would go.
_PLACEHOLDER = re.compile(r"(?i)(unknown|xxx|<unknown.*|\.)?(\.[0-9]+)?")
_CIRCULAR = re.compile(r"[ ;]circular\b", re.IGNORECASE)
_LENGTH = re.compile(r"([0-9]+) +bp\b", re.IGNORECASE)


class FlatFeature(NamedTuple):
    key: str
    location: str
    qualifiers: list[tuple[str, str | None]]


class Record(NamedTuple):
    name: str
    sequence: str
    features: list[FlatFeature]
    is_circular: bool


def as_fasta(chunks: Iterator[bytes], source: str, is_genbank: bool) -> Iterator[bytes]:
    for record in read_records(chunks, source, is_genbank):
        yield f">{record.name} {CIRCULAR_TAG * record.is_circular}\n{record.sequence}\n".encode()


def read_records(chunks: Iterator[bytes], source: str, is_genbank: bool, about: str = "") -> Iterator[Record]:
    """Biopython's scanner, without its strict reading of the LOCUS line, which Prokka's files fail.

    With `about`, a record has the features that match this pattern in lower case, and may lack its sequence.
    """
    # Biopython only warns of a file that is cut short, as it does of harmless oddities.
    warnings.simplefilter("ignore", BiopythonParserWarning)
    warnings.filterwarnings("error", "Premature end", BiopythonParserWarning)
    scanner = GenBankScanner() if is_genbank else EmblScanner()
    scanner.set_handle(io.TextIOWrapper(io.BufferedReader(ChunkStream(chunks)), "utf-8", "backslashreplace"))
    # An oddity in another feature is no reason to refuse a file.
    parse = scanner.parse_feature
    scanner.parse_feature = lambda key, lines: (
        re.search(about, " ".join([key, *lines]).lower()) and parse(key, lines)
    )
    number = 1
    try:
        while first_line := _find_record(scanner):
            header = scanner.parse_header()
            features = [FlatFeature(*each) for each in scanner.parse_features(skip=not about) if each]
            sequence = scanner.parse_footer()[1]
            if sequence or not about:
                _check_length(first_line, sequence)
            name = (
                _genbank_name(first_line, header, len(sequence))
                if is_genbank
                else _embl_name(first_line, header)
            )
            yield Record(name, sequence, features, bool(_CIRCULAR.search(first_line[-200:])))
            number += 1
    except (ValueError, IndexError, AssertionError, BiopythonParserWarning) as error:
        problem = str(error) if isinstance(error, ValueError | Warning) else "a malformed feature"
        if problem.startswith("Premature end"):
            problem += ": is the file cut short?"
        kind = "GenBank" if is_genbank else "EMBL"
        raise DataError(f"{source}, {kind} record {number}: {' '.join(problem[:200].split())}") from error


def _find_record(scanner: InsdcScanner) -> str:
    """The next record's first line. The scanner's own search passes over one that is cut."""
    for line in scanner.handle:
        scanner.line = line.removeprefix("\ufeff")
        if scanner.line.startswith(scanner.RECORD_START):
            return str(scanner.line)
        if scanner.RECORD_START.startswith(line):
            raise ValueError("Premature end of its first line")
    return ""


def _check_length(first_line: str, sequence: str) -> None:
    stated = _LENGTH.findall(first_line[-200:])
    # A name that ends in digits may run into the length.
    if stated and not (stated[-1].endswith(str(len(sequence))) if sequence else stated[-1] == "0"):
        held = f"{len(sequence)}" if sequence else "no sequence (download the record with its sequence)"
        raise ValueError(f"its first line says {stated[-1]} bp, but it holds {held}")


def _genbank_name(locus: str, header: list[str], length: int) -> str:
    """The accession and version, as in the matching FASTA file; failing that, the name on the LOCUS line."""
    if version := _field(header, "VERSION"):
        return version
    name, unit = [*locus.split()[1:3], "", ""][:2]
    # Prokka lets a long name run into the length.
    return name.removesuffix(str(length)) if unit == "bp" else name


def _embl_name(identification: str, header: list[str]) -> str:
    name = _field([identification], "ID")
    version = re.search(r"; SV ([0-9]+);", identification)
    if name:
        return f"{name}.{version[1]}" if version else name
    # Files for submission have no accession yet, and give the contig's name as `AC * _name`.
    return _field(header, "AC * _") or _field(header, "AC") or "XXX"


def _field(lines: list[str], tag: str) -> str:
    """The first word after `tag`, unless it stands for none."""
    words = (line.removeprefix(tag).replace(";", " ").split() for line in lines if line.startswith(tag))
    word = "".join(next(words, [])[:1])
    return "" if _PLACEHOLDER.fullmatch(word) else word
