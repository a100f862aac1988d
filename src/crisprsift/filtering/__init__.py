"""Look-alikes rejected by rule."""

from crisprsift.filtering.options import FilterOptions
from crisprsift.filtering.rules import filter_arrays

__all__ = ["FilterOptions", "filter_arrays"]
