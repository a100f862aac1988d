"""How simple, periodic or gene-like a sequence is. Each measure is the same on both strands."""

from array import array
from collections.abc import Sequence
from typing import Any

import cython

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
Bytes: Any = cython.typedef(cython.uchar[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)

# Phobos's scoring of a tandem repeat: 1 for each base that repeats the one a unit before, less this for the others.
_TANDEM_MISMATCH_COST = cython.declare(Index, 5)
_SHORTEST_ARM = cython.declare(Index, 7)


def tandem_cover(sequence: str, max_unit: Index, min_score: Index) -> tuple[float, int]:
    """The share of a sequence that lies in tandem repeats of at least `min_score`, and the main unit's length."""
    bases: Text = sequence.encode()
    size: Index = bases.shape[0]
    covered = bytearray(size)
    marks: Bytes = covered
    unit: Index
    at: Index
    inside: Index
    main_unit: Index = 0
    main_score: Index = 0
    for unit in range(1, max_unit + 1):
        score: Index = 0
        best: Index = 0
        total: Index = 0
        start: Index = 0
        end: Index = 0
        for at in range(size - unit):
            is_match: Index = (bases[at] == bases[at + unit]) & (bases[at] != ord("N"))
            score = max(0, score + is_match * (1 + _TANDEM_MISMATCH_COST) - _TANDEM_MISMATCH_COST)
            if score >= min_score or best:
                if score > best:
                    best, end = score, at + unit + 1
                if score == 0 or at == size - unit - 1:
                    for inside in range(start, end):
                        marks[inside] = 1
                    total += best
                    best = 0
            start = start if score else at + 1
        if total > main_score:
            main_unit, main_score = unit, total
    return covered.count(1) / max(size, 1), main_unit


def commonest_triplet_share(pieces: Sequence[str]) -> float:
    """The share of the commonest 3-mer among those of all pieces."""
    counts = cython.declare(cython.int[64])
    at: Index
    total: Index = 0
    most: cython.int = 0
    for at in range(64):
        counts[at] = 0
    for piece in pieces:
        bases: bytes = piece.encode()
        code: cython.int = 0
        known: Index = 0
        for at in range(len(bases)):
            code = (code << 2 | (bases[at] >> 1) & 3) & 63
            known = known + 1 if _is_base(bases[at]) else 0
            counts[code] += known >= 3
    for at in range(64):
        total += counts[at]
        most = max(most, counts[at])
    return most / max(total, 1)


def self_identity(sequence: str, max_shift: Index) -> float:
    """The most that a sequence matches itself, shifted by up to `max_shift`."""
    bases: Text = sequence.encode()
    shift: Index
    at: Index
    best: cython.double = 0
    for shift in range(1, min(max_shift, bases.shape[0] // 2) + 1):
        matches: cython.int = 0
        for at in range(bases.shape[0] - shift):
            matches += bases[at] == bases[at + shift]
        best = max(best, matches / (bases.shape[0] - shift))
    return best


def column_excess(pieces: Sequence[str], width: Index, from_end: cython.bint) -> float:
    """How much more pieces agree in their first or last `width` columns than their base composition explains."""
    counts = cython.declare(cython.int[1024])
    totals = cython.declare(cython.double[4], [0, 0, 0, 0])
    width = min(width, 256)
    at: Index
    for at in range(4 * width):
        counts[at] = 0
    for piece in pieces:
        bases: bytes = piece.encode()
        for at in range(min(width, len(bases))):
            base: cython.uchar = bases[len(bases) - 1 - at if from_end else at]
            counts[4 * at + ((base >> 1) & 3)] += _is_base(base)
    agreeing: Index = 0
    pairs: Index = 0
    for at in range(width):
        depth: Index = 0
        code: Index
        for code in range(4):
            agreeing += counts[4 * at + code] * (counts[4 * at + code] - 1)
            depth += counts[4 * at + code]
            totals[code] += counts[4 * at + code]
        pairs += depth * (depth - 1)
    if pairs == 0:
        return 0
    size: cython.double = totals[0] + totals[1] + totals[2] + totals[3]
    # Summed by base pair, so that the rounding is the same on both strands.
    chance: cython.double = (totals[0] ** 2 + totals[2] ** 2) + (totals[1] ** 2 + totals[3] ** 2)
    return agreeing / pairs - chance / (size * size)


def shared_words(pieces: Sequence[str], others: Sequence[str], k: Index) -> float:
    """The share of the pieces' bases that lie in a k-mer which another piece or one of `others` has too."""
    owners: Bytes = bytearray(1 << 2 * k)
    mask: Index = (1 << 2 * k) - 1
    shared: cython.uchar = 255
    n_covered: Index = 0
    n_bases: Index = 0
    number: Index
    at: Index
    is_counting: cython.bint
    texts = [piece.encode() for piece in (*pieces[:200], *others[:50])]
    for is_counting in (False, True):
        for number in range(min(len(pieces), 200) if is_counting else len(texts)):
            bases: Text = texts[number]
            forward: Index = 0
            reverse: Index = 0
            known: Index = 0
            covered_to: Index = 0
            n_bases += is_counting * bases.shape[0]
            for at in range(bases.shape[0]):
                forward = (forward << 2 | (bases[at] >> 1) & 3) & mask
                reverse = reverse >> 2 | ((bases[at] >> 1) & 3 ^ 2) << 2 * k - 2
                code: Index = min(forward, reverse)
                known = known + 1 if _is_base(bases[at]) else 0
                if known < k:
                    continue
                if not is_counting:
                    owners[code] = number + 1 if owners[code] in (0, number + 1) else shared
                elif owners[code] == shared:
                    n_covered += min(k, at + 1 - covered_to)
                    covered_to = at + 1
    return n_covered / max(n_bases, 1)


def longest_open_frame(sequence: str) -> int:
    """The longest stretch without a stop codon, in any of the six frames."""
    bases: Text = sequence.encode()
    last_stop = cython.declare(cython.Py_ssize_t[6])
    at: Index
    longest: Index = 0
    for at in range(6):
        last_stop[at] = 0
    for at in range(bases.shape[0] - 2):
        codon: cython.int = bases[at] << 16 | bases[at + 1] << 8 | bases[at + 2]
        # TAA, TAG and TGA, then their reverse complements.
        is_forward: cython.bint = codon in (0x544141, 0x544147, 0x544741)
        if is_forward or codon in (0x545441, 0x435441, 0x544341):
            frame: Index = at % 3 + 3 * is_forward
            longest = max(longest, at - last_stop[frame])
            last_stop[frame] = at + 3
    for at in range(6):
        longest = max(longest, bases.shape[0] - last_stop[at])
    return longest


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_base(letter: cython.uchar) -> cython.bint:
    return letter in b"ACGT"


def differences(one: str, other: str) -> int:
    """The fewest mismatches with one gap at most, which counts as one more."""
    short, long = sorted((one.encode(), other.encode()), key=len)
    first: Text = short
    second: Text = long
    gap: Index = len(long) - len(short)
    at: Index
    count: Index = 0
    for at in range(first.shape[0]):
        count += first[at] != second[at + gap]
    best: Index = count
    for at in range(first.shape[0] if gap else 0):
        count += (first[at] != second[at]) - (first[at] != second[at + gap])
        best = min(best, count)
    return best + (gap > 0)


def arm_changes(copies: Sequence[str], consensus: str, tip: Index) -> list[int]:
    """Each copy's mismatches outside the `tip` columns where most lie, counted from both of its ends inwards."""
    own: Text = consensus.encode()
    length: Index = own.shape[0]
    texts = [copy.encode() for copy in copies]
    from_start: cython.int[::1] = array("i", bytes(4 * length + 4))
    from_end: cython.int[::1] = array("i", bytes(4 * length + 4))
    at: Index
    bases: bytes
    for bases in texts:
        for at in range(length):
            from_start[at] += at >= len(bases) or bases[at] != own[at]
            from_end[at] += at >= len(bases) or bases[len(bases) - 1 - at] != own[length - 1 - at]
    arms: Index = max(length - tip, 0)
    # A hairpin has two arms, so the tip is never at an end.
    shortest: Index = min(_SHORTEST_ARM, arms // 2)
    best: Index = -1
    fewest: Index = 0
    left: Index
    for left in range(shortest, arms - shortest + 1):
        total: Index = 0
        for at in range(arms):
            total += from_start[at] if at < left else from_end[at - left]
        if best < 0 or total < fewest:
            best, fewest = left, total
    changes = []
    for bases in texts:
        total = 0
        for at in range(best):
            total += at >= len(bases) or bases[at] != own[at]
        for at in range(arms - best):
            total += at >= len(bases) or bases[len(bases) - 1 - at] != own[length - 1 - at]
        changes.append(total)
    return changes
