"""From a contig's seeds to its arrays."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from crisprsift.core.arrays import FLANK_LENGTH, MAX_COPIES, Array, Flag, are_degenerate
from crisprsift.core.errors import DataError
from crisprsift.detection.copies import SOUND_EDITS, SPACER_SLACK
from crisprsift.detection.growth import NEAR_COPIES, SHORTEST_PAIR, Grower
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.seeds import Seed


class Candidate(NamedTuple):
    """Each copy is its start, end (0-based, half-open) and differences. A partial one reaches past the contig."""

    repeat: bytes
    copies: list[tuple[int, int, int]]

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
    grower = Grower(contig, options)
    explored = 0
    for _, start, length, period in seeds:
        if start + period + length // 2 <= explored:
            continue
        grower.grow(start, length, period)
        candidate = _shaped(grower, options)
        if candidate and len(candidate.copies) > NEAR_COPIES:
            grower.grow_to_both_ends()
            candidate = _shaped(grower, options)
        explored = max(explored, grower.end)
        if candidate:
            candidates.append(candidate)
    return _without_overlaps(candidates, options)


def _shaped(grower: Grower, options: DetectionOptions) -> Candidate | None:
    if not grower.repeat:
        return None
    candidate = Candidate(grower.repeat, grower.copies)
    return candidate if has_array_shape(candidate, options) else None


def has_array_shape(candidate: Candidate, options: DetectionOptions) -> bool:
    if options.one_spacer and len(candidate.copies) == 2:
        # Its boundaries are settled later, by the repeat that it matches.
        return len(candidate.repeat) >= SHORTEST_PAIR and candidate.gaps()[0] >= options.min_spacer_length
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
        contig_length=size,
    )


def _flags(candidate: Candidate, size: int) -> tuple[str, ...]:
    gaps = candidate.gaps()
    spacer = _median(gaps)
    # Another copy could lie, at least in part, beyond the contig's end.
    reach = spacer + len(candidate.repeat)
    is_degenerate = are_degenerate([errors for _, _, errors in candidate.copies])
    holds = {
        Flag.CONTIG_START: candidate.start < reach,
        Flag.CONTIG_END: size - candidate.end < reach,
        Flag.PARTIAL_FIRST: candidate.start < 0,
        Flag.PARTIAL_LAST: candidate.end > size,
        Flag.DEGENERATE_FIRST: is_degenerate[0],
        Flag.DEGENERATE_LAST: is_degenerate[-1],
        Flag.LONG_SPACER: max(gaps) > spacer + max(spacer // 2, SPACER_SLACK),
    }
    return tuple([flag.value for flag, is_set in holds.items() if is_set])


def _median(values: list[int]) -> int:
    return sorted(values)[(len(values) - 1) // 2]
