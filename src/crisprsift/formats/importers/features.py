"""Which features of an annotation are CRISPR arrays, and what each program says of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import excerpt
from crisprsift.formats.importers.calls import NUMBER, Call, Span, bases
from crisprsift.sequence.dna import reverse_complement


class Dialect(NamedTuple):
    """The ways of the program whose name, in GFF's second column, matches `source`."""

    format: str
    source: str
    repeat_tag: str = "rpt_unit_seq"
    score_is_count: bool = False
    # Other programs write + on every array.
    finds_strand: bool = False
    repeat_is_forward: bool = False
    always_lists_copies: bool = False
    # The tag that spells a copy or spacer, on the forward strand.
    part_tag: str = ""


_DIALECTS = (
    Dialect(
        "crisprdetect-gff", "crisprdetect", "note", finds_strand=True, always_lists_copies=True, part_tag="note"
    ),
    Dialect("cctyper-gff", "cctyper|crisprcastyper", "note", always_lists_copies=True, part_tag="note"),
    Dialect(
        "crisprcasfinder-gff", "crisprcasfinder", "dr", finds_strand=True, repeat_is_forward=True,
        part_tag="sequence",
    ),
    Dialect("minced-gff", "minced|diced|crisprsift:", score_is_count=True),
    Dialect("gff3", "crisprsift", finds_strand=True, always_lists_copies=True),
    Dialect("gff3", ""),
)  # fmt: skip


class Role(Enum):
    ARRAY = auto()
    COPY = auto()
    SPACER = auto()
    FLANK = auto()
    # A detector's, or of a type that is named after CRISPR, but none of the above.
    UNKNOWN = auto()


class Feature(NamedTuple):
    place: str
    contig: str
    source: str
    type: str
    start: int
    end: int
    score: str
    strand: str
    attributes: dict[str, str]  # tags in lower case

    @property
    def dialect(self) -> Dialect:
        return next(each for each in _DIALECTS if re.search(each.source, self.source, re.IGNORECASE))

    def error(self, problem: str) -> DataError:
        return DataError(f"{self.place}: {problem}")


# A feature without one of these words has no role.
KEYWORDS = "crispr|minced|diced|cctyper|piler|crt|so:0001459|interspaced"
_DETECTOR = re.compile(r"crispr|minced|diced|cctyper|piler-?cr|\bcrt\b", re.IGNORECASE)
_TYPES = {
    Role.ARRAY: "crispr([_ -]?(array|region|locus))?|so:0001459",
    Role.COPY: "repeat_unit|crispr[_ -]?(dr|repeat)",
    Role.SPACER: "binding_site|spacer|crispr[_ -]?spacer",
    Role.FLANK: "(left|right)flank",
}
_REPEAT_TYPES = ("repeat_region", "direct_repeat")
_VAGUE_TYPES = ("misc_feature", "sequence_feature", "biological_region")
_OTHER_TYPES = re.compile("cds|gene|exon|operon|system|region|.*rna|.*cas.*")
_LABEL_TAGS = ("note", "name", "product", "standard_name", "label")
_NAME = r"(crispr|(clustered )?regularly[ -]interspaced short palindromic repeats?)"
_MENTION = re.compile(_NAME + r"(?!s?[ _/()-]*(crispr\W*)?(associated|cas|like))", re.IGNORECASE)
# Notes on protein domains and on targets start with the word too.
_ARRAY_LABEL = re.compile(
    rf"(^{_NAME}|\b{_NAME}[ _-]?[0-9]* (array|locus|repeats?|(repeat )?region))[ _-]?[0-9]*($|[;,:.]| with )",
    re.IGNORECASE,
)
_PART_LABEL = re.compile(r"crispr[ _-]?[0-9]* (spacer|(direct )?repeat with sequence)", re.IGNORECASE)
# As Bakta, Prokka and RAST put them in words.
_STATED_COUNT = re.compile(rf"with ({NUMBER}) repeat(?:s| units)")
_STATED_REPEAT = re.compile(r"(?:consensus sequence|with repeat) ([A-Za-z-]{14,})")
_RANGE = re.compile(rf"({NUMBER})\.\.({NUMBER})")
# CRISPRDetect's rows can be off by the gaps in a copy. Rows that stop sooner than this have been lost.
_END_SLACK = 15


def role_of(feature: Feature) -> Role | None:
    kind, attributes = feature.type.lower(), feature.attributes
    is_detected = bool(_DETECTOR.search(feature.source))
    family = attributes.get("rpt_family", "").lower()
    labels = [attributes[tag] for tag in _LABEL_TAGS if tag in attributes]
    named = next((role for role, types in _TYPES.items() if re.fullmatch(types, kind)), None)
    if named:
        is_ours = is_detected or named is Role.ARRAY or "crispr" in (kind + family)
        return named if is_ours or "crispr" in attributes.get("parent", "").lower() else None
    if kind in (*_REPEAT_TYPES, *_VAGUE_TYPES):
        if part := next(filter(None, map(_PART_LABEL.match, labels)), None):
            return Role.SPACER if part[1].lower() == "spacer" else Role.COPY
        if kind in _VAGUE_TYPES:
            return Role.ARRAY if "crispr" in family or any(map(_ARRAY_LABEL.search, labels)) else None
        # RefSeq's identifiers hold the contig's name.
        said = " ".join(attributes.values()).replace(f"id-{feature.contig}", "")
        if "crispr" in family or (not family and (is_detected or _MENTION.search(said))):
            # RefSeq types a whole array `direct_repeat`, and CRISPRDetect one copy.
            return Role.COPY if kind == "direct_repeat" and "parent" in attributes else Role.ARRAY
        return None
    if "crispr" in family or ((is_detected or "crispr" in kind) and not _OTHER_TYPES.fullmatch(kind)):
        return Role.UNKNOWN
    return None


class Locus(NamedTuple):
    array: Feature
    parts: list[tuple[Feature, Role]]


def gather_loci(features: Iterable[tuple[Feature, Role]]) -> list[Locus]:
    """Each array with its parts. A CRISPR feature that belongs to none is an error, so that none is lost."""
    loci, parts = [], []
    by_contig = defaultdict(list)
    for feature, role in features:
        if role is Role.ARRAY:
            loci.append(Locus(feature, []))
            by_contig[feature.contig].append(loci[-1])
        else:
            parts.append((feature, role))
    for part, role in parts:
        # Bakta's last copy has no parent, CRISPRCasFinder's parts name theirs, and flat files know of none.
        parent = part.attributes.get("parent")
        near = [
            locus
            for locus in by_contig[part.contig]
            if part.start <= locus.array.end + _END_SLACK and part.end >= locus.array.start - _END_SLACK
        ]
        named = [
            locus for locus in near if parent and parent in map(locus.array.attributes.get, ("id", "name"))
        ]
        if not near and role is not Role.FLANK:
            raise part.error(f"can't read this {excerpt(part.type)} feature: no CRISPR array spans it")
        for locus in named or near[-1:]:
            locus.parts.append((part, role))
    return loci


def call_of(locus: Locus) -> Call:
    array, dialect = locus.array, locus.array.dialect
    attributes = array.attributes
    text = " ".join(attributes.values())
    stated = _STATED_REPEAT.search(text)
    spelt = (
        attributes.get(dialect.repeat_tag) or attributes.get("rpt_unit_seq") or (stated[1] if stated else "")
    )
    repeat = bases("".join(spelt.replace("-", "").split()))
    call = Call(
        array.place,
        array.contig,
        array.start,
        array.end,
        n_repeats=_stated_count(array, text),
        consensus=repeat,
        consensus_is_one_copy=dialect.repeat_tag == "rpt_unit_seq" and not stated,
        known_copy=_known_copy(array),
        end_is_loose="repeats of length" in text,
        strand=array.strand if array.strand == "-" or (array.strand == "+" and dialect.finds_strand) else "",
        confidence=attributes.get("arrayqualityscore") or attributes.get("evidence_level", ""),
    )
    if call.end - call.start < 2 * len(repeat) - _END_SLACK:
        raise call.error("this CRISPR feature is too short for two copies: one feature must span each array")
    if call.strand == "-" and not dialect.repeat_is_forward:
        call = replace(call, consensus=reverse_complement(repeat))
    # CRISPRDetect can print an array twice.
    rows = {
        (part.start, part.end): (part, role) for part, role in locus.parts if role in (Role.COPY, Role.SPACER)
    }
    return _with_rows(call, [rows[span] for span in sorted(rows)], dialect)


def stated_length(feature: Feature) -> int:
    """The length of an array's repeat, if it is given apart from the repeat."""
    unit = _known_copy(feature)
    return unit[1] - unit[0] if unit else 0


def _with_rows(call: Call, rows: Sequence[tuple[Feature, Role]], dialect: Dialect) -> Call:
    copies = [(row.start - call.start, row.end - call.start + 1) for row, role in rows if role is Role.COPY]
    if not copies:
        return call
    last, role = rows[-1]
    has_spacers = len(rows) > len(copies)
    if last.end < call.end - (_END_SLACK if role is Role.COPY else 0):
        raise call.error("this array's copies stop short of its end: is the file cut short?")
    if has_spacers and role is Role.SPACER:
        # Bakta takes what follows the last copy for a spacer.
        call = replace(call, end=min(call.end, call.start + copies[-1][1] - 1))
        rows = rows[:-1]
    call = replace(call, n_repeats=len(copies))
    length = call.end - call.start + 1
    edges = [edge for copy in copies for edge in copy]
    if edges != sorted(edges) or (edges[0], edges[-1]) != (0, length):
        return call
    sequence = bases("".join(row.attributes.get(dialect.part_tag, "") for row, _ in rows).replace("-", ""))
    # A copy's printed sequence may lack its insertions.
    return replace(
        call, copies=copies, end_is_loose=False, sequence=sequence if len(sequence) == length else ""
    )


def _stated_count(array: Feature, text: str) -> int:
    in_words = _STATED_COUNT.search(text)
    counts = (
        (array.attributes.get("n_repeats", ""), 0),
        (array.attributes.get("number_of_spacers", ""), 1),
        (in_words[1] if in_words else "", 0),
        (array.score if array.dialect.score_is_count else "", 0),
    )
    return next((int(count) + more for count, more in counts if re.fullmatch(NUMBER, count)), 0)


def _known_copy(array: Feature) -> Span | None:
    found = _RANGE.fullmatch(array.attributes.get("rpt_unit_range", ""))
    if not (found and array.start <= int(found[1]) <= int(found[2]) <= array.end):
        return None
    return int(found[1]) - array.start, int(found[2]) - array.start + 1
