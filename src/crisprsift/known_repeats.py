"""Known repeats, and the search for the nearest of them."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift import edit_search
from crisprsift.features import encode

TYPED_REPEATS = Path(__file__).parent / "data" / "typed_repeats.tsv"


class Neighbours(NamedTuple):
    """What lies nearest to each query."""

    nearest: NDArray[np.int32]
    distance: NDArray[np.int32]
    counts: NDArray[np.int32]
    """`counts[query, label, extra]`: matches that are `extra` edits further than the nearest."""


class RepeatIndex:
    """Exact edit-distance search among upper-case repeats, on either strand.

    Letters other than A, C, G and T match nothing. Of equally near repeats the first wins, so a
    query and its reverse complement get the same answer.
    """

    def __init__(self, repeats: Sequence[str]) -> None:
        if not repeats or not all(repeats):
            raise ValueError("an index needs at least one repeat, and no empty one")
        self.repeats = repeats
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
        edit_search.pack_blocks(codes, starts, self._members, self._block_starts, self._planes)

    def nearest(self, queries: Sequence[str]) -> list[tuple[int, int]]:
        """Return the index of each query's nearest repeat, and the edit distance to it."""
        found = self.neighbours(queries, np.zeros(len(self.repeats), np.int32), 1, margin=0)
        return list(zip(found.nearest.tolist(), found.distance.tolist(), strict=True))

    def neighbours(
        self, queries: Sequence[str], labels: NDArray[np.int32], n_labels: int, margin: int
    ) -> Neighbours:
        """Also count, by label, the repeats up to `margin` edits further than the nearest."""
        if len(labels) != len(self.repeats) or labels.min() < 0 or labels.max() >= n_labels:
            raise ValueError("every repeat needs a label from 0 to n_labels - 1")
        nearest = np.zeros((len(queries), 2), np.int32)
        counts = np.zeros((len(queries), n_labels, margin + 1), np.int32)
        edit_search.search(
            *_encode_checked(queries),
            self._planes,
            self._block_starts,
            self._members,
            labels,
            nearest,
            counts,
        )
        return Neighbours(nearest[:, 0], nearest[:, 1], counts)


def _encode_checked(repeats: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    codes, starts = encode(repeats)
    if np.diff(starts).max(initial=0) > edit_search.MAX_LENGTH:
        raise ValueError(f"a repeat may be at most {edit_search.MAX_LENGTH} nt long")
    return codes, starts


class TypedRepeats(NamedTuple):
    """Repeats and, in the same order, their subtypes (variants such as IV-A1 kept)."""

    repeats: list[str]
    subtypes: list[str]


@cache
def bundled_repeats() -> TypedRepeats:
    """Return the 20,142 typed repeats of CRISPRCasTyper 1.9.0 (see data/typed_repeats.LICENSE)."""
    cells = TYPED_REPEATS.read_text("ascii").split()
    return TypedRepeats(cells[2::2], cells[3::2])


@cache
def bundled_index() -> RepeatIndex:
    """Return the index of `bundled_repeats()`, built once for every step that needs it."""
    return RepeatIndex(bundled_repeats().repeats)
