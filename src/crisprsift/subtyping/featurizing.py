"""Numbers that describe a repeat: length, GC content, palindromic index and k-mer counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from crisprsift.core.arrays import Array
from crisprsift.core.options import Options, option
from crisprsift.sequence.dna import canonical
from crisprsift.sequence.features import MEASURES, FeatureSet


@dataclass(frozen=True)
class FeatureOptions(Options):
    k: int = option(5, "length of the k-mers to count", minimum=3, maximum=7)
    triplets: bool = option(False, "add the 32 triplet elements of the folded repeat")

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "crisprclassify": {"k": 5},
        "crf": {"triplets": True},
    }


def distinct_repeats(array: Array) -> dict[str, int]:
    """Each repeat and its copies, the commonest first; the consensus for an import that lists no copies."""
    counts = Counter(array.repeats) or {array.consensus: array.n_repeats or 1}
    # Ties go by the canonical spelling, so that the mirrored array gives the same order.
    return dict(sorted(counts.items(), key=lambda item: (-item[1], canonical(item[0]))))


def feature_columns(options: FeatureOptions) -> list[str]:
    """The columns that `featurize` adds."""
    columns = ["repeat", "repeat_count", *FeatureSet(options.k).names]
    if options.triplets:
        from crisprsift.sequence.folding import TRIPLET_NAMES

        columns += TRIPLET_NAMES
    return columns


def featurize(arrays: Iterable[Array], options: FeatureOptions | None = None) -> Iterator[Array]:
    """Each array once for each of its distinct repeats, annotated with that repeat's features."""
    options = options or FeatureOptions()
    columns = feature_columns(options)
    feature_set = FeatureSet(options.k)
    if options.triplets:
        from crisprsift.sequence.folding import triplet_elements
    for array in arrays:
        for repeat, count in distinct_repeats(array).items():
            values = feature_set([repeat])[0]
            cells = [repeat, str(count), str(len(repeat)), f"{values[1]:.4f}", f"{values[2]:.4f}"]
            cells += map(str, values[len(MEASURES) :].astype(int).tolist())
            if options.triplets:
                cells += (f"{share:.4f}" for share in triplet_elements(repeat))
            yield array.annotated(**dict(zip(columns, cells, strict=True)))
