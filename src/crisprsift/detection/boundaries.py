"""Where a repeat ends and its spacers begin, read from the columns of its aligned copies."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.records import Copy, Index
from cython.cimports.libc.math import log

from crisprsift.detection.options import LONGEST_REPEAT

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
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

    def __init__(self, contig: Any, by_likelihood: bool) -> None:
        self._bases = contig
        self._by_likelihood = by_likelihood

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def align(self, copies: cython.pointer[cython.const[Copy]], count: Index, length: Index) -> cython.int:
        stride: Index = count // _MAX_VOTERS + 1
        index: Index
        total: Index = 0
        worst: Index = 0
        self._length = length
        self._n_copies = (count - 1) // stride + 1
        for index in range(self._n_copies):
            self._copies[index] = copies[index * stride]
            total += self._copies[index].errors
            worst = max(worst, self._copies[index].errors)
        change: Real = (total - worst + 0.25) / (self._n_copies * length)
        change = min(max(change, _LEAST_CHANGE), _MOST_CHANGE)
        gc: Real = _gc_content(self._bases, copies[0].start, copies[min(count - 1, 8)].end)
        is_strong: Index
        for is_strong in range(2):
            share: Real = (gc if is_strong else 1 - gc) / 2
            odds: cython.p_double = cython.address(self._odds[5 * is_strong])
            odds[0] = log(share) - _COLUMN_COST
            odds[1], odds[2] = log((1 - change) / share), log(change / (1 - share))
            odds[3], odds[4] = log((1 - _VARIABLE_CHANGE) / share), log(_VARIABLE_CHANGE / (1 - share))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extend_repeat(self, direction: Index, agreement: cython.double, middle: cython.p_uchar) -> Index:
        """Write the consensus from `middle` to the repeat's left (-1) or right (1) end, and return its length."""
        self._direction, self._agreement, self._n_counted = direction, agreement, 0
        self._choose_voters()
        reach: Index = 0
        self._gain(cython.address(reach), -1, -1)
        reach = self._reach_without_decayed(reach)
        letters: cython.p_const_char = b"ACTG"
        column: Index
        for column in range(reach):
            middle[direction * column] = letters[self._count(column, -1, -1)]
        return reach

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _choose_voters(self) -> cython.int:
        """A copy beside a spacer that is already counted would vote for that spacer, so it doesn't vote."""
        spacers = cython.declare(cython.uint[64])
        n_spacers: Index = 0
        index: Index
        half: Index = self._length // 2
        self._n_voters = 0
        for index in range(self._n_copies):
            copy: Copy = self._copies[index]
            is_outermost: cython.bint = not 0 <= index + self._direction < self._n_copies
            if self._by_likelihood and not is_outermost:
                spacers[n_spacers] = _spacer_hash(self._bases, copy, self._copies[index + self._direction])
                seen: Index = 0
                while spacers[seen] != spacers[n_spacers]:
                    seen += 1
                if seen < n_spacers:
                    continue
                n_spacers += 1
            cost: Real = _DECAYED_COPY_COST if copy.errors >= 2 else _DECAYED_END_COST
            is_decayed_end: cython.bint = (index == 0 or index == self._n_copies - 1) and copy.errors >= 2
            if (is_outermost and self._n_copies > 4) or (is_decayed_end and self._n_copies > 3):
                cost -= _END_COPY_DISCOUNT
            self._origins[self._n_voters] = (
                copy.end - self._length + half if self._direction > 0 else copy.start + half - 1
            )
            self._decay_costs[self._n_voters] = cost
            self._n_voters += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _reach_without_decayed(self, reach: Index) -> Index:
        if not (self._by_likelihood and self._n_voters <= _SHORT_ARRAY):
            return reach
        one: Index
        other: Index
        best_gain: Real = 0
        best: Index = reach
        for one in range(self._n_voters if self._n_voters >= 3 else 0):
            for other in range(-1, one if 4 <= self._n_voters <= _VERY_SHORT_ARRAY else 0):
                further: Index = reach
                gain: Real = self._gain(cython.address(further), one, other)
                gain -= self._decay_costs[one] + (self._decay_costs[other] if other >= 0 else 0)
                if gain > best_gain:
                    best_gain, best = gain, further
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _gain(self, reach: cython.pointer[Index], left_out: Index, also_left_out: Index) -> cython.double:
        """The best log odds of taking more columns as repeat, not spacer. Moves `reach` to where they end."""
        column: Index
        first: Index = reach[0]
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
                reach[0] = column + 1
                continue
            odds: cython.p_double = cython.address(self._odds[5 * (base & 1)])
            conserved: Real = odds[0] + same * odds[1] + other * odds[2]
            variable: Real = odds[0] + same * odds[3] + other * odds[4] + _VARIABLE_PRIOR
            score += max(conserved, variable, _RANDOM_PRIOR)
            deficit += -1 if agrees else 1
            if agrees and score > best and deficit <= _MAX_COLUMN_DEFICIT:
                best, reach[0], deficit = score, column + 1, 0
            elif score < best - _MAX_SCORE_DROP:
                break
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count(self, column: Index, left_out: Index, also_left_out: Index) -> cython.int:
        """Count a column's bases, in the order A, C, T, G, and return the commonest."""
        voter: Index
        code: cython.int
        # Each column is tallied once, however many copies are then left out in turn.
        while self._n_counted <= column:
            for code in range(5):
                self._tallies[self._n_counted][code] = 0
            for voter in range(self._n_voters):
                self._tallies[self._n_counted][self._vote(voter, self._n_counted)] += 1
            self._n_counted += 1
        for code in range(5):
            self._counts[code] = self._tallies[column][code]
        if left_out >= 0:
            self._counts[self._vote(left_out, column)] -= 1
        if also_left_out >= 0:
            self._counts[self._vote(also_left_out, column)] -= 1
        best: cython.int = 0
        for code in range(1, 4):
            if self._counts[code] > self._counts[best]:
                best = code
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.inline
    def _vote(self, voter: Index, column: Index) -> cython.int:
        at: Index = self._origins[voter] + self._direction * column
        return _CODES[self._bases[at]] if 0 <= at < self._bases.shape[0] else 4


@cython.cfunc
@cython.nogil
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
@cython.nogil
@cython.exceptval(check=False)
def _spacer_hash(bases: Text, copy: Copy, neighbour: Copy) -> cython.uint:
    start: Index = copy.end if neighbour.start > copy.start else max(neighbour.end, copy.start - _MAX_REACH)
    end: Index = min(neighbour.start, copy.end + _MAX_REACH) if neighbour.start > copy.start else copy.start
    at: Index
    state: cython.uint = 0
    for at in range(max(0, start), min(bases.shape[0], end)):
        state = state * 31 + bases[at]
    return state
