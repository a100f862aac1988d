"""One self-contained HTML page for a result."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from crisprsift.formats.samples import Sample
from crisprsift.formats.streams import STANDARD_STREAM
from crisprsift.report.findings import Sources, read_findings
from crisprsift.report.options import ReportOptions

__all__ = ["ReportOptions", "write_report"]


def write_report(folder: Path, samples: Sequence[Sample], options: ReportOptions, stream: TextIO) -> None:
    """The report of a result folder. `samples` are the sequence files that it may embed."""
    from crisprsift.report.page import write_page

    # A pipe has been read once already, and can't be read again.
    files = (each for each in samples if each.source != STANDARD_STREAM and os.path.isfile(each.source))
    # A file that has changed since it was searched mustn't cost the run.
    write_page(read_findings(Sources.in_folder(folder)), list(files), options, stream, is_strict=False)
