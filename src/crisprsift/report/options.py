"""What goes into a report."""

from dataclasses import dataclass

from crisprsift.core.options import Options, option


@dataclass(frozen=True)
class ReportOptions(Options):
    report_title: str | None = option(
        None, "heading of the report (default: the sample's name, or how many there are)", metavar="TEXT"
    )
    report_details: int = option(
        1000, "arrays that get figures and sequences; all are counted and listed", minimum=0, maximum=20_000
    )
    report_pick: str = option(
        "varied",
        "which arrays get them: some of every subtype, or those that come first, are longest,"
        " lie furthest from a known repeat or have the least certain subtype",
        choices=("varied", "first", "longest", "novel", "uncertain"),
    )
    report_focus: str | None = option(
        None,
        "samples, subtypes or array ids, comma-separated, that get them before any other",
        metavar="LIST",
    )
    # The largest bacterial genomes have 16 Mb, and 20 Mb leave a file that mail servers take.
    report_sequence_mb: float = option(
        20, "megabases of whole assemblies to embed for the sequence viewer", minimum=0, maximum=200
    )
