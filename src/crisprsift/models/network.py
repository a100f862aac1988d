"""A small convolutional network that reads each strand of a repeat.

A filter sees nine bases (three trimers), how far they lie from each end and where they lie in the
best hairpin. Its response is a sum of six table rows, and only its strongest response counts. One
hidden layer takes those and the strand's traits (length, and the hairpin's size and place) to a
score for each subtype and one for "not a repeat". Either strand may make the case for a class, so
the network needs no oriented training data.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from crisprsift.models import network_loops
from crisprsift.sequence.encoding import Encoded

# Responses and weights are scaled to these, so that 256 products fit in 32 bits.
_LARGEST_RESPONSE = 4000
_LARGEST_WEIGHT = 2000


class Strands(NamedTuple):
    """Both strands of each repeat in turn, as rows of a network's tables."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    traits: NDArray[np.int32]

    @classmethod
    def of(cls, encoded: Encoded) -> Self:
        codes, starts = encoded
        count = 2 * (len(starts) - 1)
        strands = cls(
            np.zeros(count + 1, np.int64),
            np.empty((2 * len(codes), network_loops.TAPS), np.int32),
            np.empty((count, network_loops.TRAITS), np.int32),
        )
        padded = np.empty(np.diff(starts).max(initial=0) + 8, np.uint8)
        network_loops.read_strands(codes, starts, padded, *strands)
        return strands


class Network(NamedTuple):
    table: NDArray[np.int16]
    dense: NDArray[np.int16]
    scale: NDArray[np.float32]
    traits: NDArray[np.float32]
    output: NDArray[np.float32]

    @classmethod
    def quantised(
        cls, table: NDArray[Any], dense: NDArray[Any], traits: NDArray[Any], output: NDArray[Any]
    ) -> Self:
        """From trained weights. `dense` is filters by hidden units."""
        table_step = network_loops.TAPS * np.abs(table).max() / _LARGEST_RESPONSE
        dense_step = np.abs(dense).max() / _LARGEST_WEIGHT
        return cls(
            np.round(table / table_step).astype(np.int16),
            np.round(dense.T / dense_step).astype(np.int16, order="C"),
            np.array(table_step * dense_step, np.float32),
            traits.astype(np.float32),
            output.astype(np.float32),
        )

    @classmethod
    def from_weights(cls, weights: Mapping[str, NDArray[Any]], prefix: str, n_classes: int) -> Self:
        """The compiled loops trust these shapes."""
        network = cls(*(weights[prefix + name] for name in cls._fields))
        units, filters = network.dense.shape
        if not (
            network.table.shape == (network_loops.TABLE_ROWS, filters)
            and network.traits.shape == (network_loops.TRAIT_ROWS, units)
            and network.output.shape == (units, n_classes + 1)
            and max(filters, units, n_classes + 1) <= network_loops.MAX_WIDTH
            and units % 4 == 0
        ):
            raise ValueError("its network is malformed")
        return network

    def weights(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {prefix + name: part for name, part in self._asdict().items()}


def class_scores(networks: Sequence[Network], encoded: Encoded) -> NDArray[np.float64]:
    """The networks' mean logit for each repeat and subtype, and in a last column for "not a repeat"."""
    strands = Strands.of(encoded)
    total = np.zeros((len(strands.traits) // 2, networks[0].output.shape[1]))
    for table, dense, scale, traits, output in networks:
        scores = np.zeros((len(strands.traits), output.shape[1]), np.float32)
        network_loops.score_strands(*strands, table, dense, float(scale), traits, output, scores)
        total += either_strand(scores)
    return total / len(networks)


def either_strand(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """log(exp(forward) + exp(reverse)); written out, as numpy's logaddexp isn't vectorised."""
    forward, reverse = scores[::2], scores[1::2]
    return np.maximum(forward, reverse) + np.log(1 + np.exp(-np.abs(forward - reverse)))
