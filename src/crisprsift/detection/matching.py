"""Where a repeat matches a contig, with mismatches and indels. Bit-parallel, so a repeat is at most 64 nt."""

from typing import Any

import cython
from cython.cimports.crisprsift.detection.records import Copy, Index, Word
from cython.cimports.libc.stdlib import labs

# A, C, G and T are 0 to 3.
_UNKNOWN = cython.declare(cython.int, 4)
_CODES = cython.declare(cython.uchar[256])
_CODES[:] = [b"ACGT".index(byte) if byte in b"ACGT" else _UNKNOWN for byte in range(256)]


@cython.final
@cython.cclass
class Matcher:
    """One repeat on one contig, both read backwards if `backwards`, so that one walk serves both directions."""

    def __init__(self, contig: Any) -> None:
        self.bases = contig
        self.size = self.bases.shape[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def aim(self, repeat: cython.p_const_uchar, length: Index, backwards: cython.bint) -> cython.int:
        self.length = length
        self._origin = self.size - 1 if backwards else 0
        self._direction = -1 if backwards else 1
        self._columns = [0, 0, 0, 0, 0]
        self._columns_reversed = [0, 0, 0, 0, 0]
        column: Index
        one: Word = 1
        for column in range(length):
            code: cython.int = _CODES[repeat[length - 1 - column if backwards else column]]
            if code != _UNKNOWN:
                self._columns[code] |= one << column
                self._columns_reversed[code] |= one << (length - 1 - column)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    @cython.inline
    def _code(self, at: Index) -> cython.int:
        return _CODES[self.bases[self._origin + self._direction * at]] if 0 <= at < self.size else _UNKNOWN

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
        found: Copy = self._search(self._columns, start, stop, 1, max_edits)
        if found.errors > max_edits:
            return Copy(0, 0, -1)
        end: Index = found.end + 1
        level: Index = end - self.length
        if found.errors == 0:
            return Copy(level, end, 0)
        straight: Copy = self.best_straight(
            max(start, level - found.errors), min(stop - self.length, level + found.errors), level
        )
        if 0 <= straight.errors <= gap_gain * found.errors:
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
        start: Index
        best_start: Index = -1
        best: Index = self.length + 1
        # The window of the contig, as a word for each base, slides on by one shift.
        windows = cython.declare(cython.ulonglong[5], [0, 0, 0, 0, 0])
        newest: Word = cython.cast(Word, 1) << (self.length - 1)
        code: cython.int
        for start in range(first - self.length + 1, min(last, self.size - self.length) + 1):
            for code in range(4):
                windows[code] >>= 1
            windows[self._code(start + self.length - 1)] |= newest
            if start < first:
                continue
            matches: Word = 0
            for code in range(4):
                matches |= windows[code] & self._columns[code]
            count: Index = self.length - _count_bits(matches)
            if count < best or (count == best and labs(start - expected) < labs(best_start - expected)):
                best_start, best = start, count
        return Copy(best_start, best_start + self.length, -1 if best_start < 0 else best)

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
