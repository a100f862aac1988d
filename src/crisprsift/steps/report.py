from collections.abc import Sequence
from pathlib import Path

from crisprsift.formats.outputs import open_text
from crisprsift.formats.samples import Sample
from crisprsift.report import ReportOptions, write_report
from crisprsift.results.tables import REPORT
from crisprsift.steps.base import RunStep


class MakeReport(RunStep[ReportOptions]):
    tool = "make_report"
    group = title = "report"
    options_type = ReportOptions
    switch = f"don't write {REPORT}"

    def finish(self, folder: Path, samples: Sequence[Sample]) -> None:
        with open_text(folder / REPORT) as page:
            write_report(folder, samples, self.options, page)
