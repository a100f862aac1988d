"""Programs that write a folder for each assembly, and which file in it lists the arrays."""

import os
import re
from typing import NamedTuple

from crisprsift.core.errors import DataError
from crisprsift.formats.streams import Source, read_lines


class _Layout(NamedTuple):
    results: tuple[str, ...]  # the best first
    others: tuple[str, ...]


_CCTYPER = _Layout(
    ("crisprs_all.tab", "crisprs.gff"),
    (
        "arguments.tab",
        "genes.tab",
        "hmmer.tab",
        "cas_operons.tab",
        "cas_operons_putative.tab",
        "CRISPR_Cas.tab",
    ),
)
_LAYOUTS = (
    _CCTYPER,
    _Layout(("Complete_summary.csv",), ("Complete_Cas_summary.csv", "Complete_Cassette_summary.csv")),
    _Layout(("result.json",), ("TSV", "GFF")),
)
# Any of these shows a workflow engine, which opens no file, that a folder is one run's.
TELLING_NAMES = (
    *_CCTYPER.results,
    "Complete_summary.csv",
    *(name for each in _LAYOUTS for name in each.others),
)
# What CRISPRCasTyper writes only if it has found arrays.
_CCTYPER_FINDS = ("crisprs_near_cas.tab", "crisprs_orphan.tab", "crisprs_putative.tab", "CRISPR_Cas.tab")


def result_in(folder: Source) -> Source | None:
    """The file of arrays in one run's folder, the folder itself if the run found none, or None for any other."""
    if not os.path.isdir(folder):
        return None
    names = set(os.listdir(folder))
    files = {name for name in names if name[0] != "." and not os.path.isdir(os.path.join(folder, name))}
    for layout in _LAYOUTS:
        results = [name for name in layout.results if name in names]
        # One file of a common name, among others, is a collection of results.
        is_alone = files == {layout.results[0]}
        if results and (is_alone or len(results) > 1 or not names.isdisjoint(layout.others)):
            return os.path.join(folder, results[0])
    if "arguments.tab" in names or {"genes.tab", "hmmer.tab"} <= names:
        _check_nothing_was_found(folder, names)
        return folder
    return None


def _check_nothing_was_found(folder: Source, names: set[str]) -> None:
    if not names.isdisjoint(_CCTYPER_FINDS):
        raise DataError(f"{folder}: CRISPRCasTyper found arrays, but its crisprs_all.tab is missing")
    # Its last step removes this folder, unless it is told to keep it.
    if "hmmer" in names:
        arguments = read_lines(os.path.join(folder, "arguments.tab"))
        if not ("hmmer.tab" in names and any(re.match(r"keep_tmp\W+True", line) for _, line in arguments)):
            raise DataError(f"{folder}: CRISPRCasTyper did not finish, and left no crisprs_all.tab")
