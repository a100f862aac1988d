"""Arrays of one spacer, which only their repeat can tell from any other duplication."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array, Flag
from crisprsift.detection.copies import DEGENERATE_MISMATCHES
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.placement import best_copy
from crisprsift.detection.refinement import Candidate, has_array_shape, to_array
from crisprsift.models.known_repeats import bundled_repeats
from crisprsift.sequence.dna import canonical, reverse_complement
from crisprsift.sequence.encoding import encode

# The better of the two copies may differ from the repeat this much, as a share of its length.
_MATCH_MISMATCHES = 0.12
_WORD = 12
_CONTIG_FLAGS = (Flag.CONTIG_START, Flag.CONTIG_END)


class _WordIndex:
    """Repeats, looked up by the words that they share with a query on either strand."""

    def __init__(self, repeats: Sequence[str]) -> None:
        self._repeats = repeats
        words, owners = _words(repeats)
        order = np.argsort(words, kind="stable")
        self._words, self._owners = words[order], owners[order]

    def sharing_a_word(self, query: str) -> Iterator[str]:
        """Each as it reads on the query's strand."""
        for strand in (str, reverse_complement):
            words, _ = _words([strand(query)])
            ranges = zip(
                self._words.searchsorted(words), self._words.searchsorted(words, "right"), strict=True
            )
            for owner in sorted(
                {owner for first, last in ranges for owner in self._owners[first:last].tolist()}
            ):
                yield strand(self._repeats[owner])


def _words(repeats: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    codes, starts = encode(repeats)
    owners = np.repeat(np.arange(len(repeats)), np.diff(starts))
    count = max(0, len(codes) - _WORD + 1)
    words = np.zeros(count, np.int64)
    for offset in range(_WORD):
        words = words * 5 + codes[offset : offset + count]
    within = owners[:count] == owners[_WORD - 1 :]
    return words[within], owners[:count][within]


@cache
def _known() -> _WordIndex:
    return _WordIndex(bundled_repeats().repeats)


def settle_pairs(arrays: Sequence[Array], valid: Iterable[Array], options: DetectionOptions) -> list[Array]:
    """One sample's candidates, less the pairs of copies whose repeat is neither known nor that of one of `valid`.

    The pairs that stay take that repeat's boundaries. With `min_repeats` 2 the others stay as they are.
    """
    known = _known()
    own = _WordIndex(sorted({canonical(array.consensus) for array in valid}))
    settled: list[Array] = []
    for index, array in enumerate(arrays):
        if array.n_repeats > 2:
            settled.append(array)
            continue
        fitted = _fit(array, own, options) or _fit(array, known, options)
        neighbours = (*arrays[max(0, index - 1) : index], *arrays[index + 1 : index + 2], *settled[-1:])
        if fitted and not any(_overlap(fitted, other) for other in neighbours):
            settled.append(fitted)
        elif options.min_repeats == 2 and len(array.consensus) >= options.min_repeat_length:
            settled.append(array)
    return settled


def _fit(pair: Array, index: _WordIndex, options: DetectionOptions) -> Array | None:
    if len(pair.whole_repeats) < 2:
        return None
    turned = pair.canonical()
    context = memoryview((turned.left_flank + turned.sequence + turned.right_flank).encode())
    starts = [part.start - turned.start + len(turned.left_flank) for part in turned.parts() if part.is_repeat]
    fits = []
    for repeat in index.sharing_a_word(turned.consensus):
        reach = abs(len(repeat) - len(turned.consensus)) + len(repeat) // 4
        first, second = (
            best_copy(context, repeat.encode(), max(0, start - reach), start + reach, start)
            for start in starts
        )
        if first and second:
            better, worse = sorted((first[2], second[2]))
            if better <= _MATCH_MISMATCHES * len(repeat) and worse <= DEGENERATE_MISMATCHES * len(repeat):
                fits.append(Candidate(repeat.encode(), [first, second]))
    two_copies = replace(options, min_repeats=2, one_spacer=False)
    best = max(
        (fit for fit in fits if has_array_shape(fit, two_copies)), key=lambda fit: fit.support, default=None
    )
    if best is None:
        return None
    array = to_array(best, context, pair.sample, pair.contig)
    origin = turned.start - len(turned.left_flank) - 1
    # The context's ends are not the contig's.
    flags = (
        *(flag for flag in turned.flags if flag in _CONTIG_FLAGS),
        *(flag for flag in array.flags if flag not in _CONTIG_FLAGS),
        Flag.ONE_SPACER.value,
    )
    array = replace(
        array,
        start=origin + array.start,
        end=origin + array.end,
        flags=flags,
        contig_length=pair.contig_length,
    )
    return array if turned is pair else array.reverse_complement(pair.start + pair.end - 1)


def _overlap(one: Array, other: Array) -> bool:
    return one.contig == other.contig and one.start <= other.end and other.start <= one.end
