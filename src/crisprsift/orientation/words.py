"""The loop behind the strand model's features (compiled). Bases are coded 0 to 3, any other letter 4."""

from typing import Any

import cython

Size: Any = cython.typedef(cython.Py_ssize_t)
Codes: Any = cython.typedef(cython.const[cython.uchar][::1])
Starts: Any = cython.typedef(cython.const[cython.longlong][::1])
Results: Any = cython.typedef(cython.longlong[::1])


@cython.cdivision(True)
def list_words(
    codes: Codes, starts: Starts, length: Size, width: Size, zones: Size, words: Results, bounds: Results
) -> None:
    """Number each word that ends within `zones` zones of `width` from its sequence's end, by zone and bases.

    Sequence `row` gets `words[bounds[row] : bounds[row + 1]]`. `words` needs room for one a base.
    """
    row: Size
    i: Size
    count: Size = 0
    mask: Size = (1 << 2 * length) - 1
    with cython.nogil:
        bounds[0] = 0
        for row in range(starts.shape[0] - 1):
            end: Size = starts[row + 1]
            clean: Size = 0
            word: Size = 0
            for i in range(max(starts[row], end - width * zones - length + 1), end):
                clean = clean + 1 if codes[i] < 4 else 0
                word = (word << 2 | codes[i] & 3) & mask
                if clean >= length:
                    words[count] = (end - 1 - i) // width << 2 * length | word
                    count += 1
            bounds[row + 1] = count
