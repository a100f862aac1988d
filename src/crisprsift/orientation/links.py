"""The loops that find near-identical repeats (compiled). Bases are coded 0 to 3, any other letter 4."""

from typing import Any

import cython

Size: Any = cython.typedef(cython.Py_ssize_t)
Codes: Any = cython.typedef(cython.const[cython.uchar][::1])
Numbers: Any = cython.typedef(cython.const[cython.longlong][::1])
Results: Any = cython.typedef(cython.longlong[::1])


def key_suffixes(codes: Codes, starts: Numbers, keys: Results) -> None:
    """For each base, a number that sorts as the 20 bases from there on do, within their sequence."""
    row: Size
    i: Size
    key: cython.longlong
    with cython.nogil:
        for row in range(starts.shape[0] - 1):
            key = 0
            for i in range(starts[row + 1] - 1, starts[row] - 1, -1):
                key = key >> 3 | cython.cast(cython.longlong, codes[i] + 1) << 57
                keys[i] = key


def count_edits(
    codes: Codes,
    starts: Numbers,
    rows: Numbers,
    ones: Numbers,
    others: Numbers,
    limit: Size,
    overhang: Size,
    edits: Results,
) -> None:
    """The edits between two sequences when they are aligned at a pair of bases; over `limit` if there are more.

    `rows` has each base's sequence. At each end, `overhang` bases of either may stick out for free.
    """
    pair: Size
    with cython.nogil:
        for pair in range(ones.shape[0]):
            i: Size = ones[pair]
            j: Size = others[pair]
            after: Size = _edits(
                codes, i, starts[rows[i] + 1] - i, j, starts[rows[j] + 1] - j, 1, limit, overhang
            )
            edits[pair] = after + _edits(
                codes, i - 1, i - starts[rows[i]], j - 1, j - starts[rows[j]], -1, limit - after, overhang
            )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _edits(
    codes: Codes, i: Size, i_left: Size, j: Size, j_left: Size, step: Size, limit: Size, overhang: Size
) -> Size:
    """Outwards from `i` and `j`, until the bases that either has left run out."""
    while i_left and j_left and codes[i] == codes[j] and codes[i] < 4:
        i, j, i_left, j_left = i + step, j + step, i_left - 1, j_left - 1
    if not (i_left and j_left):
        return max(i_left + j_left - overhang, 0)
    if limit <= 0:
        return 1
    changed: Size = _edits(codes, i + step, i_left - 1, j + step, j_left - 1, step, limit - 1, overhang)
    gained: Size = _edits(codes, i + step, i_left - 1, j, j_left, step, limit - 1, overhang)
    lost: Size = _edits(codes, i, i_left, j + step, j_left - 1, step, limit - 1, overhang)
    return 1 + min(changed, gained, lost)
