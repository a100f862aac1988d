"""Other detectors' results as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.core.findings import Origin
from crisprsift.detection.interruptions import mark_parts
from crisprsift.formats.columns import CONTIG_LENGTH, LOCUS_ID, ORIGIN
from crisprsift.formats.importers.recognition import read_calls
from crisprsift.formats.streams import Source
from crisprsift.formats.table import ARRAY_COLUMNS
from crisprsift.importing.contigs import arrays_on_contigs
from crisprsift.importing.recovery import from_file

__all__ = ["IMPORT_COLUMNS", "Imported", "import_arrays"]

IMPORT_COLUMNS = (*ARRAY_COLUMNS, *ORIGIN.names, CONTIG_LENGTH.name, LOCUS_ID.name)


class Imported(NamedTuple):
    arrays: list[Array]
    n_discarded: int


def import_arrays(
    results: Sequence[Source],
    sample: str,
    fasta: Source | None = None,
    *,
    format: str | None = None,
    keep_discarded: bool = False,
) -> Imported:
    """The arrays in one sample's result files, in their order, and how many the detector itself discarded.

    `fasta` is the assembly that was searched, which an annotation with its own sequence doesn't need.
    `format` names a format, or is told from each file's content.
    """
    read = [read_calls(result, format) for result in results]
    kept = [[call for call in calls if keep_discarded or not call.is_discarded] for calls in read]
    calls = list(chain(*kept))
    arrays = arrays_on_contigs(kept, sample, fasta) if fasta else [from_file(call, sample) for call in calls]
    # `array_id` has to name one row, and CRISPRDetect can print an array twice.
    unique: dict[str, Array] = {}
    for array, call in zip(arrays, calls, strict=True):
        twin = unique.setdefault(
            array.array_id, replace(array, origin=Origin(call.format, call.strand, call.confidence))
        )
        if (twin.consensus, twin.spacers) != (array.consensus, array.spacers) and not call.is_discarded:
            raise call.error(
                f"a second, different reading of {array.array_id}: give each result its own sample"
            )
    return Imported(
        list((unique | _with_parts_marked(unique.values())).values()), sum(map(len, read)) - len(calls)
    )


def _with_parts_marked(arrays: Iterable[Array]) -> dict[str, Array]:
    """Those that were read on their contig, and so have flanks to tell a leader from an insertion."""
    placed = sorted((array for array in arrays if array.contig_length), key=attrgetter("contig", "start"))
    return {
        array.array_id: array
        for _, own in groupby(placed, attrgetter("contig"))
        for array in mark_parts(list(own))
    }
