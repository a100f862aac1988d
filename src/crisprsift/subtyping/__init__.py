"""The subtype of an array, named from its repeat."""

from crisprsift.core.subtypes import UNASSIGNED
from crisprsift.subtyping.classifier import (
    CLASSIFY_COLUMNS,
    REPEAT_COLUMNS,
    Classified,
    Classifier,
    ClassifyOptions,
)

__all__ = ["CLASSIFY_COLUMNS", "REPEAT_COLUMNS", "UNASSIGNED", "Classified", "Classifier", "ClassifyOptions"]
