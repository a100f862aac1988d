"""The text reports of MinCED, CRT, PILER-CR and CRISPRDetect: a block per array, a row per copy."""

import re
from collections.abc import Iterator

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import excerpt
from crisprsift.formats.importers.calls import NUMBER, Call, Lines, bases, cut_short, first_word, in_mid_line
from crisprsift.sequence.dna import reverse_complement

Match = re.Match[str]

CRT_SEQUENCE = re.compile(r"ORGANISM:(.*)")
MINCED_SEQUENCE = re.compile(rf"Sequence '(.*)' \({NUMBER} bp\)")
_CRT_ARRAY = re.compile(rf"CRISPR {NUMBER}\s+Range: ({NUMBER}) - ({NUMBER})")
_CRT_ROW = re.compile(rf"({NUMBER})\s+([A-Za-z]+)(?:\s+([A-Za-z]+))?(?:\s+\[[ 0-9,]*\])?")
_CRT_TOTAL = re.compile(rf"Repeats: (?P<count>{NUMBER})\s.*")
_CRT_END = re.compile(r"Time to find repeats: [0-9]+ ms")

PILER_COUNT = re.compile(rf": ({NUMBER}) putative CRISPR arrays found")
_PILER_ARRAY = re.compile(rf"Array ({NUMBER})")
_PILER_SUMMARY_ROW = re.compile(rf"({NUMBER})\s.*[0-9+-] +([A-Za-z-]+)")
# A copy at the contig's start has no left flank, and one at its end nothing to its right.
_PILER_ROW = re.compile(
    rf"({NUMBER})\s+{NUMBER}\s+[0-9.]+(?:\s+-?{NUMBER})?(?:\s+[A-Za-z]{{1,10}})?"
    r"\s+([A-Za-z.-]{11,})(?:\s+([A-Za-z]+))?"
)
_PILER_TOTAL = re.compile(rf"(?P<count>{NUMBER})\s+{NUMBER}\s+-?{NUMBER}\s+([A-Za-z-]+)")

DETECT_ARRAY = re.compile(rf"Array {NUMBER} ({NUMBER})-({NUMBER})\s+\*+ Predicted by CRISPRDetect ?(\S*)")
_DETECT_ROW = re.compile(
    rf"({NUMBER})\s+{NUMBER}\s+[0-9.]+\s+-?{NUMBER}\s+([A-Za-z.-]+)(?:\s+([A-Za-z|-]+)(?!\S|\s+\[))?(\s.*)?"
)
_DETECT_TOTAL = re.compile(rf"(?P<count>{NUMBER})\s+{NUMBER}\s+[0-9.]+\s+-?{NUMBER}\s+([A-Za-z-]+)")
_DETECT_INSERTIONS = re.compile(rf"(?<!\S)([A-Z,]+) \[({NUMBER}(?:,{NUMBER})*)\]")
_DETECT_END = re.compile("//")
_DETECT_STRANDS = {"Forward": "+", "Reverse": "-"}


def read_crt(lines: Lines, name: str) -> Iterator[Call]:
    """CRT's report, which MinCED kept but for the line that names the sequence."""
    contig = ""
    section = _Section(name, _CRT_END, "'Time to find repeats'")
    for number, line in lines:
        named = MINCED_SEQUENCE.match(line) or CRT_SEQUENCE.match(line)
        heading = _CRT_ARRAY.match(line)
        section.see(number, line, opens=bool(named), continues=bool(heading))
        if named:
            contig = first_word(named[1])
        elif heading:
            call = Call(f"{name}, line {number}", contig, int(heading[1]), int(heading[2]))
            rows, _ = _read_block(lines, call.place, "-", _CRT_ROW, _CRT_TOTAL)
            parts: list[str] = []
            position = call.start
            for row in rows:
                if int(row[1]) != position:
                    raise call.error(f"the copy at {row[1]} should follow on at {position}")
                parts += row[2], row[3] or ""
                position += len(parts[-2]) + len(parts[-1])
            yield call.with_parts(parts[:-1])
    section.check_closed()


def read_pilercr(lines: Lines, name: str) -> Iterator[Call]:
    """Only an array's first position is used: the later ones count the alignment's gaps as bases."""
    announced = found = summarised = 0
    has_summary = False
    repeats = {}
    for number, line in lines:
        place, text = f"{name}, line {number}", line.strip()
        summary = _PILER_SUMMARY_ROW.fullmatch(text)
        if count := PILER_COUNT.search(line):
            announced += int(count[1])
        elif heading := _PILER_ARRAY.fullmatch(text):
            contig = first_word(_read_header(lines, place))
            rows, total = _read_block(lines, place, "=", _PILER_ROW, _PILER_TOTAL)
            consensus = total[2]
            parts: list[str] = []
            for row in rows:
                parts += _spell_out(row[2], consensus, place).replace("-", ""), row[3] or ""
            start = int(rows[0][1])
            found += 1
            repeats[heading[1]] = _ungapped(consensus)
            # After the last copy comes a flank, not a spacer.
            yield Call(place, contig, start, start, consensus=_ungapped(consensus)).with_parts(parts[:-1])
        elif text and line[-1] != "\n" and not (summary and _ungapped(summary[2]) == repeats.get(summary[1])):
            raise in_mid_line(place)
        has_summary |= bool(found) and text.startswith("Array  ")
        summarised += bool(summary)
    if found < announced:
        raise DataError(f"{name}: {announced} arrays are announced and {found} follow: the file is cut short")
    # The two summaries repeat the details, and may be left off.
    if has_summary and summarised < 2 * found:
        raise cut_short(name, "within its summaries")


def read_crisprdetect(lines: Lines, name: str) -> Iterator[Call]:
    section = _Section(name, _DETECT_END, "'//'")
    for number, line in lines:
        heading = DETECT_ARRAY.match(line)
        section.see(number, line, opens=bool(heading))
        if heading:
            yield _crisprdetect_array(heading, lines, f"{name}, line {number}")
    section.check_closed()


class _Section:
    """A part of a report that a line like `end` closes. One left open shows a cut, also in joined files."""

    def __init__(self, name: str, end: re.Pattern[str], called: str) -> None:
        self._name, self._end, self._called = name, end, called
        self._start = 0

    def see(self, number: int, line: str, opens: bool, continues: bool = False) -> None:
        if opens:
            self.check_closed()
        if opens or continues:
            self._start = number
        elif self._end.fullmatch(line.strip()):
            self._start = 0
        elif line.strip() and not (line.endswith("\n") or self._start):
            raise cut_short(f"{self._name}, line {number}", "in mid-line")

    def check_closed(self) -> None:
        if self._start:
            raise DataError(
                f"{self._name}, line {self._start}: the file is cut short: no line {self._called} closes this part"
            )


def _crisprdetect_array(heading: Match, lines: Lines, place: str) -> Call:
    """The heading's lower position is the start. Versions differ by one in its other, and in the rows'."""
    header, _, orientation = _read_header(lines, place).partition("Array_Orientation:")
    rows, total = _read_block(lines, place, "=", _DETECT_ROW, _DETECT_TOTAL)
    parts: list[str] = []
    for row in rows:
        copy = _with_insertions(_spell_out(row[2], total[2], place), int(row[1]), row[4] or "")
        parts += _ungapped(copy), _ungapped(row[3] or "")
    parts.pop()
    consensus = _ungapped(total[2])
    first, last = int(heading[1]), int(heading[2])
    if first > last:
        parts, consensus = (
            [reverse_complement(part) for part in reversed(parts)],
            reverse_complement(consensus),
        )
    contig, *other_names = _crisprdetect_names(header.strip(), version=heading[3])
    call = Call(
        place,
        contig,
        min(first, last),
        max(first, last),
        consensus=consensus,
        strand=_DETECT_STRANDS.get(orientation.strip(), ""),
        other_names=tuple(other_names),
        doubtful_bases=sum(
            2 * len(found[1]) for row in rows for found in _DETECT_INSERTIONS.finditer(row[4] or "")
        ),
    ).with_parts(parts)
    if abs(call.end - max(first, last)) > 1 + sum(row[2].count("-") for row in rows):
        raise call.error(f"the rows add up to {len(call.sequence)} nt, which is not the range {first}-{last}")
    return call


def _crisprdetect_names(header: str, version: str) -> list[str]:
    """Version 2 joins the description to the name with a hyphen, which either may also hold."""
    word = first_word(header)
    shorter = [word[: hyphen.start()] for hyphen in re.finditer("(?<=.)-", word[:200])][::-1]
    is_joined = version.startswith("2") and (word != header or word.endswith("-"))
    return [*shorter, word] if is_joined else [word, *shorter]


def _with_insertions(aligned: str, position: int, notes: str) -> str:
    """Insertions are noted beside the row, as in `A,GT [1005,1012]`. Their positions count gaps."""
    insertions = [
        (abs(int(at) - position), inserted)
        for found in _DETECT_INSERTIONS.finditer(notes)
        for inserted, at in zip(found[1].split(","), found[2].split(","), strict=False)
    ]
    for offset, inserted in sorted(insertions):
        aligned = aligned[:offset] + inserted + aligned[offset:]
    return aligned


def _read_header(lines: Lines, place: str) -> str:
    header = next((line for _, line in lines if line.strip()), "")
    if not header.endswith("\n"):
        raise cut_short(place, "within this array")
    if not header.startswith(">"):
        raise DataError(f"{place}: no '>' line names this array's sequence")
    return header[1:]


def _read_block(
    lines: Lines, place: str, rule: str, row: re.Pattern[str], total: re.Pattern[str]
) -> tuple[list[Match], Match]:
    """The rows between two rules, and the line of totals under them."""
    rows = []
    rules = 0
    for number, line in lines:
        text = line.strip()
        if not line.endswith("\n"):
            break
        if text.startswith(rule * 3):
            rules += 1
        elif text and rules:
            found = (row if rules == 1 else total).fullmatch(text)
            if not found:
                raise DataError(f"{place}: can't read this array's line {number}, {excerpt(text)}")
            if rules == 1:
                rows.append(found)
            elif not rows or int(found["count"]) != len(rows):
                raise DataError(f"{place}: {found['count']} repeats are counted, but {len(rows)} are listed")
            else:
                return rows, found
    raise cut_short(place, "within this array")


def _spell_out(differences: str, consensus: str, place: str) -> str:
    """A dot stands for the consensus's base."""
    if len(differences) != len(consensus):
        raise DataError(f"{place}: a copy has {len(differences)} columns, and the consensus {len(consensus)}")
    return "".join(common if own == "." else own for own, common in zip(differences, consensus, strict=True))


def _ungapped(aligned: str) -> str:
    return bases(aligned.replace("-", ""))
