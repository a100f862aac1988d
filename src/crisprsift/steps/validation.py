from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from crisprsift.core.arrays import Array
from crisprsift.formats.columns import VALIDATION
from crisprsift.results.tables import REJECTED
from crisprsift.steps.base import ArrayStep, Context
from crisprsift.validation.options import ValidationOptions
from crisprsift.validation.validator import STEP, Validator


class ValidateArrays(ArrayStep[ValidationOptions]):
    tool = STEP
    group = title = "validation"
    options_type = ValidationOptions
    columns = VALIDATION.columns
    tables = (REJECTED,)
    libraries: ClassVar[Mapping[str, str]] = {"ViennaRNA": "RNA", "numpy": "numpy"}

    def load(self) -> None:
        self._validator = Validator(self.options)
        self.checksums = self._validator.checksums

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        return self._validator.validate(arrays, context.sink(REJECTED))
