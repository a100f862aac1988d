"""The steps, chained in one process."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from crisprsift.cas import CAS_COLUMNS, CasOptions, CasTyper
from crisprsift.core.arrays import Array, OnReject
from crisprsift.core.errors import DataError
from crisprsift.core.options import Options
from crisprsift.detection import DetectionOptions, find_in_contigs, scan_samples
from crisprsift.filtering import FilterOptions, filter_arrays
from crisprsift.formats.outputs import output_folder, refuse_overwrite
from crisprsift.formats.samples import Sample, SampleSummary, check_names
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.streams import STANDARD_STREAM, Source, open_binary
from crisprsift.formats.table import ARRAY_COLUMNS
from crisprsift.report import ReportOptions, write_report
from crisprsift.results.folder import REPORT, RESULT_FILES, Results
from crisprsift.results.provenance import Record, step_record
from crisprsift.subtyping import CLASSIFY_COLUMNS, REPEAT_COLUMNS, Classified, Classifier, ClassifyOptions
from crisprsift.validation import VALIDATION_COLUMNS, ValidationOptions, Validator

OnSample = Callable[[SampleSummary], None]


@dataclass(frozen=True)
class Settings:
    """Each step's options. None leaves the step out."""

    detection: DetectionOptions = field(default_factory=DetectionOptions)
    filtering: FilterOptions = field(default_factory=FilterOptions)
    validation: ValidationOptions = field(default_factory=ValidationOptions)
    classification: ClassifyOptions = field(default_factory=ClassifyOptions)
    cas: CasOptions | None = None
    report: ReportOptions | None = field(default_factory=ReportOptions)


class Step(NamedTuple):
    setting: str
    title: str
    options: type[Options]


STEPS = (
    Step("detection", "detection", DetectionOptions),
    Step("filtering", "filter", FilterOptions),
    Step("validation", "validation", ValidationOptions),
    Step("classification", "classification", ClassifyOptions),
    Step("cas", "cas typing", CasOptions),
    Step("report", "report", ReportOptions),
)


class Pipeline:
    """Loads every model once, so that what is missing is reported before any work."""

    def __init__(self, settings: Settings | None = None, threads: int = 1) -> None:
        self.settings = settings = settings or Settings()
        self._threads = threads
        self._typer = CasTyper(settings.cas, threads) if settings.cas else None
        self._validator = Validator(settings.validation)
        self._classifier = Classifier(settings.classification, threads)

    def analyse(self, samples: Sequence[Sample], on_reject: OnReject | None = None) -> Iterator[Array]:
        """The classified arrays of some files, in input order. An unreadable file raises DataError."""
        check_names(samples)
        with self._rereadable(samples) as samples:
            classified = self._classify(self._candidates(samples, _raise_error), on_reject)
            yield from self._type(samples, (array for array, _ in classified))

    def analyse_contigs(
        self, contigs: Iterable[tuple[str, str]], sample: str = "sample", on_reject: OnReject | None = None
    ) -> list[Array]:
        """Likewise for named sequences that are already in memory."""
        contigs = list(contigs)
        candidates = find_in_contigs(contigs, self.settings.detection, sample)
        arrays = [array for array, _ in self._classify(candidates, on_reject)]
        if not self._typer:
            return arrays
        return list(
            self._typer.annotate(arrays, lambda *_: ((name, bases.upper()) for name, bases in contigs))
        )

    def run(
        self, samples: Sequence[Sample], folder: Source, on_sample: OnSample | None = None
    ) -> list[SampleSummary]:
        """Write the result folder, and return what became of each sample. An unreadable one costs only itself."""
        check_names(samples)
        folder = Path(folder)
        refuse_overwrite([folder / name for name in RESULT_FILES], (sample.source for sample in samples))
        summaries = []
        columns = [
            *ARRAY_COLUMNS,
            *VALIDATION_COLUMNS,
            *CLASSIFY_COLUMNS,
            *(CAS_COLUMNS if self._typer else ()),
        ]
        with output_folder(folder, RESULT_FILES) as staging, self._rereadable(samples) as samples:
            with Results(staging, columns, REPEAT_COLUMNS) as results:

                def record_sample(summary: SampleSummary) -> None:
                    summaries.append(summary)
                    results.add_sample(summary.cells())
                    if on_sample:
                        on_sample(summary)

                def record_repeats(classified: Classified) -> Array:
                    for row in classified.repeats:
                        results.repeats.add(row)
                    return classified.array

                results.records += self._records()
                classified = self._classify(self._candidates(samples, record_sample), results.add_rejected)
                for array in self._type(samples, map(record_repeats, classified)):
                    results.add_array(array)
            if self.settings.report:
                with open(
                    staging / REPORT, "w", encoding="utf-8", errors="backslashreplace", newline=""
                ) as page:
                    write_report(staging, samples, self.settings.report, page)
        return summaries

    def _candidates(self, samples: Sequence[Sample], on_sample: OnSample) -> Iterator[Array]:
        for summary, arrays in scan_samples(samples, self.settings.detection, self._threads):
            on_sample(summary)
            yield from arrays

    def _classify(self, candidates: Iterable[Array], on_reject: OnReject | None) -> Iterator[Classified]:
        filtered = filter_arrays(candidates, self.settings.filtering, on_reject)
        return self._classifier.classify_with_repeats(self._validator.validate(filtered, on_reject))

    def _type(self, samples: Sequence[Sample], arrays: Iterator[Array]) -> Iterator[Array]:
        if not self._typer:
            return arrays
        sources = dict(samples)
        return self._typer.annotate(arrays, lambda sample, names: read_contigs(sources[sample], names))

    def _records(self) -> Iterator[Record]:
        settings = self.settings
        yield step_record("find_arrays", settings.detection)
        yield step_record("filter_arrays", settings.filtering)
        yield step_record("rf_validate", settings.validation, self._validator.checksums)
        yield step_record("classify", settings.classification, self._classifier.checksums)
        if settings.cas and self._typer:
            yield step_record("cas_benchmark", settings.cas, self._typer.checksums)

    @contextmanager
    def _rereadable(self, samples: Sequence[Sample]) -> Iterator[Sequence[Sample]]:
        """Cas typing reads each assembly a second time, so a pipe is first copied to a file."""
        piped = [sample for sample in samples if self._typer and _is_piped(sample)]
        if not piped:
            yield samples
            return
        with tempfile.TemporaryDirectory(prefix="crisprsift-") as folder:
            copies = {}
            for sample in piped:
                copy = Path(tempfile.mkdtemp(dir=folder), os.path.basename(sample.source))
                with (
                    open_binary(sample.source) as stream,
                    xopen(copy, "wb", compresslevel=1, threads=0) as file,
                ):
                    shutil.copyfileobj(stream, file)
                copies[sample] = Sample(sample.name, copy)
            yield [copies.get(sample, sample) for sample in samples]


def _is_piped(sample: Sample) -> bool:
    return sample.source == STANDARD_STREAM or (
        os.path.exists(sample.source) and not os.path.isfile(sample.source)
    )


def _raise_error(summary: SampleSummary) -> None:
    if summary.error:
        raise DataError(summary.error)
