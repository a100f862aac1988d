"""From a seed to a repeat and its copies, without the GIL."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.boundaries import Columns
from cython.cimports.crisprsift.detection.copies import Walker
from cython.cimports.crisprsift.detection.hairpins import find_tip, join_other_arm, spell_tip, tip_slack
from cython.cimports.crisprsift.detection.matching import Matcher
from cython.cimports.crisprsift.detection.records import Copy, Index, Profile
from cython.cimports.libc.string import memcmp, memcpy

from crisprsift.core.arrays import MAX_COPIES
from crisprsift.detection.matching import LETTERS
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

SHORTEST_PAIR = 14

# Most seeds lead nowhere, so at first only this many copies are followed on each side.
_NEAR_COPIES = cython.declare(Index, 6)
# Nearly all arrays settle in two rounds.
_ROUNDS = cython.declare(Index, 3)
# A repeat or spacer this far outside its range will not come within it in later rounds.
_HOPELESS_SHORTFALL = 4
# The ends of a seed may be spacer that two copies share by chance, but a short one needs all of its bases.
_PROBE_TRIM = cython.declare(Index, 1)
# What the buffer of a consensus has room for.
_WIDEST_TIP = cython.declare(Index, 20)
_SHORTEST_ARM = cython.declare(Index, 5)
_SHORTEST_PAIR = cython.declare(Index, SHORTEST_PAIR)
_LONGEST_REPEAT = cython.declare(Index, LONGEST_REPEAT)
_MAX_COPIES = cython.declare(Index, MAX_COPIES)
_FORWARD = bytes.maketrans(bytes(range(4)), LETTERS)
_TURNED = bytes.maketrans(bytes(code ^ 2 for code in range(4)), LETTERS)


@cython.final
@cython.cclass
class Grower:
    """Holds one repeat of a contig and its copies. A seed that leads nowhere leaves copies, but no repeat.

    Ties fall one way, so it works on the strand that the seed, and then the repeat, chooses for itself. What it
    gives is on the forward strand.
    """

    _walker: Walker
    _columns: Columns
    _matcher: Matcher
    _left_agreement: cython.double
    _right_agreement: cython.double
    _finds_tips: cython.bint
    _fewest: Index
    _shortest: Index
    _longest: Index
    _least_gap: Index
    _repeat: Profile

    def __init__(self, contig: Any, options: DetectionOptions) -> None:
        self._matcher = Matcher(contig)
        self._walker = Walker(self._matcher, options)
        self._columns = Columns(self._matcher, options)
        self._left_agreement, self._right_agreement = options.left_agreement, options.right_agreement
        self._finds_tips = options.extension == "likelihood"
        self._fewest = 2 if options.one_spacer else min(options.min_repeats, 3)
        self._longest = options.max_repeat_length + _HOPELESS_SHORTFALL
        self._least_gap = max(1, options.min_spacer_length - _HOPELESS_SHORTFALL)
        self._shortest = options.min_repeat_length - _HOPELESS_SHORTFALL

    def grow(self, start: Index, end: Index, shared: Index, period: Index, is_turned: cython.bint) -> None:
        """From a seed that spans `start` to `end`, and whose first `shared` bases recur."""
        with cython.nogil:
            self._matcher.turn(is_turned)
            self._columns.is_settling = False
            length: Index = min(shared - 2 * _PROBE_TRIM * (shared > _SHORTEST_PAIR), _LONGEST_REPEAT)
            start = (self._matcher.size - end if is_turned else start) + (shared - length) // 2
            self._repeat = self._matcher.profile_at(start, length)
            anchor: Copy = Copy(start, start + length, 0)
            self._walker.follow(cython.address(self._repeat), anchor, period - length, _NEAR_COPIES, True)
            self._converge(_NEAR_COPIES)

    def settle(self) -> None:
        """Follow the array to both ends, on the repeat's own strand, so that any seed leads to the same."""
        with cython.nogil:
            if _sorts_after_its_mirror(cython.address(self._repeat)):
                self._matcher.turn(not self._matcher.is_turned)
                self._walker.mirror()
            self._columns.is_settling = True
            self._converge(_MAX_COPIES)

    @property
    def span(self) -> tuple[int, int]:
        return self._forward(
            Copy(self._walker.copies[0].start, self._walker.copies[self._walker.count - 1].end, 0)
        )[:2]

    @property
    def repeat(self) -> bytes:
        """Empty if there is none, or if it has too few copies to be worth listing."""
        codes: bytes = self._repeat.codes[: self._repeat.length * (self._walker.count >= self._fewest)]
        return codes.translate(_TURNED)[::-1] if self._matcher.is_turned else codes.translate(_FORWARD)

    @property
    def copies(self) -> list[tuple[int, int, int]]:
        copies = [self._forward(self._walker.copies[at]) for at in range(self._walker.count)]
        return copies[::-1] if self._matcher.is_turned else copies

    @cython.cfunc
    def _forward(self, copy: Copy) -> tuple:  # type: ignore[type-arg]
        if self._matcher.is_turned:
            return self._matcher.size - copy.end, self._matcher.size - copy.start, copy.errors
        return copy.start, copy.end, copy.errors

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _converge(self, most: Index) -> cython.int:
        """Find the repeat from the copies and the copies from the repeat, in turn."""
        round: Index
        for round in range(_ROUNDS):
            count: Index = self._walker.count
            # A probe may miss a third copy that the whole repeat will find.
            if count < (self._fewest if round else 2):
                break
            before: Profile = self._repeat
            period: Index = _median_length(self._walker.copies, count, False)
            period += _median_length(self._walker.copies, count, True)
            self._columns.take(self._walker.copies, count)
            self._fit(0, 0)
            if self._finds_tips and self._repeat.length and not self._repeat.slack:
                self._columns.load()
                own: Index = self._repeat.length
                left: Index = join_other_arm(self._columns, -1)
                right: Index = 0 if left else join_other_arm(self._columns, 1)
                if left or right:
                    self._fit(left or own, right or own)
            length: Index = self._repeat.length
            if round and _are_same(cython.address(before), cython.address(self._repeat)):
                break
            anchor: Copy = Copy(0, 0, -1)
            if (
                (_SHORTEST_PAIR if count == 2 else self._shortest)
                <= length
                <= min(self._longest, period - self._least_gap)
            ):
                anchor = self._anchor()
            if anchor.errors < 0:
                self._repeat.length = 0
                break
            self._walker.follow(cython.address(self._repeat), anchor, period - length, most, False)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _fit(self, left_arm: Index, right_arm: Index) -> cython.int:
        """Set the repeat from the columns, and move their copies' ends to its own. Its arms may be given, or 0."""
        columns: cython.pointer[Copy] = self._columns.copies
        repeat: cython.pointer[Profile] = cython.address(self._repeat)
        # Not the repeat's own length, which may come from a copy with an indel.
        length: Index = _median_length(columns, self._columns.count, False)
        repeat.length, repeat.tip_start, repeat.tip_end = length, length // 2, length // 2
        has_tip: cython.bint = left_arm > 0
        if has_tip:
            repeat.tip_start = min(left_arm, length)
            repeat.tip_end = min(max(repeat.tip_start, length - right_arm), repeat.tip_start + _WIDEST_TIP)
        elif self._finds_tips:
            has_tip = find_tip(self._columns, repeat, repeat.slack > 0)
        repeat.slack = tip_slack(self._columns, length) if has_tip else 0
        tip: Index = repeat.tip_end - repeat.tip_start
        codes = cython.declare(cython.uchar[160])
        middle: cython.p_uchar = cython.address(codes[70])
        spell_tip(self._columns, repeat.tip_start, length, tip, middle)
        is_turned: cython.bint = self._matcher.is_turned
        left: Index = self._columns.extend(
            -1, repeat.tip_start, self._right_agreement if is_turned else self._left_agreement, middle - 1
        )
        right: Index = self._columns.extend(
            1,
            length - repeat.tip_end,
            self._left_agreement if is_turned else self._right_agreement,
            middle + tip,
        )
        is_one_arm: cython.bint = has_tip and min(left, right) < _SHORTEST_ARM
        index: Index
        for index in range(self._columns.count):
            columns[index].start += repeat.tip_start - left
            columns[index].end += right - (length - repeat.tip_end)
            if is_one_arm and left > right:
                columns[index].end = columns[index].start + left
            elif is_one_arm:
                columns[index].start = columns[index].end - right
        if is_one_arm:
            # What looked like a tip and an arm is neither, and the other arm is still to be found.
            middle += 0 if left > right else tip
            right *= right >= left
            left *= right == 0
            has_tip, tip, repeat.slack = False, 0, 0
        repeat.length = (left + tip + right) * (left + tip + right <= _LONGEST_REPEAT)
        repeat.tip_start = left if has_tip else repeat.length // 2
        repeat.tip_end = repeat.tip_start + tip
        memcpy(repeat.codes, middle - left, repeat.length)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _anchor(self) -> Copy:
        """The copy to walk from: of those near the middle, the one that matches the new repeat best."""
        self._matcher.aim(cython.address(self._repeat), False)
        best: Copy = Copy(0, 0, -1)
        middle: Index = self._columns.count // 2
        index: Index
        for index in range(max(0, middle - 2), min(self._columns.count, middle + 3)):
            start: Index = self._columns.copies[index].start
            if 0 <= start <= self._matcher.size - self._repeat.length:
                copy: Copy = self._matcher.best_straight(start, start, start)
                if best.errors < 0 or 0 <= copy.errors < best.errors:
                    best = copy
        return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _are_same(
    one: cython.pointer[cython.const[Profile]], other: cython.pointer[cython.const[Profile]]
) -> cython.bint:
    return (
        one.length == other.length
        and one.tip_start == other.tip_start
        and one.tip_end == other.tip_end
        and one.slack == other.slack
        and memcmp(one.codes, other.codes, one.length) == 0
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sorts_after_its_mirror(repeat: cython.pointer[cython.const[Profile]]) -> cython.bint:
    at: Index
    for at in range(repeat.length):
        mirrored: cython.int = repeat.codes[repeat.length - 1 - at] ^ 2
        if repeat.codes[at] != mirrored:
            return repeat.codes[at] > mirrored
    return False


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
