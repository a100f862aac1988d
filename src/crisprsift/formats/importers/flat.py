"""The CRISPR features of GenBank and EMBL records."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from crisprsift.core.errors import DataError
from crisprsift.formats.importers.calls import NUMBER, Call, Lines, as_chunks, bases, with_contigs
from crisprsift.formats.importers.features import KEYWORDS, Feature, Role, call_of, gather_loci, role_of
from crisprsift.sequence.dna import is_dna

if TYPE_CHECKING:
    from crisprsift.formats.flat_files import FlatFeature

_ACROSS_ORIGIN = re.compile(r"(complement\()?join\(([0-9]{1,12})\.\.([0-9]{1,12}),1\.\.([0-9]{1,12})\)\)?")
_LOCATION = re.compile(rf"(complement\()?<?({NUMBER})\.\.>?({NUMBER})\)?")


def read_flat_file(lines: Lines, name: str, is_genbank: bool) -> Iterator[Call]:
    # Biopython is slow to import.
    from crisprsift.formats.flat_files import read_records

    calls: list[Call] = []
    names: Counter[str] = Counter()
    for record in read_records(as_chunks(lines), name, is_genbank, about=KEYWORDS):
        names[record.name] += 1
        features = filter(None, (_feature(each, name, record.name) for each in record.features))
        own = [call_of(locus) for locus in gather_loci(features)]
        sequence = bases(record.sequence) if own else ""
        if not is_dna(sequence):
            raise DataError(f"{name}, {record.name}: the sequence is not DNA")
        calls += with_contigs(own, [(record.name, sequence)])
    if twice := next((call for call in calls if names[call.contig] > 1), None):
        raise twice.error(f"two records are named {twice.contig}")
    return iter(calls)


def _feature(flat: "FlatFeature", name: str, contig: str) -> tuple[Feature, Role] | None:
    attributes: dict[str, str] = {}
    for tag, value in flat.qualifiers:
        text = " ".join((value or "").strip('"').split())
        attributes[tag.lower()] = "; ".join(filter(None, (attributes.get(tag.lower()), text)))
    found = _LOCATION.fullmatch(flat.location)
    start, end = (int(found[2]), int(found[3])) if found else (0, 0)
    if not found and (found := _ACROSS_ORIGIN.fullmatch(flat.location)):
        start, end = int(found[2]), int(found[3]) + int(found[4])
    place = f"{name}, {contig}, {flat.key} {flat.location[:40]}"
    feature = Feature(
        place, contig, "", flat.key, start, end, "", "-" if found and found[1] else "+", attributes
    )
    role = role_of(feature)
    if role and not found:
        raise feature.error("a CRISPR feature in pieces can't be imported")
    return (feature, role) if role else None
