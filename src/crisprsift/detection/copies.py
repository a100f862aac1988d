# cython: wraparound=True
"""From one copy of a repeat to all the copies of its array."""

from typing import Any

import cython

from crisprsift.detection.matching import Copy, Matcher
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

Index: Any = cython.typedef(cython.Py_ssize_t)

# Shares of the repeat's length. Only a sound copy carries an array on.
SOUND_EDITS = 0.2
# At an array's end: chance gives a match this good at about one end in 2,000.
DEGENERATE_MISMATCHES = 0.35
# An end copy may have lost its outer part, if its inner half is as good as exact.
_TRUNCATED_MISMATCHES = 0.41
# Between two sound copies, where the spacing already says that a copy belongs: right there, or nearby.
_DAMAGED_MISMATCHES = 0.55
_DISPLACED_MISMATCHES = 0.45

# How far an ordinary spacer's length strays from its array's median, and how far most do.
SPACER_SLACK = 15
_SPACER_JITTER = 3
# Gaps can explain away any mismatch near a copy's end, so they must cut the differences this many times:
# more so at an array's end, and while the repeat's own ends are not yet known.
_GAP_GAIN = 1.7
_END_GAP_GAIN = 2.2
_PROBE_GAP_GAIN = 3
# A run of copies that agree with each other, and differ this much from the repeat, is another array.
_OTHER_REPEAT_EDITS = 4
_OTHER_REPEAT_RUN = 3
# Matches less three for each mismatch, for a copy cut by the contig's end after a typical or any spacer.
_PARTIAL_SCORE_IN_PLACE = 6
_PARTIAL_SCORE = 9


def follow_copies(
    contig: memoryview,
    repeat: bytes,
    anchor: Copy,
    spacer: Index,
    most: Index,
    options: DetectionOptions,
    is_probe: bool = False,
) -> list[Copy]:
    """Up to `most` copies on each side of `anchor`, given the typical length of a `spacer`.

    A probe is a seed's part of the repeat. It has no ends of its own, so it finds no poor end copies.
    """
    size: Index = len(contig)
    start, end, errors = anchor
    backwards = _Walk(Matcher(contig, repeat, True), spacer, options, is_probe)
    before = [
        (size - end, size - start, errors)
        for start, end, errors in backwards.follow((size - end, size - start, errors), most)
    ]
    after = _Walk(Matcher(contig, repeat), spacer, options, is_probe).follow(anchor, most)
    return _up_to_other_repeat(contig, before)[:0:-1] + _up_to_other_repeat(contig, after)


@cython.cfunc
def _up_to_other_repeat(contig: memoryview, copies: list[Copy]) -> list[Copy]:
    """The copies of a walk, up to where it has run into a neighbouring array with a related repeat."""
    index: Index
    for index in range(1, len(copies) - _OTHER_REPEAT_RUN + 1):
        start, end, errors = copies[index]
        if errors < _OTHER_REPEAT_EDITS or copies[index - 1][2] > 2 or end - start > LONGEST_REPEAT:
            continue
        following = copies[index : index + 2 * _OTHER_REPEAT_RUN]
        if min([copy[2] for copy in following]) >= _OTHER_REPEAT_EDITS:
            other = Matcher(contig, bytes(contig[start:end]))
            if max([other.mismatches(copy[0], end - start) for copy in following[:_OTHER_REPEAT_RUN]]) <= 1:
                return copies[:index]
    return copies


@cython.final
@cython.cclass
class _Walk:
    """From copy to copy, in one direction."""

    matcher: Any
    length: Index
    spacer: Index
    max_edits: Index
    gap_gain: object
    shortest: Index
    longest: Index
    is_lenient: cython.bint
    is_probe: cython.bint

    def __init__(self, matcher: Matcher, spacer: Index, options: DetectionOptions, is_probe: bool) -> None:
        self.matcher = matcher
        self.length = matcher.length
        self.spacer = spacer
        self.is_lenient = options.damaged_copies
        self.is_probe = is_probe
        self.max_edits = int(SOUND_EDITS * self.length)
        self.gap_gain = _PROBE_GAP_GAIN if is_probe else _GAP_GAIN
        if self.is_lenient:
            # Room for a double spacer, or for two spacers around a copy that is past recognition.
            self.shortest, self.longest = 1, 2 * spacer + self.length + SPACER_SLACK
        else:
            self.shortest = options.min_spacer_length
            self.longest = options.max_spacer_length + (options.max_repeat_length - self.length) * is_probe

    @cython.cfunc
    def follow(self, anchor: Copy, most: Index) -> list[Copy]:
        copies = [anchor]
        end: Index = anchor[1]
        is_poor: cython.bint = False
        while len(copies) <= most:
            copy = self._sound_copy(end)
            if copy is not None:
                if self.is_lenient and copy[0] - end > self.spacer + self.length:
                    copies += self._damaged_copies(end, copy[0])
                is_poor = False
            elif self.is_lenient and not (self.is_probe or is_poor) and (copy := self._degenerate_copy(end)):
                is_poor = True
            else:
                break
            copies.append(copy)
            end = copy[1]
        if self.is_lenient:
            self._drop_stray_end(copies)
            if not self.is_probe:
                self._settle_end(copies)
        return copies

    @cython.cfunc
    def _sound_copy(self, end: Index) -> Copy | None:
        stop: Index = end + self.longest + self.length
        copy = self.matcher.first_copy(end + 1, stop, self.max_edits, self.gap_gain)
        return copy if copy is None or copy[0] - end >= self.shortest else None

    @cython.cfunc
    def _degenerate_copy(self, end: Index) -> Copy | None:
        expected: Index = end + self.spacer
        copy = self.matcher.best_straight(
            max(end + 1, expected - SPACER_SLACK), expected + SPACER_SLACK, expected
        )
        return copy if copy and self._can_end_array(copy) else None

    @cython.cfunc
    def _can_end_array(self, copy: Copy) -> cython.bint:
        return copy[2] <= DEGENERATE_MISMATCHES * self.length or (
            copy[2] <= _TRUNCATED_MISMATCHES * self.length
            and self.matcher.mismatches(copy[0], self.length // 2 + 2) <= 2
        )

    @cython.cfunc
    def _damaged_copies(self, gap_start: Index, gap_end: Index) -> list[Copy]:
        """The copy in the middle of a gap that is a period too long, if one can be made out."""
        middle: Index = (gap_start + gap_end - self.length) // 2
        first: Index = max(gap_start + 1, middle - SPACER_SLACK)
        last: Index = min(gap_end - self.length - 1, middle + SPACER_SLACK)
        copy = self.matcher.first_copy(first, last + self.length, self.length // 3, _GAP_GAIN)
        if copy:
            return [copy]
        copy = self.matcher.best_straight(first, last, middle)
        # A poorer match is believed only if it leaves two spacers of about the usual length.
        if copy is None or min(copy[0] - gap_start, gap_end - copy[1]) < self.spacer - 2 * _SPACER_JITTER:
            return []
        unknown: Index = self.matcher.unknown(copy[0], copy[1])
        allowed = _DAMAGED_MISMATCHES if abs(copy[0] - middle) <= _SPACER_JITTER else _DISPLACED_MISMATCHES
        return [copy] if copy[2] - unknown <= allowed * (self.length - unknown) else []

    @cython.cfunc
    def _drop_stray_end(self, copies: list[Copy]) -> cython.void:
        """A last copy after an odd gap has to be nearly exact, and the gap at most a double spacer."""
        while len(copies) > 1:
            start, _, errors = copies[-1]
            gap: Index = start - copies[-2][1]
            if abs(gap - self.spacer) <= max(SPACER_SLACK, self.spacer // 2) or (
                errors <= SOUND_EDITS / 2 * self.length and gap <= 2 * self.spacer + SPACER_SLACK
            ):
                return
            copies.pop()

    @cython.cfunc
    def _settle_end(self, copies: list[Copy]) -> cython.void:
        """Lay the last copy at full length, and add or prefer one that the contig's end cuts."""
        start, end, errors = copies.pop()
        if errors and copies:
            partial = self._partial_copy(copies[-1][1])
            straight = self.matcher.best_straight(
                max(copies[-1][1] + 1, start - errors), start + errors, start
            )
            if partial and partial[2] < errors:
                start, end, errors = partial
            elif straight and straight[2] <= _END_GAP_GAIN * errors:
                if not self._can_end_array(straight):
                    return
                start, end, errors = straight
        copies.append((start, end, errors))
        if partial := self._partial_copy(end):
            copies.append(partial)

    @cython.cfunc
    def _partial_copy(self, end: Index) -> Copy | None:
        best = None
        best_margin: Index = -1
        size: Index = self.matcher.size
        start: Index
        for start in range(
            max(end + self.spacer // 2, size - self.length + 1),
            min(size, end + 2 * self.spacer + SPACER_SLACK),
        ):
            errors: Index = self.matcher.mismatches(start, size - start)
            is_in_place = abs(start - end - self.spacer) <= _SPACER_JITTER
            margin: Index = (
                size - start - 4 * errors - (_PARTIAL_SCORE_IN_PLACE if is_in_place else _PARTIAL_SCORE)
            )
            if margin > best_margin:
                best, best_margin = (start, start + self.length, errors), margin
        return best


def place_copies(sequence: str, consensus: str, n_repeats: int | None) -> list[tuple[int, int]]:
    """The spans of the copies in an array whose ends are known, or none if they can't be told."""
    length, size = len(consensus), len(sequence)
    if not 0 < length <= LONGEST_REPEAT or size <= 2 * length:
        return []
    matcher = Matcher(sequence.encode(), consensus.encode())
    spans = [(0, length)]
    while copy := matcher.first_copy(
        spans[-1][1] + 1, size - length - 1, int(SOUND_EDITS * length), _GAP_GAIN
    ):
        spans.append(copy[:2])
    spans.append((size - length, size))
    # The other detector counted copies that are too poor to be found unaided: they lie in the longest gaps.
    while n_repeats is not None and len(spans) < n_repeats:
        gap, index = max((spans[at][0] - spans[at - 1][1], at) for at in range(1, len(spans)))
        start = spans[index - 1][1]
        period = size // n_repeats
        copy = matcher.best_straight(start + 1, start + gap - length - 1, start + period - length)
        if copy is None or copy[2] > _DAMAGED_MISMATCHES * length:
            return []
        spans.insert(index, copy[:2])
    return spans
