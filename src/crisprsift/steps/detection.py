from collections.abc import Iterable, Iterator

from crisprsift.core.arrays import Array
from crisprsift.detection import DetectionOptions, SampleScan, search_contigs, search_samples
from crisprsift.formats.samples import Sample
from crisprsift.results.tables import SAMPLES
from crisprsift.steps.base import ArrayStep, Context


class FindArrays(ArrayStep[DetectionOptions]):
    tool = "find_arrays"
    group = title = "detection"
    options_type = DetectionOptions
    tables = (SAMPLES,)

    def load(self) -> None:
        if self.options.one_spacer:
            from crisprsift.validation import Validator

            self._validator = Validator()

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        yield from arrays
        on_sample = context.sink(SAMPLES)
        for summary, found in self.scan(context.samples):
            if on_sample:
                on_sample(summary)
            yield from found

    def scan(self, samples: Iterable[Sample]) -> Iterator[SampleScan]:
        for summary, arrays in search_samples(samples, self.options, self.threads):
            yield SampleScan(summary, self.settle(arrays))

    def settle(self, arrays: list[Array]) -> list[Array]:
        """A sample's pairs of copies are judged by those of its longer arrays that the later steps would keep."""
        if not self.options.one_spacer:
            return arrays
        from crisprsift.detection.one_spacer import settle_pairs
        from crisprsift.filtering import filter_arrays

        valid = self._validator.validate(filter_arrays(array for array in arrays if array.n_repeats > 2))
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
    step = FindArrays(options)
    return step.settle(search_contigs(contigs, step.options, sample))
