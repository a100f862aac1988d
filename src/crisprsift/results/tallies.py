"""What each sample holds, counted from the finished tables."""

from collections import Counter, defaultdict
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.core.subtypes import is_subtype
from crisprsift.core.systems import UNTYPED, System, place_id
from crisprsift.formats.cells import INTEGER, WORDS, Column, Layout


class Tally(NamedTuple):
    """`subtypes` are those of the systems, or if none were looked for, of the arrays' calls."""

    n_arrays: int
    n_spacers: int
    subtypes: tuple[str, ...]
    n_systems: int | None
    n_orphan_arrays: int | None


TALLY = Layout(
    Tally,
    n_arrays=Column("n_arrays", INTEGER),
    n_spacers=Column("n_spacers", INTEGER),
    subtypes=Column("subtypes", WORDS),
    n_systems=Column("n_systems", INTEGER),
    n_orphan_arrays=Column("n_orphan_arrays", INTEGER),
)


class Tallies:
    def __init__(self, has_systems: bool) -> None:
        self._has_systems = has_systems
        self._arrays: Counter[str] = Counter()
        self._spacers: Counter[str] = Counter()
        self._systems: Counter[str] = Counter()
        self._orphans: Counter[str] = Counter()
        self._subtypes: dict[str, set[str]] = defaultdict(set)
        self._linked: dict[str, list[str]] = defaultdict(list)

    def add_array(self, array: Array) -> None:
        self._arrays[array.sample] += 1
        self._spacers[array.sample] += array.n_spacers
        if not self._has_systems:
            self._subtypes[array.sample].update(filter(is_subtype, array.call))
        elif array.cas and array.cas.system_ids:
            for system_id in array.cas.system_ids:
                self._linked[system_id].append(place_id(array.sample, array.contig, array.start, array.end))
        else:
            self._orphans[array.sample] += 1

    def add_system(self, system: System) -> None:
        self._systems[system.sample] += system.subtype != UNTYPED
        self._subtypes[system.sample].update(filter(is_subtype, [system.subtype]))

    def arrays_of(self, system: System) -> list[str]:
        return self._linked.get(system.system_id, [])

    def samples(self) -> set[str]:
        return {*self._arrays, *self._systems}

    def of(self, sample: str) -> Tally:
        systems = (self._systems[sample], self._orphans[sample]) if self._has_systems else (None, None)
        return Tally(
            self._arrays[sample],
            self._spacers[sample],
            tuple(sorted(self._subtypes.get(sample, ()))),
            *systems,
        )
