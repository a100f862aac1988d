"""The formats that can be imported, and how each is told by its content."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.gff_sequence import GFF_SIGNATURE
from crisprsift.formats.importers import flat, gff, reports, summaries
from crisprsift.formats.importers.calls import Call, Lines
from crisprsift.formats.importers.folders import result_in
from crisprsift.formats.streams import Source, first_lines, read_lines, source_name

# PILER-CR's report can open with 75 lines of help.
_HEAD_LINES = 200
_HEAD_WIDTH = 2000


class Format(NamedTuple):
    read: Callable[[Lines, str], Iterator[Call]]
    signature: str

    def matches(self, head: str) -> bool:
        return bool(re.search(self.signature, head, re.MULTILINE))


# Each row of a GFF file names its program, so these are all read alike.
_GFF = Format(gff.read_gff, GFF_SIGNATURE + r"|\t(repeat_region|CRISPR)\t[0-9]")
# In the order that they are tried.
FORMATS = {
    "crisprcasfinder-json": Format(summaries.read_crisprcasfinder_json, r"\A\s*(\{\s*\"|\[\s*[{\]])"),
    "crisprdetect": Format(reports.read_crisprdetect, "^" + reports.DETECT_ARRAY.pattern),
    "pilercr": Format(reports.read_pilercr, reports.PILER_COUNT.pattern),
    "minced": Format(reports.read_crt, "^" + reports.MINCED_SEQUENCE.pattern),
    "crt": Format(reports.read_crt, "^" + reports.CRT_SEQUENCE.pattern),
    "genbank": Format(partial(flat.read_flat_file, is_genbank=True), "^LOCUS {7}"),
    "embl": Format(partial(flat.read_flat_file, is_genbank=False), r"^ID   \S.*;"),
    **dict.fromkeys(("gff3", "minced-gff", "crisprdetect-gff", "crisprcasfinder-gff", "cctyper-gff"), _GFF),
    "crisprcasfinder-tsv": Format(summaries.read_crisprcasfinder_tsv, r"(?i)\bcrispr[_ ]start\b"),
    "cctyper": Format(summaries.read_cctyper, r"(?i)^(?=.*\bcontig\b).*\bconsensus[_ ]repeat\b"),
    "crispridentify": Format(
        summaries.read_crispridentify,
        rf"(?i)^(?=.*\bstart\b).*\bconsensus[_ ]repeat\b|\A\s*{summaries.NO_ARRAYS}\Z",
    ),
}
# These write an empty file when they find nothing.
_MAY_BE_EMPTY = ("minced", "minced-gff", "crisprdetect", "crisprdetect-gff", "cctyper-gff")


class Part(os.PathLike[str]):
    """The arrays of one input, in a summary of several."""

    def __init__(self, source: Source, name: str) -> None:
        self._path = os.fspath(source)
        self.name = name

    def __fspath__(self) -> str:
        return self._path

    __str__ = __fspath__


def read_calls(source: Source, format: str | None = None) -> list[Call]:
    """The arrays in a file or in one run's folder, each with its format."""
    if result := result_in(source):
        return [] if result == source else read_calls(result, format)
    name = source_name(source)
    if os.path.isfile(source) and not os.path.getsize(source):
        if format in _MAY_BE_EMPTY:
            return []
        raise DataError(f"{name} is empty: if MinCED or CRISPRDetect found nothing, say which with --format")
    lines = read_lines(source)
    first = list(first_lines(lines, _HEAD_LINES))
    head = "\n".join(line[:_HEAD_WIDTH].rstrip() for _, line in first)
    told = format or next((key for key, each in FORMATS.items() if each.matches(head)), None)
    if told is None:
        raise DataError(f"{name}: {_what_else(head)}")
    calls = list(FORMATS[told].read(chain(first, lines), name))
    if not (calls or FORMATS[told].matches(head)):
        raise DataError(f"{name}: not in the format {told}")
    return [
        replace(call, format=format or call.format or told)
        for call in calls
        if not isinstance(source, Part) or source.name == call.contig
    ]


def _what_else(head: str) -> str:
    if head.lstrip().startswith(">"):
        return "FASTA, not a detector's result: give an assembly to --fasta, or repeats to classify --repeats"
    if re.match(r"sample\W+contig\b", head):
        return "already an array table, which needs no importing"
    return f"not a result of a known detector, or cut short: the formats are {', '.join(sorted(FORMATS))}"
