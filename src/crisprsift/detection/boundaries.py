"""Where a repeat ends and its spacers begin, read from the columns of its aligned copies."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.matching import Matcher
from cython.cimports.crisprsift.detection.records import Copy, Index
from cython.cimports.libc.math import log

from crisprsift.detection.known_ends import END_WORD, bundled_ends
from crisprsift.detection.options import LONGEST_REPEAT, DetectionOptions

Real: Any = cython.typedef(cython.double)

# A repeat's column is conserved, variable or as good as random. A conserved one changes at the array's
# own rate, within these bounds; the other two are this much less likely, in natural logs.
_LEAST_CHANGE = cython.declare(Real, 0.0015)
_MOST_CHANGE = cython.declare(Real, 0.03)
_VARIABLE_CHANGE = cython.declare(Real, 0.25)
_VARIABLE_PRIOR = cython.declare(Real, -4.0)
_RANDOM_PRIOR = cython.declare(Real, -4.5)
# Each added column costs this, so that a chance agreement among few copies doesn't lengthen the repeat.
_COLUMN_COST = cython.declare(Real, 0.45)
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
_END_COPY_DISCOUNT = cython.declare(Real, 1.5)

_DUPLICATE_LENGTH = cython.declare(Index, 12)

# More copies than this add nothing but time.
_MAX_VOTERS = cython.declare(Index, 64)
_MAX_REACH = cython.declare(Index, LONGEST_REPEAT + 4)
# A seed's middle is repeat, whatever its copies say.
_SURE_COLUMNS = cython.declare(Index, 4)

# Past a copy's ends in its row: a reach, and no copy is longer than the rest of the row.
_MARGIN = cython.declare(Index, 72)
_LONGEST_COPY = cython.declare(Index, 88)

# An end moves this far at most, inwards and outwards, to where known repeats end. That end gains this many
# times the log of their number over a floor: the values that gave most pieces of long arrays their spacers.
_FAMILY_INWARDS = cython.declare(Index, 4)
_FAMILY_OUTWARDS = cython.declare(Index, 9)
_FAMILY_WEIGHT = cython.declare(Real, 3)
_FAMILY_FLOOR = cython.declare(Real, 0.3)
# For known repeats whose last base these copies seldom have.
_UNSEEN_SHARE = cython.declare(Real, 0.3)
# However many copies there are, a column that varies could be the repeat's or a bias of the spacers' ends.
_MOST_FOR_VARIABLE = cython.declare(Real, 2)
_END_WORD = cython.declare(Index, END_WORD)


@cython.final
@cython.cclass
class Columns:
    """Up to 64 copies of a repeat, aligned by their starts to find its left end, and by their ends for its right."""

    def __init__(self, matcher: Matcher, options: DetectionOptions) -> None:
        self._matcher = matcher
        self._by_likelihood = options.extension == "likelihood"
        self._known_ends = bundled_ends() if options.known_ends else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, copies: cython.pointer[cython.const[Copy]], count: Index) -> cython.int:
        """Choose among an array's copies, and set the odds by how much they change and what lies around them."""
        stride: Index = count // _MAX_VOTERS + 1
        index: Index
        at: Index
        total: Index = 0
        worst: Index = 0
        bases: Index = 0
        self.count = (count - 1) // stride + 1
        for index in range(self.count):
            self.copies[index] = copies[index * stride]
            total += self.copies[index].errors
            worst = max(worst, self.copies[index].errors)
            bases += self.copies[index].end - self.copies[index].start
        self.load()
        change: Real = min(max((total - worst + 0.25) / bases, _LEAST_CHANGE), _MOST_CHANGE)
        # The bases between and beside the copies, as if ten more of each kind had been seen.
        strong: Index = 10
        known: Index = 20
        for index in range(self.count):
            after: Index = self._gap(index, 1)
            for at in range(-_MARGIN if index == 0 else 0, after):
                code: cython.int = self._rows[index][_MARGIN + at + _length(self.copies[index]) * (at >= 0)]
                known += code < 4
                strong += code & 1 & (code < 4)
        # Kept from where one base would count for too much.
        gc: Real = min(max(strong / known, 0.2), 0.8)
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
    def load(self) -> cython.int:
        """Read the rows, after the copies have moved."""
        index: Index
        for index in range(self.count):
            copy: cython.pointer[Copy] = cython.address(self.copies[index])
            copy.end = copy.start + _length(self.copies[index])
            self._matcher.read(copy.start - _MARGIN, 2 * _MARGIN + copy.end - copy.start, self._rows[index])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _gap(self, index: Index, direction: Index) -> Index:
        """How much of a copy's margin on that side is spacer or flank."""
        if not 0 <= index + direction < self.count:
            return _MARGIN
        left: Index = min(index, index + direction)
        return min(self.copies[left + 1].start - self.copies[left].end, _MARGIN)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, index: Index) -> cython.p_const_uchar:
        """A copy's codes. Those of its surroundings lie before and after."""
        return cython.address(self._rows[index][_MARGIN])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extend(self, direction: Index, arm: Index, agreement: cython.double, codes: cython.p_uchar) -> Index:
        """From `arm` bases inside the copies' left (-1) or right (1) ends, how far the repeat reaches that way.

        The consensus is written from `codes` on, in that direction.
        """
        self._agreement = agreement
        self._face(direction, arm)
        reach: Index = 0
        self._gain(cython.address(reach), -1, -1)
        reach = self._reach_of_family(self._reach_without_decayed(reach))
        column: Index
        for column in range(reach):
            codes[direction * column] = self._count(column, -1, -1)
        return reach

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _face(self, direction: Index, arm: Index) -> cython.int:
        """A copy beside a spacer that is already counted would vote for that spacer, so it doesn't vote."""
        spacers = cython.declare(cython.uint[64])
        n_spacers: Index = 0
        index: Index
        at: Index
        self._direction, self._n_counted, self._n_voters = direction, 0, 0
        for index in range(self.count):
            copy: Copy = self.copies[index]
            edge: Index = _MARGIN + copy.end - copy.start if direction > 0 else _MARGIN - 1
            is_outermost: cython.bint = not 0 <= index + direction < self.count
            if self._by_likelihood and not is_outermost:
                spacers[n_spacers] = 0
                for at in range(self._gap(index, direction)):
                    spacers[n_spacers] = (
                        spacers[n_spacers] * 31 + self._rows[index][edge + direction * at] + 1
                    )
                seen: Index = 0
                while spacers[seen] != spacers[n_spacers]:
                    seen += 1
                if seen < n_spacers:
                    continue
                n_spacers += 1
            elif self._by_likelihood and self._ends_in_a_duplicate(index):
                continue
            cost: Real = _DECAYED_COPY_COST if copy.errors >= 2 else _DECAYED_END_COST
            is_decayed_end: cython.bint = (index == 0 or index == self.count - 1) and copy.errors >= 2
            if (is_outermost and self.count > 4) or (is_decayed_end and self.count > 3):
                cost -= _END_COPY_DISCOUNT
            self._voters[self._n_voters] = index
            self._origins[self._n_voters] = edge - direction * min(arm, copy.end - copy.start)
            self._decay_costs[self._n_voters] = cost
            self._n_voters += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _ends_in_a_duplicate(self, outermost: Index) -> cython.bint:
        """Whether what lies beyond the outermost copy, as far as the contig shows, is another copy's spacer."""
        own: cython.p_const_uchar = self._beside(outermost)
        index: Index
        for index in range(self.count):
            other: cython.p_const_uchar = self._beside(index)
            gap: Index = self._gap(index, self._direction)
            same: Index = 0
            while same < gap and own[self._direction * same] == other[self._direction * same]:
                same += 1
            if (
                index != outermost
                and same >= _DUPLICATE_LENGTH
                and (same == gap or own[self._direction * same] > 4)
            ):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _beside(self, index: Index) -> cython.p_const_uchar:
        """The first code past a copy's end, on the side that is faced."""
        return self.row(index) + (
            self.copies[index].end - self.copies[index].start if self._direction > 0 else -1
        )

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
    def _reach_of_family(self, reach: Index) -> Index:
        """A few copies, or a last column that varies, leave an end in doubt. Known repeats settle it."""
        if not self.is_settling or self._known_ends is None or not 0 < reach < _MAX_REACH - _FAMILY_OUTWARDS:
            return reach
        best: Index = reach
        best_score: Real = self._family_score(cython.address(best), -1)
        voter: Index
        # Without an end copy, which may have decayed.
        for voter in range(self._n_voters if 3 <= self._n_voters <= _VERY_SHORT_ARRAY else 0):
            if voter == 0 or voter == self._n_voters - 1:
                other: Index = reach
                score: Real = self._family_score(cython.address(other), voter) - self._decay_costs[voter]
                if score > best_score:
                    best_score, best = score, other
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _family_score(self, reach: cython.pointer[Index], left_out: Index) -> cython.double:
        """The best that an end scores by known repeats, less what the columns say against it. Moves `reach` there."""
        own: Index = reach[0]
        first: Index = max(_END_WORD, own - _FAMILY_INWARDS)
        complement: cython.int = 1 - self._direction
        mask: Index = (1 << 2 * _END_WORD) - 1
        word: Index = 0
        score: Real = 0
        at_own: Real = 0
        best: Real = -1e9
        column: Index
        code: cython.int
        for column in range(min(first - _END_WORD, own - 1), own + _FAMILY_OUTWARDS):
            base: cython.int = self._count(column, left_out, -1)
            voters: Index = self._counts[0] + self._counts[1] + self._counts[2] + self._counts[3]
            known: Real = 0
            for code in range(4 if column + 1 >= first else 0):
                share: Real = 1 if code == base or 4 * self._counts[code] > voters else _UNSEEN_SHARE
                known += share * self._known_ends.count((word << 2 | code ^ complement) & mask)
            word = word << 2 | base ^ complement
            odds: Real = self._column_odds(base)
            if 10 * self._counts[base] < 9 * voters:
                odds = min(odds, _MOST_FOR_VARIABLE)
            # The copies' own verdict stands unless the family speaks against it.
            score += max(odds, 0.01) if column < own else min(odds, -0.01)
            if column + 1 == own:
                at_own = score
            if known or column + 1 == own:
                total: Real = score + (_FAMILY_WEIGHT * log(1 + known / _FAMILY_FLOOR) if known else 0)
                if total > best:
                    best, reach[0] = total, column + 1
        return best - at_own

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
            score += self._column_odds(base)
            deficit += -1 if agrees else 1
            if agrees and score > best and deficit <= _MAX_COLUMN_DEFICIT:
                best, reach[0], deficit = score, column + 1, 0
            elif score < best - _MAX_SCORE_DROP:
                break
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _column_odds(self, base: cython.int) -> cython.double:
        """Of the column last counted, whose commonest base this is."""
        same: Index = self._counts[base]
        other: Index = self._counts[0] + self._counts[1] + self._counts[2] + self._counts[3] - same
        odds: cython.p_double = cython.address(self._odds[5 * (base & 1)])
        conserved: Real = odds[0] + same * odds[1] + other * odds[2]
        variable: Real = odds[0] + same * odds[3] + other * odds[4] + _VARIABLE_PRIOR
        return max(conserved, variable, _RANDOM_PRIOR)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count(self, column: Index, left_out: Index, also_left_out: Index) -> cython.int:
        """Count a column's bases, in the order A, C, T, G, and return the commonest."""
        voter: Index
        code: cython.int
        # Each column is tallied once, however many copies are then left out in turn.
        while self._n_counted <= column:
            # Summed in one register, a byte for each code.
            packed: cython.ulonglong = 0
            for voter in range(self._n_voters):
                packed += cython.cast(cython.ulonglong, 1) << 8 * self._vote(voter, self._n_counted)
            for code in range(6):
                self._tallies[self._n_counted][code] = packed >> 8 * code & 255
            self._n_counted += 1
        for code in range(6):
            self._counts[code] = self._tallies[column][code]
        if left_out >= 0:
            self._counts[self._vote(left_out, column)] -= 1
        if also_left_out >= 0:
            self._counts[self._vote(also_left_out, column)] -= 1
        # Without a branch. Of equals, the first wins.
        best: Index = 0
        for code in range(4):
            best = max(best, self._counts[code] << 2 | 3 - code)
        return 3 - (best & 3)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.inline
    def _vote(self, voter: Index, column: Index) -> cython.int:
        return self._rows[self._voters[voter]][self._origins[voter] + self._direction * column]


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def _length(copy: Copy) -> Index:
    return min(max(copy.end - copy.start, 1), _LONGEST_COPY)
