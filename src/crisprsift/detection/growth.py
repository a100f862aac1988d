"""From a seed to a repeat and its copies, without the GIL."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.boundaries import Columns
from cython.cimports.crisprsift.detection.copies import Walker
from cython.cimports.crisprsift.detection.matching import Matcher
from cython.cimports.crisprsift.detection.records import Copy, Index
from cython.cimports.libc.string import memcmp, memcpy

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

SHORTEST_PAIR = 14
# Most seeds lead nowhere, so at first only this many copies are followed on each side.
NEAR_COPIES = 12

# Nearly all arrays settle in two rounds.
_ROUNDS = cython.declare(Index, 3)
# A repeat this much too short will not grow enough in later rounds.
_HOPELESS_SHORTFALL = 4
# The ends of a seed may be spacer that two copies share by chance.
_PROBE_TRIM = 1
_SHORTEST_PAIR = cython.declare(Index, SHORTEST_PAIR)
_LONGEST_REPEAT = cython.declare(Index, LONGEST_REPEAT)


@cython.final
@cython.cclass
class Grower:
    """Holds one repeat of a contig and its copies. A seed that leads nowhere leaves copies, but no repeat."""

    _walker: Walker
    _columns: Columns
    _matcher: Matcher
    _left_agreement: cython.double
    _right_agreement: cython.double
    _fewest: Index
    _shortest: Index
    _repeat: cython.uchar[64]
    _length: Index

    def __init__(self, contig: Any, options: DetectionOptions) -> None:
        self._walker = Walker(contig, options)
        self._columns = Columns(contig, options.extension == "likelihood")
        self._matcher = Matcher(contig)
        self._left_agreement, self._right_agreement = options.left_agreement, options.right_agreement
        self._fewest = 2 if options.one_spacer else min(options.min_repeats, 3)
        self._shortest = options.min_repeat_length - _HOPELESS_SHORTFALL

    def grow(self, seed_start: Index, seed_length: Index, period: Index) -> None:
        length: Index = min(seed_length - 2 * _PROBE_TRIM, LONGEST_REPEAT)
        start: Index = seed_start + (seed_length - length) // 2
        most: Index = NEAR_COPIES
        with cython.nogil:
            self._take_repeat(cython.address(self._matcher.bases[start]), length)
            self._walker.follow(
                self._repeat, length, Copy(start, start + length, 0), period - length, most, True
            )
            self._converge(most)

    def grow_to_both_ends(self) -> None:
        most: Index = MAX_COPIES
        with cython.nogil:
            self._converge(most)

    @property
    def end(self) -> int:
        return self._walker.copies[self._walker.count - 1].end

    @property
    def repeat(self) -> bytes:
        """Empty if there is none, or if it has too few copies to be worth listing."""
        return self._repeat[: self._length * (self._walker.count >= self._fewest)]

    @property
    def copies(self) -> list[tuple[int, int, int]]:
        copies: cython.pointer[Copy] = self._walker.copies
        return [(copies[at].start, copies[at].end, copies[at].errors) for at in range(self._walker.count)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _converge(self, most: Index) -> cython.int:
        """Find the repeat's ends from the copies and the copies from the repeat, in turn."""
        consensus = cython.declare(cython.uchar[160])
        middle: cython.p_uchar = cython.address(consensus[80])
        round: Index
        for round in range(_ROUNDS):
            count: Index = self._walker.count
            # A probe may miss a third copy that the whole repeat will find.
            if count < (self._fewest if round else 2):
                break
            # Not the repeat's own length, which may come from a copy with an indel.
            copy_length: Index = _median_length(self._walker.copies, count, False)
            self._columns.align(self._walker.copies, count, copy_length)
            left: Index = self._columns.extend_repeat(-1, self._left_agreement, middle - 1)
            length: Index = left + self._columns.extend_repeat(1, self._right_agreement, middle)
            spacer: Index = _median_length(self._walker.copies, count, True) + copy_length - length
            if length > _LONGEST_REPEAT:
                return self._take_repeat(middle, 0)
            if not self._take_repeat(middle - left, length) and round:
                break
            if length < (_SHORTEST_PAIR if count == 2 else self._shortest) or spacer <= 0:
                return self._take_repeat(middle, 0)
            anchor: Copy = self._anchor(copy_length // 2 - left)
            if anchor.errors < 0:
                return self._take_repeat(middle, 0)
            self._walker.follow(self._repeat, length, anchor, spacer, most, False)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _take_repeat(self, repeat: cython.p_const_uchar, length: Index) -> cython.int:
        """Whether it differs from the one before."""
        is_new: cython.bint = length != self._length or memcmp(self._repeat, repeat, length) != 0
        memcpy(self._repeat, repeat, length)
        self._length = length
        return is_new

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _anchor(self, shift: Index) -> Copy:
        """The copy to walk from: of those near the middle, the one that matches the new repeat best."""
        self._matcher.aim(self._repeat, self._length, False)
        best: Copy = Copy(0, 0, -1)
        middle: Index = self._walker.count // 2
        index: Index
        for index in range(max(0, middle - 2), min(self._walker.count, middle + 3)):
            start: Index = self._walker.copies[index].start + shift
            if 0 <= start <= self._matcher.size - self._length:
                errors: Index = self._matcher.mismatches(start, self._length)
                if best.errors < 0 or errors < best.errors:
                    best = Copy(start, start + self._length, errors)
        return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _median_length(copies: cython.pointer[Copy], count: Index, of_gaps: cython.bint) -> Index:
    """The lower median of the copies' lengths, or of the gaps between them, by bisection."""
    count -= of_gaps
    low: Index = 0
    high: Index = 4096
    index: Index
    while low < high:
        guess: Index = (low + high) // 2
        within: Index = 0
        for index in range(count):
            within += (
                copies[index + 1].start - copies[index].end
                if of_gaps
                else copies[index].end - copies[index].start
            ) <= guess
        if 2 * within >= count:
            high = guess
        else:
            low = guess + 1
    return low
