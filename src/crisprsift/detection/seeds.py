"""The scan of every base, for stretches that recur at an array's period. It runs without the GIL.

Words are only sampled, but so that every long enough exact match holds a sampled pair. Each such match is
then weighed alike from both sides. So the seeds are the same wherever the contig starts, and on either strand.
"""

import sys
from array import array
from typing import Any

import cython
from cython.cimports.libc.string import memcmp, memcpy

from crisprsift.detection.options import SAMPLING_SHORTFALL, DetectionOptions
from crisprsift.sequence.dna import COMPLEMENTS, IUPAC_CODES

Bytes: Any = cython.typedef(cython.uchar[::1])
Offsets: Any = cython.typedef(cython.longlong[::1])
Places: Any = cython.typedef(cython.int[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)
Word: Any = cython.typedef(cython.ulonglong)

# The scan reads whole words, so this many bytes must follow the last contig.
PADDING = 16


# A contig's place in its block; a span's start and end; how many bases at its start recur, and after what period;
# whether it is grown on the reverse strand; and its rank. The higher that is, the sooner it is grown.
Seed = tuple[int, int, int, int, int, int, int]

_FIELDS = cython.declare(Index, 7)
_BUFFERED_SEEDS = cython.declare(Index, 1024)
# It stays in the first-level cache, and two 7-mers share each place.
_TABLE_SIZE = 1 << 13
_NEVER = -(1 << 20)
# A run of N, or an exact tandem repeat, holds no seed and is passed over but for this much at its ends.
_BARREN_MARGIN = cython.declare(Index, 2048)
_HASH_MULTIPLIER = cython.declare(Word, 0x9E3779B97F4A7C15)
_COMPLEMENT = cython.declare(cython.uchar[256])
_COMPLEMENT[:] = list(bytes.maketrans(IUPAC_CODES.encode(), COMPLEMENTS.encode()))

# A match scores 1 and a mismatch -2. Random sequence reaches 16 about once in 3 Mb.
_MISMATCH_COST = cython.declare(cython.int, 2)
_MIN_SCORE = cython.declare(cython.int, 16)
# One of a one-spacer array's two copies is often degenerate.
_MIN_PAIR_SCORE = cython.declare(cython.int, 13)
# One arm of a hairpin whose tip varies scores less, and counts if a third copy of it is there to be seen.
_MIN_ARM_SCORE = cython.declare(cython.int, 12)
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

    _word_mask: Word
    _word_length: Index
    _min_exact: Index
    _is_exhaustive: cython.bint
    _has_short_cut: cython.bint
    _min_period: Index
    _n_periods: Index
    _max_shared: Index
    _min_score: Index
    _min_arm_score: Index
    _needs_third_copy: cython.bint
    _bases: Bytes
    # Each word's last place and, for the last 1,024 places, the one before it.
    _last_seen: Places
    _seen_before: Places
    # For each period, where its last exact match ended.
    _explored: Offsets
    _seeds: list[Seed]
    _matches: Bytes
    _found: Offsets
    _n_found: Index
    _contig: Index
    _start: Index
    _stop: Index
    _barren_until: Index

    def __init__(self, options: DetectionOptions) -> None:
        self._word_length = min(options.seed_length, 7)
        # Bits 1 and 2 tell the four bases apart.
        self._word_mask = int.from_bytes((b"\x06" * self._word_length).ljust(8, b"\0"), sys.byteorder)
        self._is_exhaustive = options.exhaustive
        self._min_exact = options.seed_length + SAMPLING_SHORTFALL * (not options.exhaustive)
        self._has_short_cut = self._word_length == 7 and self._min_exact >= 12
        self._min_period = options.min_repeat_length + options.min_spacer_length
        self._n_periods = options.max_repeat_length + options.max_spacer_length - self._min_period + 1
        self._max_shared = options.max_repeat_length + _CHANCE_OVERHANG
        self._min_score = (
            _MIN_PAIR_SCORE if options.one_spacer else min(_MIN_SCORE, options.min_repeat_length)
        )
        self._min_arm_score = _MIN_ARM_SCORE if options.extension == "likelihood" else self._min_score
        self._needs_third_copy = options.min_repeats > 2 and not options.one_spacer
        self._matches = bytearray(self._n_periods + 2 * _NEARBY + 1)
        self._seen_before = array("i", bytes(4 * 1024))
        self._found = array("q", bytes(8 * _FIELDS * _BUFFERED_SEEDS))

    def scan(self, bases: bytearray, offsets: Offsets, count: Index) -> list[Seed]:
        """Contig i is `bases[offsets[i] : offsets[i + 1]]`."""
        assert len(bases) >= offsets[count] + PADDING
        self._seeds = []
        self._last_seen = array("i", [_NEVER]) * _TABLE_SIZE
        self._explored = array("q", bytes(8 * self._n_periods))
        contig: Index
        self._bases = bases
        with cython.nogil:
            for contig in range(count):
                self._contig, self._start, self._stop = contig, offsets[contig], offsets[contig + 1]
                # Constant steps let the compiler unroll. Every 3rd word against every 2nd meets one pair in any 6.
                if self._is_exhaustive:
                    self._scan_contig(1, 1)
                else:
                    self._scan_contig(3, 2)
        self._collect()
        # The block's memory can't grow while it is viewed.
        self._bases = self._matches
        return self._seeds

    def _collect(self) -> None:
        at: Index
        for at in range(0, _FIELDS * self._n_found, _FIELDS):
            seed: cython.p_longlong = cython.address(self._found[at])
            self._seeds.append((seed[0], seed[1], seed[2], seed[3], seed[4], seed[5], seed[6]))
        self._n_found = 0

    @cython.inline
    @cython.cdivision(True)
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _scan_contig(self, store_step: Index, look_step: Index) -> cython.int:
        """Look each word up among those a period or more back, which are stored that far behind."""
        behind: cython.p_const_uchar = cython.address(self._bases[0])
        ahead: cython.p_const_uchar = behind + self._min_period
        last_seen: cython.p_int = cython.address(self._last_seen[0])
        seen_before: cython.p_int = cython.address(self._seen_before[0])
        mask: Word = self._word_mask
        stop: Index = self._stop - self._min_period - self._word_length + 1
        at: Index = self._start
        turn: Index
        self._barren_until = 0
        while at < stop:
            pause: Index = min(stop, at + _BARREN_MARGIN)
            # Nothing is stored ahead of `at`, so one bound tells a hit. A few just out of reach pass it too.
            too_far: cython.int = at - self._n_periods
            while at < pause:
                for turn in range(store_step * look_step):
                    if turn % store_step == 0:
                        slot: Index = _slot(behind + at + turn, mask)
                        seen_before[(at + turn) & 1023] = last_seen[slot]
                        last_seen[slot] = at + turn
                    if turn % look_step == 0:
                        is_hit: cython.bint = last_seen[_slot(ahead + at + turn, mask)] > too_far
                        if cython.unlikely(is_hit):
                            self._try_hits(at + turn)
                at += store_step * look_step
                too_far += store_step * look_step
            at = max(at, self._barren_until - _BARREN_MARGIN)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _try_hits(self, at: Index) -> cython.int:
        """Try the places at which the word a shortest period after `at` was last seen."""
        bases: cython.p_const_uchar = cython.address(self._bases[0])
        second: cython.p_const_uchar = bases + at + self._min_period
        first: Index = self._last_seen[_slot(second, self._word_mask)]
        while first >= self._start and 0 <= at - first < self._n_periods:
            # A match of 12 reaches three bases past a word of 7, on one side or the other.
            if (
                not self._has_short_cut
                or first < 3
                or (_word(bases + first - 3) == _word(second - 3))
                | (_word(bases + first + 2) == _word(second + 2))
            ):
                self._try_match(first, at - first)
            first = self._seen_before[first & 1023]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _try_match(self, first: Index, back: Index) -> cython.int:
        if first < self._explored[back] or first < self._barren_until - _BARREN_MARGIN:
            return 0
        bases: cython.p_const_uchar = cython.address(self._bases[0])
        if bases[first] == ord("N"):
            return self._pass_unknown(first)
        period: Index = self._min_period + back
        end: Index = first
        while end + period < self._stop and bases[end] == bases[end + period] != ord("N"):
            end += 1
        earliest: Index = max(self._start, first - 2 * _BARREN_MARGIN)
        while first > earliest and bases[first - 1] == bases[first - 1 + period] != ord("N"):
            first -= 1
        if end - first >= self._min_exact and end + period <= self._stop:
            self._explored[back] = end
            if end - first > 2 * _BARREN_MARGIN:
                self._barren_until = end
            self._weigh(first, end, period)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _pass_unknown(self, at: Index) -> cython.int:
        if at >= self._barren_until:
            while at < self._stop and self._bases[at] == ord("N"):
                at += 1
            self._barren_until = at
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _weigh(self, start: Index, end: Index, period: Index) -> cython.int:
        """Keep an exact match whose stretch could be an array's repeat."""
        left: Index
        right: Index
        left_score: Index
        right_score: Index
        left, left_score = _extend(self._bases, start - 1, -1, min(start - self._start, 3 * period), period)
        right, right_score = _extend(self._bases, end, 1, min(self._stop - period - end, 3 * period), period)
        score: Index = left_score + end - start + right_score
        start, end = start - left, end + right
        # Where a spacer is duplicated the stretch runs on for whole periods, and what is left over is the repeat.
        duplicated: Index = (end - start) // period * period
        shared: Index = end - start - duplicated
        score = min(score, shared)
        if (
            score < min(self._min_arm_score, self._min_score)
            or duplicated > _MAX_DUPLICATES * period
            or shared > min(self._max_shared, period - _CHANCE_OVERHANG)
            or (
                score < self._min_score
                and not self._has_third_arm(start, end + period - shared, shared, period)
            )
            or self._is_tandem(end, period - shared, period)
            or self._is_tandem(start + shared, period - shared, -period)
        ):
            return 0
        if (duplicated or self._needs_third_copy) and not (
            start - period < self._start
            or end + 2 * period > self._stop
            or self._has_another_copy(start, shared, period, -1)
            or self._has_another_copy(end + period - shared, shared, period, 1)
        ):
            return 0
        return self._keep(start, end + period, shared, period, score)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _keep(self, start: Index, end: Index, shared: Index, period: Index, score: Index) -> cython.int:
        """Note the seed, with its strand and rank from its own bases and those around."""
        left: Word = 0
        right: Word = 0
        at: Index
        first: Index = max(self._start, start - _NEARBY)
        stop: Index = min(self._stop, end + _NEARBY)
        for at in range(stop - first):
            left = (left + self._bases[first + at]) * _HASH_MULTIPLIER
            right = (right + _COMPLEMENT[self._bases[stop - 1 - at]]) * _HASH_MULTIPLIER
        found: cython.p_longlong = cython.address(self._found[_FIELDS * self._n_found])
        found[0], found[1], found[2] = self._contig, start - self._start, end - self._start
        found[3], found[4], found[5] = shared, period, right < left
        found[6] = score << 48 | cython.cast(Index, min(left, right) >> 28) << 12 | period
        self._n_found += 1
        if self._n_found == _BUFFERED_SEEDS:
            with cython.gil:
                self._collect()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _is_tandem(self, start: Index, gap: Index, step: Index) -> cython.int:
        """Whether what would be the spacer recurs too, `step` away: in step, or its middle shifted by indels."""
        matches: Index = _count_matches(
            self._bases, max(start, self._start - step), min(start + gap, self._stop - step), step
        )
        if matches > _TANDEM_IDENTITY * gap + min(_TANDEM_MARGIN, gap / 6):
            return True
        # The probe is as long as can lie in the very middle.
        length: Index = _NEARBY + gap % 2
        middle: Index = start + (gap - length) // 2
        return gap >= length and (
            self._most_matches(middle, middle + length, middle + step - _NEARBY, 2 * _NEARBY + 1)
            >= length - 2
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _has_third_arm(self, first: Index, last: Index, shared: Index, period: Index) -> cython.int:
        """Whether so short a stretch recurs, all but its ends, about a period before `first` or after `last`."""
        bases: cython.p_const_uchar = cython.address(self._bases[0])
        side: Index
        at: Index
        for side in range(2):
            own: Index = (last if side else first) + 1
            expected: Index = own + (period if side else -period)
            for at in range(
                max(expected - _NEARBY, self._start), min(expected + _NEARBY, self._stop - shared + 2) + 1
            ):
                if _word(bases + at) == _word(bases + own) and not memcmp(
                    bases + at, bases + own, shared - 2
                ):
                    return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _has_another_copy(self, start: Index, shared: Index, period: Index, direction: Index) -> cython.int:
        """Whether a copy of these bases lies on that side: next, or past a damaged one."""
        nearest: Index = (
            start + self._min_period if direction > 0 else start - self._min_period - self._n_periods + 1
        )
        if (
            2 * self._most_matches(start, start + shared, nearest, self._n_periods)
            >= shared + _THIRD_COPY_SURPLUS
        ):
            return True
        past: Index = start + direction * 2 * period - _NEARBY
        return self._most_matches(start, start + shared, past, 2 * _NEARBY + 1) >= _SOUND_IDENTITY * shared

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
def _word(bases: cython.p_const_uchar) -> Word:
    """Eight letters as one number."""
    word = cython.declare(Word, 0)
    memcpy(cython.address(word), bases, 8)
    return word


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot(bases: cython.p_const_uchar, mask: Word) -> Index:
    """A word's place in the table. On a little-endian machine, this multiplier spreads 7-mers evenly."""
    multiplier: Word = 0x6000080002008020
    return (_word(bases) & mask) * multiplier >> 51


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
