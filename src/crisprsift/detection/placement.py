"""A repeat that is already known, placed on a short sequence: for imports and one-spacer arrays."""

import cython
from cython.cimports.crisprsift.detection.matching import Matcher
from cython.cimports.crisprsift.detection.records import Copy, Profile

from crisprsift.detection.copies import DAMAGED_MISMATCHES, GAP_GAIN, SOUND_EDITS
from crisprsift.detection.options import LONGEST_REPEAT


@cython.cfunc
def _aim(matcher: Matcher, repeat: bytes) -> None:
    spelling: Matcher = Matcher(repeat)
    profile: Profile = spelling.profile_at(0, len(repeat))
    matcher.aim(cython.address(profile), False)


def best_copy(
    sequence: memoryview, repeat: bytes, first: int, last: int, expected: int
) -> tuple[int, int, int] | None:
    """Start, end and mismatches of the best copy without gaps that starts from `first` to `last`."""
    matcher: Matcher = Matcher(sequence)
    _aim(matcher, repeat)
    copy: Copy = matcher.best_straight(first, last, expected)
    return None if copy.errors < 0 else (copy.start, copy.end, copy.errors)


@cython.wraparound(True)
def place_copies(sequence: str, consensus: str, n_repeats: int | None) -> list[tuple[int, int]]:
    """The spans of the copies in an array whose ends are known, or none if they can't be told."""
    length, size = len(consensus), len(sequence)
    if not 0 < length <= LONGEST_REPEAT or size <= 2 * length:
        return []
    repeat: bytes = consensus.encode()
    matcher: Matcher = Matcher(sequence.encode())
    _aim(matcher, repeat)
    spans = []
    copy: Copy = Copy(0, length, 0)
    while copy.errors >= 0:
        spans.append((copy.start, copy.end))
        copy = matcher.first_copy(copy.end + 1, size - length - 1, int(SOUND_EDITS * length), GAP_GAIN)
    spans.append((size - length, size))
    # The other detector counted copies that are too poor to be found unaided: they lie in the longest gaps.
    while n_repeats is not None and len(spans) < n_repeats:
        gap, index = max([(spans[at][0] - spans[at - 1][1], at) for at in range(1, len(spans))])
        start = spans[index - 1][1]
        copy = matcher.best_straight(start + 1, start + gap - length - 1, start + size // n_repeats - length)
        if not 0 <= copy.errors <= DAMAGED_MISMATCHES * length:
            return []
        spans.insert(index, (copy.start, copy.end))
    return spans
