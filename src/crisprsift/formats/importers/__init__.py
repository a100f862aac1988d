"""Other detectors' results as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

from crisprsift.arrays import Array
from crisprsift.formats.importers.contigs import arrays_on_contigs
from crisprsift.formats.importers.recognition import FORMATS, read_calls
from crisprsift.formats.importers.recovery import without_contig
from crisprsift.formats.streams import Source
from crisprsift.formats.table import ARRAY_COLUMNS

__all__ = ["FORMATS", "IMPORT_COLUMNS", "Imported", "import_arrays"]

IMPORT_COLUMNS = (*ARRAY_COLUMNS, "source", "source_strand", "source_confidence")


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

    `fasta` is the assembly that was searched. `format` is a key of FORMATS, or told from each file's content.
    """
    read = [read_calls(result, format) for result in results]
    kept = [
        (source, call) for source, calls in read for call in calls if keep_discarded or not call.is_discarded
    ]
    calls = [call for _, call in kept]
    arrays = (
        arrays_on_contigs(calls, sample, fasta) if fasta else [without_contig(call, sample) for call in calls]
    )
    return Imported(
        [array.annotated(source=source) for array, (source, _) in zip(arrays, kept, strict=True)],
        sum(len(calls) for _, calls in read) - len(kept),
    )
