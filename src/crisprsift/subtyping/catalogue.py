"""The closest known repeat, and the closest one that comes from a named strain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.findings import KnownRepeat, KnownStrain
from crisprsift.sequence.edit_search import MAX_LENGTH
from crisprsift.sequence.repeat_index import Neighbours, RepeatIndex


class Closest(NamedTuple):
    """Each has an item for each repeat asked about."""

    repeats: list[KnownRepeat]
    strains: list[KnownStrain]
    edits: NDArray[np.int32]


class Catalogue:
    """Repeats that have only a subtype, and entries with a strain. Either may be absent, but not both."""

    def __init__(self, typed: RepeatIndex | None, strains: Sequence[KnownStrain]) -> None:
        self.typed = typed
        self._strains = strains
        self._index = RepeatIndex([entry.repeat for entry in strains]) if strains else None

    @classmethod
    def of(cls, entries: Sequence[KnownStrain]) -> "Catalogue":
        bare = [entry for entry in entries if not entry.name]
        typed = RepeatIndex([e.repeat for e in bare], [e.subtype for e in bare]) if bare else None
        return cls(typed, [entry for entry in entries if entry.name])

    def closest(
        self, repeats: Sequence[str], strain_distance: int, among_typed: Neighbours | None = None
    ) -> Closest:
        """`among_typed` saves the search of `typed`, for a caller that has made it already."""
        distance = np.full(len(repeats), MAX_LENGTH, np.int32)
        closest, strains = [KnownRepeat()] * len(repeats), [KnownStrain()] * len(repeats)
        if self.typed:
            nearest, distance, _ = among_typed or self.typed.neighbours(repeats)
            known, labels = self.typed.repeats, self.typed.labels
            closest = [
                KnownRepeat(known[at], labels[at], edits)
                for at, edits in zip(nearest.tolist(), distance.tolist(), strict=True)
            ]
        if self._index:
            # A tie goes to the typed repeat, whose subtype came from cas genes.
            found = self._index.neighbours(repeats, np.maximum(distance - 1, strain_distance))
            for row in np.flatnonzero(found.nearest >= 0).tolist():
                entry, edits = self._strains[found.nearest[row]], int(found.distance[row])
                if edits < distance[row]:
                    closest[row] = KnownRepeat(entry.repeat, entry.subtype, edits)
                if edits <= strain_distance:
                    strains[row] = entry._replace(edits=edits)
            distance = np.where(found.nearest >= 0, np.minimum(distance, found.distance), distance)
        return Closest(closest, strains, distance)
