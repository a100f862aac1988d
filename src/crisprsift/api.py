"""The public names, all importable from `crisprsift`."""

from crisprsift.cas.options import CasOptions, SearchOptions
from crisprsift.core.arrays import Array, Flag
from crisprsift.core.errors import CrisprsiftError, DataError, UsageError
from crisprsift.core.systems import Gene, System
from crisprsift.detection import DetectionOptions
from crisprsift.filtering.options import FilterOptions
from crisprsift.filtering.rules import filter_arrays
from crisprsift.formats.exports import EXPORTERS
from crisprsift.formats.samples import Sample, collect_samples
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.table import ARRAY_COLUMNS, ArrayReader, ArrayWriter, array_cells
from crisprsift.importing import import_arrays
from crisprsift.pipeline import Pipeline, Settings
from crisprsift.report import ReportOptions
from crisprsift.steps.cas import find_cas
from crisprsift.steps.classification import Classifier
from crisprsift.steps.detection import find_in_contigs, scan_samples
from crisprsift.subtyping.options import ClassifyOptions
from crisprsift.validation.options import ValidationOptions
from crisprsift.validation.validator import Validator

__all__ = [
    "ARRAY_COLUMNS", "EXPORTERS", "Array", "ArrayReader", "ArrayWriter", "CasOptions", "Classifier",
    "ClassifyOptions", "CrisprsiftError", "DataError", "DetectionOptions", "FilterOptions", "Flag", "Gene", "Pipeline",
    "ReportOptions", "Sample", "SearchOptions", "Settings", "System", "UsageError", "ValidationOptions", "Validator",
    "array_cells", "collect_samples", "filter_arrays", "find_cas", "find_in_contigs", "import_arrays", "read_contigs",
    "scan_samples",
]  # fmt: skip
