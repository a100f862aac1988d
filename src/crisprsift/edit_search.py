# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Exact Levenshtein search of one sequence against thousands (compiled).

Known sequences of one length are stored in blocks of 256, one bit each, so that a cell of the
edit matrix is computed for a whole block by a few bitwise operations (Myers' recurrence, sliced
across sequences). Only Ukkonen's band is filled, and a block is dropped as soon as all of its
sequences are too far away.

Bases are coded 0 to 3; 4 is any other letter and matches nothing.
"""

import cython

WORDS = 4  # 64-bit words in a block; written out in the loops so that the compiler unrolls them
BLOCK = 64 * WORDS
CODES = 5
MAX_LENGTH = 1000  # of any sequence; it sizes the buffers below

Word = cython.typedef(cython.ulonglong)


def pack_blocks(
    codes: cython.const[cython.uchar][::1],
    starts: cython.const[cython.longlong][::1],
    members: cython.const[cython.int][:, ::1],
    block_starts: cython.const[cython.longlong][::1],
    planes: cython.ulonglong[:, ::1],
) -> None:
    """Set a member's bit in its block's plane for each (base, position) that it has."""
    block: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    position: cython.Py_ssize_t
    one: Word = 1
    for block in range(members.shape[0]):
        for lane in range(256):
            member: cython.int = members[block, lane]
            if member < 0:
                break
            length: cython.Py_ssize_t = starts[member + 1] - starts[member]
            for position in range(length):
                base: cython.uchar = codes[starts[member] + position]
                if base < 4:
                    plane: cython.Py_ssize_t = 5 * block_starts[block] + base * length + position
                    planes[plane, lane >> 6] |= one << (lane & 63)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _block_distances(
    query: cython.pointer[cython.const[cython.uchar]],
    query_length: cython.int,
    planes: cython.pointer[cython.const[Word]],
    length: cython.int,
    bound: cython.int,
    distances: cython.p_int,
) -> cython.bint:
    """Write each lane's distance (or `bound + 1` if over it); return False if all are over."""
    # Whether the edit matrix rises or falls by one from the cell to the left (across) and from the
    # cell above (down). The `down` arrays are one column ahead.
    rises_across = cython.declare(Word[4000])
    falls_across = cython.declare(Word[4000])
    no_rise_down = cython.declare(Word[4004])
    falls_down = cython.declare(Word[4004])
    carry = cython.declare(Word[4])
    too_far = cython.declare(Word[4])
    counter = cython.declare(Word[44])
    row: cython.Py_ssize_t
    i: cython.Py_ssize_t
    w: cython.Py_ssize_t
    bit: cython.Py_ssize_t
    ones: Word = ~cython.cast(Word, 0)

    shift: cython.int = length - query_length
    gap: cython.int = max(shift, -shift)
    slack: cython.int = (bound - gap) >> 1
    low: cython.int = min(shift, 0) - slack
    high: cython.int = max(shift, 0) + slack

    # The distance only grows along the diagonal that ends in the last cell. Count it in binary,
    # from a start that makes the counter overflow when it passes the bound.
    bits: cython.int = 1
    while (1 << bits) <= bound - gap:
        bits += 1
    origin: cython.int = (1 << bits) - 1 - (bound - gap)
    for bit in range(bits):
        for w in range(4):
            counter[4 * bit + w] = ones if (origin >> bit) & 1 else 0
    for w in range(4):
        too_far[w] = 0

    ready: cython.Py_ssize_t = 0
    for row in range(query_length):
        first: cython.Py_ssize_t = 4 * max(row + low, 0)
        end: cython.Py_ssize_t = 4 * min(row + high + 1, length)
        while ready < end:
            for w in range(4):
                rises_across[ready + w] = ones
                falls_across[ready + w] = 0
            ready += 4
        for w in range(4):
            no_rise_down[first + w] = 0
            falls_down[first + w] = 0
        matches: cython.pointer[cython.const[Word]] = planes + 4 * length * query[row]
        # One flat loop over columns and words, which is the shape that compilers vectorise.
        for i in range(first, end):
            rise: Word = rises_across[i]
            fall: Word = falls_across[i]
            free: Word = matches[i] | fall | falls_down[i]
            rises_across[i] = falls_down[i] | (~free & no_rise_down[i])
            falls_across[i] = free & ~no_rise_down[i]
            no_rise_down[i + 4] = (free | rise) & ~fall
            falls_down[i + 4] = free & rise
        if row + shift < 0:
            continue
        i = 4 * (row + shift)
        for w in range(4):
            # A cell is one more than its diagonal neighbour if the two steps there add up to one.
            carry[w] = (rises_across[i + w] & no_rise_down[i + w] & ~falls_down[i + w]) | (
                ~no_rise_down[i + w] & ~rises_across[i + w] & ~falls_across[i + w]
            )
        for bit in range(bits):
            for w in range(4):
                digit: Word = counter[4 * bit + w]
                counter[4 * bit + w] = digit ^ carry[w]
                carry[w] &= digit
        for w in range(4):
            too_far[w] |= carry[w]
        if too_far[0] & too_far[1] & too_far[2] & too_far[3] == ones:
            return False

    lane: cython.Py_ssize_t
    for lane in range(256):
        distances[lane] = bound + 1
        if not (too_far[lane >> 6] >> (lane & 63)) & 1:
            distances[lane] = gap - origin
            for bit in range(bits):
                distances[lane] += ((counter[4 * bit + (lane >> 6)] >> (lane & 63)) & 1) << bit
    return True


def search(
    queries: cython.const[cython.uchar][::1],
    query_starts: cython.const[cython.longlong][::1],
    planes: cython.const[cython.ulonglong][:, ::1],
    block_starts: cython.const[cython.longlong][::1],
    members: cython.const[cython.int][:, ::1],
    labels: cython.const[cython.int][::1],
    nearest: cython.int[:, ::1],
    counts: cython.int[:, :, ::1],
) -> None:
    """Find each query's nearest known sequence, on either strand.

    `nearest[query]` becomes (index, distance), the lowest index among equals.
    `counts[query, label, extra]` counts the matches that are `extra` edits further than that.
    """
    strands = cython.declare(cython.uchar[2000])
    distances = cython.declare(cython.int[256])
    margin: cython.int = counts.shape[2] - 1
    q: cython.Py_ssize_t
    i: cython.Py_ssize_t
    block: cython.Py_ssize_t
    strand: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    with cython.nogil:
        for q in range(query_starts.shape[0] - 1):
            size: cython.int = query_starts[q + 1] - query_starts[q]
            for i in range(size):
                base: cython.uchar = queries[query_starts[q] + i]
                strands[i] = base
                strands[2 * size - 1 - i] = 3 - base if base < 4 else 4

            # A narrow band is far cheaper and most repeats have a close relative, so widen it
            # only when nothing turns up.
            cap: cython.int = margin + 1
            best: cython.int = 1001
            while True:
                for block in range(members.shape[0]):
                    length: cython.int = block_starts[block + 1] - block_starts[block]
                    for strand in range(2):
                        bound: cython.int = min(cap, best + margin)
                        if max(length - size, size - length) > bound or not _block_distances(
                            cython.address(strands[strand * size]),
                            size,
                            cython.address(planes[5 * block_starts[block], 0]),
                            length,
                            bound,
                            distances,
                        ):
                            continue
                        for lane in range(256):
                            member: cython.int = members[block, lane]
                            distance: cython.int = distances[lane]
                            if member < 0 or distance > min(bound, best + margin):
                                continue
                            if distance < best:
                                _age(counts, q, best - distance)
                                best = distance
                                nearest[q, 0] = member
                            elif distance == best and member < nearest[q, 0]:
                                nearest[q, 0] = member
                            counts[q, labels[member], distance - best] += 1
                if best + margin <= cap:
                    break
                _age(counts, q, margin + 1)
                if best <= 1000:
                    cap = best + margin
                else:
                    cap = margin + 5 if cap == margin + 1 else 1000 + margin
            nearest[q, 1] = best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _age(counts: cython.int[:, :, ::1], q: cython.Py_ssize_t, edits: cython.int) -> cython.void:
    """Move a query's counts back, now that a match `edits` closer has been found."""
    label: cython.Py_ssize_t
    extra: cython.Py_ssize_t
    for label in range(counts.shape[1]):
        for extra in range(counts.shape[2] - 1, -1, -1):
            counts[q, label, extra] = counts[q, label, extra - edits] if extra >= edits else 0
