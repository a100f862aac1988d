"""The steps, chained in one process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

from crisprsift.cas.options import CasOptions
from crisprsift.core.arrays import Array, OnReject
from crisprsift.core.errors import UsageError
from crisprsift.detection import DetectionOptions
from crisprsift.filtering.options import FilterOptions
from crisprsift.formats.cells import names
from crisprsift.formats.outputs import made_folder, output_folder, refuse_overwrite
from crisprsift.formats.samples import Sample, SampleSummary, check_names
from crisprsift.formats.spooling import rereadable
from crisprsift.formats.streams import InMemory, Source
from crisprsift.report import ReportOptions
from crisprsift.results.folder import Results
from crisprsift.results.provenance import merge_records
from crisprsift.results.tables import ARRAYS, REJECTED, RESULT_FILES, SAMPLES, ResultTable
from crisprsift.steps.base import ArrayStep, Context, RunStep, SampleStep, Step
from crisprsift.steps.cas import TypeByCas
from crisprsift.steps.classification import Classifier
from crisprsift.steps.detection import FindArrays
from crisprsift.steps.filtering import FilterArrays
from crisprsift.steps.report import MakeReport
from crisprsift.steps.validation import ValidateArrays
from crisprsift.subtyping.options import ClassifyOptions
from crisprsift.validation.options import ValidationOptions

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
        if settings.detection is None:
            raise UsageError("detection can't be left out: to start from arrays, use the steps one by one")
        steps = [
            step(options, threads, **{other: getattr(settings, other) for other in step.needs})
            for name, step in STEPS.items()
            if (options := getattr(settings, name))
        ]
        self._array_steps = [step for step in steps if isinstance(step, ArrayStep)]
        self._run_steps = [step for step in steps if isinstance(step, RunStep)]

    def analyse(self, samples: Iterable[Sample], on_reject: OnReject | None = None) -> Iterator[Array]:
        """The classified arrays of some files, in input order. An unreadable file raises DataError."""
        samples = list(samples)
        check_names(samples)
        with self._readable(samples) as readable:
            yield from self._arrays(
                Context(readable, {SAMPLES: SampleSummary.raise_error, REJECTED: on_reject})
            )

    def analyse_contigs(
        self, contigs: Iterable[tuple[str, str]], sample: str = "sample", on_reject: OnReject | None = None
    ) -> list[Array]:
        """Likewise for named sequences that are already in memory."""
        contigs = list(contigs)
        return list(self.analyse([Sample(sample, InMemory(sample, contigs))] if contigs else [], on_reject))

    def run(
        self, samples: Iterable[Sample], folder: Source, on_sample: OnSample | None = None
    ) -> list[SampleSummary]:
        """Write the result folder, and return what became of each sample. One that fails costs only itself.

        If all do, an earlier result stays. `on_sample` is told of a sample once it is searched, and again if
        a later step fails on it.
        """
        samples = list(samples)
        check_names(samples)
        folder = Path(folder)
        refuse_overwrite([folder / name for name in RESULT_FILES], (sample.source for sample in samples))
        added: dict[ResultTable[Any], list[str]] = {
            ARRAYS: [name for step in self._array_steps for name in names(step.columns)]
        }
        added |= {table: [] for step in self._array_steps for table in step.tables}
        with (
            made_folder(folder),
            closing(Results(folder, added)) as results,
            self._readable(samples) as readable,
        ):
            summaries = self._collect(readable, results, on_sample)
            is_in_vain = all(summary.error for summary in summaries)
            if not (is_in_vain and (folder / ARRAYS.file).exists()):
                with output_folder(folder, RESULT_FILES) as staging:
                    results.write(
                        staging, merge_records((step.tool, step.record()) for step in self._array_steps)
                    )
                    for step in self._run_steps:
                        step.finish(staging, readable)
        return [summary._replace(sample=sample) for summary, sample in zip(summaries, samples, strict=True)]

    def _collect(
        self, samples: Sequence[Sample], results: Results, on_sample: OnSample | None
    ) -> list[SampleSummary]:
        summaries: dict[str, SampleSummary] = {}

        def add(table: ResultTable[Any], record: Any) -> None:
            results.add(table, table.cells(record))

        def add_sample(summary: SampleSummary) -> None:
            # A step that reads the file again meets the same fault.
            if (earlier := summaries.get(summary.sample.name)) and earlier.error:
                return
            summaries[summary.sample.name] = summary
            add(SAMPLES, summary)
            if on_sample:
                on_sample(summary)

        sinks = {table: partial(add, table) for step in self._array_steps for table in step.tables}
        for array in self._arrays(Context(samples, {**sinks, SAMPLES: add_sample})):
            add(ARRAYS, array)
        return list(summaries.values())

    def _arrays(self, context: Context) -> Iterable[Array]:
        arrays: Iterable[Array] = ()
        for step in self._array_steps:
            arrays = step.apply(arrays, context)
        return arrays

    def _readable(self, samples: Sequence[Sample]) -> AbstractContextManager[Sequence[Sample]]:
        reads_again = any(isinstance(step, SampleStep) for step in self._array_steps)
        return rereadable(samples) if reads_again else nullcontext(samples)
