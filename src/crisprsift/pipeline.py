"""The steps, chained in one process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

from crisprsift.cas.options import CasOptions
from crisprsift.core.arrays import Array, OnReject
from crisprsift.core.errors import DataError
from crisprsift.detection import DetectionOptions
from crisprsift.filtering import FilterOptions
from crisprsift.formats.cells import names
from crisprsift.formats.outputs import output_folder, refuse_overwrite
from crisprsift.formats.samples import Sample, SampleSummary, check_names
from crisprsift.formats.spooling import rereadable
from crisprsift.formats.streams import InMemory, Source
from crisprsift.report import ReportOptions
from crisprsift.results.folder import Results
from crisprsift.results.tables import ARRAYS, REJECTED, RESULT_FILES, SAMPLES, ResultTable
from crisprsift.steps.base import ArrayStep, Context, RunStep, SampleStep, Step
from crisprsift.steps.cas import TypeByCas
from crisprsift.steps.classification import Classifier
from crisprsift.steps.detection import FindArrays
from crisprsift.steps.filtering import FilterArrays
from crisprsift.steps.report import MakeReport
from crisprsift.steps.validation import ValidateArrays
from crisprsift.subtyping.options import ClassifyOptions
from crisprsift.validation import ValidationOptions

OnSample = Callable[[SampleSummary], None]


def _step(step: type[Step[Any]], is_on: bool = True) -> Any:
    return field(default=step.options_type() if is_on else None, metadata={"step": step})


@dataclass(frozen=True)
class Settings:
    """Each step's options, in the order that they run. None leaves the step out."""

    detection: DetectionOptions = _step(FindArrays)
    filtering: FilterOptions | None = _step(FilterArrays)
    validation: ValidationOptions | None = _step(ValidateArrays)
    classification: ClassifyOptions | None = _step(Classifier)
    cas: CasOptions | None = _step(TypeByCas, is_on=False)
    report: ReportOptions | None = _step(MakeReport)


# By their field of Settings.
STEPS: dict[str, type[Step[Any]]] = {each.name: each.metadata["step"] for each in fields(Settings)}


class Pipeline:
    """Loads every model once, so that what is missing is reported before any work."""

    def __init__(self, settings: Settings | None = None, threads: int = 1) -> None:
        self.settings = settings = settings or Settings()
        steps = [
            step(options, threads) for name, step in STEPS.items() if (options := getattr(settings, name))
        ]
        self._array_steps = [step for step in steps if isinstance(step, ArrayStep)]
        self._run_steps = [step for step in steps if isinstance(step, RunStep)]

    def analyse(self, samples: Sequence[Sample], on_reject: OnReject | None = None) -> Iterator[Array]:
        """The classified arrays of some files, in input order. An unreadable file raises DataError."""
        check_names(samples)
        with self._readable(samples) as samples:
            yield from self._arrays(Context(samples, {SAMPLES: _raise_error, REJECTED: on_reject}))

    def analyse_contigs(
        self, contigs: Iterable[tuple[str, str]], sample: str = "sample", on_reject: OnReject | None = None
    ) -> list[Array]:
        """Likewise for named sequences that are already in memory."""
        return list(self.analyse([Sample(sample, InMemory.of_contigs(sample, contigs))], on_reject))

    def run(
        self, samples: Sequence[Sample], folder: Source, on_sample: OnSample | None = None
    ) -> list[SampleSummary]:
        """Write the result folder, and return what became of each sample. An unreadable one costs only itself."""
        check_names(samples)
        folder = Path(folder)
        refuse_overwrite([folder / name for name in RESULT_FILES], (sample.source for sample in samples))
        with output_folder(folder, RESULT_FILES) as staging, self._readable(samples) as samples:
            summaries = self._write_tables(samples, staging, on_sample)
            for step in self._run_steps:
                step.finish(staging, samples)
        return summaries

    def _write_tables(
        self, samples: Sequence[Sample], folder: Path, on_sample: OnSample | None
    ) -> list[SampleSummary]:
        summaries = []
        with Results(
            folder, {ARRAYS: [name for step in self._array_steps for name in names(step.columns)]}
        ) as results:

            def add(table: ResultTable[Any], record: Any) -> None:
                results.add(table, table.cells(record))

            def add_sample(summary: SampleSummary) -> None:
                summaries.append(summary)
                add(SAMPLES, summary)
                if on_sample:
                    on_sample(summary)

            results.records += (step.record() for step in self._array_steps)
            sinks = {table: partial(add, table) for step in self._array_steps for table in step.tables}
            for array in self._arrays(Context(samples, {**sinks, SAMPLES: add_sample})):
                add(ARRAYS, array)
        return summaries

    def _arrays(self, context: Context) -> Iterable[Array]:
        arrays: Iterable[Array] = ()
        for step in self._array_steps:
            arrays = step.apply(arrays, context)
        return arrays

    def _readable(self, samples: Sequence[Sample]) -> AbstractContextManager[Sequence[Sample]]:
        reads_again = any(isinstance(step, SampleStep) for step in self._array_steps)
        return rereadable(samples) if reads_again else nullcontext(samples)


def _raise_error(summary: SampleSummary) -> None:
    if summary.error:
        raise DataError(summary.error)
