"""The scan of every base, for stretches that recur at an array's period. It runs without the GIL."""

import sys
from array import array
from typing import Any

import cython
from cython.cimports.libc.string import memcpy

from crisprsift.detection.options import DetectionOptions
from crisprsift.formats.fasta_parser import Block

Bytes: Any = cython.typedef(cython.uchar[::1])
Offsets: Any = cython.typedef(cython.longlong[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)
Places: Any = cython.typedef(cython.int[::1])
Word: Any = cython.typedef(cython.ulonglong)

# A contig's place in its block, then the start and length of a stretch in it, and the period at which it recurs.
Seed = tuple[int, int, int, int]

# The table of last-seen words stays in the first-level cache, and loses under 1% of seeds to collisions.
_TABLE_SIZE = 1 << 12
_NEVER = -(1 << 20)
_BUFFERED_SEEDS = cython.declare(Index, 1024)

# A match scores 1 and a mismatch -2. Random sequence reaches 16 about once in 3 Mb.
_MISMATCH_COST = cython.declare(cython.int, 2)
_MIN_SCORE = cython.declare(cython.int, 16)
# One of a one-spacer array's two copies is often degenerate.
_MIN_PAIR_SCORE = cython.declare(cython.int, 13)
_SIDE_MATCHES = cython.declare(Index, 7)
_MAX_SCORE_DROP = cython.declare(cython.int, 6)
# Spacers that start or end alike make the shared stretch this much longer than the repeat.
_CHANCE_OVERHANG = cython.declare(Index, 10)
# Unrelated spacers match at 25 to 35% of their bases. Past this share and margin, which one pair in a hundred
# reaches where they are nearly all A and T, the whole period is a tandem repeat's unit.
_TANDEM_IDENTITY = cython.declare(cython.double, 0.45)
_TANDEM_MARGIN = cython.declare(cython.double, 3)
# The length of the probe for a shifted tandem repeat, and how far from its place a match is looked for.
_NEARBY = cython.declare(Index, 16)
# A third copy must match this many bases of the stretch more than it mismatches: 13 of 16, or 20 of 30.
_THIRD_COPY_SURPLUS = cython.declare(Index, 9)
_SOUND_IDENTITY = cython.declare(cython.double, 0.85)
_MAX_DUPLICATES = cython.declare(Index, 2)


@cython.final
@cython.cclass
class SeedScanner:
    """Finds the seeds of a block's contigs. One thread may use a scanner at a time."""

    _seed_length: Index
    _seed_mask: Word
    _is_exhaustive: cython.bint
    _min_period: Index
    _n_periods: Index
    _max_shared: Index
    _min_score: Index
    _needs_third_copy: cython.bint
    _bases: Bytes
    _last_seen: Places
    _seeds: list[Seed]
    _explored: Index
    _matches: Bytes
    _found: Offsets
    _n_found: Index
    _contig: Index
    _start: Index
    _stop: Index

    def __init__(self, options: DetectionOptions) -> None:
        self._seed_length = options.seed_length
        self._seed_mask = int.from_bytes((b"\xff" * options.seed_length).ljust(8, b"\0")[:8], sys.byteorder)
        self._is_exhaustive = options.exhaustive
        self._min_period = options.min_repeat_length + options.min_spacer_length
        self._n_periods = options.max_repeat_length + options.max_spacer_length - self._min_period + 1
        self._max_shared = options.max_repeat_length + _CHANCE_OVERHANG
        self._min_score = (
            _MIN_PAIR_SCORE if options.one_spacer else min(_MIN_SCORE, options.min_repeat_length)
        )
        self._needs_third_copy = options.min_repeats > 2 and not options.one_spacer
        self._matches = bytearray(self._n_periods + 2 * _NEARBY)
        self._found = array("q", bytes(8 * 4 * _BUFFERED_SEEDS))

    def scan(self, block: Block) -> list[Seed]:
        self._seeds = []
        self._last_seen = array("i", [_NEVER]) * _TABLE_SIZE
        offsets: Offsets = block.offsets
        count: Index = block.count
        contig: Index
        self._bases = block.bases
        with cython.nogil:
            for contig in range(count):
                self._contig, self._start, self._stop = contig, offsets[contig], offsets[contig + 1]
                if self._stop - self._start < self._min_period + self._min_score:
                    continue
                self._explored = self._start
                # Constant steps let the compiler unroll. Every 2nd word against every 5th tries one pair in 10.
                if self._is_exhaustive:
                    self._scan_contig(1, 1)
                else:
                    self._scan_contig(2, 5)
        self._collect()
        # The block's memory can't grow while it is viewed.
        self._bases = self._matches
        return self._seeds

    def _collect(self) -> None:
        at: Index
        for at in range(0, 4 * self._n_found, 4):
            self._seeds.append(
                (self._found[at], self._found[at + 1], self._found[at + 2], self._found[at + 3])
            )
        self._n_found = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _scan_contig(self, store_step: Index, look_step: Index) -> cython.int:
        """Look each word up among those a period or more back, which are stored that far behind."""
        bases: Bytes = self._bases
        last_seen: Places = self._last_seen
        mask: Word = self._seed_mask
        min_period: Index = self._min_period
        n_periods: cython.size_t = self._n_periods
        stride: Index = store_step * look_step
        behind: Index = self._start
        last: Index = self._stop - min_period - stride - max(8, self._seed_length)
        turn: Index
        while behind <= last:
            for turn in range(look_step):
                at: Index = behind + turn * store_step
                last_seen[_slot(_word(bases, at, mask))] = at
            for turn in range(store_step):
                at = behind + turn * look_step
                seen: Index = last_seen[_slot(_word(bases, at + min_period, mask))]
                if cython.unlikely(cython.cast(cython.size_t, at - seen) < n_periods):
                    self._try_seed(seen, at + min_period - seen)
            behind += stride
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _try_seed(self, at: Index, period: Index) -> cython.int:
        """Most are words that only share a slot, and many lie in a stretch that is already weighed."""
        if (
            at >= self._start
            and at + period >= self._explored
            and _word(self._bases, at, self._seed_mask) == _word(self._bases, at + period, self._seed_mask)
            and self._has_matching_side(at, period)
            and _count_matches(self._bases, at, at + self._seed_length, period) == self._seed_length
        ):
            self._weigh(at, period)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _has_matching_side(self, at: Index, period: Index) -> cython.int:
        """Whether the 16 bases around a seed match well enough to try it: a test without unpredictable branches."""
        after: Index = at + self._seed_length
        if at - 8 < self._start or after + period + 8 > self._stop:
            return True
        return (
            _equal_bytes(self._bases, at - 8, period) + _equal_bytes(self._bases, after, period)
            >= _SIDE_MATCHES
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _weigh(self, at: Index, period: Index) -> cython.int:
        """Keep a seed whose stretch could be an array's repeat."""
        after: Index = at + self._seed_length
        left: Index
        right: Index
        left_score: Index
        right_score: Index
        left, left_score = _extend(self._bases, at - 1, -1, min(at - self._start, 3 * period), period)
        right, right_score = _extend(self._bases, after, 1, self._stop - period - after, period)
        if left_score + self._seed_length + right_score < self._min_score:
            return 0
        start: Index = at - left
        end: Index = after + right
        self._explored = end + period
        # Where a spacer is duplicated the stretch runs on for whole periods, and what is left over is the repeat.
        duplicated: Index = (end - start) // period * period
        end -= duplicated
        if (
            duplicated <= _MAX_DUPLICATES * period
            and self._min_score <= end - start <= min(self._max_shared, period - _CHANCE_OVERHANG)
            and not self._is_tandem(start + duplicated, end + duplicated, period)
            and (
                not (self._needs_third_copy or duplicated)
                or self._has_another_copy(start, end, start + duplicated + period, period)
            )
        ):
            slot: Index = 4 * self._n_found
            self._found[slot] = self._contig
            self._found[slot + 1] = start - self._start
            self._found[slot + 2] = end - start
            self._found[slot + 3] = period
            self._n_found += 1
            if self._n_found == _BUFFERED_SEEDS:
                with cython.gil:
                    self._collect()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _is_tandem(self, start: Index, end: Index, period: Index) -> cython.int:
        """Whether what would be the spacer recurs too: in step, or its middle shifted by indels."""
        gap: Index = start + period - end
        matches: Index = _count_matches(self._bases, end, min(end + gap, self._stop - period), period)
        if matches > _TANDEM_IDENTITY * gap + min(_TANDEM_MARGIN, gap / 6):
            return True
        middle: Index = end + (gap - _NEARBY) // 2
        return gap >= _NEARBY and (
            self._most_matches(middle, middle + _NEARBY, middle + period - _NEARBY, 2 * _NEARBY)
            >= _NEARBY - 2
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _has_another_copy(self, start: Index, end: Index, last: Index, period: Index) -> cython.int:
        """Whether a copy may lie before `start` or after `last`: next, past a damaged one, or cut by the contig."""
        if start - period < self._start or last + period + end - start > self._stop:
            return True
        max_period: Index = self._min_period + self._n_periods - 1
        needed: cython.double = (end - start + _THIRD_COPY_SURPLUS) / 2
        sound: cython.double = _SOUND_IDENTITY * (end - start)
        return (
            self._most_matches(start, end, start - max_period, self._n_periods) >= needed
            or self._most_matches(start, end, last + self._min_period, self._n_periods) >= needed
            or self._most_matches(start, end, start - 2 * period - _NEARBY, 2 * _NEARBY) >= sound
            or self._most_matches(start, end, last + 2 * period - _NEARBY, 2 * _NEARBY) >= sound
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _most_matches(self, start: Index, end: Index, first: Index, count: Index) -> cython.int:
        """The best match of a stretch at `count` places from `first`, a column at a time so that it vectorises."""
        bases: Bytes = self._bases
        matches: Bytes = self._matches
        count = min(first + count, self._stop - (end - start) + 1) - max(first, self._start)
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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _word(bases: Bytes, at: Index, mask: Word) -> Word:
    """A seed's letters, or the first eight, as one number."""
    word = cython.declare(Word, 0)
    memcpy(cython.address(word), cython.address(bases[at]), 8)
    return word & mask


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _equal_bytes(bases: Bytes, at: Index, period: Index) -> Index:
    """How many of eight letters recur a period later."""
    every: Word = ~cython.cast(Word, 0)
    ones: Word = every // 255
    different: Word = ((_word(bases, at, every) ^ _word(bases, at + period, every)) + ones * 127) >> 7 & ones
    return 8 - (different * ones >> 56)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot(word: Word) -> Index:
    """A multiplicative hash to the table's 12 bits."""
    multiplier: Word = 0x9E3779B97F4A7C15
    return word * multiplier >> 52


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
