"""The tables of CRISPRCasFinder, CRISPRidentify and CRISPRCasTyper, and CRISPRCasFinder's JSON."""

import json
import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import Row
from crisprsift.formats.importers.calls import Call, Lines, bases, first_word
from crisprsift.formats.importers.whole_rows import whole_rows
from crisprsift.sequence.dna import reverse_complement

# What CRISPRidentify writes in place of a table.
NO_ARRAYS = r'(?i:"?no arrays found)[\s".,;]*'
# CRISPRidentify's rejects, and its second readings of the arrays that it keeps.
_DISCARDED_CATEGORY = re.compile("discard|low|alternative", re.IGNORECASE)
_OPTIONAL_COLUMNS = (
    "name", "strand", "category", "number_of_spacers", "n_repeats", "trusted",
    "spacers_nb", "crisprdirection", "potential_orientation_(at%)", "evidence_level",
)  # fmt: skip
_STRANDS = {"+": "+", "forward": "+", "-": "-", "reverse": "-", "reversed": "-"}


def read_crisprcasfinder_tsv(lines: Lines, name: str) -> Iterator[Call]:
    aliases = {"sequence": "contig", "crispr_start": "start", "crispr_end": "end"}
    for row in _rows(lines, name, ("contig", "start", "end", "consensus_repeat"), aliases):
        yield _call(
            row,
            row.cells["contig"],
            n_repeats=_count(row, "spacers_nb", plus=1),
            strand=_strand(row.cells.get("crisprdirection"))
            or _strand(row.cells.get("potential_orientation_(at%)")),
            confidence=row.cells.get("evidence_level", ""),
        )


def read_cctyper(lines: Lines, name: str) -> Iterator[Call]:
    for row in _rows(lines, name, ("contig", "start", "end", "consensus_repeat")):
        trusted = {"true": "trusted", "false": "untrusted"}.get(row.cells.get("trusted", "").lower(), "")
        yield _call(row, row.cells["contig"], n_repeats=_count(row, "n_repeats"), confidence=trusted)


def read_crispridentify(lines: Lines, name: str) -> Iterator[Call]:
    """`Name` is a contig's or, from a folder of inputs, a file's. Summary.csv lies in a folder of that name."""
    lines = (numbered for numbered in lines if not re.fullmatch(NO_ARRAYS, numbered[1]))
    first = next((numbered for numbered in lines if numbered[1].strip()), None)
    if not first:
        return
    folder = os.path.basename(os.path.dirname(os.path.abspath(name))) if os.path.isfile(name) else ""
    for row in _rows(chain([first], lines), name, ("start", "end", "consensus_repeat")):
        category = row.cells.get("category", "")
        yield _call(
            row,
            row.cells.get("name") or "_".join(folder.split()) or "unnamed",
            contig_is_guess=True,
            is_reversed=_strand(row.cells.get("strand")) == "-",
            n_repeats=_count(row, "number_of_spacers", plus=1),
            strand=_strand(row.cells.get("strand")),
            confidence=category,
            is_discarded=bool(_DISCARDED_CATEGORY.search(category)),
        )


def read_crisprcasfinder_json(lines: Lines, name: str) -> Iterator[Call]:
    """result.json, or one sequence's list of arrays."""
    try:
        document = json.loads("".join(line for _, line in lines), strict=False)
        for sequence in document["Sequences"] if isinstance(document, dict) else [{"Crisprs": document}]:
            for array in sequence.get("Crisprs", ()):
                yield _json_call(array, sequence, name)
    except json.JSONDecodeError as error:
        raise DataError(f"{name}, line {error.lineno}: broken or cut-short JSON ({error.msg})") from error
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise DataError(f"{name}: not CRISPRCasFinder's JSON ({type(error).__name__}: {error})") from error


def _json_call(array: dict[str, Any], sequence: dict[str, Any], name: str) -> Call:
    identifier = sequence.get("Id") or re.sub("_[0-9]+$", "", array["Name"])
    # Id lacks the accession's version.
    versioned = sequence.get("Version") or ""
    call = Call(
        f"{name}, array {array['Name']}",
        first_word(versioned if versioned.startswith(identifier) else identifier),
        int(array["Start"]),
        int(array["End"]),
        n_repeats=abs(int(array["Spacers"])) + 1,
        consensus=bases(array["DR_Consensus"]),
        strand=_strand(array.get("CRISPRDirection")) or _strand(array.get("Potential_Orientation")),
        confidence=str(array.get("Evidence_Level", "")),
    )
    regions = [region for region in array.get("Regions", ()) if region["Type"] in ("DR", "Spacer")]
    if [region["Type"] for region in regions] != ["DR", "Spacer"] * (call.n_repeats - 1) + ["DR"]:
        return call
    whole = call.with_parts([region["Sequence"] for region in regions])
    return whole if whole.end == call.end else call


def _rows(
    lines: Lines, name: str, required: tuple[str, ...], aliases: dict[str, str] | None = None
) -> Iterator[Row]:
    return whole_rows(lines, name, required, aliases, _OPTIONAL_COLUMNS)


def _call(row: Row, contig: str, is_reversed: bool = False, **facts: Any) -> Call:
    repeat = bases(row.cells["consensus_repeat"].replace("-", ""))
    # CRISPRidentify may count down on the reverse strand.
    ends = [row.integer("start"), row.integer("end")]
    start, end = sorted(ends) if is_reversed else ends
    consensus = reverse_complement(repeat) if is_reversed and repeat.isascii() else repeat
    return Call(
        f"{row.source}, line {row.line}", first_word(contig), start, end, consensus=consensus, **facts
    )


def _count(row: Row, column: str, plus: int = 0) -> int:
    return row.integer(column) + plus if row.cells.get(column) else 0


def _strand(word: str | None) -> str:
    return _STRANDS.get((word or "").lower().strip(" ."), "")
