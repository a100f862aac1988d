from collections.abc import Iterable, Sequence
from typing import TextIO

from crisprsift.core.arrays import Array
from crisprsift.formats.feature_table import write_features
from crisprsift.steps.base import Step
from crisprsift.subtyping.featurizing import feature_names, featurize
from crisprsift.subtyping.options import FeatureOptions


class Featurize(Step[FeatureOptions]):
    """Only between processes: within one, `Classifier` measures the repeats itself."""

    tool = "featurize"
    group = title = "features"
    options_type = FeatureOptions

    @property
    def names(self) -> list[str]:
        """The columns that it adds."""
        return ["repeat", "repeat_count", *feature_names(self.options)]

    def write(self, arrays: Iterable[Array], columns: Sequence[str], stream: TextIO) -> None:
        write_features(featurize(arrays, self.options), stream, columns, self.names)
