from collections.abc import Iterable, Iterator

from crisprsift.core.arrays import Array
from crisprsift.filtering.options import FilterOptions
from crisprsift.filtering.rules import STEP, filter_arrays
from crisprsift.results.tables import REJECTED
from crisprsift.steps.base import ArrayStep, Context


class FilterArrays(ArrayStep[FilterOptions]):
    tool = STEP
    group = title = "filter"
    options_type = FilterOptions
    tables = (REJECTED,)

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        return filter_arrays(arrays, self.options, context.sink(REJECTED))
