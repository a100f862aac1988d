"""The features of each distinct repeat of each array."""

from collections.abc import Iterable, Iterator

from crisprsift.core.arrays import Array
from crisprsift.core.threads import batched
from crisprsift.formats.feature_table import RepeatFeatures
from crisprsift.sequence.features import FeatureSet
from crisprsift.subtyping.options import FeatureOptions

# At k = 7 a repeat has 16,387 features.
_REPEATS_PER_BATCH = 256


def feature_names(options: FeatureOptions) -> list[str]:
    names = FeatureSet(options.k).names
    if options.triplets:
        from crisprsift.sequence.folding import TRIPLET_NAMES

        names += TRIPLET_NAMES
    return names


def featurize(arrays: Iterable[Array], options: FeatureOptions) -> Iterator[RepeatFeatures]:
    feature_set = FeatureSet(options.k)
    if options.triplets:
        from crisprsift.sequence.folding import triplet_elements
    repeats = ((array, *counted) for array in arrays for counted in array.distinct_repeats().items())
    for batch in batched(repeats, _REPEATS_PER_BATCH):
        features = feature_set([repeat for _, repeat, _ in batch])
        for (array, repeat, n_copies), values in zip(batch, features, strict=True):
            yield RepeatFeatures(
                array, repeat, n_copies, values, triplet_elements(repeat) if options.triplets else []
            )
