"""The loops behind a repeat's features (compiled). Bases are coded 0 to 3, and any other letter 4."""

from typing import Any

import cython

Size: Any = cython.typedef(cython.Py_ssize_t)
Codes: Any = cython.typedef(cython.const[cython.uchar][::1])
Starts: Any = cython.typedef(cython.const[cython.longlong][::1])
Integers: Any = cython.typedef(cython.const[cython.int][::1])
Matrix: Any = cython.typedef(cython.float[:, ::1])
Results: Any = cython.typedef(cython.int[:, ::1])


@cython.cdivision(True)
def measure(codes: Codes, starts: Starts, k: Size, columns: Integers, features: Matrix) -> None:
    """Fill in length, GC share and palindromic index, and count both strands' k-mers in their `columns`.

    Shares are rounded to the four decimals of the table. A k-mer whose column is -1 isn't counted.
    """
    row: Size
    i: Size
    mask: Size = (1 << 2 * k) - 1
    with cython.nogil:
        for row in range(starts.shape[0] - 1):
            length: Size = starts[row + 1] - starts[row]
            gc: Size = 0
            paired: Size = 0
            clean: Size = 0
            forward: Size = 0
            reverse: Size = 0
            for i in range(length):
                base: Size = codes[starts[row] + i]
                gc += base == 1 or base == 2
                paired += base + codes[starts[row + 1] - 1 - i] == 3
                clean = clean + 1 if base < 4 else 0
                forward = (forward << 2 | base & 3) & mask
                reverse = reverse >> 2 | (3 - base & 3) << 2 * (k - 1)
                if clean >= k and columns[forward] >= 0:
                    features[row, columns[forward]] += 1
                if clean >= k and columns[reverse] >= 0:
                    features[row, columns[reverse]] += 1
            if length:
                features[row, 0] = length
                features[row, 1] = (20000 * gc + length) // (2 * length) / 10000.0
                features[row, 2] = (20000 * paired + length) // (2 * length) / 10000.0


def best_kmers(
    codes: Codes, starts: Starts, k: Size, classes: Integers, ranks: Results, best: Results
) -> None:
    """Keep in `best[row]` the lowest distinct `ranks[class, k-mer]` of a repeat's k-mers, in rising order."""
    row: Size
    i: Size
    slot: Size
    mask: Size = (1 << 2 * k) - 1
    with cython.nogil:
        for row in range(starts.shape[0] - 1):
            clean: Size = 0
            kmer: Size = 0
            for i in range(starts[row], starts[row + 1]):
                clean = clean + 1 if codes[i] < 4 else 0
                kmer = (kmer << 2 | codes[i] & 3) & mask
                rank: cython.int = ranks[classes[row], kmer]
                for slot in range(best.shape[1] if clean >= k else 0):
                    if rank == best[row, slot]:
                        break
                    if rank < best[row, slot]:
                        rank, best[row, slot] = best[row, slot], rank
