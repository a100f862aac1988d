"""A random forest's judgement of whether a candidate is a CRISPR array."""

from crisprsift.validation.options import ValidationOptions
from crisprsift.validation.validator import Validator

__all__ = ["ValidationOptions", "Validator"]
