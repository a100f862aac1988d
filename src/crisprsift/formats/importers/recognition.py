"""The formats that can be imported, and how each is told by its content."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.importers import gff, reports, summaries
from crisprsift.formats.importers.calls import Call, Lines
from crisprsift.formats.streams import Source, first_lines, read_lines, source_name

# PILER-CR's report can open with 75 lines of help.
_HEAD_LINES = 200
_HEAD_WIDTH = 2000


class Format(NamedTuple):
    read: Callable[[Lines, str], Iterator[Call]]
    signature: str

    def matches(self, head: str) -> bool:
        return bool(re.search(self.signature, head, re.MULTILINE))


# In the order that they are tried.
FORMATS = {
    "crisprcasfinder-json": Format(summaries.read_crisprcasfinder_json, r"\A\s*(\{\s*\"|\[\s*[{\]])"),
    "crisprdetect": Format(reports.read_crisprdetect, "^" + reports.DETECT_ARRAY.pattern),
    "pilercr": Format(reports.read_pilercr, reports.PILER_COUNT.pattern),
    "minced": Format(reports.read_crt, "^" + reports.MINCED_SEQUENCE.pattern),
    "crt": Format(reports.read_crt, "^" + reports.CRT_SEQUENCE.pattern),
    "crisprdetect-gff": Format(gff.read_gff, r"\tCRISPRDetect\trepeat_region\t"),
    "minced-gff": Format(gff.read_gff, r"^##\s?gff-version|\t(repeat_region|CRISPR)\t[0-9]"),
    "crisprcasfinder-tsv": Format(summaries.read_crisprcasfinder_tsv, r"(?i)\bcrispr[_ ]start\b"),
    "cctyper": Format(summaries.read_cctyper, r"(?i)^(?=.*\bcontig\b).*\bconsensus[_ ]repeat\b"),
    "crispridentify": Format(summaries.read_crispridentify, r"(?i)^(?=.*\bstart\b).*\bconsensus[_ ]repeat\b"),
}
# These write an empty file when they find nothing.
_MAY_BE_EMPTY = ("minced", "minced-gff", "crisprdetect", "crisprdetect-gff")


def read_calls(source: Source, format: str | None = None) -> tuple[str, list[Call]]:
    """The file's format and its arrays."""
    name = source_name(source)
    if os.path.isfile(source) and not os.path.getsize(source):
        if format in _MAY_BE_EMPTY:
            return format, []
        raise DataError(f"{name} is empty: if MinCED or CRISPRDetect found nothing, say which with --format")
    lines = read_lines(source)
    first = list(first_lines(lines, _HEAD_LINES))
    head = "\n".join(line[:_HEAD_WIDTH].rstrip() for _, line in first)
    format = format or next((key for key, each in FORMATS.items() if each.matches(head)), None)
    if format is None:
        raise DataError(f"{name}: {_what_else(head)}")
    calls = list(FORMATS[format].read(chain(first, lines), name))
    if not (calls or FORMATS[format].matches(head)):
        raise DataError(f"{name}: not in the format {format}")
    return format, calls


def _what_else(head: str) -> str:
    if head.lstrip().startswith(">"):
        return "FASTA, not a detector's result: give an assembly to --fasta, or repeats to classify --repeats"
    if re.match(r"sample\W+contig\b", head):
        return "already an array table, which needs no importing"
    return f"not a result of a known detector: the formats are {', '.join(sorted(FORMATS))}"
