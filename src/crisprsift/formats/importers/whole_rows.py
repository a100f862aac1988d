"""A detector's table, refused where its last row shows that it was cut."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from crisprsift.formats.delimited import SEPARATORS, Row, Table, column_key
from crisprsift.formats.importers.calls import Lines, cut_short, in_mid_line

# The columns that the detectors write last.
_LAST_COLUMNS = ("evidence_level", "subtype_probability", "category", "score")
# These come late in a row, and always hold something.
_FILLED_COLUMNS = ("evidence_level", "trusted", "category")
_WHOLE_CELLS = {
    "category": "bona.fide|alternative|possible|possible.discarded|low.score",
    "evidence_level": "[1-4]",
    "strand": "[-+]|forward|reversed?|unknown",
    "trusted": "true|false",
    "prediction": "unknown|[iv]+-[a-z].*",
}
# Spreadsheets save no final newline, and a last cell that isn't read needn't be sure.
_PLAUSIBLE_CELL = r".*[^-.,\s]"


def whole_rows(
    lines: Lines,
    name: str,
    required: Sequence[str],
    aliases: Mapping[str, str] | None,
    optional: Collection[str],
) -> Iterator[Row]:
    last_line = (0, "")

    def watched() -> Lines:
        nonlocal last_line
        for numbered in lines:
            last_line = numbered
            yield numbered

    table = Table(name, required, aliases, watched(), optional)
    header_line = last_line[0]
    keys = list(map(column_key, table.columns))
    filled = next((at for at, key in enumerate(keys) if key in _FILLED_COLUMNS), None)
    if not (
        last_line[1].endswith("\n") or (keys[-1] in _LAST_COLUMNS and last_line[1][-1] not in SEPARATORS)
    ):
        raise in_mid_line(f"{name}, line {header_line}")
    for row in table:
        cells = list(row.cells.values())
        if filled is not None and not any(cells[filled:]):
            raise cut_short(f"{name}, line {row.line}", f"this row before its {table.columns[filled]}")
        if not last_line[1].endswith("\n"):
            is_read = keys[-1] in (*required, *optional)
            whole = _WHOLE_CELLS.get(keys[-1], "" if is_read else _PLAUSIBLE_CELL)
            # A closing quote shows a whole cell, and a space the start of another word.
            is_whole = cells[-1] and re.fullmatch(whole, cells[-1], re.IGNORECASE) and last_line[1][-1] != " "
            if not (is_whole or last_line[1].endswith('"')):
                raise in_mid_line(f"{name}, line {row.line}")
        yield row
