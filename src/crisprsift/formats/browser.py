"""GFF3 and BED, for genome browsers."""

import re
from collections.abc import Iterable
from typing import TextIO

from crisprsift.core.arrays import Array, Flag, Mark
from crisprsift.formats.cells import PROBABILITY
from crisprsift.formats.labels import part_name, percent_encode, row_start, with_ids
from crisprsift.formats.pieces import either_side_of_origin
from crisprsift.sequence.dna import reverse_complement

# Both from the GFF3 specification, version 1.26.
_RESERVED_IN_SEQID = re.compile(r"[^a-zA-Z0-9.:^*$@!+_?|-]")
_RESERVED_IN_ATTRIBUTE = re.compile(r"[\x00-\x1f\x7f%;=&,]")
# The Sequence Ontology has no term for a spacer; these are the ones that CRISPRDetect made customary.
_PART_TYPES = {True: "direct_repeat", False: "binding_site"}
_CRISPR_TERM = "SO:0001459"
_MAX_BED_SCORE = 1000


def write_gff3(arrays: Iterable[Array], stream: TextIO) -> None:
    stream.write("##gff-version 3\n")
    for name, array in with_ids(arrays):
        parent = _escape(name)
        head = f"{percent_encode(_RESERVED_IN_SEQID, array.contig)}\tcrisprsift"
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
        if Flag.SPANS_ORIGIN in array.flags and array.contig_length:
            # Only on a landmark that is marked so may a feature end past the contig's length.
            stream.write(
                f"{head}\tregion\t1\t{array.contig_length}\t.\t.\t.\tID={parent}:contig;Is_circular=true\n"
            )
        stream.write("\n".join([region, *children, "###\n"]))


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
        "Name": f"CRISPR {array.subtype or ''}".strip(),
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
    escaped = {tag: _escape(value) for tag, value in values.items()}
    escaped["flags"] = ",".join(_escape(flag) for flag in array.flags if flag)
    return ";".join(f"{tag}={value}" for tag, value in escaped.items() if value)


def _escape(value: str) -> str:
    return percent_encode(_RESERVED_IN_ATTRIBUTE, value)
