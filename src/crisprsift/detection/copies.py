"""From one copy of a repeat to all the copies of its array."""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.crisprsift.detection.matching import Matcher
from cython.cimports.crisprsift.detection.records import Copy, Index, Profile

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

# Shares of the repeat's length. Only a sound copy carries an array on.
_SOUND_EDITS = cython.declare(cython.double, 0.2)
# At an array's end: chance gives a match this good at about one end in 2,000.
_DEGENERATE_MISMATCHES = cython.declare(cython.double, 0.35)
# An end copy may have lost its outer part, if its inner half is as good as exact.
_TRUNCATED_MISMATCHES = cython.declare(cython.double, 0.41)
# Between two sound copies, where the spacing already says that a copy belongs: right there, or nearby.
_DAMAGED_MISMATCHES = cython.declare(cython.double, 0.55)
_DISPLACED_MISMATCHES = cython.declare(cython.double, 0.45)

# How far an ordinary spacer's length strays from its array's median, and how far most do.
_SPACER_SLACK = cython.declare(Index, 15)
_SPACER_JITTER = cython.declare(Index, 3)
# Gaps can explain away any mismatch near a copy's end, so they must cut the differences this many times:
# more so at an array's end, and while the repeat's own ends are not yet known.
_GAP_GAIN = cython.declare(cython.double, 1.7)
_END_GAP_GAIN = cython.declare(cython.double, 2.2)
_PROBE_GAP_GAIN = cython.declare(cython.double, 3)
# A run of copies that agree with each other, and differ this much from the repeat, is another array.
_OTHER_REPEAT_EDITS = cython.declare(Index, 4)
_OTHER_REPEAT_RUN = cython.declare(Index, 3)
# Matches less three for each mismatch, for a copy cut by the contig's end after a typical or any spacer.
_PARTIAL_SCORE_IN_PLACE = cython.declare(Index, 6)
_PARTIAL_SCORE = cython.declare(Index, 9)
# The same score, for a copy that runs into N.
_MASKED_SCORE = cython.declare(Index, 14)
_LONGEST_REPEAT = cython.declare(Index, LONGEST_REPEAT)

# For the modules that go on from here in Python.
SOUND_EDITS, DEGENERATE_MISMATCHES, DAMAGED_MISMATCHES = (
    _SOUND_EDITS,
    _DEGENERATE_MISMATCHES,
    _DAMAGED_MISMATCHES,
)
SPACER_SLACK, GAP_GAIN = _SPACER_SLACK, _GAP_GAIN


@cython.final
@cython.cclass
class Walker:
    """Fills `copies[:count]`, from left to right. While it walks, those from `_first` on are in the walk's order."""

    def __init__(self, matcher: Matcher, options: DetectionOptions) -> None:
        self._matcher = matcher
        self._is_lenient = options.damaged_copies
        self._min_spacer = 1 if options.damaged_copies else options.min_spacer_length
        self._max_spacer = options.max_spacer_length
        self._max_repeat = options.max_repeat_length
        # A walk can overshoot by a damaged and a partial copy.
        self.copies = cython.cast(
            cython.pointer[Copy], PyMem_Malloc(2 * (MAX_COPIES + 4) * cython.sizeof(Copy))
        )
        if not self.copies:
            raise MemoryError

    def __dealloc__(self) -> None:
        PyMem_Free(self.copies)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow(
        self,
        repeat: cython.pointer[cython.const[Profile]],
        anchor: Copy,
        spacer: Index,
        most: Index,
        is_probe: cython.bint,
    ) -> cython.int:
        """Up to `most` copies on each side of `anchor`, given the typical length of a `spacer`.

        A probe is a seed's part of the repeat. It has no ends of its own, so it finds no poor end copies.
        """
        self._spacer, self._is_probe = spacer, is_probe
        length: Index = repeat.length
        if self._is_lenient:
            # Room for a double spacer, or for two spacers around a copy that is past recognition.
            self._longest = 2 * spacer + length + _SPACER_SLACK
        else:
            self._longest = self._max_spacer + (self._max_repeat - length) * is_probe
        size: Index = self._matcher.size
        index: Index
        self.count = 0
        self._matcher.aim(repeat, True)
        self._walk(_mirrored(anchor, size), most)
        for index in range(self.count):
            self.copies[index] = _mirrored(self.copies[index], size)
        self._stop_at_other_repeat()
        self._reverse()
        self.count -= 1
        self._matcher.aim(repeat, False)
        self._walk(anchor, most)
        return self._stop_at_other_repeat()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mirror(self) -> cython.int:
        """Make the copies those of the other strand."""
        index: Index
        for index in range(self.count):
            self.copies[index] = _mirrored(self.copies[index], self._matcher.size)
        return self._reverse()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _reverse(self) -> cython.int:
        index: Index
        for index in range(self.count // 2):
            other: Index = self.count - 1 - index
            self.copies[index], self.copies[other] = self.copies[other], self.copies[index]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _walk(self, anchor: Copy, most: Index) -> cython.int:
        self._first = self.count
        self._add(anchor)
        is_poor: cython.bint = False
        while self.count - self._first <= most:
            end: Index = self.copies[self.count - 1].end
            copy: Copy = self._sound_copy(end)
            if copy.errors >= 0:
                is_poor = False
                if self._is_lenient and copy.start - end > self._spacer + self._matcher.length:
                    self._add(self._damaged_copy(end, copy.start))
            elif self._is_lenient and not (self._is_probe or is_poor):
                is_poor = True
                copy = self._degenerate_copy(end)
            if not self._add(copy):
                break
        if self._is_lenient:
            self._drop_stray_end()
            if not self._is_probe:
                self._settle_end()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(self, copy: Copy) -> cython.int:
        """Whether there was a copy to add."""
        if copy.errors < 0:
            return False
        self.copies[self.count] = copy
        self.count += 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sound_copy(self, end: Index) -> Copy:
        length: Index = self._matcher.length
        max_edits: Index = cython.cast(Index, _SOUND_EDITS * (length + self._matcher.fixed + 1) / 2)
        gap_gain: cython.double = _PROBE_GAP_GAIN if self._is_probe else _GAP_GAIN
        copy: Copy = self._matcher.first_copy(end + 1, end + self._longest + length, max_edits, gap_gain)
        if (
            self._is_lenient
            and not self._is_probe
            and (copy.errors < 0 or copy.start - end > self._spacer + length)
        ):
            masked: Copy = self._masked_copy(
                end + 1, copy.start - 1 if copy.errors >= 0 else end + self._longest + length
            )
            copy = masked if masked.errors >= 0 else copy
        return copy if copy.start - end >= self._min_spacer else _none()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _masked_copy(self, start: Index, stop: Index) -> Copy:
        """The first copy of which a scaffold's gap hides a part, and the rest is nearly exact."""
        length: Index = self._matcher.length
        if not self._matcher.unknown(start, stop):
            return _none()
        at: Index
        for at in range(start, min(stop, self._matcher.size) - length + 1):
            unknown: Index = self._matcher.unknown(at, at + length)
            errors: Index = self._matcher.mismatches(at, length) - unknown
            if unknown and self._matcher.fixed - unknown - 4 * errors >= _MASKED_SCORE:
                return Copy(at, at + length, errors)
        return _none()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _degenerate_copy(self, end: Index) -> Copy:
        expected: Index = end + self._spacer
        copy: Copy = self._matcher.best_straight(
            max(end + 1, expected - _SPACER_SLACK), expected + _SPACER_SLACK, expected
        )
        if copy.errors >= 0 and self._can_end_array(copy):
            return copy
        # Further from its place, it must also start well.
        reach: Index = self._spacer // 2
        if reach > _SPACER_SLACK:
            copy = self._matcher.best_straight(expected - reach, expected + reach, expected)
            if copy.errors >= 0 and self._can_end_array(copy) and self._starts_well(copy):
                return copy
        return _none()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _starts_well(self, copy: Copy) -> cython.bint:
        return self._matcher.mismatches(copy.start, self._matcher.length // 2 + 2) <= 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _can_end_array(self, copy: Copy) -> cython.bint:
        fixed: Index = self._matcher.fixed
        # A tip that may have any length gives chance more tries.
        errors: cython.double = copy.errors + 0.5 * (fixed < self._matcher.length)
        return errors <= _DEGENERATE_MISMATCHES * fixed or (
            errors <= _TRUNCATED_MISMATCHES * fixed and self._starts_well(copy)
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _damaged_copy(self, gap_start: Index, gap_end: Index) -> Copy:
        """The copy in the middle of a gap that is a period too long, if one can be made out."""
        length: Index = self._matcher.length
        middle: Index = (gap_start + gap_end - length) // 2
        first: Index = max(gap_start + 1, middle - _SPACER_SLACK)
        last: Index = min(gap_end - length - 1, middle + _SPACER_SLACK)
        copy: Copy = self._matcher.first_copy(first, last + length, self._matcher.fixed // 3, _GAP_GAIN)
        if copy.errors >= 0:
            return copy
        copy = self._matcher.best_straight(first, last, middle)
        # A poorer match is believed only if it leaves two spacers of about the usual length.
        if min(copy.start - gap_start, gap_end - copy.end) < self._spacer - 2 * _SPACER_JITTER:
            return _none()
        unknown: Index = self._matcher.unknown(copy.start, copy.end)
        if 2 * unknown > length:
            return _none()
        is_in_place: cython.bint = -_SPACER_JITTER <= copy.start - middle <= _SPACER_JITTER
        allowed: cython.double = _DAMAGED_MISMATCHES if is_in_place else _DISPLACED_MISMATCHES
        return copy if copy.errors - unknown <= allowed * (self._matcher.fixed - unknown) else _none()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _drop_stray_end(self) -> cython.int:
        """A last copy after an odd gap has to be nearly exact, and the gap at most a double spacer."""
        slack: Index = max(_SPACER_SLACK, self._spacer // 2)
        while self.count - self._first > 1:
            last: Copy = self.copies[self.count - 1]
            gap: Index = last.start - self.copies[self.count - 2].end
            if -slack <= gap - self._spacer <= slack or (
                last.errors <= _SOUND_EDITS / 2 * self._matcher.length
                and gap <= 2 * self._spacer + _SPACER_SLACK
            ):
                break
            self.count -= 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _settle_end(self) -> cython.int:
        """Lay the last copy at full length, and add or prefer one that the contig's end cuts."""
        self.count -= 1
        last: Copy = self.copies[self.count]
        if last.errors and self.count > self._first:
            before: Index = self.copies[self.count - 1].end
            partial: Copy = self._partial_copy(before)
            straight: Copy = self._matcher.best_straight(
                max(before + 1, last.start - last.errors), last.start + last.errors, last.start
            )
            if 0 <= partial.errors < last.errors:
                last = partial
            elif 0 <= straight.errors <= _END_GAP_GAIN * last.errors:
                if not self._can_end_array(straight):
                    return 0
                last = straight
        self._add(last)
        return self._add(self._partial_copy(last.end))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _partial_copy(self, end: Index) -> Copy:
        best: Copy = _none()
        best_margin: Index = -1
        size: Index = self._matcher.size
        length: Index = self._matcher.length
        start: Index
        for start in range(
            max(end + self._spacer // 2, size - length + 1), min(size, end + 2 * self._spacer + _SPACER_SLACK)
        ):
            errors: Index = self._matcher.mismatches(start, size - start)
            is_in_place: cython.bint = -_SPACER_JITTER <= start - end - self._spacer <= _SPACER_JITTER
            margin: Index = (
                size - start - 4 * errors - (_PARTIAL_SCORE_IN_PLACE if is_in_place else _PARTIAL_SCORE)
            )
            # A degenerate copy stays one when the contig ends within its decayed part.
            if is_in_place and self._can_end_array(Copy(start, size, errors + start + length - size)):
                margin = max(margin, 0)
            if margin > best_margin:
                best, best_margin = Copy(start, start + length, errors), margin
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _stop_at_other_repeat(self) -> cython.int:
        """Cut the walk where it has run into a neighbouring array with a related repeat."""
        index: Index
        for index in range(self._first + 1, self.count - _OTHER_REPEAT_RUN + 1):
            if self._starts_other_array(index):
                self.count = index
                break
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _starts_other_array(self, index: Index) -> cython.bint:
        before: Index = self.copies[index - 1].errors
        if before + self.copies[index].errors < _OTHER_REPEAT_EDITS or not self._is_even_run(index):
            return False
        stop: Index = min(index + 2 * _OTHER_REPEAT_RUN, self.count)
        following: Index
        are_far: cython.bint = before <= 2
        for following in range(index, stop):
            are_far &= self.copies[following].errors >= _OTHER_REPEAT_EDITS
        if are_far:
            return True
        # The consensus of two arrays of a size may lie halfway between their repeats.
        if index < _OTHER_REPEAT_RUN or not self._is_even_run(index - _OTHER_REPEAT_RUN):
            return False
        for following in range(index, stop):
            if (
                self._matcher.mismatches(self.copies[following].start, self._matcher.length)
                < _OTHER_REPEAT_EDITS
            ):
                return False
        return self.copies[index].end - self.copies[index].start == self._matcher.length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_even_run(self, index: Index) -> cython.bint:
        """Whether the copies from this one on agree with it. The matcher stays aimed at it."""
        first: Copy = self.copies[index]
        length: Index = first.end - first.start
        if length > _LONGEST_REPEAT or first.start < 0 or first.end > self._matcher.size:
            return False
        own: Profile = self._matcher.profile_at(first.start, length)
        self._matcher.aim(cython.address(own), False)
        following: Index
        for following in range(index, index + _OTHER_REPEAT_RUN):
            if self._matcher.mismatches(self.copies[following].start, length) > 1:
                return False
        return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _none() -> Copy:
    return Copy(0, 0, -1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mirrored(copy: Copy, size: Index) -> Copy:
    return Copy(size - copy.end, size - copy.start, copy.errors)
