"""Numbers that describe a repeat: length, GC content, palindromic index and k-mer counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from crisprsift import kmer_counts
from crisprsift.arrays import Array
from crisprsift.dna import canonical
from crisprsift.options import Options, option

MEASURES = ("repeat_length", "gc_content", "palindromic_index")
KMER_PREFIX = "kmer_"
OTHER = 4  # the code of any letter but A, C, G and T
_CODES = bytes("ACGT".index(chr(byte)) if chr(byte) in "ACGT" else OTHER for byte in range(256))

Features = NDArray[np.float32]
Encoded = tuple[NDArray[np.uint8], NDArray[np.int64]]


@dataclass(frozen=True)
class FeatureOptions(Options):
    k: int = option(5, "length of the k-mers to count", minimum=3, maximum=7)
    triplets: bool = option(False, "add the 32 triplet elements of the folded repeat")

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "crisprclassify": {"k": 5},
        "crf": {"triplets": True},
    }


def encode(repeats: Sequence[str]) -> Encoded:
    """The repeats' bases end to end as codes, and where each repeat starts and ends."""
    starts = np.zeros(len(repeats) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, repeats), np.int64, len(repeats)), out=starts[1:])
    text = "".join(repeats).encode("ascii", "replace")
    return np.frombuffer(text.translate(_CODES), np.uint8), starts


@cache
def kmers(k: int) -> list[str]:
    """In the order of their codes."""
    return list(map("".join, product("ACGT", repeat=k)))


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


def distinct_repeats(array: Array) -> dict[str, int]:
    """Each repeat and its copies, the commonest first; the consensus for an import that lists no copies."""
    counts = Counter(array.repeats) or {array.consensus: array.n_repeats or 1}
    # Ties go by the canonical spelling, so that the mirrored array gives the same order.
    return dict(sorted(counts.items(), key=lambda item: (-item[1], canonical(item[0]))))


def feature_columns(options: FeatureOptions) -> list[str]:
    """The columns that `featurize` adds."""
    columns = ["repeat", "repeat_count", *FeatureSet(options.k).names]
    if options.triplets:
        from crisprsift.structure import TRIPLET_NAMES

        columns += TRIPLET_NAMES
    return columns


def featurize(arrays: Iterable[Array], options: FeatureOptions | None = None) -> Iterator[Array]:
    """Each array once for each of its distinct repeats, annotated with that repeat's features."""
    options = options or FeatureOptions()
    columns = feature_columns(options)
    feature_set = FeatureSet(options.k)
    if options.triplets:
        from crisprsift.structure import triplet_elements
    for array in arrays:
        for repeat, count in distinct_repeats(array).items():
            values = feature_set([repeat])[0]
            cells = [repeat, str(count), str(len(repeat)), f"{values[1]:.4f}", f"{values[2]:.4f}"]
            cells += map(str, values[len(MEASURES) :].astype(int).tolist())
            if options.triplets:
                cells += (f"{share:.4f}" for share in triplet_elements(repeat))
            yield array.annotated(**dict(zip(columns, cells, strict=True)))
