"""What a step is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from crisprsift import __version__
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.core.options import Options
from crisprsift.formats.cells import Column, names
from crisprsift.formats.columns import REJECTION, VERDICT, made_room, steps_behind
from crisprsift.formats.samples import Sample, SampleSummary
from crisprsift.formats.table import ArrayReader
from crisprsift.results.provenance import Record
from crisprsift.results.tables import REJECTED, SAMPLES, ResultTable

OptionsT = TypeVar("OptionsT", bound=Options)
R = TypeVar("R")

Sinks = Mapping[ResultTable[Any], Callable[[Any], None] | None]


@dataclass(frozen=True)
class Context:
    """A run's samples, in the order that their arrays come, and what takes the records of each other table."""

    samples: Sequence[Sample]
    sinks: Sinks

    def sink(self, table: ResultTable[R]) -> Callable[[R], None] | None:
        """None if no one wants them, so that they needn't be made."""
        return self.sinks.get(table)

    def fail(self, sample: Sample, error: DataError) -> None:
        """Give up on one sample. Where there is no table of samples to say so in, that ends the run."""
        on_sample = self.sink(SAMPLES)
        if not on_sample:
            raise error
        on_sample(SampleSummary(sample, 0, 0, str(error)))


class Step(Generic[OptionsT]):
    """Loads its models when it is made, so that what is missing is reported before any work."""

    # The executable, and the step's name in run.json.
    tool: ClassVar[str]
    # Its options' group in Nextflow and Galaxy, and that group's heading.
    group: ClassVar[str]
    title: ClassVar[str]
    options_type: ClassVar[type[Options]]
    # The help of the flag that turns it on or off in `run`, if it has one.
    switch: ClassVar[str] = ""
    # What it adds to the array table, and the other tables that it fills.
    columns: ClassVar[tuple[Column, ...]] = ()
    tables: ClassVar[tuple[ResultTable[Any], ...]] = ()
    # The libraries whose version can change its result, and the module of each.
    libraries: ClassVar[Mapping[str, str]] = {}

    # The other steps whose options it goes by, as the fields of `Settings`.
    needs: ClassVar[Mapping[str, type[Options]]] = {}
    needs_them_for: ClassVar[str] = ""

    def __init__(self, options: OptionsT | None = None, threads: int = 1, **needed: Options | None) -> None:
        self.needed: dict[str, Any] = {name: needed.get(name) or kind() for name, kind in self.needs.items()}
        self.options: OptionsT = options or self.options_type()  # type: ignore[assignment]
        self.threads = threads
        self.checksums: dict[str, str] = {}
        self.load()

    def load(self) -> None:
        """Read the models, and note the checksum of each."""

    def parameters(self) -> dict[str, Any]:
        """The values in force."""
        return self.options.parameters()

    def record(self) -> Record:
        versions = {name: import_module(module).__version__ for name, module in self.libraries.items()}
        return {
            "versions": {"crisprsift": __version__} | versions,
            "models": self.checksums,
            "parameters": {self.tool: self.parameters()},
        }


class ArrayStep(Step[OptionsT], ABC):
    """Needs no more than a contig at a time, so arrays stream through it, in order."""

    @abstractmethod
    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]: ...

    def take_over(self, table: ArrayReader) -> list[str]:
        """The columns that the table has after this step. Users' own of the same names are renamed first."""
        ours = names(self.columns)
        dropped = ("validity", *REJECTION.names) if table.is_rejected and REJECTED in self.tables else ()
        # Two steps write the call, and tables of release 0.1.0 have been through them without one.
        has_call = all(name in table.columns for name in VERDICT.names)
        is_new = self.tool not in steps_behind(table.columns)
        unwritten = [name for name in ours if (not has_call if name in VERDICT.names else is_new)]
        table.rename(made_room([column for column in table.columns if column not in dropped], unwritten))
        return [*(column for column in table.columns if column not in dropped), *ours]


class SampleStep(ArrayStep[OptionsT]):
    """Sees each sample whole, with or without arrays, and may read its assembly again."""

    @abstractmethod
    def apply_to_samples(
        self, samples: Iterable[tuple[Sample, list[Array]]], context: Context
    ) -> Iterator[Array]: ...

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        return self.apply_to_samples(_by_sample(arrays, context.samples), context)


class RunStep(Step[OptionsT], ABC):
    """Sees the whole run, once its batches are merged, and adds files to its folder."""

    @abstractmethod
    def finish(self, folder: Path, samples: Sequence[Sample]) -> None: ...


def _by_sample(arrays: Iterable[Array], samples: Sequence[Sample]) -> Iterator[tuple[Sample, list[Array]]]:
    waiting = iter(samples)
    for name, group in groupby(arrays, attrgetter("sample")):
        while (sample := next(waiting)).name != name:
            yield sample, []
        yield sample, list(group)
    yield from ((sample, []) for sample in waiting)
