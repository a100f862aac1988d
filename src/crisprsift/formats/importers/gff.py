"""GFF3: a detector's own, or a whole annotation with CRISPR features among the others."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from urllib.parse import unquote

from crisprsift.core.errors import DataError
from crisprsift.formats.gff_sequence import GffSequence
from crisprsift.formats.importers.calls import NUMBER, Call, Lines, as_chunks, cut_short, with_contigs
from crisprsift.formats.importers.features import KEYWORDS, Feature, call_of, gather_loci, role_of
from crisprsift.formats.importers.gff_ending import Ending
from crisprsift.formats.sequences import contigs_of

# CRISPRCasFinder's flank can start before its contig does.
_POSITION = re.compile(f"-?{NUMBER}")
# `tag=value`, or GFF2's `tag "value"`.
_ATTRIBUTE = re.compile(r'\s*([^=\s]+)(?:\s*=| (?="))(.*)')
_KEYWORDS = re.compile(KEYWORDS)


def read_gff(lines: Lines, name: str) -> Iterator[Call]:
    features = []
    ending = Ending(name)
    declarations: list[str] = []
    sequence = None
    for number, line in lines:
        if line.startswith(("##FASTA", ">")):
            ending.see_comment(number, "##FASTA\n")
            # Blank lines stand in for the rows, so that messages count lines as the file does.
            above = "".join(declarations) + "\n" * (number - 1 - len(declarations))
            sequence = GffSequence(chain([(above + line).encode()], as_chunks(lines)), name)
            break
        if line.startswith("#"):
            ending.see_comment(number, line)
            declarations += [line] * line.startswith("##sequence-region")
        elif line.strip():
            feature = _parse(line, f"{name}, line {number}")
            role = role_of(feature) if _KEYWORDS.search(line.lower()) else None
            ending.see_row(feature, role, line)
            features += [(feature, role)] if role else []
    loci = gather_loci(features)
    if len({locus.array.attributes.get("sample") for locus in loci}) > 1:
        raise DataError(f"{name}: holds several samples, which importing would merge: use their array table")
    is_repeat_in_doubt = ending.check(loci)
    calls = [replace(call_of(locus), format=locus.array.dialect.format) for locus in loci]
    if is_repeat_in_doubt:
        calls[-1] = replace(calls[-1], consensus_may_be_cut=True)
    if sequence:
        calls = with_contigs(calls, contigs_of(sequence, {call.contig for call in calls}))
        if lost := next((call for call in calls if not call.own_contig), None):
            raise lost.error(f"the ##FASTA section has no contig {lost.contig}: is the file cut short?")
    return iter(calls)


def _parse(line: str, place: str) -> Feature:
    cells = line.strip().split("\t")
    # Editors trim the tab before an empty last column.
    if len(cells) < 8 or not (_POSITION.fullmatch(cells[3]) and _POSITION.fullmatch(cells[4])):
        if not line.endswith("\n"):
            raise cut_short(place, "in mid-line")
        raise DataError(f"{place}: not a GFF row of nine tab-separated columns")
    column = "".join(cells[8:9]).strip('"')
    pairs = filter(None, map(_ATTRIBUTE.match, column.split(";")))
    attributes = {pair[1].lower(): unquote(pair[2]).strip('"') for pair in pairs} or {"note": column}
    contig, source, kind, start, end, score, strand = cells[:7]
    return Feature(place, unquote(contig), source, kind, int(start), int(end), score, strand, attributes)
