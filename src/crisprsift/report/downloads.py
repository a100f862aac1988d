"""The page's downloads, written by the exporters so that they can't differ from export_arrays' files."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TextIO

from crisprsift.core.arrays import Array
from crisprsift.formats.cells import Cells
from crisprsift.formats.fasta_out import write_arrays, write_spacers
from crisprsift.formats.paper_csv import REPEAT_HEADINGS, spreadsheet_text, write_csv
from crisprsift.report.findings import Findings

Exporter = Callable[[Iterable[Array], TextIO], None]


class Download(NamedTuple):
    """A piece of text for each row of the page's table, so that a download can follow its filters."""

    header: str
    pieces: list[str]


def downloads(findings: Findings, detailed: Iterable[Array]) -> dict[str, Download]:
    if findings.repeat_list is not None:
        return {"csv": _repeat_list_csv(findings.repeat_list)}
    wanted = {array.array_id for array in detailed if array.spacers}
    with_sequence = [array if array.array_id in wanted else None for array in findings.arrays]
    return {
        "csv": _export(partial(write_csv, per_repeat=findings.repeats), findings.arrays),
        "spacers": _export(write_spacers, with_sequence),
        "arrays": _export(write_arrays, with_sequence),
    }


def _export(write: Exporter, arrays: Sequence[Array | None]) -> Download:
    def text(*some: Array) -> str:
        stream = io.StringIO()
        write(some, stream)
        return stream.getvalue()

    header = text()
    return Download(header, [text(array).removeprefix(header) if array else "" for array in arrays])


def _repeat_list_csv(rows: Sequence[Cells]) -> Download:
    """The paper's columns that a repeat without a locus has, and its name if the list gave names."""
    headings = {heading: column for heading, column in REPEAT_HEADINGS.items() if column != "repeat_count"}
    if rows and "name" in rows[0]:
        headings["Name"] = "name"

    def line(cells: Iterable[str]) -> str:
        stream = io.StringIO()
        csv.writer(stream, lineterminator="\n").writerow(map(spreadsheet_text, cells))
        return stream.getvalue()

    return Download(
        line(headings), [line(row.get(column, "") for column in headings.values()) for row in rows]
    )
