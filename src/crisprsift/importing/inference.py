"""What an annotation leaves open about an array, settled by the sequence of its range."""

from itertools import pairwise

from rapidfuzz.distance import Hamming, Levenshtein

from crisprsift.detection.options import LONGEST_REPEAT
from crisprsift.detection.placement import place_copies
from crisprsift.formats.importers.calls import SHORTEST_REPEAT

# Unrelated DNA differs from a repeat at about three bases in four.
_WHOLE_COPY_MISMATCHES = 0.25
# The share of an array that its repeats make up is about a half. Under this, the range is something else.
_LEAST_REPEATED = 0.2


def repeat_in_range(sequence: str, n_repeats: int) -> str:
    """The range starts and ends with a copy: the length is the one at which the copies agree most.

    Empty if the range is not made of a repeat.
    """
    readings = [(0.0, "")]
    for length in range(SHORTEST_REPEAT, LONGEST_REPEAT + 1):
        for end_copy in {sequence[:length], sequence[-length:]}:
            spans = place_copies(sequence, end_copy, n_repeats or None) or place_copies(
                sequence, end_copy, None
            )
            copies = [sequence[start:end] for start, end in spans]
            if len(copies) * length >= _LEAST_REPEATED * len(sequence):
                # Neighbours are compared, so that one poor copy costs little.
                agreement = sum(length - 2.5 * Hamming.distance(*pair) for pair in pairwise(copies))
                readings.append((agreement, end_copy))
    return max(readings)[1]


def last_copy_end(sequence: str, repeat: str, n_repeats: int) -> int:
    """Bakta's range may take in a further spacer, or count the gaps of PILER-CR's alignment as bases."""
    length, size = len(repeat), len(sequence)
    # Not so far back as the copy before the last.
    reach = min(size // n_repeats - length // 2, size - 2 * length)
    edits = [
        (Levenshtein.distance(sequence[end - length : end], repeat), -end)
        for end in range(size - reach, size + 1)
    ]
    fewest, end = min(edits, default=(length, 0))
    return -end if fewest <= _WHOLE_COPY_MISMATCHES * length else size


def ends_with_whole(sequence: str, repeat: str) -> bool:
    """A repeat that has lost its last bases fits the last copy only short of the range's end."""
    length = len(repeat)
    if length > len(sequence):
        return False
    return Hamming.distance(sequence[-length:], repeat) <= _WHOLE_COPY_MISMATCHES * length
