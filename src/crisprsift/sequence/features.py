"""Numbers that describe a short sequence: length, GC content, palindromic index and k-mer counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crisprsift.sequence import kmer_counts
from crisprsift.sequence.dna import canonical
from crisprsift.sequence.encoding import encode, kmers

MEASURES = ("repeat_length", "gc_content", "palindromic_index")
KMER_PREFIX = "kmer_"
Features = NDArray[np.float32]


class FeatureSet:
    """The measures, then how often each k-mer occurs in the repeat and its reverse complement.

    A k-mer and its reverse complement always have the same count, so a model needs only the
    `canonical_only` half.
    """

    def __init__(self, k: int, canonical_only: bool = False) -> None:
        self.k = k
        is_kept = np.array([not canonical_only or kmer == canonical(kmer) for kmer in kmers(k)])
        self.kmers = [kmer for kmer, kept in zip(kmers(k), is_kept, strict=True) if kept]
        self.names = [*MEASURES, *(KMER_PREFIX + kmer for kmer in self.kmers)]
        self._columns = np.where(is_kept, len(MEASURES) + np.cumsum(is_kept) - 1, -1).astype(np.int32)

    def __call__(self, repeats: Sequence[str]) -> Features:
        features = np.zeros((len(repeats), len(self.names)), np.float32)
        kmer_counts.measure(*encode(repeats), self.k, self._columns, features)
        return features
