"""The k-mers behind a call: those of the repeat that gained the subtype's trees the most."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.findings import KeyKmer
from crisprsift.sequence import kmer_counts
from crisprsift.sequence.dna import canonical, reverse_complement
from crisprsift.sequence.encoding import encode, kmers
from crisprsift.sequence.features import FeatureSet

# Three 5-mers mark about half of a repeat at most; more would highlight all of it.
KEY_KMERS = 3
# Few recur often, and looking one up is quicker than making it.
_key_kmer = lru_cache(maxsize=50_000)(KeyKmer)


class KeyKmers:
    def __init__(self, feature_set: FeatureSet, gains: NDArray[np.float32]) -> None:
        self._k = feature_set.k
        self._none = len(feature_set.kmers)
        self._spellings = [{reverse_complement(kmer): "-", kmer: "+"}.items() for kmer in feature_set.kmers]
        by_rank = np.argsort(-gains, axis=1, kind="stable")
        self._by_rank = by_rank.tolist()
        ranks = np.where(gains > 0, np.argsort(by_rank, axis=1), self._none)
        column = {kmer: at for at, kmer in enumerate(feature_set.kmers)}
        columns = [column[canonical(kmer)] for kmer in kmers(self._k)]
        self._ranks = np.ascontiguousarray(ranks[:, columns], np.int32)

    def __call__(self, repeats: Sequence[str], subtypes: NDArray[np.int64]) -> list[tuple[KeyKmer, ...]]:
        """Those of each repeat, given its subtype's number, the highest gain first."""
        best = np.full((len(repeats), KEY_KMERS), self._none, np.int32)
        kmer_counts.best_kmers(*encode(repeats), self._k, subtypes.astype(np.int32), self._ranks, best)
        found = []
        for repeat, subtype, ranks in zip(repeats, subtypes.tolist(), best.tolist(), strict=True):
            hits = []
            for rank in ranks:
                if rank == self._none:
                    break
                for kmer, strand in self._spellings[self._by_rank[subtype][rank]]:
                    position = 0
                    while position := repeat.find(kmer, position) + 1:
                        hits.append(_key_kmer(kmer, position, strand))
            found.append(tuple(hits))
        return found
