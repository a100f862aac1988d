"""From a contig's seeds to its arrays."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from crisprsift.core.arrays import FLANK_LENGTH, MAX_COPIES, Array, Flag, are_degenerate, is_gap
from crisprsift.core.errors import DataError
from crisprsift.detection.copies import SOUND_EDITS, SPACER_SLACK
from crisprsift.detection.growth import SHORTEST_PAIR, Grower
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.seed_order import SeedOrder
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

    def without_poor_end(self, is_last: bool) -> "Candidate":
        if self.copies[-is_last][2] <= SOUND_EDITS * len(self.repeat):
            return self
        return Candidate(self.repeat, self.copies[:-1] if is_last else self.copies[1:])

    def gaps(self) -> list[int]:
        return [right[0] - left[1] for left, right in pairwise(self.copies)]


def refine_seeds(contig: memoryview, seeds: list[Seed], options: DetectionOptions) -> list[Candidate]:
    """The candidates that a contig's seeds lead to, from left to right and without overlaps."""
    found: list[Candidate] = []
    grower = Grower(contig, options)
    order = SeedOrder(seeds, contig)
    while seed := order.take():
        _, start, end, shared, period, is_turned, _ = seed
        grower.grow(start, end, shared, period, is_turned)
        if _shaped(grower, options):
            grower.settle()
            if candidate := _shaped(grower, options):
                found.append(candidate)
        order.spend(*grower.span)
    return _without_overlaps(found, options)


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


def _without_overlaps(found: list[Candidate], options: DetectionOptions) -> list[Candidate]:
    """The better supported ones take their places first. Of equals, the one found first does."""
    if len(found) == 1:
        return found
    kept: list[Candidate] = []
    waiting = sorted(found, key=attrgetter("support"), reverse=True)[::-1]
    while waiting:
        weak = waiting.pop()
        first = bisect_right(kept, weak.start, key=attrgetter("end"))
        stop = bisect_left(kept, weak.end, key=attrgetter("start"))
        if first == stop:
            kept.insert(first, weak)
            continue
        at = max(range(first, stop), key=lambda at: kept[at].support)
        kept[at], pieces = _settle(kept[at], weak, options)
        waiting += (piece for piece in pieces if piece.copies and has_array_shape(piece, options))
    return kept


def _settle(
    strong: Candidate, weak: Candidate, options: DetectionOptions
) -> tuple[Candidate, list[Candidate]]:
    """Of two that meet, the weaker gives way, unless giving up poor copies at the joint is enough."""
    if (
        (strong.start < weak.start) == (strong.end < weak.end)
        and strong.start != weak.start
        and strong.end != weak.end
    ):
        is_left = strong.start < weak.start
        sound_strong, sound_weak = strong.without_poor_end(is_left), weak.without_poor_end(not is_left)
        for one, other in ((strong, sound_weak), (sound_strong, weak), (sound_strong, sound_weak)):
            if (one.end <= other.start or other.end <= one.start) and has_array_shape(one, options):
                return one, [other]
    before = Candidate(weak.repeat, [copy for copy in weak.copies if copy[1] <= strong.start])
    after = Candidate(weak.repeat, [copy for copy in weak.copies if copy[0] >= strong.end])
    return strong, [before, after]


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
        flags=_flags(candidate, size, parts[1::2]),
        contig_length=size,
    )


def _flags(candidate: Candidate, size: int, spacers: list[str]) -> tuple[str, ...]:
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
        Flag.GAP: is_gap(",".join(spacers)),
    }
    return tuple([flag.value for flag, is_set in holds.items() if is_set])


def _median(values: list[int]) -> int:
    return sorted(values)[(len(values) - 1) // 2]
