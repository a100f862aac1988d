"""The secondary structure of a repeat, and CRF's triplet elements of it."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import RNA

_TRIPLETS = [(base, "".join(shape)) for base in "ACGT" for shape in product(".(", repeat=3)]
_TRIPLET_INDEX = {triplet: index for index, triplet in enumerate(_TRIPLETS)}
# p for paired and u for unpaired: brackets and dots would not survive as column names in R.
TRIPLET_NAMES = tuple(
    f"triplet_{base}_{shape.replace('(', 'p').replace('.', 'u')}" for base, shape in _TRIPLETS
)


_MODEL = RNA.md()


class Fold(NamedTuple):
    dot_bracket: str
    energy: float


@lru_cache(maxsize=50_000)
def fold(sequence: str) -> Fold:
    """The minimum free energy structure, as RNAfold gives it, with its energy in kcal/mol."""
    # The library looks up special hairpin loops by their RNA letters.
    dot_bracket, energy = RNA.fold_compound(sequence.replace("T", "U"), _MODEL, RNA.OPTION_MFE).mfe()
    return Fold(dot_bracket, round(energy, 2))


def layout(dot_bracket: str) -> tuple[list[int], list[int]]:
    """The x and y at which to draw each base, with neighbours 15 apart and every loop a regular polygon."""
    points = RNA.simple_xy_coordinates(dot_bracket)[: len(dot_bracket)]
    return [round(point.X) for point in points], [round(point.Y) for point in points]


def triplet_elements(sequence: str) -> list[float]:
    """How often each base sits in the middle of each pattern of three paired or unpaired bases."""
    shape = fold(sequence).dot_bracket.replace(")", "(")
    counts = [0] * len(_TRIPLETS)
    for middle in range(1, len(sequence) - 1):
        index = _TRIPLET_INDEX.get((sequence[middle], shape[middle - 1 : middle + 2]))
        if index is not None:
            counts[index] += 1
    total = sum(counts) or 1
    return [count / total for count in counts]
