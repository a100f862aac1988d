"""What a result was made with: the content of run.json."""

import json
from collections.abc import Iterable
from typing import Any

from crisprsift.core.errors import DataError
from crisprsift.formats.streams import Source, read_lines, source_name

SECTIONS = ("versions", "models", "parameters")

Record = dict[str, dict[str, Any]]


def read_record(source: Source, lines: Iterable[tuple[int, str]] | None = None) -> Record:
    try:
        record = json.loads("".join(line for _, line in lines or read_lines(source)))
        return {section: dict(record[section]) for section in SECTIONS}
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DataError(
            f"{source_name(source)} is not a run.json or --provenance record ({error})"
        ) from error


def merge_records(records: Iterable[tuple[str, Record]]) -> Record:
    """One record for all steps and batches, which must have been run alike. Each comes with its name."""
    merged: Record = {section: {} for section in SECTIONS}
    first_in: dict[tuple[str, str], str] = {}
    for origin, record in records:
        for section in SECTIONS:
            for name, value in record[section].items():
                earlier = first_in.setdefault((section, name), origin)
                if (other := merged[section].setdefault(name, value)) != value:
                    what, one, two = _difference(f"{name} in {section}", other, value)
                    raise DataError(
                        f"the batches were not run alike: {what} is {one} in {earlier}, and {two} in {origin}"
                    )
    return {section: dict(sorted(entries.items())) for section, entries in merged.items()}


def _difference(name: str, one: Any, other: Any) -> tuple[str, str, str]:
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in one | other if one.get(key, ...) != other.get(key, ...))
        return _difference(f"{key} of {name}", one.get(key), other.get(key))
    return name, json.dumps(one), json.dumps(other)
