"""One answer for each array of a sample: from its repeat, its neighbours, its sisters and the other systems."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from crisprsift.cas.evidence import describe, operon_gap
from crisprsift.core.arrays import Array
from crisprsift.core.findings import BESIDE, Call, CallBasis, SubtypeCall
from crisprsift.core.subtypes import FAMILY_RADIUS, UNASSIGNED, is_subtype, may_share, subtype_of, type_of
from crisprsift.core.systems import UNTYPED, System

# A repeat fits a subtype that is this likely: three times what each of some thirty has by chance.
MIN_FIT = 0.1
# No genome of the benchmark has over 8 operons with a subtype. A sample with more than this is taken for a
# mixture, where a system on another contig is probably another organism's.
MAX_OPERONS = 12


class _Case(NamedTuple):
    array: Array
    family: int
    near: list[System]
    clear: str
    """The repeat's subtype, if it is sure of one."""
    fits: list[str]
    """The subtypes that may have such a repeat, the likeliest first."""

    def is_beside(self, system: System) -> bool:
        return operon_gap(self.array, system) <= BESIDE

    def is_like(self, system: System) -> bool:
        return system.subtype in self.fits or system.subtype in map(type_of, self.fits[:1])

    def may_lend_to(self, system: System) -> bool:
        return any(may_share(likeliest, system.subtype) for likeliest in self.fits[:1])


def settle_calls(
    arrays: Sequence[Array],
    families: Sequence[int],
    systems: Sequence[System],
    flank: int,
    lengths: Mapping[str, int],
) -> list[Array]:
    """One sample's arrays, each with its `cas` and `verdict`. Arrays of one repeat have one number in `families`."""
    by_contig: dict[str, list[System]] = defaultdict(list)
    for system in systems:
        by_contig[system.contig].append(system)
    cases = [
        _Case(
            array,
            family,
            [system for system in by_contig.get(array.contig, ()) if operon_gap(array, system) <= flank],
            array.subtype if array.subtype and is_subtype(array.subtype) else "",
            _fitting([array.subtyping]),
        )
        for array, family in zip(arrays, families, strict=True)
    ]
    sample = _Sample(cases, by_contig)
    settled = []
    for case in cases:
        array = case.array
        call, linked = sample.settle(case)
        evidence = describe(array, case.near, flank, array.contig_length or lengths.get(array.contig))
        ids = tuple(sorted({system.system_id for system in linked}))
        settled.append(replace(array, cas=evidence._replace(system_ids=ids), verdict=call))
    return settled


def _fitting(calls: Sequence[SubtypeCall | None]) -> list[str]:
    """The subtypes that these repeats fit on average, the likeliest first."""
    # In whole thousandths, whose sums don't depend on their order.
    total: Counter[str] = Counter()
    for call in filter(None, calls):
        chances = {call.runner_up: call.runner_up_probability or 0}
        if (
            not is_subtype(call.subtype)
            and call.closest.edits is not None
            and call.closest.edits <= FAMILY_RADIUS
        ):
            closest = subtype_of(call.closest.subtype)
            chances[closest] = max(chances.get(closest, 0), MIN_FIT)
        likeliest = max(call.probability or 1, MIN_FIT * is_subtype(call.subtype))
        chances[call.best_subtype or call.subtype] = max(likeliest, chances.get(call.best_subtype, 0))
        for name, chance in chances.items():
            total[subtype_of(name)] += round(1000 * chance)
    ranked = sorted(filter(is_subtype, total), key=lambda subtype: (-total[subtype], subtype))
    return [subtype for subtype in ranked if total[subtype] >= round(1000 * MIN_FIT) * len(calls)]


class _Sample:
    def __init__(self, cases: Sequence[_Case], by_contig: Mapping[str, list[System]]) -> None:
        self._by_contig = by_contig
        self._systems = [system for own in by_contig.values() for system in own]
        typed = [system for system in self._systems if system.has_subtype]
        self._subtypes = {system.subtype for system in typed}
        self._is_mixture = len({(system.contig, system.operon) for system in typed}) > MAX_OPERONS
        # The families that lie near each system and look like its own.
        self._own: dict[str, set[int]] = defaultdict(set)
        for case in cases:
            for system in filter(case.is_like, case.near):
                self._own[system.system_id].add(case.family)
        # Of each family: the systems that one of its arrays lies at, and its clear repeats' subtypes.
        self._served: dict[int, dict[str, System]] = defaultdict(dict)
        self._clear: dict[int, set[str]] = defaultdict(set)
        repeats: dict[int, list[SubtypeCall | None]] = defaultdict(list)
        for case in cases:
            repeats[case.family].append(case.array.subtyping)
            self._served[case.family] |= {system.system_id: system for system in self._nearby(case)}
            self._clear[case.family] |= {case.clear} - {""}
        self._fits = {family: _fitting(calls) for family, calls in repeats.items()}

    def settle(self, case: _Case) -> tuple[Call, list[System]]:
        """The call, and the systems that the array is linked to."""
        nearby = self._nearby(case)
        sisters = [system for system in self._served[case.family].values() if system not in nearby]
        if self._is_mixture:
            sisters = [] if nearby else list(filter(case.is_like, sisters))
        elsewhere = self._elsewhere(case, [*nearby, *sisters])
        said = {
            CallBasis.GENES_NEARBY: {self._said_by(case, system) for system in nearby},
            CallBasis.SISTER_ARRAY: {self._said_by(case, system) for system in sisters},
            CallBasis.SYSTEM_ELSEWHERE: {case.clear or system.subtype for system in elsewhere},
        }
        if self._is_mixture and (case.clear or len(said[CallBasis.SISTER_ARRAY]) > 1):
            said[CallBasis.SISTER_ARRAY] &= {case.clear}
        linked = [*nearby, *elsewhere, *(() if self._is_mixture else sisters)]
        linked += (system for system in case.near if system.subtype == UNTYPED and case.is_beside(system))
        return self._call(case, said), linked

    def _call(self, case: _Case, said: dict[CallBasis, set[str]]) -> Call:
        subtypes = set(filter(is_subtype, _union(said.values())))
        if not subtypes and case.clear:
            subtypes = {case.clear}
        if not subtypes and len(self._clear[case.family]) == 1 and not self._is_mixture:
            subtypes = said[CallBasis.SISTER_ARRAY] = self._clear[case.family]
        repeat_type = case.array.subtyping.type if case.array.subtyping else ""
        answer = subtypes or _union(said.values()) or {repeat_type} - {""}
        basis = [CallBasis.REPEAT] if answer & {case.clear, repeat_type} else []
        basis += (source for source, names in said.items() if names & answer)
        if CallBasis.GENES_NEARBY in basis and said[CallBasis.SISTER_ARRAY] <= said[CallBasis.GENES_NEARBY]:
            basis = [source for source in basis if source is not CallBasis.SISTER_ARRAY]
        return Call(tuple(sorted(answer)) or (UNASSIGNED,), tuple(source.value for source in basis))

    def _nearby(self, case: _Case) -> list[System]:
        return [system for system in case.near if system.subtype != UNTYPED and self._uses(system, case)]

    def _uses(self, system: System, case: _Case) -> bool:
        """A system takes an array that isn't like its own only if it has no other, or the repeat is unsure."""
        if case.is_like(system):
            return True
        is_beside, is_free = case.is_beside(system), self._is_free(system, case)
        if not case.clear:
            return is_beside or (is_free and not any(map(case.is_like, case.near)))
        if case.may_lend_to(system):
            return is_free and (is_beside or type_of(system.subtype) == "III")
        has_own_system = (
            any(map(case.is_like, case.near)) if self._is_mixture else case.clear in self._subtypes
        )
        return is_beside and is_free and not has_own_system

    def _is_free(self, system: System, case: _Case) -> bool:
        own = self._own.get(system.system_id)
        return not own or case.family in own

    def _elsewhere(self, case: _Case, linked: Sequence[System]) -> list[System]:
        """The systems that the repeat fits best, if no nearer one explains it."""
        if any(map(case.is_like, linked)) or (not case.clear and any(each.has_subtype for each in linked)):
            return []
        systems = self._by_contig.get(case.array.contig, []) if self._is_mixture else self._systems
        if case.clear:
            named = (case.clear, type_of(case.clear))
            return [each for each in systems if each.subtype in named and self._is_free(each, case)]
        systems = [system for system in systems if system.has_subtype]
        if not self._is_mixture:
            case = case._replace(fits=self._fits[case.family])  # so that sisters agree
        # An unsure repeat is often one that a type I and a type III system share: the best of each type, then.
        types = list(dict.fromkeys(map(type_of, case.fits)))
        best = [own for cas_type in types if (own := self._best_of_type(case, systems, cas_type))]
        if not any(case.is_like(own[0]) or type_of(own[0].subtype) == types[0] for own in best):
            return [] if self._is_mixture else self._if_one_subtype(case, filter(case.may_lend_to, systems))
        first, *others = sorted(best, key=lambda own: not case.is_like(own[0]))
        sharing = (each for own in others for each in own if may_share(first[0].subtype, each.subtype))
        return [*first, *(system for system in sharing if self._is_free(system, case))]

    def _best_of_type(self, case: _Case, systems: Sequence[System], cas_type: str) -> list[System]:
        """Those of the likeliest subtype that the genome has, or else of its only subtype of that type."""
        systems = [system for system in systems if type_of(system.subtype) == cas_type]
        for subtype in case.fits:
            if like := [system for system in systems if system.subtype == subtype]:
                return self._if_one_subtype(case, like)
        return [] if self._is_mixture else self._if_one_subtype(case, systems)

    def _if_one_subtype(self, case: _Case, systems: Iterable[System]) -> list[System]:
        """Systems that have no array of another repeat come first."""
        given = list(systems)
        chosen = [system for system in given if self._is_free(system, case)] or given
        return chosen if len({system.subtype for system in chosen}) == 1 else []

    def _said_by(self, case: _Case, system: System) -> str:
        """Part of an operon often fits a sister subtype as well, and then tells only the type."""
        if case.is_like(system):
            return case.clear if case.clear and not system.has_subtype else system.subtype
        # Cas9 is II-C for want of csn2, which would lie with cas1 and cas2.
        is_partial = (system.is_cut and system.missing) or (
            system.subtype == "II-C" and not system.adaptation
        )
        return type_of(system.subtype) if is_partial else system.subtype


def _union(sets: Iterable[set[str]]) -> set[str]:
    return {name for names in sets for name in names}
