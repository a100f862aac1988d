"""The GFF of MinCED (with or without a row per copy) and of CRISPRDetect."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from crisprsift.core.errors import DataError
from crisprsift.formats.importers.calls import NUMBER, Call, Lines, bases
from crisprsift.sequence.dna import reverse_complement

_ARRAY_TYPES = ("repeat_region", "CRISPR")
_COPY_TYPES = ("repeat_unit", "direct_repeat")
_SPACER_TYPE = "binding_site"
_NUMBER = re.compile(NUMBER)
# CRISPRDetect's rows can be off by the gaps in a copy. Rows that stop sooner than this have been lost.
_END_SLACK = 15


class _Feature(NamedTuple):
    place: str
    contig: str
    source: str
    type: str
    start: int
    end: int
    score: str
    strand: str
    attributes: dict[str, str]


def read_gff(lines: Lines, name: str) -> Iterator[Call]:
    """Other features are passed over, so an annotation that holds MinCED's rows reads too."""
    arrays = []
    # CRISPRDetect numbers the arrays of each contig afresh.
    children = defaultdict(list)
    for number, line in lines:
        if line.startswith("##FASTA"):
            break
        if line.startswith("#") or not line.strip():
            continue
        feature = _parse(line, f"{name}, line {number}")
        if feature.type in _ARRAY_TYPES and re.search("crispr|minced", line.split("\t", 1)[1], re.IGNORECASE):
            arrays.append(feature)
        elif feature.type in (*_COPY_TYPES, _SPACER_TYPE) and "Parent" in feature.attributes:
            children[feature.contig, feature.attributes["Parent"]].append(feature)
    if len({array.attributes.get("sample") for array in arrays}) > 1:
        raise DataError(f"{name}: holds several samples, which importing would merge: use their array table")
    for array in arrays:
        yield _call(array, children.get((array.contig, array.attributes.get("ID", "")), []))


def _parse(line: str, place: str) -> _Feature:
    cells = line.strip().split("\t")
    if len(cells) < 9 or not (_NUMBER.fullmatch(cells[3]) and _NUMBER.fullmatch(cells[4])):
        raise DataError(f"{place}: not a GFF row of nine tab-separated columns")
    pairs = (pair.partition("=") for pair in cells[8].strip('"').split(";"))
    attributes = {tag.strip(): unquote(value) for tag, _, value in pairs}
    contig, source, kind, start, end, score, strand = cells[:7]
    return _Feature(place, unquote(contig), source, kind, int(start), int(end), score, strand, attributes)


def _call(array: _Feature, children: list[_Feature]) -> Call:
    """The array's repeat reads along its strand; CRISPRDetect's copies and spacers always read forward."""
    is_crisprdetect = "crisprdetect" in array.source.lower()
    repeat = bases(array.attributes.get("Note" if is_crisprdetect else "rpt_unit_seq", "").replace("-", ""))
    children = sorted(
        (child for child in children if child.start <= array.end and child.end >= array.start),
        key=lambda child: child.start,
    )
    copies = [(c.start - array.start, c.end - array.start + 1) for c in children if c.type in _COPY_TYPES]
    # CRISPRDetect's score is a length, and MinCED's the number of copies.
    scored = int(array.score) if _NUMBER.fullmatch(array.score) and not is_crisprdetect else 0
    call = Call(
        array.place,
        array.contig,
        array.start,
        array.end,
        n_repeats=len(copies) or scored,
        consensus=repeat,
        consensus_is_one_copy=not is_crisprdetect,
        strand=array.strand if array.strand in ("+", "-") else "",
        confidence=array.attributes.get("ArrayQualityScore", ""),
    )
    if call.strand == "-":
        call = replace(call, consensus=reverse_complement(repeat))
    if not copies:
        return call
    length = array.end - array.start + 1
    if copies[-1][1] < length - _END_SLACK:
        raise call.error("this array's copies stop short of its end: is the file cut short?")
    edges = [edge for copy in copies for edge in copy]
    if edges != sorted(edges) or (edges[0], edges[-1]) != (0, length):
        return call
    sequence = bases("".join(child.attributes.get("Note", "") for child in children).replace("-", ""))
    # A copy's printed sequence may lack its insertions.
    return replace(
        call, copies=copies, sequence=sequence if is_crisprdetect and len(sequence) == length else ""
    )
