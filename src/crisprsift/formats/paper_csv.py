"""CRISPRclassify's table: a row per distinct repeat per locus."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TextIO

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.cells import respelt
from crisprsift.formats.columns import CALL_COLUMNS, NEVER_EMPTY, added_cells
from crisprsift.formats.delimited import Table
from crisprsift.formats.streams import Source
from crisprsift.sequence.dna import reverse_complement

# After the three that name the locus: each heading, and the column of the per-repeat table that fills it.
REPEAT_HEADINGS = {
    "Subtype": "subtype",
    "Repeat": "repeat",
    "Repeat Count": "repeat_count",
    "Probability": "probability",
    "Closest Strain": "closest_strain",
    "Closest Strain Accession": "strain_accession",
    "Closest Strain Location": "strain_location",
    "Closest Strain Subtype": "strain_subtype",
    "Closest Strain Repeat": "strain_repeat",
    "Edit Dist": "strain_edit_distance",
}
PAPER_COLUMNS = ("Locus", "Contig Name", "Range", *REPEAT_HEADINGS)
# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Cells = Mapping[str, str]


def write_csv(
    arrays: Iterable[Array], stream: TextIO, per_repeat: Mapping[str, Sequence[Cells]] | None = None
) -> None:
    """`per_repeat` has the rows of the per-repeat table by `array_id`."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(PAPER_COLUMNS)
    for array in arrays:
        if per_repeat is not None and array.array_id not in per_repeat:
            raise DataError(f"the per-repeat table has no row for {array.array_id}: is it from another run?")
        rows = paper_rows(array, per_repeat[array.array_id] if per_repeat else ())
        writer.writerows(map(spreadsheet_text, row) for row in rows)


def paper_rows(array: Array, repeat_rows: Sequence[Cells] = ()) -> Iterator[list[str]]:
    """The cells under PAPER_COLUMNS. Without `repeat_rows`, each repeat gets the array's call."""
    locus = [array.array_id, array.contig, f"{array.start}-{array.end}"]
    for cells in repeat_rows or _rows_from_array(array):
        yield [*locus, *(cells.get(column, "") for column in REPEAT_HEADINGS.values())]


def read_per_repeat(source: Source) -> dict[str, list[Cells]]:
    rows: dict[str, list[Cells]] = {}
    for row in Table(source, ("array_id", "repeat", "repeat_count"), filled=NEVER_EMPTY):
        cells = respelt(row, CALL_COLUMNS)
        kept = {column: cells.get(column, "") for column in REPEAT_HEADINGS.values()}
        rows.setdefault(cells["array_id"], []).append(kept)
    return rows


def spreadsheet_text(cell: str) -> str:
    return "'" + cell if cell.startswith(FORMULA_STARTS) else cell


def _rows_from_array(array: Array) -> Iterator[Cells]:
    from rapidfuzz.distance.Levenshtein import distance

    cells = added_cells(array)
    known = cells.get("strain_repeat", "")
    strands = (known, reverse_complement(known)) if known else ()
    for repeat, copies in Counter(array.whole_repeats).most_common() or [(array.consensus, array.n_repeats)]:
        edits = min((distance(repeat, strand) for strand in strands), default="")
        yield {
            **cells,
            "repeat": repeat,
            "repeat_count": str(copies or ""),
            "strain_edit_distance": str(edits),
        }
