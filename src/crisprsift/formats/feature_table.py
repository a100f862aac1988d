"""The table of featurize: an array's columns, then one of its repeats and that repeat's features."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter
from typing import NamedTuple, TextIO

import numpy as np

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.columns import LAST_COLUMNS
from crisprsift.formats.delimited import format_row
from crisprsift.formats.table import MAX_REPEAT_LENGTH, ArrayReader, array_cells, parse_array
from crisprsift.sequence.features import KMER_PREFIX, MEASURES, Features, FeatureSet

# A k-mer's count over both strands.
_COUNTS = np.array(list(map(str, range(2 * MAX_REPEAT_LENGTH + 1))), object)


class RepeatFeatures(NamedTuple):
    array: Array
    repeat: str
    n_copies: int
    values: Features
    triplets: Sequence[float]


def write_features(
    rows: Iterable[RepeatFeatures], stream: TextIO, columns: Sequence[str], names: Sequence[str]
) -> None:
    """`columns` are the arrays' own, and `names` those that follow them."""
    last = [column for column in columns if column in LAST_COLUMNS]
    columns = [column for column in columns if column not in last]
    stream.write(format_row([*columns, *names, *last]))
    for array, repeats in groupby(rows, attrgetter("array")):
        cells = array_cells(array)
        own = format_row([cells.get(column, "") for column in columns]).removesuffix("\n")
        end = [cells.get(column, "") for column in last]
        for _, repeat, n_copies, values, triplets in repeats:
            measures = [str(len(repeat)), f"{values[1]:.4f}", f"{values[2]:.4f}"]
            counts = _COUNTS[values[len(MEASURES) :].astype(int)].tolist()
            shares = [f"{share:.4f}" for share in triplets]
            stream.write("\t".join([own, repeat, str(n_copies), *measures, *counts, *shares, *end]) + "\n")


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
    feature_cells = itemgetter(*names)
    kept = [column for column in array_columns(table.columns) if column in table.given_columns]
    rows = table.rows()
    for first in rows:
        own = {column: first.cells[column] for column in kept}
        array = parse_array(first._replace(cells=dict(own)))
        expected = array.distinct_repeats()
        features = {}
        for row in chain([first], islice(rows, len(expected) - 1)):
            if not own.items() <= row.cells.items():
                raise _incomplete(table, array)
            features[row.cells["repeat"].upper()] = _numbers(feature_cells(row.cells), table, array)
        if features.keys() != expected.keys():
            raise _incomplete(table, array)
        yield array, features


def _numbers(cells: Sequence[str], table: ArrayReader, array: Array) -> Features:
    try:
        return np.asarray_chkfinite("\t".join(cells).replace(",", ".").split("\t"), np.float32).reshape(
            len(cells)
        )
    except ValueError:
        raise DataError(f"{table.name}: a feature of {array.array_id} is not a number") from None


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
