"""From one copy of a repeat to all the copies of its array."""

from typing import Any

import cython

from crisprsift.arrays import MAX_COPIES
from crisprsift.detection.matching import Copy, Matcher
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

Index: Any = cython.typedef(cython.Py_ssize_t)

# Shares of the repeat's length. Only a sound copy carries an array on.
SOUND_EDITS = 0.2
# At an array's end: chance gives a match this good about once in 2,000 ends.
DEGENERATE_MISMATCHES = 0.36
# Between two sound copies, where the spacing already says that a copy belongs.
DAMAGED_MISMATCHES = 0.55

# How far an ordinary spacer's length strays from its array's median.
SPACER_SLACK = 12
# In a degenerate copy, gaps explain away chance mismatches too easily.
_INDEL_COST = 1
_DEGENERATE_INDEL_COST = 4
# Matches less three for each mismatch, for a copy cut by the contig's end after a typical or any spacer.
_PARTIAL_SCORE_IN_PLACE = 6
_PARTIAL_SCORE = 9


def follow_copies(
    contig: memoryview, repeat: bytes, anchor: Copy, spacer: Index, options: DetectionOptions, *, ends: bool
) -> list[Copy]:
    """The copies on both sides of `anchor`, given the typical `spacer` length; with `ends`, poor end copies too."""
    size: Index = len(contig)
    start, end, errors = anchor
    before = _walk(Matcher(contig, repeat, True), (size - end, size - start, errors), spacer, options, ends)
    after = _walk(Matcher(contig, repeat), anchor, spacer, options, ends)
    return [(size - end, size - start, errors) for start, end, errors in reversed(before[1:])] + after


def _walk(matcher: Matcher, anchor: Copy, spacer: Index, options: DetectionOptions, ends: bool) -> list[Copy]:
    length: Index = matcher.length
    lenient: cython.bint = options.damaged_copies
    shortest: Index = 1 if lenient else min(options.min_spacer_length, spacer)
    # Room for a double spacer, or for two spacers around a copy that is past recognition.
    longest: Index = 2 * spacer + length + SPACER_SLACK if lenient else max(options.max_spacer_length, spacer + SPACER_SLACK * (not ends))
    max_edits: Index = int(SOUND_EDITS * length)
    copies = [anchor]
    while len(copies) <= MAX_COPIES:
        end: Index = copies[len(copies) - 1][1]
        copy = matcher.first_copy(end + shortest, end + longest + length, max_edits, _INDEL_COST)
        if copy is None:
            copy = _degenerate_copy(matcher, end, spacer) if lenient and ends else None
            if copy is None:
                break
            copies.append(copy)
            # Two poor copies in a row are taken only on the way to a sound one.
            if matcher.first_copy(copy[1] + shortest, copy[1] + longest + length, max_edits, _INDEL_COST) is None:
                break
            continue
        if lenient and copy[0] - end > spacer + length and (damaged := _damaged_copy(matcher, end, copy[0])):
            copies.append(damaged)
        copies.append(copy)
    if lenient:
        _drop_stray_end(copies, length, spacer)
        if ends:
            _settle_end(matcher, copies, spacer)
    return copies


def _degenerate_copy(matcher: Matcher, end: Index, spacer: Index) -> Copy | None:
    first: Index = end + max(1, spacer - SPACER_SLACK)
    copy = matcher.best_straight(first, end + spacer + SPACER_SLACK, end + spacer)
    gapped = matcher.first_copy(first, end + spacer + SPACER_SLACK + matcher.length, matcher.length // 4, _DEGENERATE_INDEL_COST)
    if copy is not None and copy[2] <= DEGENERATE_MISMATCHES * matcher.length and (gapped is None or copy[2] < gapped[2] + _DEGENERATE_INDEL_COST):
        return copy
    return gapped


def _damaged_copy(matcher: Matcher, gap_start: Index, gap_end: Index) -> Copy | None:
    """The copy in the middle of a gap that is a period too long."""
    length: Index = matcher.length
    middle: Index = (gap_start + gap_end - length) // 2
    first: Index = max(gap_start + 1, middle - SPACER_SLACK)
    last: Index = min(gap_end - length - 1, middle + SPACER_SLACK)
    copy = matcher.first_copy(first, last + length, length // 3, _DEGENERATE_INDEL_COST)
    copy = copy or matcher.best_straight(first, last, middle)
    if copy is None:
        return None
    unknown: Index = matcher.unknown(copy[0], copy[1])
    # Away from the middle there are more places to match by chance.
    allowed = DAMAGED_MISMATCHES if abs(copy[0] - middle) <= 2 else DEGENERATE_MISMATCHES + 0.1
    return copy if copy[2] - unknown <= allowed * (length - unknown) else None


def _drop_stray_end(copies: list[Copy], length: Index, spacer: Index) -> None:
    """A last copy after an odd gap has to be nearly exact, and the gap at most a double spacer."""
    while len(copies) > 1:
        start, _, errors = copies[len(copies) - 1]
        gap: Index = start - copies[len(copies) - 2][1]
        is_exact = errors <= SOUND_EDITS / 2 * length
        if abs(gap - spacer) <= max(SPACER_SLACK, spacer // 2) or (is_exact and gap <= 2 * spacer + SPACER_SLACK):
            return
        copies.pop()


def _settle_end(matcher: Matcher, copies: list[Copy], spacer: Index) -> None:
    """Lay the last copy at full length, and add or prefer one that the contig's end cuts."""
    length: Index = matcher.length
    start, end, errors = copies[len(copies) - 1]
    if errors and len(copies) > 1:
        previous: Index = copies[len(copies) - 2][1]
        if end == matcher.size and (partial := _partial_copy(matcher, previous, spacer)) and partial[2] < errors:
            copies[len(copies) - 1] = partial
            return
        straight: Index = matcher.mismatches(start, length)
        # Array ends decay by substitution or are overwritten; either way the copy's far end is no guide.
        if start + length <= matcher.size and straight < errors + _DEGENERATE_INDEL_COST:
            copies[len(copies) - 1] = start, start + length, straight
    if partial := _partial_copy(matcher, copies[len(copies) - 1][1], spacer):
        copies.append(partial)


def _partial_copy(matcher: Matcher, end: Index, spacer: Index) -> Copy | None:
    best = None
    best_margin: Index = -1
    start: Index
    for start in range(max(end + spacer // 2, matcher.size - matcher.length + 1), min(matcher.size, end + 2 * spacer + SPACER_SLACK)):
        columns: Index = matcher.size - start
        errors: Index = matcher.mismatches(start, columns)
        needed: Index = _PARTIAL_SCORE_IN_PLACE if abs(start - end - spacer) <= 2 else _PARTIAL_SCORE
        if columns - 4 * errors - needed > best_margin:
            best, best_margin = (start, start + matcher.length, errors), columns - 4 * errors - needed
    return best


def place_copies(sequence: str, consensus: str, n_repeats: int | None) -> list[tuple[int, int]]:
    """The spans of the copies in an array whose ends are known, or none if they can't be told."""
    length, size = len(consensus), len(sequence)
    if not 0 < length <= LONGEST_REPEAT or size <= 2 * length:
        return []
    matcher = Matcher(sequence.encode(), consensus.encode())
    spans = [(0, length)]
    while copy := matcher.first_copy(spans[len(spans) - 1][1] + 1, size - length - 1, int(SOUND_EDITS * length), _INDEL_COST):
        spans.append(copy[:2])
    spans.append((size - length, size))
    # The other detector counted copies that are too poor to be found unaided: they lie in the longest gaps.
    while n_repeats is not None and len(spans) < n_repeats:
        gap, index = max((spans[at][0] - spans[at - 1][1], at) for at in range(1, len(spans)))
        start = spans[index - 1][1]
        period = size // n_repeats
        copy = matcher.best_straight(start + 1, start + gap - length - 1, start + period - length)
        if copy is None or copy[2] > DAMAGED_MISMATCHES * length:
            return []
        spans.insert(index, copy[:2])
    return spans
