"""Arrays out, in the formats that other programs read."""

from collections.abc import Callable, Iterable
from typing import TextIO

from crisprsift.core.arrays import Array
from crisprsift.formats.browser import write_bed, write_gff3
from crisprsift.formats.fasta_out import write_arrays, write_repeats, write_spacers
from crisprsift.formats.minced import write_minced, write_minced_gff
from crisprsift.formats.paper_csv import write_csv

EXPORTERS: dict[str, Callable[[Iterable[Array], TextIO], None]] = {
    "gff3": write_gff3,
    "bed": write_bed,
    "spacers": write_spacers,
    "repeats": write_repeats,
    "arrays": write_arrays,
    "minced": write_minced,
    "minced-gff": write_minced_gff,
    "csv": write_csv,
}
