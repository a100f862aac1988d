"""How alike an array's repeats or spacers are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

# Longer arrays are sampled evenly, since pairs grow with the square. None is known.
MAX_COMPARED = 1000


def pairwise_identities(sequences: Sequence[str]) -> NDArray[np.float64]:
    """For every two sequences, 1 - Levenshtein distance / the longer one's length."""
    return cdist(sequences, sequences, scorer=Levenshtein.normalized_similarity, dtype=np.float64)


def mean_identity(sequences: Sequence[str]) -> float:
    """The mean over all pairs; 1 if no two differ."""
    if len(set(sequences)) < 2:
        return 1.0
    # Sorted, so that the sample and the rounding don't depend on the order.
    compared = sorted(sequences)[:: (len(sequences) - 1) // MAX_COMPARED + 1]
    distinct = dict.fromkeys(compared, 0)
    for sequence in compared:
        distinct[sequence] += 1
    counts = np.fromiter(distinct.values(), np.float64, len(distinct))
    total = float(counts @ pairwise_identities(list(distinct)) @ counts)
    return round((total - len(compared)) / (len(compared) * (len(compared) - 1)), 9)
