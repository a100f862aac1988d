"""Where a repeat matches a contig, with mismatches and indels. Bit-parallel, so a repeat is at most 64 nt."""

from typing import Any

import cython

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
Index: Any = cython.typedef(cython.Py_ssize_t)
Word: Any = cython.typedef(cython.ulonglong)

# Start, end (0-based, half-open) and differences from the repeat. A partial copy reaches past the contig.
Copy = tuple[int, int, int]

# A, C, G and T are 0 to 3.
UNKNOWN = 4
_UNKNOWN = cython.declare(cython.int, UNKNOWN)
_CODES = cython.declare(cython.uchar[256])
_CODES[:] = [b"ACGT".index(byte) if byte in b"ACGT" else UNKNOWN for byte in range(256)]


@cython.final
@cython.cclass
class Matcher:
    """One repeat on one contig, both read backwards if `backwards`, so that one walk serves both directions."""

    size = cython.declare(Index, visibility="readonly")
    length = cython.declare(Index, visibility="readonly")
    _bases: Text
    _origin: Index
    _direction: Index
    _columns: cython.ulonglong[5]
    _columns_reversed: cython.ulonglong[5]

    def __init__(self, contig: Text, repeat: bytes, backwards: cython.bint = False) -> None:
        self._bases = contig
        self.size = contig.shape[0]
        self.length = len(repeat)
        self._origin = self.size - 1 if backwards else 0
        self._direction = -1 if backwards else 1
        column: Index
        one: Word = 1
        for column in range(self.length):
            code: cython.int = _CODES[
                cython.cast(cython.uchar, repeat[self.length - 1 - column if backwards else column])
            ]
            if code != _UNKNOWN:
                self._columns[code] |= one << column
                self._columns_reversed[code] |= one << (self.length - 1 - column)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _code(self, at: Index) -> cython.int:
        return _CODES[self._bases[self._origin + self._direction * at]] if 0 <= at < self.size else _UNKNOWN

    @cython.ccall
    def mismatches(self, start: Index, columns: Index) -> Index:
        """Among the repeat's first `columns`, laid from `start`. An unknown base counts as one."""
        column: Index
        count: Index = columns
        for column in range(columns):
            count -= (self._columns[self._code(start + column)] >> column) & 1
        return count

    def unknown(self, start: Index, end: Index) -> Index:
        at: Index
        count: Index = 0
        for at in range(start, end):
            count += self._code(at) == _UNKNOWN
        return count

    def first_copy(self, start: Index, stop: Index, max_edits: Index, gap_gain: cython.double) -> Copy | None:
        """The nearest copy within `max_edits` that lies between `start` and `stop`.

        It is laid without gaps, unless that gives over `gap_gain` times as many differences.
        """
        stop = min(stop, self.size)
        first: Index
        last: Index
        edits: Index
        last, edits = self._search(self._columns, start, stop, 1, max_edits)
        if edits > max_edits:
            return None
        if edits == 0:
            return last + 1 - self.length, last + 1, 0
        straight = self.best_straight(
            max(start, last + 1 - self.length - edits),
            min(stop - self.length, last + 1 - self.length + edits),
            last + 1 - self.length,
        )
        if straight is not None and straight[2] <= gap_gain * edits:
            return straight
        first, _ = self._search(
            self._columns_reversed, last, max(start, last - self.length - edits) - 1, -1, edits
        )
        return first, last + 1, edits

    @cython.ccall
    def best_straight(self, first: Index, last: Index, expected: Index) -> Copy | None:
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
            if count < best or (count == best and abs(start - expected) < abs(best_start - expected)):
                best_start, best = start, count
        return None if best_start < 0 else (best_start, best_start + self.length, best)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _search(
        self, columns: cython.p_ulonglong, at: Index, stop: Index, step: Index, max_edits: Index
    ) -> tuple[Index, Index]:
        """The last base and edit distance of the first match within `max_edits` (Myers 1999).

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
            if edits < best or (edits == best <= max_edits and abs(at - best_at) == 1):
                best, best_at = edits, at
            if best == 0 or (best <= max_edits and abs(at - best_at) > best):
                break
            at += step
        return best_at, best


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_bits(word: Word) -> Index:
    every: Word = ~cython.cast(Word, 0)
    word -= (word >> 1) & every // 3
    word = (word & every // 5) + ((word >> 2) & every // 5)
    return (((word + (word >> 4)) & every // 17) * (every // 255)) >> 56
