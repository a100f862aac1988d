"""Assemblies in, their systems out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from crisprsift.cas.assembly_check import checked_contigs
from crisprsift.cas.operons import Operon
from crisprsift.cas.options import CasOptions
from crisprsift.cas.systems import Found, Site, describe_operon
from crisprsift.cas.windows import Span, opened
from crisprsift.core.arrays import Array, Flag
from crisprsift.core.errors import DataError, UsageError
from crisprsift.core.systems import Remnant, System
from crisprsift.core.threads import ordered_map
from crisprsift.formats.samples import Sample
from crisprsift.formats.sequences import Replicon
from crisprsift.formats.streams import source_name

# Short contigs are searched together, up to about this many bases.
_BATCH_BASES = 1_000_000
# Batches in hand for each thread: enough that a slow one doesn't leave the others idle.
_BATCHES_AHEAD = 4

# What is left of an array beside an operon, given its systems and its contig.
SecondLook = Callable[[Sequence[System], str], Remnant | None]


class Search(Protocol):
    needs_arrays: bool

    @property
    def checksums(self) -> tuple[tuple[str, str], ...]: ...

    def places(self, contigs: Sequence[Replicon], arrays: Sequence[Sequence[Span]]) -> list[list[Span]]: ...

    def find_operons(self, contig: str, places: Sequence[Span]) -> list[Operon]: ...


class Searched(NamedTuple):
    """A sample, with its systems in the order of its contigs, or else what is wrong with it."""

    sample: Sample
    arrays: Sequence[Array]
    found: list[Found]
    lengths: dict[str, int]
    """Of the contigs that have arrays."""
    error: DataError | None = None


class _Batch(NamedTuple):
    result: Searched
    contigs: list[tuple[Replicon, list[Span]]]
    shared_names: set[str]
    """Those that the sample has shown twice so far."""


class SystemFinder:
    """Loads the profiles, or prepares blastx, at once: what is missing is reported before any work."""

    def __init__(
        self,
        options: CasOptions,
        threads: int = 1,
        circular: bool = False,
        second_look: SecondLook | None = None,
    ) -> None:
        self._threads, self._circular, self._second_look = threads, circular, second_look
        self._search = _prepare_search(options)
        self.checksums = dict(self._search.checksums)

    def search(self, samples: Iterable[tuple[Sample, Sequence[Array]]]) -> Iterator[Searched]:
        """Each sample's arrays, if any are given, are checked against its contigs. Few contigs are held at a time."""
        results = ordered_map(
            lambda batch: (self._search_batch(batch), batch.shared_names),
            self._batches(samples),
            self._threads,
            _BATCHES_AHEAD,
        )
        for _, group in groupby(results, lambda each: each[0].sample):
            parts = iter(group)
            whole, shared_names = next(parts)
            for part, _ in parts:
                whole.found.extend(part.found)
                whole.lengths.update(part.lengths)
                whole = whole._replace(error=whole.error or part.error)
            if ambiguous := shared_names & {each.system.contig for each in whole.found}:
                whole = whole._replace(error=whole.error or _ambiguous(whole.sample, min(ambiguous)))
            yield whole._replace(found=[]) if whole.error else whole

    def _batches(self, samples: Iterable[tuple[Sample, Sequence[Array]]]) -> Iterator[_Batch]:
        for sample, arrays in samples:
            seen: set[int] = set()
            batch, size = _Batch(Searched(sample, arrays, [], {}), [], set()), 0
            try:
                for contig, own in (
                    checked_contigs(sample, arrays) if arrays or not self._search.needs_arrays else ()
                ):
                    if size >= _BATCH_BASES:
                        yield batch
                        batch, size = _Batch(Searched(sample, arrays, [], {}), [], batch.shared_names), 0
                    if hash(contig.name) in seen:
                        batch.shared_names.add(contig.name)
                    seen.add(hash(contig.name))
                    if own:
                        batch.result.lengths[contig.name] = len(contig.sequence)
                    if self._circular or any(Flag.SPANS_ORIGIN in array.flags for array in own):
                        contig = contig._replace(is_circular=True)
                    batch.contigs.append((contig, [(array.start, array.end) for array in own]))
                    size += len(contig.sequence)
            except DataError as error:
                batch = _Batch(batch.result._replace(error=error), [], set())
            yield batch

    def _search_batch(self, batch: _Batch) -> Searched:
        result, contigs = batch.result, [contig for contig, _ in batch.contigs]
        try:
            places = self._search.places(contigs, [arrays for _, arrays in batch.contigs])
            for contig, spans in zip(contigs, places, strict=True):
                result.found.extend(self.systems_at(result.sample.name, contig, spans) if spans else ())
        except DataError as error:
            return result._replace(error=DataError(f"{source_name(result.sample.source)}: {error}"))
        return result

    def systems_at(self, sample: str, contig: Replicon, places: Sequence[Span]) -> list[Found]:
        """The systems that lie at these places of a contig, in its order."""
        line, moved = contig.sequence, 0
        if contig.is_circular:
            line, moved, places = opened(line, places)
        site = Site(sample, contig.name, len(contig.sequence), contig.is_circular, moved)
        found = []
        for operon in self._search.find_operons(line, places):
            own = list(describe_operon(operon, site))
            if self._second_look and (
                remnant := self._second_look([each.system for each in own], contig.sequence)
            ):
                own = [each._replace(system=each.system._replace(remnant=remnant)) for each in own]
            found += own
        return sorted(found, key=lambda each: (each.system.start, each.system.end))


def _ambiguous(sample: Sample, contig: str) -> DataError:
    return DataError(
        f"{source_name(sample.source)}: several contigs are named {contig}, so a system's place would be ambiguous:"
        " make the first word of each header unique"
    )


def _prepare_search(options: CasOptions) -> Search:
    if (options.method == "blastx") != (options.proteins is not None):
        raise UsageError("--method blastx and --proteins FASTA go together")
    if options.proteins:
        from crisprsift.cas.blastx_search import BlastxSearch

        return BlastxSearch(
            options.proteins, options.blastx_evalue, options.blastx_identity, options.cas_flank
        )
    from crisprsift.cas.profile_search import ProfileSearch

    return ProfileSearch(options.database)
