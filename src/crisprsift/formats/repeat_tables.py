"""Repeats without their arrays: bare lists, and reference tables."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crisprsift.core.errors import DataError
from crisprsift.core.findings import KnownStrain
from crisprsift.formats.delimited import MAX_TITLE_LINES, SEPARATORS, Row, Table, column_key
from crisprsift.formats.repeat_text import clean_repeat, holds_repeat, repeat_on_line
from crisprsift.formats.streams import Source, read_lines, source_name
from crisprsift.formats.table import MAX_REPEAT_LENGTH

# What other tools and people call the column.
REPEAT_ALIASES = dict.fromkeys(
    (
        "consensus", "consensus_repeat", "repeat_sequence", "repeat_seq", "direct_repeat", "drseqdata",
        "dr_consensus", "dr", "repeats", "sequence", "seq",
    ),
    "repeat",
)  # fmt: skip
# A hundred times CRISPRdb's list.
MAX_REFERENCE_ROWS = 2_000_000

# The first of each that a reference table has is used.
_STRAIN_COLUMNS = ("strain", "organism", "species", "specie", "sample", "genome", "name")
_ACCESSION_COLUMNS = ("accession", "refseq", "contig")
_RANGE_COLUMNS = (("start", "end"), ("crisprbegin", "crisprend"))

Lines = Iterable[tuple[int, str]]


def repeat_in(row: Row) -> str:
    try:
        return clean_repeat(row.cells["repeat"])
    except DataError as error:
        raise row.error(str(error)) from None


class RepeatList:
    """The rows of a plain list, a table or a FASTA file. `columns` are those that it has besides `repeat`."""

    def __init__(self, source: Source) -> None:
        self._name = source_name(source)
        filled = ((number, line) for number, line in read_lines(source) if line.strip())
        head = list(islice(filled, MAX_TITLE_LINES))
        # Everything above the first record or sequence is a title or a header.
        start = next((at for at, (_, line) in enumerate(head) if _starts_data(line)), len(head))
        data = chain(head[start:], filled)
        headers = [at for at in range(start) if _names_repeat_column(head[at][1])]
        self.columns: list[str] = []
        self._rows: Iterable[Row]
        if start < len(head) and head[start][1].lstrip().startswith(">"):
            self.columns = ["name"]
            self._rows = self._fasta_rows(data)
        elif headers:
            table = Table(source, ["repeat"], REPEAT_ALIASES, chain(head[headers[-1] :], filled))
            self.columns = [column for column in table.columns if column != "repeat"]
            self._rows = table
        elif start < len(head):
            self._rows = self._bare_rows(data)
        else:
            raise DataError(f"{self._name}: no repeats: give one on each line, FASTA, or a column `repeat`")

    def __iter__(self) -> Iterator[dict[str, str]]:
        for row in self._rows:
            row.cells["repeat"] = repeat_in(row)
            yield row.cells

    def _fasta_rows(self, lines: Lines) -> Iterator[Row]:
        row = None
        for number, line in lines:
            text = line.strip()
            if text.startswith(">"):
                if row:
                    yield row
                row = Row({"repeat": "", "name": "".join(text[1:].split()[:1])}, self._name, number)
            elif row:
                row.cells["repeat"] += "".join(text.split())
                if len(row.cells["repeat"]) > MAX_REPEAT_LENGTH:
                    raise row.error(f"too long for a repeat: the limit is {MAX_REPEAT_LENGTH} nt")
        if row:
            yield row

    def _bare_rows(self, lines: Lines) -> Iterator[Row]:
        for number, line in lines:
            row = Row({}, self._name, number)
            try:
                row.cells["repeat"] = repeat_on_line(line)
            except DataError as error:
                raise row.error(str(error)) from None
            if row.cells["repeat"]:
                yield row


def _starts_data(line: str) -> bool:
    return line.lstrip().startswith(">") or holds_repeat(line)


def _names_repeat_column(line: str) -> bool:
    splits = (line.replace('"', "").split(separator) for separator in SEPARATORS)
    keys = {column_key(heading) for headings in splits for heading in headings}
    return not keys.isdisjoint({"repeat", *REPEAT_ALIASES})


def read_reference(source: Source) -> list[KnownStrain]:
    """An entry for each repeat: of its rows, the first with a strain.

    Public lists hold a few repeats with stray characters, which are left out with a warning.
    """
    table = Table(source, ["repeat"], REPEAT_ALIASES)
    own = {column_key(column): column for column in table.columns}

    def cell(row: Row, *names: str) -> str:
        return next((row.cells[own[name]] for name in names if name in own), "")

    entries: dict[str, KnownStrain] = {}
    skipped = []
    for count, row in enumerate(table, 1):
        if count > MAX_REFERENCE_ROWS:
            raise row.error(f"a reference may have at most {MAX_REFERENCE_ROWS:,} rows")
        try:
            repeat = repeat_in(row)
        except DataError as error:
            skipped.append(error)
            continue
        if repeat in entries and entries[repeat].name:
            continue
        ranges = [f"{cell(row, start)}-{cell(row, end)}" for start, end in _RANGE_COLUMNS if cell(row, start)]
        location = cell(row, "location", "range") or "".join(ranges[:1])
        accession = cell(row, *_ACCESSION_COLUMNS)
        subtype = cell(row, "subtype")
        entries[repeat] = KnownStrain(
            cell(row, *_STRAIN_COLUMNS) or accession, accession, location, subtype, repeat
        )
    if not entries:
        raise skipped[0] if skipped else DataError(f"{table.name} holds no repeats")
    if skipped:
        import logging

        logging.getLogger("crisprsift").warning(
            "warning: %d reference rows were left out, such as %s", len(skipped), skipped[0]
        )
    return list(entries.values())
