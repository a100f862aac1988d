"""Sequences as arrays of numbers, for the compiled loops."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

OTHER = 4  # the code of any letter but A, C, G and T
_CODES = bytes("ACGT".index(chr(byte)) if chr(byte) in "ACGT" else OTHER for byte in range(256))
Encoded = tuple[NDArray[np.uint8], NDArray[np.int64]]


def encode(repeats: Sequence[str]) -> Encoded:
    """The repeats' bases end to end as codes, and where each repeat starts and ends."""
    starts = np.zeros(len(repeats) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, repeats), np.int64, len(repeats)), out=starts[1:])
    text = "".join(repeats).encode("ascii", "replace")
    return np.frombuffer(text.translate(_CODES), np.uint8), starts


@cache
def kmers(k: int) -> list[str]:
    """In the order of their codes."""
    return list(map("".join, product("ACGT", repeat=k)))
