"""Which seeds are grown, and in what order. No choice goes by position or strand."""

from bisect import bisect_left
from collections import Counter
from operator import itemgetter
from typing import Any

import cython

from crisprsift.detection.options import LONGEST_REPEAT
from crisprsift.detection.seeds import Seed
from crisprsift.sequence.dna import reverse_complement

Index: Any = cython.typedef(cython.Py_ssize_t)

# Seeds in duplicated spacers have one rank, and are told apart by this many bases on each side.
_TIE_REACH = 400


@cython.final
@cython.cclass
class SeedOrder:
    """A contig's seeds, the best first, less those that `spend` has been told of."""

    _by_place: list  # type: ignore[type-arg]
    _starts: list[int]
    _waiting: list[int]
    _is_spent: bytearray

    def __init__(self, seeds: "list[Seed]", contig: Any) -> None:
        self._by_place = sorted(seeds, key=itemgetter(1))
        self._starts = [seed[1] for seed in self._by_place]
        ranks: list[Any] = [seed[6] for seed in self._by_place]
        if len(set(ranks)) < len(ranks):
            counts = Counter(ranks)
            ranks = [
                (seed[6], _surroundings(seed, contig) if counts[seed[6]] > 1 else "")
                for seed in self._by_place
            ]
        self._waiting = sorted(range(len(seeds)), key=ranks.__getitem__)
        self._is_spent = bytearray(len(seeds))

    def take(self) -> "Seed | None":
        while self._waiting:
            index: Index = self._waiting.pop()
            if not self._is_spent[index]:
                return self._by_place[index]
        return None

    def spend(self, start: Index, end: Index) -> None:
        """Pass over the seeds among these copies. A seed's ends may be spacer, so its middles count."""
        index: Index
        its_start: Index
        its_end: Index
        shared: Index
        for index in range(bisect_left(self._starts, start - LONGEST_REPEAT), bisect_left(self._starts, end)):
            _, its_start, its_end, shared, _, _, _ = self._by_place[index]
            if start <= its_start + shared // 2 and its_end - shared // 2 <= end:
                self._is_spent[index] = True


def _surroundings(seed: "Seed", contig: Any) -> str:
    _, start, end, _, _, is_turned, _ = seed
    text = str(contig[max(0, start - _TIE_REACH) : end + _TIE_REACH], "ascii")
    return reverse_complement(text) if is_turned else text
