"""What a result was made with: the content of run.json."""

import json
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from crisprsift import __version__
from crisprsift.core.errors import DataError
from crisprsift.core.options import Options
from crisprsift.formats.streams import Source, read_lines, source_name

SECTIONS = ("versions", "models", "parameters")

Record = dict[str, dict[str, Any]]

# The libraries whose version can change a step's result, and the module of each.
_LIBRARIES = {
    "rf_validate": {"ViennaRNA": "RNA", "numpy": "numpy"},
    "classify": {"numpy": "numpy"},
    "cas_benchmark": {"pyrodigal": "pyrodigal", "pyhmmer": "pyhmmer"},
}


def step_record(step: str, options: Options, models: Mapping[str, str] | None = None) -> Record:
    versions = {name: import_module(module).__version__ for name, module in _LIBRARIES.get(step, {}).items()}
    return {
        "versions": {"crisprsift": __version__} | versions,
        "models": dict(models or {}),
        "parameters": {step: options.parameters()},
    }


def read_record(source: Source, lines: Iterable[tuple[int, str]] | None = None) -> Record:
    try:
        record = json.loads("".join(line for _, line in lines or read_lines(source)))
        return {section: dict(record[section]) for section in SECTIONS}
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DataError(
            f"{source_name(source)} is not a run.json or --provenance record ({error})"
        ) from error


def merge_records(records: Iterable[Record]) -> Record:
    """One record for all steps and batches, which must have been run alike."""
    merged: Record = {section: {} for section in SECTIONS}
    for record in records:
        for section in SECTIONS:
            for name, value in record[section].items():
                if merged[section].setdefault(name, value) != value:
                    raise DataError(f"the batches were not run alike: their {section} differ for {name}")
    return {section: dict(sorted(entries.items())) for section, entries in merged.items()}
