"""The subtype of an array, named from its repeat."""

from crisprsift.subtyping.classifier import (
    CLASSIFY_COLUMNS,
    REPEAT_COLUMNS,
    Classified,
    Classifier,
    ClassifyOptions,
)
from crisprsift.subtyping.labels import UNASSIGNED

__all__ = ["CLASSIFY_COLUMNS", "REPEAT_COLUMNS", "UNASSIGNED", "Classified", "Classifier", "ClassifyOptions"]
