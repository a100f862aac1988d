"""The output of featurize, read back into arrays and their repeats' features."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.table import ArrayReader
from crisprsift.sequence.features import KMER_PREFIX, MEASURES, Features, FeatureSet
from crisprsift.subtyping.featurizing import distinct_repeats


def has_features(columns: Sequence[str]) -> bool:
    return "repeat" in columns and any(map(_is_kmer, columns))


def array_columns(columns: Sequence[str]) -> list[str]:
    """A table's columns, less those that featurize added."""
    if not has_features(columns):
        return list(columns)
    return [
        column
        for column in columns
        if not (column in ("repeat", "repeat_count", *MEASURES) or _is_kmer(column) or _is_triplet(column))
    ]


def _is_kmer(column: str) -> bool:
    kmer = column.removeprefix(KMER_PREFIX)
    return kmer not in (column, "") and not kmer.upper().strip("ACGT")


def _is_triplet(column: str) -> bool:
    return column.startswith("triplet_") and not column[10:].strip("pu")


def read_featurized(table: ArrayReader, needed: FeatureSet) -> Iterator[tuple[Array, dict[str, Features]]]:
    """Each array once, without the added columns, and the `needed` features of each of its repeats."""
    names = _find_columns(table, needed)
    kept = array_columns(table.columns)
    current: Array | None = None
    expected: set[str] = set()
    features: dict[str, Features] = {}
    for row in table:
        cells = row.annotations
        array = replace(row, annotations={column: cells[column] for column in kept if column in cells})
        if current is None:
            current, expected, features = array, set(distinct_repeats(array)), {}
        repeat = cells["repeat"].upper()
        if array != current or repeat not in expected:
            raise _incomplete(table, current)
        try:
            features[repeat] = np.array([float(cells[name].replace(",", ".")) for name in names], np.float32)
            np.asarray_chkfinite(features[repeat])
        except ValueError:
            raise DataError(f"{table.name}: a feature of {array.array_id} is not a number") from None
        expected.remove(repeat)
        if not expected:
            yield current, features
            current = None
    if current:
        raise _incomplete(table, current)


def _find_columns(table: ArrayReader, needed: FeatureSet) -> list[str]:
    own = {column.lower(): column for column in table.columns}
    lengths = {len(column) - len(KMER_PREFIX) for column in table.columns if _is_kmer(column)}
    if needed.k not in lengths:
        raise DataError(
            f"{table.name} has counts for k = {min(lengths)}, but the model needs k = {needed.k}:"
            f" run featurize --k {needed.k}"
        )
    for name in needed.names:
        if name.lower() not in own:
            raise DataError(f"{table.name} lacks the column {name}, which featurize writes")
    return [own[name.lower()] for name in needed.names]


def _incomplete(table: ArrayReader, array: Array) -> DataError:
    return DataError(
        f"{table.name}: {array.array_id} needs one row for each of its distinct repeats, all together:"
        " give featurize's rows as it wrote them, or the array table itself"
    )
