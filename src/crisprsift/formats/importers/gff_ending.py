"""Whether a GFF file ends as a whole one does. The format has no mark for that, but its writers have habits."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from crisprsift.core.errors import DataError
from crisprsift.formats.importers.calls import NUMBER, SHORTEST_REPEAT, cut_short, in_mid_line
from crisprsift.formats.importers.features import Feature, Locus, Role, stated_length

# CRISPRCasFinder's first line.
_ANNOUNCED = re.compile(rf"##gff-version 3; ({NUMBER}) CRISPR")
_WHOLE_COMMENT = re.compile(r"###|##\s?gff-version\s+3")
_WHOLE_CASFINDER_ROW = re.compile(r"(potential_direction=\w+;|evidence_level=[0-9])$")
# Programs that filter or sort a whole file drop these ends too, so their absence is only warned of.
_USUAL_ENDS = {"#!processor NCBI annotwriter": "###", "# Annotated with Bakta": "##FASTA"}


class Ending:
    """Is shown every line of the annotation, and then asked."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._place = self._line = self._usual_end = ""
        self._row: tuple[Feature, Role | None] | None = None
        self._sibling: Feature | None = None
        self._latest: dict[str | Role, Feature] = {}
        self._types: Counter[str] = Counter()
        self._announced = 0

    def see_comment(self, number: int, line: str) -> None:
        self._place, self._line, self._row = f"{self._name}, line {number}", line, None
        if announced := _ANNOUNCED.match(line):
            self._announced += int(announced[1])
        text = line.strip()
        self._usual_end = (
            "" if text in (self._usual_end, "##FASTA") else _USUAL_ENDS.get(text, self._usual_end)
        )

    def see_row(self, feature: Feature, role: Role | None, line: str) -> None:
        self._place, self._line, self._row = feature.place, line, (feature, role)
        kind = role or feature.type
        self._sibling, self._latest[kind] = self._latest.get(kind), feature
        self._types[feature.type] += 1

    def check(self, loci: Sequence[Locus]) -> bool:
        """Refuse a file that is cut. True if only its contig can tell whether the last repeat is whole."""
        last, role = self._row or (None, None)
        is_in_doubt = bool(self._line) and not self._line.endswith("\n") and not self._is_line_whole()
        tag, value = list(last.attributes.items())[-1] if last and last.attributes else ("", "")
        if is_in_doubt and not (
            role is Role.ARRAY and tag == "rpt_unit_seq" and len(value) >= SHORTEST_REPEAT
        ):
            raise in_mid_line(self._place)
        if last and (last.type == "LeftFLANK" or (role is Role.ARRAY and _lacks_its_parts(loci))):
            raise cut_short(self._place, "before this array's copies")
        whole = min(len(loci), self._types["RightFLANK"]) if self._types["LeftFLANK"] else len(loci)
        if whole < self._announced:
            raise DataError(
                f"{self._name}: {self._announced} arrays are announced and {whole} follow whole: the file is cut short"
            )
        if self._usual_end:
            logging.getLogger("crisprsift").warning(
                "warning: %s lacks the %s that ends its program's files: unless it was edited, it is cut short",
                self._name,
                self._usual_end,
            )
        return is_in_doubt

    def _is_line_whole(self) -> bool:
        """A last line without a newline is whole if its last value is what the rest of the file predicts."""
        if not self._row:
            return bool(_WHOLE_COMMENT.fullmatch(self._line.strip()))
        (row, role), text = self._row, self._line.rstrip('"')
        if role is Role.ARRAY and _WHOLE_CASFINDER_ROW.search(text):
            return True
        tags = list(row.attributes)
        if not tags or "=" not in text.rpartition(";")[2]:
            return False
        value = row.attributes[tags[-1]]
        if role is Role.ARRAY and tags[-1] == "product":
            return value == row.attributes.get("name")
        if role is Role.ARRAY and tags[-1] in ("rpt_unit_seq", row.dialect.repeat_tag):
            return 0 < len(value) == stated_length(row)
        earlier = list(self._sibling.attributes.items()) if self._sibling else []
        # Bakta's last copy has only an ID.
        is_bare_copy = row.type == "crispr-repeat" and tags == ["id"]
        if tags != [tag for tag, _ in earlier[: 1 if is_bare_copy else None]]:
            return False
        if role and tags[-1] in ("sequence", row.dialect.part_tag):
            return len(value) == row.end - row.start + 1
        return _follows(value, earlier[len(tags) - 1][1])


def _lacks_its_parts(loci: Sequence[Locus]) -> bool:
    """Of the last array. Several arrays without parts are a file that was filtered."""
    *earlier, last = (locus for locus in loci if locus.array.source == loci[-1].array.source)
    roles = {role for _, role in last.parts}
    if Role.COPY in roles:
        return False
    if not earlier:
        return Role.FLANK in roles or last.array.dialect.always_lists_copies
    return all(locus.parts for locus in earlier)


def _follows(value: str, earlier: str) -> bool:
    """The same value, or the same with a higher number at its end."""
    own, other = (re.split(f"({NUMBER})", each) for each in (value, earlier))
    is_numbered_alike = len(own) > 1 and not own[-1] and own[::2] == other[::2]
    return value == earlier or (is_numbered_alike and int(own[-2]) > int(other[-2]))
