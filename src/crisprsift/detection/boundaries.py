"""Where a repeat ends and its spacers begin, read from the columns of its aligned copies."""

from typing import Any

import cython
from cython.cimports.libc.math import log

from crisprsift.detection.matching import Copy
from crisprsift.detection.options import LONGEST_REPEAT

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
Index: Any = cython.typedef(cython.Py_ssize_t)
Real: Any = cython.typedef(cython.double)

# A repeat's column is conserved, variable or as good as random. A conserved one changes at the array's
# own rate, within these bounds; the other two are this much less likely, in natural logs.
_LEAST_CHANGE = cython.declare(Real, 0.0015)
_MOST_CHANGE = cython.declare(Real, 0.03)
_VARIABLE_CHANGE = cython.declare(Real, 0.25)
_VARIABLE_PRIOR = cython.declare(Real, -4.0)
_RANDOM_PRIOR = cython.declare(Real, -4.5)
# Each added column costs this, so that a chance agreement among few copies doesn't lengthen the repeat.
_COLUMN_COST = cython.declare(Real, 0.3)
_MAX_SCORE_DROP = cython.declare(Real, 14.0)
# Some systems pick spacers with a motif near one end, so one conserved column reaches over two others at most.
_MAX_COLUMN_DEFICIT = cython.declare(Index, 1)

# In a short array a copy or two may have decayed at this end, and the others go on without them. That costs
# more than one column can gain, and less for a copy that has changes elsewhere too.
_SHORT_ARRAY = cython.declare(Index, 12)
_VERY_SHORT_ARRAY = cython.declare(Index, 6)
_DECAYED_END_COST = cython.declare(Real, 5.5)
_DECAYED_COPY_COST = cython.declare(Real, 3.6)
# An array decays from its end, so an end copy costs this much less if it has changes and three others
# outvote it, or at its outer side if four do.
_END_COPY_DISCOUNT = cython.declare(Real, 2.2)

# More copies than this add nothing but time.
_MAX_VOTERS = cython.declare(Index, 64)
_MAX_REACH = cython.declare(Index, LONGEST_REPEAT + 4)
# A seed's middle is repeat, whatever its copies say.
_SURE_COLUMNS = cython.declare(Index, 4)
_BACKGROUND_MARGIN = cython.declare(Index, 200)

# In this order, odd codes are the strong bases. Any other letter is counted apart.
_CODES = cython.declare(cython.uchar[256])
_CODES[:] = [b"ACTG".find(byte) % 5 for byte in range(256)]


@cython.final
@cython.cclass
class Columns:
    """The copies of a repeat, aligned by their starts for the left half and by their ends for the right."""

    _bases: Text
    _copies: list[Copy]
    _length: Index
    _by_likelihood: cython.bint
    _direction: Index
    _agreement: Real
    _n_voters: Index
    _origins: cython.Py_ssize_t[64]
    _decay_costs: cython.double[64]
    _counts: cython.int[5]
    # For a weak, then a strong base: a column's log odds, and each copy's in a conserved or variable one.
    _odds: cython.double[10]

    def __init__(self, contig: Text, copies: list[Copy], length: Index, by_likelihood: cython.bint) -> None:
        self._bases = contig
        self._copies = copies[:: len(copies) // _MAX_VOTERS + 1]
        self._length = length
        self._by_likelihood = by_likelihood
        errors = [copy[2] for copy in self._copies]
        change: Real = (sum(errors) - max(errors) + 0.25) / (len(errors) * length)
        change = min(max(change, _LEAST_CHANGE), _MOST_CHANGE)
        gc: Real = _gc_content(contig, copies[0][0], copies[min(len(copies) - 1, 8)][1])
        is_strong: Index
        for is_strong in range(2):
            share: Real = (gc if is_strong else 1 - gc) / 2
            odds: cython.p_double = cython.address(self._odds[5 * is_strong])
            odds[0] = log(share) - _COLUMN_COST
            odds[1], odds[2] = log((1 - change) / share), log(change / (1 - share))
            odds[3], odds[4] = log((1 - _VARIABLE_CHANGE) / share), log(_VARIABLE_CHANGE / (1 - share))

    def extend_repeat(self, direction: Index, agreement: Real) -> bytes:
        """The consensus from the repeat's middle to its left (-1) or right (1) end."""
        self._direction, self._agreement = direction, agreement
        self._choose_voters()
        reach: Index = self._reach_without_decayed(self._reach(0, -1, -1)[1])
        consensus = bytearray(reach)
        column: Index
        for column in range(reach):
            consensus[column] = b"ACTG"[self._count(column, -1, -1)]
        return bytes(consensus)

    @cython.cfunc
    def _choose_voters(self) -> cython.void:
        """A copy beside a spacer that is already counted would vote for that spacer, so it doesn't vote."""
        index: Index
        start: Index
        end: Index
        errors: Index
        spacers = set()
        half: Index = self._length // 2
        self._n_voters = 0
        for index in range(len(self._copies)):
            start, end, errors = self._copies[index]
            if self._by_likelihood and 0 <= index + self._direction < len(self._copies):
                neighbour = self._copies[index + self._direction]
                if self._direction > 0:
                    spacer = _hash(self._bases, end, min(neighbour[0], end + _MAX_REACH))
                else:
                    spacer = _hash(self._bases, max(neighbour[1], start - _MAX_REACH), start)
                if spacer in spacers:
                    continue
                spacers.add(spacer)
            self._origins[self._n_voters] = (
                end - self._length + half if self._direction > 0 else start + half - 1
            )
            self._decay_costs[self._n_voters] = _DECAYED_COPY_COST if errors >= 2 else _DECAYED_END_COST
            is_outermost = not 0 <= index + self._direction < len(self._copies)
            is_decayed_end = index in (0, len(self._copies) - 1) and errors >= 2
            if (is_outermost and len(self._copies) > 4) or (is_decayed_end and len(self._copies) > 3):
                self._decay_costs[self._n_voters] -= _END_COPY_DISCOUNT
            self._n_voters += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _reach_without_decayed(self, reach: Index) -> Index:
        if not (self._by_likelihood and self._n_voters <= _SHORT_ARRAY):
            return reach
        one: Index
        other: Index
        gain: Real
        further: Index
        best_gain: Real = 0
        best: Index = reach
        for one in range(self._n_voters if self._n_voters >= 3 else 0):
            for other in range(-1, one if 4 <= self._n_voters <= _VERY_SHORT_ARRAY else 0):
                gain, further = self._reach(reach, one, other)
                gain -= self._decay_costs[one] + (self._decay_costs[other] if other >= 0 else 0)
                if gain > best_gain:
                    best_gain, best = gain, further
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def _reach(self, first: Index, left_out: Index, also_left_out: Index) -> tuple[Real, Index]:
        """The best log odds of taking the columns from `first` on as repeat, not spacer, and where they end."""
        column: Index
        reach: Index = first
        deficit: Index = 0
        score: Real = 0
        best: Real = 0
        for column in range(first, _MAX_REACH):
            base: cython.int = self._count(column, left_out, also_left_out)
            same: Index = self._counts[base]
            other: Index = self._counts[0] + self._counts[1] + self._counts[2] + self._counts[3] - same
            agrees: cython.bint = same >= 2 and same >= self._agreement * (same + other)
            if not self._by_likelihood:
                if not agrees and column >= _SURE_COLUMNS:
                    break
                reach = column + 1
                continue
            odds: cython.p_double = cython.address(self._odds[5 * (base & 1)])
            conserved: Real = odds[0] + same * odds[1] + other * odds[2]
            variable: Real = odds[0] + same * odds[3] + other * odds[4] + _VARIABLE_PRIOR
            score += max(conserved, variable, _RANDOM_PRIOR)
            deficit += -1 if agrees else 1
            if agrees and score > best and deficit <= _MAX_COLUMN_DEFICIT:
                best, reach, deficit = score, column + 1, 0
            elif score < best - _MAX_SCORE_DROP:
                break
        return best, reach

    @cython.cfunc
    @cython.exceptval(check=False)
    def _count(self, column: Index, left_out: Index, also_left_out: Index) -> cython.int:
        """Count a column's bases, in the order A, C, T, G, and return the commonest."""
        voter: Index
        code: cython.int
        for code in range(5):
            self._counts[code] = 0
        for voter in range(self._n_voters):
            at: Index = self._origins[voter] + self._direction * column
            if voter != left_out and voter != also_left_out and 0 <= at < self._bases.shape[0]:
                self._counts[_CODES[self._bases[at]]] += 1
        best: cython.int = 0
        for code in range(1, 4):
            if self._counts[code] > self._counts[best]:
                best = code
        return best


@cython.cfunc
@cython.exceptval(check=False)
def _gc_content(bases: Text, start: Index, end: Index) -> Real:
    """Around a stretch, and kept from the extremes at which one base would count for too much."""
    start, end = max(0, start - _BACKGROUND_MARGIN), min(bases.shape[0], end + _BACKGROUND_MARGIN)
    at: Index
    strong: cython.int = 0
    for at in range(start, end):
        strong += (bases[at] | 4) == ord("G")
    return min(max(strong / max(1, end - start), 0.2), 0.8)


@cython.cfunc
@cython.exceptval(check=False)
def _hash(bases: Text, start: Index, end: Index) -> cython.uint:
    at: Index
    state: cython.uint = 0
    for at in range(max(0, start), min(bases.shape[0], end)):
        state = state * 31 + bases[at]
    return state
