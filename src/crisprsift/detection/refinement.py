# cython: wraparound=True
"""From a contig's seeds to its arrays."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import cython

from crisprsift.arrays import FLANK_LENGTH, MAX_COPIES, Array, Flag
from crisprsift.detection.boundaries import Columns
from crisprsift.detection.copies import SOUND_EDITS, SPACER_SLACK, follow_copies
from crisprsift.detection.matching import Copy, Matcher
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions
from crisprsift.detection.seeds import Seed
from crisprsift.errors import DataError

Index: Any = cython.typedef(cython.Py_ssize_t)

# Nearly all arrays settle in two rounds.
_ROUNDS = 3
# A repeat this much too short will not grow enough in later rounds.
_HOPELESS_SHORTFALL = 4
# The ends of a seed may be spacer that two copies share by chance.
_PROBE_TRIM = 1
_NEAR_COPIES = 12
_SHORTEST_PAIR = 14
# An end copy is degenerate with this many differences more than its array's typical copy.
_DEGENERATE_EXCESS = 2


class Candidate(NamedTuple):
    repeat: bytes
    copies: list[Copy]

    @property
    def start(self) -> int:
        return self.copies[0][0]

    @property
    def end(self) -> int:
        return self.copies[-1][1]

    @property
    def support(self) -> int:
        """Matching bases in all copies but one, less twice the differences."""
        return len(self.repeat) * (len(self.copies) - 1) - 3 * sum([errors for _, _, errors in self.copies])

    def gaps(self) -> list[int]:
        return [right[0] - left[1] for left, right in pairwise(self.copies)]


def refine_seeds(contig: memoryview, seeds: Iterable[Seed], options: DetectionOptions) -> list[Candidate]:
    """The candidates that a contig's seeds lead to, from left to right and without overlaps."""
    candidates = []
    explored: Index = 0
    start: Index
    length: Index
    period: Index
    for _, start, length, period in seeds:
        if start + period + length // 2 <= explored:
            continue
        candidate = _grow(contig, start, length, period, options)
        explored = max(explored, candidate.end)
        if has_array_shape(candidate, options):
            candidates.append(candidate)
    return _without_overlaps(candidates, options)


@cython.cfunc
def _grow(
    contig: memoryview, seed_start: Index, seed_length: Index, period: Index, options: DetectionOptions
) -> Candidate:
    """Most seeds lead nowhere, so the far copies are followed only once the near ones make an array."""
    length = min(seed_length - 2 * _PROBE_TRIM, LONGEST_REPEAT)
    start = seed_start + (seed_length - length) // 2
    probe = bytes(contig[start : start + length])
    anchor = start, start + length, 0
    copies = follow_copies(contig, probe, anchor, period - length, _NEAR_COPIES, options, is_probe=True)
    candidate = _converge(contig, Candidate(probe, copies), _NEAR_COPIES, options)
    if len(candidate.copies) > _NEAR_COPIES and has_array_shape(candidate, options):
        return _converge(contig, candidate, MAX_COPIES, options)
    return candidate


@cython.cfunc
def _converge(contig: memoryview, candidate: Candidate, most: int, options: DetectionOptions) -> Candidate:
    """Find the repeat's ends from the copies and the copies from the repeat, in turn. A failure has no repeat."""
    fewest = 2 if options.one_spacer else min(options.min_repeats, 3)
    for round in range(_ROUNDS):
        # A probe may miss a third copy that the whole repeat will find.
        if len(candidate.copies) < (fewest if round else 2):
            break
        # Not the repeat's own length, which may come from a copy with an indel.
        length = _median([end - start for start, end, _ in candidate.copies])
        columns = Columns(contig, candidate.copies, length, options.extension == "likelihood")
        left = columns.extend_repeat(-1, options.left_agreement)
        right = columns.extend_repeat(1, options.right_agreement)
        repeat = left[::-1] + right
        if round and repeat == candidate.repeat:
            break
        spacer = _median(candidate.gaps()) + length - len(repeat)
        shortest = (
            _SHORTEST_PAIR if len(candidate.copies) == 2 else options.min_repeat_length - _HOPELESS_SHORTFALL
        )
        if not (shortest <= len(repeat) <= LONGEST_REPEAT and spacer > 0):
            return Candidate(b"", candidate.copies)
        anchor = _anchor(Matcher(contig, repeat), candidate.copies, length // 2 - len(left))
        if anchor is None:
            return Candidate(b"", candidate.copies)
        candidate = Candidate(repeat, follow_copies(contig, repeat, anchor, spacer, most, options))
    return candidate


@cython.cfunc
def _anchor(matcher: Matcher, copies: list[Copy], shift: int) -> Copy | None:
    """The copy to walk from: of those near the middle, the one that matches the new repeat best."""
    middle = len(copies) // 2
    starts = [start + shift for start, _, _ in copies[max(0, middle - 2) : middle + 3]]
    inside = [
        (matcher.mismatches(start, matcher.length), start)
        for start in starts
        if 0 <= start <= matcher.size - matcher.length
    ]
    if not inside:
        return None
    errors, start = min(inside)
    return start, start + matcher.length, errors


def has_array_shape(candidate: Candidate, options: DetectionOptions) -> bool:
    if options.one_spacer and len(candidate.copies) == 2:
        # Its boundaries are settled later, by the repeat that it matches.
        return len(candidate.repeat) >= _SHORTEST_PAIR and candidate.gaps()[0] >= options.min_spacer_length
    return (
        len(candidate.copies) >= options.min_repeats
        and options.min_repeat_length <= len(candidate.repeat) <= options.max_repeat_length
        and options.min_spacer_length <= _median(candidate.gaps()) <= options.max_spacer_length
    )


def _without_overlaps(candidates: list[Candidate], options: DetectionOptions) -> list[Candidate]:
    kept: list[Candidate] = []
    for right in sorted(candidates, key=lambda candidate: candidate.start):
        parts = [right]
        while parts and kept and kept[-1].end > parts[0].start:
            settled = [part for part in _settle(kept.pop(), parts[0]) if has_array_shape(part, options)]
            parts = settled + parts[1:]
        kept += parts
    return kept


def _settle(left: Candidate, right: Candidate) -> list[Candidate]:
    """Of two that overlap, the weaker gives way, unless giving up poor copies at the joint is enough."""
    is_left_poor = left.copies[-1][2] > SOUND_EDITS * len(left.repeat)
    is_right_poor = right.copies[0][2] > SOUND_EDITS * len(right.repeat)
    sound_left = Candidate(left.repeat, left.copies[: len(left.copies) - is_left_poor])
    sound_right = Candidate(right.repeat, right.copies[is_right_poor:])
    for first, second in ((sound_left, right), (left, sound_right), (sound_left, sound_right)):
        if first.end < second.start:
            return [first, second]
    strong, weak = (left, right) if left.support >= right.support else (right, left)
    before = Candidate(weak.repeat, [copy for copy in weak.copies if copy[1] <= strong.start])
    after = Candidate(weak.repeat, [copy for copy in weak.copies if copy[0] >= strong.end])
    return [before, strong, after]


def to_array(candidate: Candidate, contig: memoryview, sample: str, name: str) -> Array:
    if len(candidate.copies) > MAX_COPIES:
        raise DataError(f"contig {name} has an array of over {MAX_COPIES:,} repeats, which is the limit")
    size = len(contig)
    start, end = max(0, candidate.start), min(size, candidate.end)
    origin = max(0, start - FLANK_LENGTH)
    text = str(contig[origin : end + FLANK_LENGTH], "ascii")
    edges = [edge - origin for copy in candidate.copies for edge in copy[:2]]
    edges[0] = start - origin
    parts = [text[left:right] for left, right in pairwise(edges)]
    distinct: dict[str, str] = {}
    return Array(
        sample=sample,
        contig=name,
        start=start + 1,
        end=end,
        n_repeats=len(candidate.copies),
        consensus=candidate.repeat.decode(),
        repeats=tuple([distinct.setdefault(repeat, repeat) for repeat in parts[::2]]),
        spacers=tuple(parts[1::2]),
        left_flank=text[: start - origin],
        right_flank=text[end - origin :],
        flags=_flags(candidate, size),
    )


def _flags(candidate: Candidate, size: int) -> tuple[str, ...]:
    gaps = candidate.gaps()
    spacer = _median(gaps)
    # Another copy could lie, at least in part, beyond the contig's end.
    reach = spacer + len(candidate.repeat)
    errors = [errors for _, _, errors in candidate.copies]
    degenerate = _median(errors) + _DEGENERATE_EXCESS
    holds = {
        Flag.CONTIG_START: candidate.start < reach,
        Flag.CONTIG_END: size - candidate.end < reach,
        Flag.PARTIAL_FIRST: candidate.start < 0,
        Flag.PARTIAL_LAST: candidate.end > size,
        Flag.DEGENERATE_FIRST: errors[0] >= degenerate,
        Flag.DEGENERATE_LAST: errors[-1] >= degenerate,
        Flag.LONG_SPACER: max(gaps) > spacer + max(spacer // 2, SPACER_SLACK),
    }
    return tuple([flag.value for flag, is_set in holds.items() if is_set])


@cython.cfunc
def _median(values: list[int]) -> int:
    return sorted(values)[(len(values) - 1) // 2]
