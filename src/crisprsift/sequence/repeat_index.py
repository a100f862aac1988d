"""The search for the nearest of many short sequences."""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crisprsift.sequence import edit_search
from crisprsift.sequence.encoding import encode


class Neighbours(NamedTuple):
    """What lies nearest to each query. `nearest` is -1 where nothing lies within the limit."""

    nearest: NDArray[np.int32]
    distance: NDArray[np.int32]
    votes: NDArray[np.int32]
    """`votes[query, label]`: how many repeats with that label lie at that distance."""


class RepeatIndex:
    """Exact edit-distance search among upper-case repeats, on either strand.

    Letters other than A, C, G and T match nothing. Of equally near repeats the first wins, so a
    query and its reverse complement get the same answer.
    """

    def __init__(self, repeats: Sequence[str], labels: Sequence[str] | None = None) -> None:
        if not repeats or not all(repeats):
            raise ValueError("an index needs at least one repeat, and no empty one")
        self.repeats = repeats
        self._label(labels or [""] * len(repeats))

        codes, starts = _encode_checked(repeats)
        # Similar repeats share a block, so that whole blocks are ruled out early.
        order = sorted(range(len(repeats)), key=repeats.__getitem__)
        lengths = np.diff(starts).tolist()
        order.sort(key=lengths.__getitem__)
        blocks, block_starts = [], [0]
        for length, group in groupby(order, key=lengths.__getitem__):
            members = list(group)
            members += [-1] * (-len(members) % edit_search.BLOCK)
            blocks.append(np.array(members, np.int32).reshape(-1, edit_search.BLOCK))
            for _ in blocks[-1]:
                block_starts.append(block_starts[-1] + length)
        self._members = np.concatenate(blocks)
        self._block_starts = np.array(block_starts, np.int64)
        self._planes = np.zeros((block_starts[-1] * edit_search.CODES, edit_search.WORDS), np.uint64)
        self._has_seed = np.zeros((edit_search.SEEDS, len(self._members)), np.uint8)
        edit_search.pack_blocks(
            codes, starts, self._members, self._block_starts, self._planes, self._has_seed
        )

    def _label(self, labels: Sequence[str]) -> None:
        if len(labels) != len(self.repeats):
            raise ValueError("an index needs a label for each repeat")
        self.labels = labels
        self.label_names = sorted(set(labels))
        numbers = {name: number for number, name in enumerate(self.label_names)}
        self._label_numbers = np.fromiter(map(numbers.__getitem__, labels), np.int32, len(labels))

    def relabelled(self, labels: Sequence[str]) -> "RepeatIndex":
        """The same repeats under other labels, without building the index again."""
        index = copy(self)
        index._label(labels)
        return index

    def nearest(self, queries: Sequence[str]) -> list[tuple[int, int]]:
        """The index of each query's nearest repeat, and the edit distance to it."""
        found = self.neighbours(queries)
        return list(zip(found.nearest.tolist(), found.distance.tolist(), strict=True))

    def neighbours(self, queries: Sequence[str], limit: ArrayLike = edit_search.MAX_LENGTH) -> Neighbours:
        """Look no further than `limit` edits, which may differ from query to query."""
        nearest = np.full((len(queries), 2), -1, np.int32)
        nearest[:, 1] = np.minimum(limit, edit_search.MAX_LENGTH)
        votes = np.zeros((len(queries), len(self.label_names)), np.int32)
        blocks = self._planes, self._has_seed, self._block_starts, self._members
        edit_search.search(*_encode_checked(queries), *blocks, self._label_numbers, nearest, votes)
        return Neighbours(nearest[:, 0], nearest[:, 1], votes)


def _encode_checked(repeats: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    codes, starts = encode(repeats)
    if np.diff(starts).max(initial=0) > edit_search.MAX_LENGTH:
        raise ValueError(f"a repeat may be at most {edit_search.MAX_LENGTH} nt long")
    return codes, starts
