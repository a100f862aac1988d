from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar

from crisprsift.core.arrays import Array
from crisprsift.core.options import Options
from crisprsift.detection import DetectionOptions, SampleScan, search_samples
from crisprsift.filtering.options import FilterOptions
from crisprsift.formats.columns import CONTIG_LENGTH
from crisprsift.formats.samples import Sample
from crisprsift.formats.streams import InMemory
from crisprsift.results.tables import SAMPLES
from crisprsift.steps.base import ArrayStep, Context
from crisprsift.validation.options import ValidationOptions


class FindArrays(ArrayStep[DetectionOptions]):
    tool = "find_arrays"
    group = title = "detection"
    options_type = DetectionOptions
    columns = (CONTIG_LENGTH,)
    tables = (SAMPLES,)
    needs: ClassVar[Mapping[str, type[Options]]] = {
        "filtering": FilterOptions,
        "validation": ValidationOptions,
    }
    needs_them_for = "of the longer arrays that --one-spacer goes by"

    def load(self) -> None:
        if self.options.one_spacer:
            from crisprsift.validation.validator import Validator

            self._validator = Validator(self.needed["validation"])
            self.checksums = {f"one_spacer_{kind}": each for kind, each in self._validator.checksums.items()}

    def parameters(self) -> dict[str, Any]:
        needed = self.needed.values() if self.options.one_spacer else ()
        used = {f"one_spacer_{name}": value for each in needed for name, value in each.parameters().items()}
        return super().parameters() | used

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        yield from arrays
        on_sample = context.sink(SAMPLES)
        for summary, found in self.scan(context.samples):
            if on_sample:
                on_sample(summary)
            yield from found

    def scan(self, samples: Iterable[Sample]) -> Iterator[SampleScan]:
        for summary, arrays in search_samples(samples, self.options, self.threads):
            yield SampleScan(summary, self._settle(arrays))

    def _settle(self, arrays: list[Array]) -> list[Array]:
        """A sample's pairs of copies are judged by those of its longer arrays that the later steps would keep."""
        if not self.options.one_spacer:
            return arrays
        from crisprsift.detection.one_spacer import settle_pairs
        from crisprsift.filtering.rules import filter_arrays

        longer = (array for array in arrays if array.n_repeats > 2)
        valid = self._validator.validate(filter_arrays(longer, self.needed["filtering"]))
        return settle_pairs(arrays, valid, self.options)


def scan_samples(
    samples: Iterable[Sample], options: DetectionOptions, threads: int = 1
) -> Iterator[SampleScan]:
    """Each sample's summary and candidates."""
    return FindArrays(options, threads).scan(samples)


def find_in_contigs(
    contigs: Iterable[tuple[str, str]], options: DetectionOptions | None = None, sample: str = "sample"
) -> list[Array]:
    """The candidates in some named sequences that are already in memory."""
    contigs = iter(contigs)
    if (first := next(contigs, None)) is None:
        return []
    [(summary, arrays)] = FindArrays(options).scan(
        [Sample(sample, InMemory(sample, chain([first], contigs)))]
    )
    summary.raise_error()
    return arrays
