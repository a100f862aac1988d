"""Where a repeat ends and its spacers begin, read from the columns of its aligned copies."""

from typing import Any

import cython
from cython.cimports.libc.math import log

from crisprsift.detection.matching import Copy
from crisprsift.detection.options import LONGEST_REPEAT

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
Index: Any = cython.typedef(cython.Py_ssize_t)

# A repeat's column is conserved, variable or as good as random, at these rates of change and log priors.
_CONSERVED_CHANGE = cython.declare(cython.double, 0.015)
_VARIABLE_CHANGE = cython.declare(cython.double, 0.25)
_VARIABLE_PRIOR = cython.declare(cython.double, -3.0)
_RANDOM_PRIOR = cython.declare(cython.double, -3.5)
# Each added column costs this, so that a chance agreement among few copies doesn't lengthen the repeat.
_COLUMN_COST = cython.declare(cython.double, 0.3)
# In a short array one copy may have decayed at this end. The others then need three or more columns in a row.
_DECAYED_COPY_COST = cython.declare(cython.double, 5.5)
_SHORT_ARRAY = cython.declare(Index, 8)
_MAX_SCORE_DROP = cython.declare(cython.double, 12.0)
# More copies than this add nothing but time.
_MAX_VOTERS = cython.declare(Index, 256)
_REACH = cython.declare(Index, LONGEST_REPEAT + 4)
_BACKGROUND_MARGIN = cython.declare(Index, 200)


@cython.final
@cython.cclass
class Columns:
    """The copies of a repeat, aligned by their starts for the left half and by their ends for the right."""

    _bases: Text
    _copies: list[Copy]
    _length: Index
    _origins: cython.Py_ssize_t[256]  # type: ignore[valid-type]
    _n_voters: Index
    _counts: cython.int[4]  # type: ignore[valid-type]
    _terms: cython.double[10]  # type: ignore[valid-type]

    def __init__(self, contig: Text, copies: list[Copy], length: Index) -> None:
        self._bases = contig
        self._copies = copies[:: len(copies) // _MAX_VOTERS + 1]
        self._length = length
        start: Index = max(0, copies[0][0] - _BACKGROUND_MARGIN)
        stop: Index = min(contig.shape[0], copies[min(len(copies) - 1, 8)][1] + _BACKGROUND_MARGIN)
        at: Index
        strong: Index = 0
        for at in range(start, stop):
            strong += (contig[at] | 4) == ord("G")
        gc: cython.double = min(max(strong / (stop - start), 0.2), 0.8)
        for at in range(2):
            share: cython.double = (gc if at else 1 - gc) / 2
            terms: cython.p_double = cython.address(self._terms[5 * at])
            terms[0] = log(share) - _COLUMN_COST
            terms[1] = log((1 - _CONSERVED_CHANGE) / share)
            terms[2] = log(_CONSERVED_CHANGE / (1 - share))
            terms[3] = log((1 - _VARIABLE_CHANGE) / share)
            terms[4] = log(_VARIABLE_CHANGE / (1 - share))

    def extend_repeat(self, direction: Index, agreement: cython.double, by_likelihood: cython.bint) -> bytes:
        """The consensus from the repeat's middle outwards, to the left (-1) or right (1), as far as it reaches."""
        self._align(direction, by_likelihood)
        _, reach = self._reach_from(0, direction, agreement, by_likelihood, -1)
        left_out: Index
        if by_likelihood and 3 <= self._n_voters <= _SHORT_ARRAY:
            kept_reach: Index = reach
            best_gain: cython.double = _DECAYED_COPY_COST
            for left_out in range(self._n_voters):
                gain, further = self._reach_from(kept_reach, direction, agreement, True, left_out)
                if gain > best_gain:
                    best_gain, reach = gain, further
        column: Index
        consensus = bytearray(reach)
        for column in range(reach):
            consensus[column] = b"ACTG"[self._count(direction * column, -1)]
        return bytes(consensus)

    @cython.cfunc
    def _align(self, direction: Index, skip_duplicates: cython.bint) -> cython.void:
        """Choose the voters. A copy beside a spacer that is already counted would vote for that spacer."""
        index: Index
        start: Index
        end: Index
        seen = set()
        self._n_voters = 0
        for index in range(len(self._copies)):
            start, end, _ = self._copies[index]
            if skip_duplicates and 0 <= index + direction < len(self._copies):
                neighbour = self._copies[index + direction]
                first: Index = max(0, start if direction > 0 else neighbour[0])
                last: Index = min(self._bases.shape[0], neighbour[1] if direction > 0 else end)
                spacer = _hash(self._bases, first + self._length, last - self._length)
                if spacer in seen:
                    continue
                seen.add(spacer)
            half: Index = self._length // 2
            self._origins[self._n_voters] = end - (self._length - half) if direction > 0 else start + half - 1
            self._n_voters += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _count(self, offset: Index, left_out: Index) -> cython.int:
        """Count a column's bases, as A, C, T, G, and return the commonest."""
        voter: Index
        code: cython.int
        for code in range(4):
            self._counts[code] = 0
        for voter in range(self._n_voters):
            at: Index = self._origins[voter] + offset
            if voter != left_out and 0 <= at < self._bases.shape[0] and self._bases[at] in b"ACGT":
                self._counts[(self._bases[at] >> 1) & 3] += 1
        best: cython.int = 0
        for code in range(1, 4):
            if self._counts[code] > self._counts[best]:
                best = code
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def _reach_from(
        self, first: Index, direction: Index, agreement: cython.double, by_likelihood: cython.bint, left_out: Index
    ) -> tuple[cython.double, Index]:
        """The best log odds of taking the columns from `first` on as repeat, not spacer, and where they end."""
        column: Index
        reach: Index = first
        score: cython.double = 0
        best: cython.double = 0
        for column in range(first, _REACH):
            base: cython.int = self._count(direction * column, left_out)
            same: Index = self._counts[base]
            other: Index = self._counts[0] + self._counts[1] + self._counts[2] + self._counts[3] - same
            agrees: cython.bint = same >= 2 and same >= agreement * (same + other)
            if not by_likelihood:
                if not agrees and column >= 4:
                    break
                reach = column + 1
                continue
            terms: cython.p_double = cython.address(self._terms[5 * (base & 1)])
            conserved: cython.double = terms[0] + same * terms[1] + other * terms[2]
            variable: cython.double = terms[0] + same * terms[3] + other * terms[4] + _VARIABLE_PRIOR
            score += max(conserved, variable, _RANDOM_PRIOR)
            if agrees and score > best:
                best, reach = score, column + 1
            elif score < best - _MAX_SCORE_DROP:
                break
        return best, reach


@cython.cfunc
@cython.exceptval(check=False)
def _hash(bases: Text, start: Index, end: Index) -> cython.uint:
    at: Index
    state: cython.uint = 0
    for at in range(start, end):
        state = state * 31 + bases[at]
    return state
