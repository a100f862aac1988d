"""Subtype calls for batches of arrays and of bare repeats."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array, is_gap
from crisprsift.core.findings import PROBABILITY_DECIMALS, KnownRepeat, KnownStrain, SubtypeCall
from crisprsift.core.subtypes import FAMILY_RADIUS, UNASSIGNED, subtype_of, type_of
from crisprsift.formats.repeat_tables import read_reference
from crisprsift.models.bundled import BUNDLED_DATA
from crisprsift.models.known_repeats import bundled_index
from crisprsift.models.storage import file_checksum
from crisprsift.sequence.features import Features
from crisprsift.sequence.repeat_index import Neighbours
from crisprsift.subtyping.catalogue import Catalogue
from crisprsift.subtyping.key_kmers import KeyKmers
from crisprsift.subtyping.model import Matrix, SubtypeModel, probabilities
from crisprsift.subtyping.options import ClassifyOptions

STRAINS = BUNDLED_DATA / "strains.tsv"

# The consensus is what the model was trained on; the copies guard against a consensus that is off.
_CONSENSUS_SHARE = 0.5
# On held-out families a neighbour's variant is wrong once in 16 up to here, once in 5 at 5 or 6 edits.
_VARIANT_EDITS = 4


class ArrayCalls(NamedTuple):
    pooled: SubtypeCall
    by_repeat: list[tuple[str, int, SubtypeCall]]
    """Each distinct repeat with its copies, the commonest first."""


class _Judged(NamedTuple):
    """What is known of each repeat, before any pooling."""

    probabilities: Matrix
    variants: list[str]
    closest: list[KnownRepeat]
    strains: list[KnownStrain]
    is_novel: NDArray[np.bool_]

    def pooled(self, rows: list[int], probabilities: Matrix) -> "_Judged":
        return _Judged(
            probabilities,
            [self.variants[row] for row in rows],
            [self.closest[row] for row in rows],
            [self.strains[row] for row in rows],
            self.is_novel[rows],
        )


class SubtypeCaller:
    """Loads a model and a catalogue once. A call doesn't depend on what else is in its batch."""

    def __init__(self, options: ClassifyOptions) -> None:
        self.model = SubtypeModel.load(options.model)
        self.cutoff = self.model.cutoff if options.cutoff is None else options.cutoff
        reference = options.reference or STRAINS
        entries = read_reference(reference)
        self._catalogue = Catalogue.of(entries) if options.reference else Catalogue(bundled_index(), entries)
        self.checksums = {
            "subtype": self.model.checksum,
            "reference": file_checksum(reference)
            if Path(reference).is_file()
            else hashlib.sha256(repr(entries).encode()).hexdigest(),
        }
        self._strain_distance = options.strain_distance
        self._key_kmers = KeyKmers(self.model.members.feature_set, self.model.key_gains)
        self._subtypes = np.array(self.model.members.subtypes, object)
        self._types = np.array(list(map(type_of, self._subtypes)), object)

    def call_repeats(self, repeats: Sequence[str]) -> list[SubtypeCall]:
        return self._calls(repeats, self._judge(repeats, {}))

    def call_arrays(self, batch: Sequence[tuple[Array, Mapping[str, Features]]]) -> list[ArrayCalls]:
        """Each array comes with the trees' features of those of its repeats that have been measured."""
        arrays = [array for array, _ in batch]
        counts = [array.distinct_repeats() for array in arrays]
        places: list[dict[str, int]] = []
        repeats: list[str] = []
        given: dict[int, Features] = {}
        for (array, features), copies in zip(batch, counts, strict=True):
            own = dict.fromkeys([*copies, array.consensus])
            places.append({repeat: at for at, repeat in enumerate(own, len(repeats))})
            repeats += own
            given |= {places[-1][repeat]: values for repeat, values in features.items()}
        judged = self._judge(repeats, given)
        for array, place in zip(arrays, places, strict=True):
            if not array.could_be_novel:
                judged.is_novel[list(place.values())] = False
        by_repeat = self._calls(repeats, judged)

        rows = [place[array.consensus] for array, place in zip(arrays, places, strict=True)]
        chances = np.array([_pool(*pair, judged.probabilities) for pair in zip(arrays, places, strict=True)])
        pooled = self._calls([array.consensus for array in arrays], judged.pooled(rows, chances))
        return [
            ArrayCalls(call, [(repeat, count, by_repeat[place[repeat]]) for repeat, count in copies.items()])
            for call, copies, place in zip(pooled, counts, places, strict=True)
        ]

    def _judge(self, repeats: Sequence[str], given: Mapping[int, Features]) -> _Judged:
        members = self.model.members
        features = members.feature_set(["" if row in given else each for row, each in enumerate(repeats)])
        for row, values in given.items():
            features[row] = values
        evidence, found = members.evidence(repeats, features)
        typed = self._catalogue.typed
        is_one_search = members.lookup and typed and members.lookup.repeats is typed.repeats
        closest, strains, edits = self._catalogue.closest(
            repeats, self._strain_distance, found if is_one_search else None
        )
        # A small reference of the user's doesn't make the model's own repeats new.
        is_novel = (np.minimum(edits, found.distance) if found else edits) > FAMILY_RADIUS
        # A copy that a gap hides in part is far from everything.
        is_novel &= np.array([not is_gap(repeat) for repeat in repeats], bool)
        variants = self._variants(found) if found else [""] * len(repeats)
        return _Judged(probabilities(self.model.stack, evidence), variants, closest, strains, is_novel)

    def _variants(self, found: Neighbours) -> list[str]:
        """The variant that all of the nearest repeats share, if they are near enough."""
        assert self.model.members.lookup
        labels = self.model.members.lookup.label_names
        variants = np.array([label if subtype_of(label) != label else "" for label in labels], object)
        is_clear = ((found.votes > 0).sum(axis=1) == 1) & (found.distance <= _VARIANT_EDITS)
        return np.where(is_clear, variants[found.votes.argmax(axis=1)], "").tolist()

    def _calls(self, repeats: Sequence[str], judged: _Judged) -> list[SubtypeCall]:
        every = np.arange(len(repeats))
        chances = judged.probabilities.copy()
        best = chances.argmax(axis=1)
        # The cut-off applies to the probability as the table shows it.
        first = chances[every, best].round(PROBABILITY_DECIMALS)
        is_called = first >= self.cutoff
        # One-vs-all probabilities can add up to more than 1.
        of_its_type = (chances * (self._types[:, None] == self._types)[best]).sum(axis=1)
        has_type = is_called | (of_its_type / np.maximum(chances.sum(axis=1), 1) >= self.cutoff)
        chances[every, best] = -1
        runner_up = chances.argmax(axis=1)
        subtypes = np.where(is_called, self._subtypes[best], UNASSIGNED).tolist()
        fields = {
            "subtype": subtypes,
            "best_subtype": self._subtypes[best].tolist(),
            "probability": first.tolist(),
            "type": np.where(has_type, self._types[best], "").tolist(),
            "variant": [
                variant if variant and subtype_of(variant) == subtype else ""
                for variant, subtype in zip(judged.variants, subtypes, strict=True)
            ],
            "runner_up": self._subtypes[runner_up].tolist(),
            "runner_up_probability": chances[every, runner_up].round(PROBABILITY_DECIMALS).tolist(),
            "closest": judged.closest,
            "strain": judged.strains,
            "is_novel": judged.is_novel.tolist(),
            "key_kmers": self._key_kmers(repeats, best),
        }
        return list(map(SubtypeCall, *map(fields.__getitem__, SubtypeCall._fields)))


def _pool(array: Array, place: Mapping[str, int], chances: Matrix) -> Matrix:
    """The consensus's probabilities, mixed with the mean of those of the whole copies."""
    copies = Counter(array.whole_repeats or [array.consensus])
    # `place` is in one order for an array and its mirror image, and so is this sum.
    weights = np.array([copies[repeat] for repeat in place]) * (1 - _CONSENSUS_SHARE) / copies.total()
    mean = (chances[list(place.values())] * weights[:, None]).sum(axis=0)
    return mean + _CONSENSUS_SHARE * chances[place[array.consensus]]
