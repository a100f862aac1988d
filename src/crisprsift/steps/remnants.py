"""The second look: beside an operon that has no array, less evidence will do for one."""

from collections.abc import Sequence
from functools import cached_property

from crisprsift.core.arrays import Array
from crisprsift.core.findings import BESIDE
from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.core.systems import DEGRADED, ONE_SPACER, Remnant, System
from crisprsift.detection import DetectionOptions
from crisprsift.filtering.rules import filter_arrays
from crisprsift.models.known_repeats import bundled_index
from crisprsift.sequence.dna import canonical
from crisprsift.steps.detection import find_in_contigs
from crisprsift.validation.validator import Validator

# An operon has an array if one lies this near: they are often a few genes apart.
ARRAY_REACH = 10_000
# With this many copies a candidate that passes the filters is nearly always valid, and the forest needn't load.
SURE_COPIES = 8
# Every seed is tried, and two copies are enough.
_LENIENT = DetectionOptions(min_repeats=2, exhaustive=True)


class SecondLook:
    """Goes by default options alone, so that a system is the same whatever table it later meets."""

    @cached_property
    def _validator(self) -> Validator:
        return Validator()

    def __call__(self, systems: Sequence[System], contig: str) -> Remnant | None:
        system = systems[0]
        if self._has_array(_around(system, contig, ARRAY_REACH)[0]):
            return None
        bases, offset = _around(system, contig, BESIDE)
        candidates = [
            each
            for each in find_in_contigs([("operon", bases)], _LENIENT)
            if len(set(each.spacers)) == len(each.spacers)
        ]
        remnants = []
        for candidate in candidates:
            start = (offset + candidate.start - 1) % len(contig) + 1
            end = start + candidate.end - candidate.start
            is_in_gene = any(
                system.gap_to(
                    start + len(candidate.consensus), end - len(candidate.consensus), (gene.start, gene.end)
                )
                == 0
                for each in systems
                for gene in each.genes
            )
            if not is_in_gene and _has_known_repeat(candidate):
                kind = ONE_SPACER if candidate.n_repeats == 2 else DEGRADED
                rank = (
                    -candidate.n_repeats,
                    system.gap_to(start, end, system.operon),
                    canonical(candidate.sequence),
                )
                remnants.append((rank, Remnant(kind, start, end, candidate.consensus, candidate.spacers)))
        return min(remnants)[1] if remnants else None

    def _has_array(self, bases: str) -> bool:
        arrays = list(filter_arrays(find_in_contigs([("operon", bases)])))
        return any(array.n_repeats >= SURE_COPIES for array in arrays) or bool(
            arrays and list(self._validator.validate(arrays))
        )


def _has_known_repeat(candidate: Array) -> bool:
    """Of the family of a typed repeat. A short repeat gets fewer edits, since chance brings it nearer."""
    [(_, edits)] = bundled_index().nearest([candidate.consensus])
    return edits <= min(FAMILY_RADIUS, len(candidate.consensus) // 5)


def _around(system: System, contig: str, reach: int) -> tuple[str, int]:
    """The bases of an operon and its flanks, and how many of the contig's come before them."""
    start, end = system.operon
    if not system.is_circular:
        return contig[max(start - 1 - reach, 0) : end + reach], max(start - 1 - reach, 0)
    reach = max(min(reach, (len(contig) - (end + 1 - start)) // 2), 0)
    offset, size = (start - 1 - reach) % len(contig), end + 1 - start + 2 * reach
    return contig[offset : offset + size] + contig[: max(offset + size - len(contig), 0)], offset
