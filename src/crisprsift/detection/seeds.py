"""The scan of every base, for stretches that recur at an array's period. It runs without the GIL."""

from array import array
from typing import Any

import cython

from crisprsift.detection.options import DetectionOptions
from crisprsift.dna import COMPLEMENTS, IUPAC_CODES
from crisprsift.formats.fasta_parser import Block

Bytes: Any = cython.typedef(cython.uchar[::1])
Offsets: Any = cython.typedef(cython.longlong[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)

_COMPLEMENT = cython.declare(cython.uchar[256])
_COMPLEMENT[:] = list(bytes.maketrans(IUPAC_CODES.encode(), COMPLEMENTS.encode()))

# Positions coded at a time, to stay in the first-level cache.
_TILE = cython.declare(Index, 8192)
_BUFFERED_SEEDS = cython.declare(Index, 1024)

# A match scores 1 and a mismatch -2. Random sequence reaches 14 about once in 300 kb.
_MISMATCH_COST = cython.declare(cython.int, 2)
_MIN_SCORE = cython.declare(cython.int, 14)
_MAX_SCORE_DROP = cython.declare(cython.int, 6)
# Spacers that start or end alike make the shared stretch this much longer than the repeat.
_CHANCE_OVERHANG = cython.declare(Index, 10)
# Unrelated spacers are 25 to 45% alike. From here on the whole period is a tandem repeat's unit.
_TANDEM_IDENTITY = cython.declare(cython.double, 0.7)
# A third copy must match this many bases of the stretch more than it mismatches: 12 of 16, or 19 of 30.
_THIRD_COPY_SURPLUS = cython.declare(Index, 8)


@cython.final
@cython.cclass
class SeedScanner:
    """Finds the seeds of a block's contigs. One thread may use a scanner at a time."""

    _seed_length: Index
    _step: Index
    _min_period: Index
    _n_periods: Index
    _max_shared: Index
    _min_length: Index
    _needs_third_copy: cython.bint
    _bases: Bytes
    _fourmers: Bytes
    _matches: Bytes
    _found: Offsets
    _n_found: Index
    _contig: Index
    _start: Index
    _stop: Index

    def __init__(self, options: DetectionOptions) -> None:
        self._seed_length = options.seed_length
        self._step = options.seed_step
        self._min_period = options.min_repeat_length + options.min_spacer_length
        self._n_periods = options.max_repeat_length + options.max_spacer_length - self._min_period + 1
        self._max_shared = options.max_repeat_length + _CHANCE_OVERHANG
        self._min_length = self._min_period + _MIN_SCORE
        self._needs_third_copy = options.min_repeats > 2 and not options.one_spacer
        self._fourmers = bytearray(_TILE + self._min_period + self._n_periods + 128)
        self._matches = bytearray(self._n_periods)
        self._found = array("q", bytes(8 * 4 * _BUFFERED_SEEDS))

    def scan(self, block: Block) -> tuple[bytearray, list[tuple[int, int, int, int]]]:
        """Which contigs were turned, and each seed's contig, start, length and period.

        A contig is turned in place if its reverse complement sorts first. Both strands of a contig are
        therefore searched as the same text, and give mirrored arrays.
        """
        turned = bytearray(block.count)
        seeds: list[tuple[int, int, int, int]] = []
        is_turned: Bytes = turned
        offsets: Offsets = block.offsets
        count: Index = block.count
        contig: Index
        at: Index
        self._bases = block.bases
        with cython.nogil:
            for contig in range(count):
                self._contig, self._start, self._stop = contig, offsets[contig], offsets[contig + 1]
                if self._stop - self._start < self._min_length:
                    continue
                is_turned[contig] = _turn_if_smaller(self._bases, self._start, self._stop)
                at = self._start
                while at + self._min_period + self._seed_length <= self._stop:
                    at = self._scan_tile(at)
                    if self._n_found == _BUFFERED_SEEDS:
                        with cython.gil:
                            self._collect(seeds)
        self._collect(seeds)
        # The block's memory can't grow while it is viewed.
        self._bases = self._matches
        return turned, seeds

    def _collect(self, seeds: list[tuple[int, int, int, int]]) -> None:
        at: Index
        for at in range(0, 4 * self._n_found, 4):
            seeds.append((self._found[at], self._found[at + 1], self._found[at + 2], self._found[at + 3]))
        self._n_found = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _scan_tile(self, first: Index) -> Index:
        """Try the seeds of one tile, and return where to go on. A seed is compared by its two outer 4-mers."""
        step: Index = self._step
        tail: Index = self._seed_length - 4
        min_period: Index = self._min_period
        n_periods: Index = self._n_periods
        n_seeds: Index = min(_TILE, self._stop - first - min_period - self._seed_length + 1)
        coded: Index = min(n_seeds + min_period + n_periods + tail, self._stop - first - 3)
        _code_fourmers(self._bases, first, coded, self._fourmers)
        at: Index = 0
        while at < n_seeds and self._n_found < _BUFFERED_SEEDS:
            at = _next_recurring(self._fourmers, at, n_seeds, step, tail, min_period, n_periods)
            if at < n_seeds:
                at = max(at + step, self._try_seed(first, at) - first)
        return first + at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _try_seed(self, first: Index, in_tile: Index) -> Index:
        """Weigh a seed at each period that it recurs at, and return how far the scan may skip."""
        at: Index = first + in_tile
        if self._bases[at] == ord("N"):
            while at < self._stop and self._bases[at] == ord("N"):
                at += 1
            return at
        period: Index
        tail: Index = self._seed_length - 4
        code: cython.uchar = self._fourmers[in_tile]
        last: Index = min(self._min_period + self._n_periods - 1, self._stop - at - self._seed_length)
        for period in range(self._min_period, last + 1):
            if (
                self._fourmers[in_tile + period] == code
                and self._fourmers[in_tile + period + tail] == self._fourmers[in_tile + tail]
            ):
                skip: Index = self._weigh(at, period)
                if skip:
                    return skip
        return at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _weigh(self, at: Index, period: Index) -> Index:
        """Keep a seed that could lie in an array's repeat. Return how far the scan may skip, or 0."""
        after: Index = at + self._seed_length
        if _count_matches(self._bases, at, after, period) < self._seed_length:
            return 0
        left: Index
        right: Index
        left_score: Index
        right_score: Index
        left, left_score = _extend(self._bases, at - 1, -1, min(at - self._start, period), period)
        right, right_score = _extend(self._bases, after, 1, self._stop - period - after, period)
        if left_score + self._seed_length + right_score < _MIN_SCORE:
            return 0
        start: Index = at - left
        end: Index = after + right
        if end - start > min(self._max_shared, period - _CHANCE_OVERHANG):
            return end
        gap_end: Index = min(start + period, self._stop - period)
        is_tandem: cython.bint = _count_matches(self._bases, end, gap_end, period) > _TANDEM_IDENTITY * (
            start + period - end
        )
        if not is_tandem and (not self._needs_third_copy or self._has_third_copy(start, end, period)):
            slot: Index = 4 * self._n_found
            self._found[slot] = self._contig
            self._found[slot + 1] = start - self._start
            self._found[slot + 2] = end - start
            self._found[slot + 3] = period
            self._n_found += 1
        return end

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _has_third_copy(self, start: Index, end: Index, period: Index) -> cython.int:
        """Whether a copy may lie a period before or after the pair: seen, or cut by the contig's end."""
        max_period: Index = self._min_period + self._n_periods - 1
        if start - period < self._start or end + 2 * period > self._stop:
            return True
        needed: cython.double = (end - start + _THIRD_COPY_SURPLUS) / 2
        return (
            self._most_matches(start, end, start - max_period) >= needed
            or self._most_matches(start, end, start + period + self._min_period) >= needed
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _most_matches(self, start: Index, end: Index, first: Index) -> cython.int:
        """The best match of a stretch within a range of periods, a column at a time so that it vectorises."""
        bases: Bytes = self._bases
        matches: Bytes = self._matches
        count: Index = min(first + self._n_periods, self._stop - (end - start) + 1) - max(first, self._start)
        first = max(first, self._start)
        offset: Index
        column: Index
        best: cython.uchar = 0
        for offset in range(count):
            matches[offset] = 0
        for column in range(end - start):
            base: cython.uchar = bases[start + column]
            for offset in range(count):
                matches[offset] += bases[first + column + offset] == base
        for offset in range(count):
            best = max(best, matches[offset])
        return best


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _code_fourmers(bases: Bytes, first: Index, count: Index, fourmers: Bytes) -> cython.int:
    """A byte for each 4-mer. Bits 1 and 2 of a letter tell A, C, G and T apart."""
    at: Index
    for at in range(count):
        head: cython.uchar = (bases[first + at] & 6) * 4 + (bases[first + at + 1] & 6)
        tail: cython.uchar = (bases[first + at + 2] & 6) * 4 + (bases[first + at + 3] & 6)
        fourmers[at] = head * 8 + (tail >> 1)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _next_recurring(
    fourmers: Bytes, at: Index, stop: Index, step: Index, tail: Index, min_period: Index, n_periods: Index
) -> Index:
    """The next seed whose two 4-mers both recur. Periods go 96 at a time, which the compiler unrolls."""
    first: Index
    offset: Index
    while at < stop:
        head_code: cython.uchar = fourmers[at]
        tail_code: cython.uchar = fourmers[at + tail]
        for first in range(at + min_period, at + min_period + n_periods, 96):
            least: cython.uchar = 255
            for offset in range(96):
                difference: cython.uchar = (fourmers[first + offset] ^ head_code) | (
                    fourmers[first + offset + tail] ^ tail_code
                )
                least = min(least, difference)
            if least == 0:
                return at
        at += step
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _extend(bases: Bytes, at: Index, direction: Index, room: Index, period: Index) -> tuple[Index, Index]:
    """How far the sequence goes on matching itself a period later, and the score of that stretch."""
    taken: Index
    score: Index = 0
    best_score: Index = 0
    best_taken: Index = 0
    for taken in range(1, room + 1):
        score += 1 if bases[at] == bases[at + period] and bases[at] != ord("N") else -_MISMATCH_COST
        if score > best_score:
            best_score, best_taken = score, taken
        elif best_score - score > _MAX_SCORE_DROP:
            break
        at += direction
    return best_taken, best_score


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count_matches(bases: Bytes, start: Index, end: Index, period: Index) -> Index:
    at: Index
    count: Index = 0
    for at in range(start, end):
        count += (bases[at] == bases[at + period]) & (bases[at] != ord("N"))
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _turn_if_smaller(bases: Bytes, start: Index, stop: Index) -> cython.int:
    """Reverse-complement in place if that sorts first, and say whether it did."""
    last: Index = stop - 1
    while start <= last and bases[start] == _COMPLEMENT[bases[last]]:
        start += 1
        last -= 1
    if start > last or bases[start] < _COMPLEMENT[bases[last]]:
        return False
    while start <= last:
        bases[start], bases[last] = _COMPLEMENT[bases[last]], _COMPLEMENT[bases[start]]
        start += 1
        last -= 1
    return True
