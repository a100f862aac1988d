"""How the known repeats end, which tells where a repeat of their family does."""

from functools import cache

import cython
from cython.cimports.crisprsift.detection.records import Index

from crisprsift.models.bundled import TYPED_REPEATS

# Under one random word in a thousand is a known end, yet a family shares it.
END_WORD = 12


@cython.final
@cython.cclass
class KnownEnds:
    """How many of a table's repeats end in each word, which reads outwards and is coded as `Matcher` codes."""

    def __init__(self, table: bytes) -> None:
        """Under its header, each line starts with a repeat and a tab. Fewer than 30,000 lines fit."""
        text: cython.p_const_uchar = table
        length: Index = END_WORD
        start: Index = 0
        at: Index
        offset: Index
        word: Index
        for at in range(len(table)):
            if text[at] == ord("\n"):
                start = at + 1
            elif text[at] == ord("\t") and start and at - start >= length:
                left: Index = 0
                right: Index = 0
                for offset in range(length):
                    # Bits 1 and 2 of a letter are its code.
                    left = left << 2 | (text[start + length - 1 - offset] >> 1) & 3 ^ 2
                    right = right << 2 | (text[at - length + offset] >> 1) & 3
                for word in (left, right):
                    slot: Index = self._slot(word)
                    self._words[slot] = word
                    self._counts[slot] += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, word: Index) -> Index:
        return self._counts[self._slot(word)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _slot(self, word: Index) -> Index:
        slot: Index = word * 40503 >> 8 & 0xFFFF
        while self._counts[slot] and self._words[slot] != word:
            slot = slot + 1 & 0xFFFF
        return slot


@cache
def bundled_ends() -> KnownEnds:
    return KnownEnds(TYPED_REPEATS.read_bytes())
