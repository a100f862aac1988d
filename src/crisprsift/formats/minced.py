"""MinCED's report and GFF, for the programs that parse them. Both are on the forward strand."""

from collections.abc import Iterable
from itertools import count, groupby
from typing import TextIO

from crisprsift import __version__
from crisprsift.core.arrays import Array, Part
from crisprsift.formats.labels import one_word, row_start
from crisprsift.formats.pieces import between_gaps, either_side_of_origin


def write_minced(arrays: Iterable[Array], stream: TextIO) -> None:
    """A gap is no spacer, so it parts an array in two. Search times read 0.

    SpacePHARER knows the format by its first five letters and finds the rows by counting lines.
    """
    numbers = count(1)
    for (_, contig), on_contig in groupby(arrays, lambda array: (array.sample, array.contig)):
        own = list(on_contig)
        stream.write(f"Sequence '{one_word(contig)}' ({own[0].contig_length or 0} bp)\n\n")
        for array in own:
            array.require_spacers("MinCED's report")
            stream.writelines(_report(next(numbers), parts) for parts in between_gaps(array))
        stream.write("Time to find repeats: 0 ms\n\n\n")


def write_minced_gff(arrays: Iterable[Array], stream: TextIO) -> None:
    """Prokka takes every row for an array, its score for the copies, and its first column undecoded."""
    stream.write("##gff-version 3\n")
    pieces = ((array, piece) for array in arrays for piece in either_side_of_origin(array))
    for number, (array, (start, end, copies)) in enumerate(pieces, 1):
        stream.write(
            f"{row_start(array.contig)}\tcrisprsift:{__version__}\trepeat_region\t{start}\t{end}\t"
            f"{len(copies) or array.n_repeats or '.'}\t.\t.\t"
            f"ID=CRISPR{number};rpt_type=direct;rpt_family=CRISPR;rpt_unit_seq={array.consensus}\n"
        )


def _report(number: int, parts: list[Part]) -> str:
    repeats, spacers = (tuple(part.sequence for part in parts[first::2]) for first in (0, 1))
    rule = f"--------\t{'-' * len(repeats[0])}\t{'-' * len(spacers[0])}"
    lines = [
        f"CRISPR {number}   Range: {parts[0].start} - {parts[-1].end}",
        "POSITION\tREPEAT\t\t\t\tSPACER",
        rule,
    ]
    position = parts[0].start
    for repeat, spacer in zip(repeats, spacers, strict=False):
        lines.append(f"{position}\t\t{repeat}\t{spacer}\t[ {len(repeat)}, {len(spacer)} ]")
        position += len(repeat) + len(spacer)
    totals = (
        f"Repeats: {len(repeats)}\tAverage Length: {_mean_length(repeats)}"
        f"\t\tAverage Length: {_mean_length(spacers)}"
    )
    return "\n".join([*lines, f"{position}\t\t{repeats[-1]}\t", rule, totals, "\n"])


def _mean_length(sequences: tuple[str, ...]) -> int:
    return sum(map(len, sequences)) // len(sequences)
