"""GFF3 and BED, for genome browsers."""

import re
from collections.abc import Iterable, Mapping
from typing import TextIO

from crisprsift.core.arrays import Array, Flag, Mark
from crisprsift.core.systems import System
from crisprsift.formats.cells import PROBABILITY
from crisprsift.formats.labels import one_word, part_name, percent_encode, row_start, with_ids
from crisprsift.formats.pieces import either_side_of_origin
from crisprsift.sequence.dna import reverse_complement

# Both from the GFF3 specification, version 1.26.
_RESERVED_IN_SEQID = re.compile(r"[^a-zA-Z0-9.:^*$@!+_?|-]")
_RESERVED_IN_ATTRIBUTE = re.compile(r"[\x00-\x1f\x7f%;=&,]")
# The Sequence Ontology has no term for a spacer; these are the ones that CRISPRDetect made customary.
_PART_TYPES = {True: "direct_repeat", False: "binding_site"}
_CRISPR_TERM = "SO:0001459"
_MAX_BED_SCORE = 1000


class GffWriter:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._circles: set[str] = set()
        stream.write("##gff-version 3\n")

    def write_arrays(self, arrays: Iterable[Array]) -> None:
        for name, array in with_ids(arrays):
            parent = _escape(name)
            head = _head(array.contig)
            tail = f".\t{array.strand}\t.\tID={parent}"
            children = [
                f"{head}\t{'gap' if mark is Mark.GAP else _PART_TYPES[is_repeat]}\t{start}\t{end}\t"
                f"{tail}:{(own := part_name(is_repeat, number))};"
                f"Parent={parent};Name={own};sequence={sequence}{f';flags={mark}' if mark else ''}"
                for is_repeat, start, end, sequence, number, mark in array.transcribed_parts()
            ]
            if array.strand == "-":
                children.reverse()
            region = f"{head}\trepeat_region\t{array.start}\t{array.end}\t{tail};{_attributes(array)}"
            if Flag.SPANS_ORIGIN in array.flags:
                self._mark_circle(array, parent)
            self._stream.write("\n".join([region, *children, "###\n"]))

    def write_system(self, system: System) -> None:
        head, parent = _head(system.contig), _escape(f"{one_word(system.system_id)}:system")
        size = system.contig_length or 0
        remnant = system.remnant
        if max(system.end, remnant.end or 0) > size:
            self._mark_circle(system, parent)
        values = {"Name": f"CRISPR-Cas {system.subtype}", "sample": system.sample, "subtype": system.subtype}
        lists = {"missing_genes": system.missing, "broken_genes": system.broken}
        lines = [
            f"{head}\toperon\t{system.start}\t{system.end}\t.\t{system.strand}\t.\tID={parent};{_joined(values, lists)}"
        ]
        for number, (name, start, end, strand) in enumerate(system.genes, 1):
            # A gene past the origin stays within its parent.
            turn = size if start < system.start else 0
            lines.append(
                f"{head}\tgene\t{start + turn}\t{end + turn}\t.\t{strand}\t.\t"
                f"ID={parent}:gene{number};Parent={parent};Name={_escape(name)}"
            )
        # An operon's systems share its remnant.
        if remnant.start and remnant.end and system.start == system.operon[0]:
            values = {
                "Name": "CRISPR remnant",
                "rpt_family": "CRISPR",
                "rpt_unit_seq": remnant.repeat,
                "remnant": remnant.kind,
            }
            lines.append(
                f"{head}\tsequence_feature\t{remnant.start}\t{remnant.end}\t.\t.\t.\t"
                f"ID={parent}:remnant;{_joined(values, {})}"
            )
        self._stream.write("\n".join([*lines, "###\n"]))

    def _mark_circle(self, feature: Array | System, name: str) -> None:
        """Only on a landmark that is marked so may a feature end past its length. A name is marked once."""
        if feature.contig_length and feature.contig not in self._circles:
            self._circles.add(feature.contig)
            self._stream.write(
                f"{_head(feature.contig)}\tregion\t1\t{feature.contig_length}\t.\t.\t.\t"
                f"ID={name}:contig;Is_circular=true\n"
            )


def write_gff3(arrays: Iterable[Array], stream: TextIO) -> None:
    GffWriter(stream).write_arrays(arrays)


def write_bed(arrays: Iterable[Array], stream: TextIO) -> None:
    """BED12: a row per array, whose blocks are its repeats and whose score is their number."""
    for name, array in with_ids(arrays):
        for start, end, copies in either_side_of_origin(array):
            blocks = copies or [(start, end)]
            span = f"{start - 1}\t{end}"
            stream.write(
                f"{row_start(array.contig)}\t{span}\t{name}\t{min(array.n_repeats, _MAX_BED_SCORE)}\t"
                f"{array.strand}\t{span}\t0\t{len(blocks)}\t"
                f"{','.join([str(last + 1 - first) for first, last in blocks])}\t"
                f"{','.join([str(first - start) for first, _ in blocks])}\n"
            )


def _attributes(array: Array) -> str:
    values = {
        "Name": f"CRISPR {'/'.join(array.call)}".strip(),
        "Ontology_term": _CRISPR_TERM,
        "sample": array.sample,
        "rpt_type": "direct",
        "rpt_family": "CRISPR",
        "rpt_unit_seq": reverse_complement(array.consensus) if array.strand == "-" else array.consensus,
        "n_repeats": str(array.n_repeats or ""),
        "subtype": array.subtype or "",
        "probability": PROBABILITY.write(array.probability),
        "validity": PROBABILITY.write(array.validity),
        "locus_id": array.locus_id if array.whole_range else "",
        "cas_subtype": array.cas.subtype if array.cas else "",
    }
    lists = {
        "call": array.verdict.subtypes if array.verdict else (),
        "call_basis": array.verdict.basis if array.verdict else (),
        "system_id": array.cas.system_ids if array.cas else (),
        "flags": array.flags,
    }
    return _joined(values, lists)


def _joined(values: Mapping[str, str], lists: Mapping[str, Iterable[str]]) -> str:
    escaped = {tag: _escape(value) for tag, value in values.items()}
    escaped |= {tag: ",".join(_escape(item) for item in items if item) for tag, items in lists.items()}
    return ";".join(f"{tag}={value}" for tag, value in escaped.items() if value)


def _head(contig: str) -> str:
    return f"{percent_encode(_RESERVED_IN_SEQID, contig)}\tcrisprsift"


def _escape(value: str) -> str:
    return percent_encode(_RESERVED_IN_ATTRIBUTE, value)
