"""Where a repeat matches a contig, with mismatches and indels. Bit-parallel, so a repeat is at most 64 nt."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.records import Copy, Index, Profile, Word
from cython.cimports.libc.stdlib import labs
from cython.cimports.libc.string import memset

# A, C, T and G are 0 to 3: odd codes are the strong bases, and a base's complement is its code ^ 2.
LETTERS = b"ACTG"
_UNKNOWN = cython.declare(cython.int, 4)
_OUTSIDE = cython.declare(cython.int, 5)
# Each letter's code, then each one's complement's.
_CODES = cython.declare(cython.uchar[512])
_CODES[:] = [
    LETTERS.index(byte) ^ turn if byte in LETTERS else _UNKNOWN for turn in (0, 2) for byte in range(256)
]


@cython.final
@cython.cclass
class Matcher:
    """One repeat on one strand of a contig. Aimed backwards, it reads both so, and one walk serves both directions."""

    def __init__(self, contig: Any) -> None:
        self._bases = contig
        self.size = self._bases.shape[0]
        self.turn(False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def turn(self, is_turned: cython.bint) -> cython.int:
        """From now on, positions and bases are those of the reverse complement, or not."""
        self.is_turned = is_turned
        self._codes = cython.address(_CODES[256 * is_turned])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, start: Index, count: Index, codes: cython.p_uchar) -> cython.int:
        """The strand's codes, however it is aimed."""
        first: Index = min(max(-start, 0), count)
        stop: Index = max(min(self.size - start, count), first)
        at: Index
        memset(codes, _OUTSIDE, count)
        # In locals, since a store of a byte could change any field.
        table: cython.p_const_uchar = self._codes
        bases: cython.p_const_uchar = cython.address(self._bases[0])
        step: Index = -1 if self.is_turned else 1
        origin: Index = self.size - 1 - start if self.is_turned else start
        for at in range(first, stop):
            codes[at] = table[bases[origin + step * at]]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def profile_at(self, start: Index, length: Index) -> Profile:
        profile = cython.declare(Profile)
        self.read(start, length, profile.codes)
        profile.length, profile.slack = length, 0
        profile.tip_start = profile.tip_end = length // 2
        return profile

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def aim(self, repeat: cython.pointer[cython.const[Profile]], backwards: cython.bint) -> cython.int:
        length: Index = repeat.length
        self.length, self.fixed, self._slack = (
            length,
            length - (repeat.tip_end - repeat.tip_start),
            repeat.slack,
        )
        self._near_arm = length - repeat.tip_end if backwards else repeat.tip_start
        self._tip_columns = ((cython.cast(Word, 1) << length - self.fixed) - 1) << self._near_arm
        self._origin = self.size - 1 if backwards != self.is_turned else 0
        self._direction = -1 if backwards != self.is_turned else 1
        self._columns = [0, 0, 0, 0, 0, 0]
        self._columns_reversed = [0, 0, 0, 0, 0, 0]
        column: Index
        code: cython.int
        one: Word = 1
        for column in range(length):
            code = repeat.codes[length - 1 - column if backwards else column]
            if code < _UNKNOWN:
                self._columns[code] |= one << column
                self._columns_reversed[code] |= one << (length - 1 - column)
        for code in range(4 if self._tip_columns else 0):
            self._columns[code] |= self._tip_columns
            self._columns_reversed[code] |= self._tip_columns >> self._near_arm << self.fixed - self._near_arm
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.inline
    def _code(self, at: Index) -> cython.int:
        if 0 <= at < self.size:
            return self._codes[self._bases[self._origin + self._direction * at]]
        return _OUTSIDE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mismatches(self, start: Index, columns: Index) -> Index:
        """Among the repeat's first `columns`, laid from `start`. An unknown base counts as one."""
        column: Index
        count: Index = columns
        for column in range(columns):
            count -= (self._columns[self._code(start + column)] >> column) & 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unknown(self, start: Index, end: Index) -> Index:
        at: Index
        count: Index = 0
        for at in range(start, end):
            count += self._code(at) == _UNKNOWN
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def first_copy(self, start: Index, stop: Index, max_edits: Index, gap_gain: cython.double) -> Copy:
        """The nearest copy within `max_edits` that lies between `start` and `stop`.

        It is laid without gaps, unless that gives over `gap_gain` times as many differences.
        """
        stop = min(stop, self.size)
        straight: Copy
        if self._slack:
            straight = self._lay(start, stop - self.length, start, max_edits)
            if 0 <= straight.errors <= max_edits and straight.end <= stop:
                return straight
        found: Copy = self._search(self._columns, start, stop, 1, max_edits)
        if found.errors > max_edits:
            return Copy(0, 0, -1)
        end: Index = found.end + 1
        level: Index = end - self.length
        if found.errors == 0:
            return Copy(level, end, 0)
        straight = self.best_straight(
            max(start, level - found.errors), min(stop - self.length, level + found.errors), level
        )
        if 0 <= straight.errors <= gap_gain * found.errors and straight.end <= stop:
            return straight
        limit: Index = max(start, level - 1 - found.errors) - 1
        return Copy(
            self._search(self._columns_reversed, found.end, limit, -1, found.errors).end, end, found.errors
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_straight(self, first: Index, last: Index, expected: Index) -> Copy:
        """The best copy without gaps that starts from `first` to `last`; of equals, the nearest to `expected`."""
        return self._lay(first, last, expected, -1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _lay(self, first: Index, last: Index, expected: Index, enough: Index) -> Copy:
        """Likewise, with a tip as long as fits best. One within `enough` mismatches ends the search."""
        best: Copy = Copy(0, 0, -1)
        best_rank: Index = 1 << 30
        every: Word = ~cython.cast(Word, 0)
        near_mask: Word = ~(every << self._near_arm)
        top: Index = self.length - 1
        # The window of the contig slides on by one shift: each base's two bits, and whether it is known.
        low: Word = 0
        high: Word = 0
        known: Word = 0
        its_low: Word = self._columns[1] | self._columns[3]
        its_high: Word = self._columns[2] | self._columns[3]
        its_known: Word = self._columns[0] | its_low | its_high
        # The columns that match, for the last 16 places.
        matches = cython.declare(cython.ulonglong[16])
        shortest: Index = max(-self._slack, self.fixed - 1 - self.length)
        at: Index
        longer: Index
        last = min(last, self.size - self.length - shortest)
        for at in range(first + shortest - self.length + 1, last + self._slack + 1):
            code: Word = self._code(at + self.length - 1)
            low = low >> 1 | (code & 1) << top
            high = high >> 1 | (code >> 1 & 1) << top
            known = known >> 1 | (~code >> 2 & 1) << top
            matches[at & 15] = ~(low ^ its_low | high ^ its_high) & known & its_known
            start: Index = at - self._slack
            if start < first:
                continue
            if 0 <= best.errors <= enough and start > best.start + self.length // 2:
                break
            near: Word = matches[start & 15] & near_mask
            if self._slack and 0 <= (best.errors if enough < 0 else enough) < self._near_arm - _count_bits(
                near
            ):
                continue
            for longer in range(shortest, min(self._slack, self.size - self.length - start) + 1):
                far: Word = matches[(start + longer) & 15] & ~near_mask | self._tip_columns
                count: Index = self.length - _count_bits(near | far)
                rank: Index = (count * 16 + labs(longer)) * 4096 + labs(start - expected)
                if rank < best_rank:
                    best, best_rank = Copy(start, start + self.length + longer, count), rank
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _search(
        self, columns: cython.pointer[Word], at: Index, stop: Index, step: Index, max_edits: Index
    ) -> Copy:
        """As `end` and `errors`, the last base and edits of the first match within `max_edits` (Myers 1999).

        Of ends that match equally well the farthest wins, which reads a changed last base as a mismatch.
        """
        top: Index = self.length - 1
        rises: Word = ~cython.cast(Word, 0)
        falls: Word = 0
        edits: Index = self.length
        best: Index = max_edits + 1
        best_at: Index = -1
        while (stop - at) * step > 0:
            equal: Word = columns[self._code(at)]
            diagonal: Word = (((equal & rises) + rises) ^ rises) | equal | falls
            up: Word = falls | ~(diagonal | rises)
            down: Word = rises & diagonal
            edits += cython.cast(Index, (up >> top) & 1) - cython.cast(Index, (down >> top) & 1)
            rises = (down << 1) | ~(diagonal | (up << 1))
            falls = (up << 1) & diagonal
            if edits < best or (edits == best <= max_edits and labs(at - best_at) == 1):
                best, best_at = edits, at
            if best == 0 or (best <= max_edits and labs(at - best_at) > best):
                break
            at += step
        return Copy(0, best_at, best)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def _count_bits(word: Word) -> Index:
    every: Word = ~cython.cast(Word, 0)
    word -= (word >> 1) & every // 3
    word = (word & every // 5) + ((word >> 2) & every // 5)
    return (((word + (word >> 4)) & every // 17) * (every // 255)) >> 56
