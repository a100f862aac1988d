"""MinCED's report and GFF, for the programs that parse them. Both are on the forward strand."""

from collections.abc import Iterable
from itertools import count, groupby
from typing import TextIO

from crisprsift import __version__
from crisprsift.core.arrays import Array
from crisprsift.formats.labels import one_word, row_start


def write_minced(arrays: Iterable[Array], stream: TextIO) -> None:
    """The array table doesn't hold contigs' lengths or search times, so those read 0.

    SpacePHARER knows the format by its first five letters and finds the rows by counting lines.
    """
    numbers = count(1)
    for (_, contig), on_contig in groupby(arrays, lambda array: (array.sample, array.contig)):
        stream.write(f"Sequence '{one_word(contig)}' (0 bp)\n\n")
        for array in on_contig:
            stream.write(_report(next(numbers), array))
        stream.write("Time to find repeats: 0 ms\n\n\n")


def write_minced_gff(arrays: Iterable[Array], stream: TextIO) -> None:
    """Prokka takes every row for an array, its score for the copies, and its first column undecoded."""
    stream.write("##gff-version 3\n")
    for number, array in enumerate(arrays, 1):
        stream.write(
            f"{row_start(array.contig)}\tcrisprsift:{__version__}\trepeat_region\t{array.start}\t{array.end}\t"
            f"{array.n_repeats or '.'}\t.\t.\t"
            f"ID=CRISPR{number};rpt_type=direct;rpt_family=CRISPR;rpt_unit_seq={array.consensus}\n"
        )


def _report(number: int, array: Array) -> str:
    array.require_spacers("MinCED's report")
    repeats, spacers = array.repeats, array.spacers
    rule = f"--------\t{'-' * len(repeats[0])}\t{'-' * len(spacers[0])}"
    lines = [f"CRISPR {number}   Range: {array.start} - {array.end}", "POSITION\tREPEAT\t\t\t\tSPACER", rule]
    position = array.start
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
