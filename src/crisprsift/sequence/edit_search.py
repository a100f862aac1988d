"""Exact Levenshtein search of one sequence against thousands (compiled).

Known sequences of one length are stored in blocks of 256, one bit each, so that a cell of the edit
matrix is computed for a whole block by a few bitwise operations (Myers' recurrence, sliced across
sequences). Only Ukkonen's band is filled, a block is dropped once all of its sequences are too far
away, and most blocks are never opened, because they lack too many of the query's 6-mers.

Bases are coded 0 to 3; 4 is any other letter and matches nothing. Sizes are written out in the
loops, where the compiler needs constants.
"""

from typing import Any

import cython
import numpy as np

WORDS = 4
BLOCK = 64 * WORDS
CODES = 5
SEEDS = 4**6
MAX_LENGTH = 1000

Word: Any = cython.typedef(cython.ulonglong)
Size: Any = cython.typedef(cython.Py_ssize_t)
Codes: Any = cython.typedef(cython.const[cython.uchar][::1])
Starts: Any = cython.typedef(cython.const[cython.longlong][::1])
Integers: Any = cython.typedef(cython.const[cython.int][::1])
Members: Any = cython.typedef(cython.const[cython.int][:, ::1])
Planes: Any = cython.typedef(cython.ulonglong[:, ::1])
Bytes: Any = cython.typedef(cython.uchar[:, ::1])
Results: Any = cython.typedef(cython.int[:, ::1])
Shorts: Any = cython.typedef(cython.short[:, ::1])


def pack_blocks(
    codes: Codes, starts: Starts, members: Members, block_starts: Starts, planes: Planes, has_seed: Bytes
) -> None:
    """Set a member's bit in its block's plane for each (base, position) that it has, and note its 6-mers."""
    block: Size
    lane: Size
    position: Size
    one: Word = 1
    for block in range(members.shape[0]):
        length: Size = block_starts[block + 1] - block_starts[block]
        for lane in range(256):
            if members[block, lane] < 0:
                break
            seed: Size = 0
            for position in range(length):
                base: cython.uchar = codes[starts[members[block, lane]] + position]
                seed = (seed << 2 | base & 3) & 4095
                if position >= 5:
                    has_seed[seed, block] = 1
                if base < 4:
                    plane: Size = 5 * block_starts[block] + base * length + position
                    planes[plane, lane >> 6] |= one << (lane & 63)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _lower_bounds(
    query: cython.p_uchar, size: Size, has_seed: Bytes, edits: cython.p_short, free_from: cython.p_short
) -> cython.void:
    """For each block, the most 6-mers of the query that it lacks and that don't overlap: an edit each."""
    block: Size
    position: cython.short
    blocks: Size = has_seed.shape[1]
    seed: Size = 0
    for block in range(blocks):
        edits[block] = 0
        free_from[block] = 5
    for position in range(size):
        seed = (seed << 2 | query[position] & 3) & 4095
        has: cython.p_uchar = cython.address(has_seed[seed, 0])
        following: cython.short = position + 6
        for block in range(blocks):
            lacks: cython.short = (has[block] == 0) & (free_from[block] <= position)
            edits[block] += lacks
            free_from[block] = following if lacks else free_from[block]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _block_matches(
    query: cython.p_uchar,
    size: cython.int,
    planes: cython.p_ulonglong,
    length: cython.int,
    bound: cython.int,
    lanes: cython.p_int,
    distances: cython.p_int,
) -> cython.int:
    """List a block's lanes that are at most `bound` edits away, and return how many there are."""
    # Whether the edit matrix rises or falls by one from the cell to the left (across) and from the
    # cell above (down). The `down` arrays are one column ahead.
    rises_across = cython.declare(Word[4000])
    falls_across = cython.declare(Word[4000])
    no_rise_down = cython.declare(Word[4004])
    falls_down = cython.declare(Word[4004])
    carry = cython.declare(Word[4])
    too_far = cython.declare(Word[4])
    counter = cython.declare(Word[40])
    row: Size
    i: Size
    w: Size
    bit: Size
    ones: Word = ~cython.cast(Word, 0)

    shift: cython.int = length - size
    gap: cython.int = max(shift, -shift)
    slack: cython.int = (bound - gap) >> 1

    # The distance only grows along the diagonal that ends in the last cell. Count it in binary,
    # from a start that makes the counter overflow when it passes the bound.
    bits: cython.int = 0
    while (1 << bits) <= bound - gap:
        bits += 1
    origin: cython.int = (1 << bits) - 1 - (bound - gap)
    for w in range(4):
        too_far[w] = 0
        for bit in range(bits):
            counter[4 * bit + w] = ones if (origin >> bit) & 1 else 0

    ready: Size = 0
    for row in range(size):
        first: Size = 4 * max(row + min(shift, 0) - slack, 0)
        end: Size = 4 * min(row + max(shift, 0) + slack + 1, length)
        while ready < end:
            for w in range(4):
                rises_across[ready + w] = ones
                falls_across[ready + w] = 0
            ready += 4
        for w in range(4):
            no_rise_down[first + w] = 0
            falls_down[first + w] = 0
        matches: cython.p_ulonglong = planes + 4 * length * query[row]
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
            # A cell exceeds its diagonal neighbour if the steps down and across add up to one.
            carry[w] = (rises_across[i + w] | ~no_rise_down[i + w]) & ~(
                falls_across[i + w] | falls_down[i + w]
            )
        for bit in range(bits):
            for w in range(4):
                digit: Word = counter[4 * bit + w]
                counter[4 * bit + w] = digit ^ carry[w]
                carry[w] &= digit
        for w in range(4):
            too_far[w] |= carry[w]
        if too_far[0] & too_far[1] & too_far[2] & too_far[3] == ones:
            return 0

    found: cython.int = 0
    for w in range(4):
        near: Word = ~too_far[w]
        i = 0
        while near:
            if near & 1:
                lanes[found] = 64 * w + i
                distances[found] = gap - origin
                for bit in range(bits):
                    distances[found] += ((counter[4 * bit + w] >> i) & 1) << bit
                found += 1
            near >>= 1
            i += 1
    return found


def search(
    queries: Codes,
    query_starts: Starts,
    planes: Planes,
    has_seed: Bytes,
    block_starts: Starts,
    members: Members,
    labels: Integers,
    nearest: Results,
    votes: Results,
) -> None:
    """Find each query's nearest known sequence, on either strand.

    `nearest[query]` comes as (-1, the furthest to look) and becomes (index, distance), the lowest
    index among equals. `votes[query, label]` counts the matches at that distance.
    """
    strands = cython.declare(cython.uchar[2000])
    lanes = cython.declare(cython.int[256])
    distances = cython.declare(cython.int[256])
    at_least: Shorts = np.zeros((3, members.shape[0]), np.int16)
    q: Size
    i: Size
    label: Size
    block: Size
    strand: Size
    with cython.nogil:
        for q in range(query_starts.shape[0] - 1):
            size: cython.int = query_starts[q + 1] - query_starts[q]
            for i in range(size):
                base: cython.uchar = queries[query_starts[q] + i]
                strands[i] = base
                strands[2 * size - 1 - i] = 3 - base if base < 4 else 4
            for strand in range(2):
                edits: cython.p_short = cython.address(at_least[strand, 0])
                _lower_bounds(strands + strand * size, size, has_seed, edits, cython.address(at_least[2, 0]))
                for block in range(members.shape[0]):
                    shift: cython.int = block_starts[block + 1] - block_starts[block] - size
                    edits[block] = max(edits[block], shift, -shift)

            # The likeliest blocks come first: a close match narrows the band for all the others.
            level: cython.int = 0
            while level <= nearest[q, 1]:
                for strand in range(2):
                    for block in range(members.shape[0]):
                        if at_least[strand, block] != level:
                            continue
                        found: cython.int = _block_matches(
                            strands + strand * size,
                            size,
                            cython.address(planes[5 * block_starts[block], 0]),
                            block_starts[block + 1] - block_starts[block],
                            nearest[q, 1],
                            lanes,
                            distances,
                        )
                        for i in range(found):
                            member: cython.int = members[block, lanes[i]]
                            if member < 0 or distances[i] > nearest[q, 1]:
                                continue
                            if distances[i] < nearest[q, 1] or nearest[q, 0] < 0:
                                nearest[q, 0] = member
                                nearest[q, 1] = distances[i]
                                for label in range(votes.shape[1]):
                                    votes[q, label] = 0
                            nearest[q, 0] = min(nearest[q, 0], member)
                            votes[q, labels[member]] += 1
                level += 1
