from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import ClassVar

from crisprsift.cas.calls import settle_calls
from crisprsift.cas.finder import Searched, SystemFinder
from crisprsift.cas.options import CasOptions, SearchOptions
from crisprsift.cas.systems import Found
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.core.options import Options
from crisprsift.core.systems import System
from crisprsift.detection import DetectionOptions
from crisprsift.formats.columns import CAS, VERDICT
from crisprsift.formats.samples import Sample, check_names
from crisprsift.orientation import settle_strands
from crisprsift.orientation.families import group_repeats
from crisprsift.orientation.model import bundled_checksums
from crisprsift.results.provenance import Record
from crisprsift.results.tables import CAS_GENES, SYSTEMS
from crisprsift.steps.base import ArrayStep, Context, SampleStep, Step
from crisprsift.steps.remnants import SecondLook

_SEARCH_LIBRARIES = {"pyrodigal": "pyrodigal", "pyhmmer": "pyhmmer"}


class FindCas(Step[SearchOptions]):
    """The search alone, which needs no arrays."""

    tool = "find_cas"
    group = title = "search"
    options_type = SearchOptions
    tables = (SYSTEMS, CAS_GENES)
    libraries: ClassVar[Mapping[str, str]] = _SEARCH_LIBRARIES

    def load(self) -> None:
        options = CasOptions(database=self.options.database)
        self._finder = SystemFinder(options, self.threads, self.options.circular, SecondLook())
        self.checksums = self._finder.checksums

    def search(self, samples: Iterable[Sample]) -> Iterator[Searched]:
        return self._finder.search((sample, ()) for sample in samples)


def find_cas(
    samples: Sequence[Sample], options: SearchOptions | None = None, threads: int = 1
) -> Iterator[Found]:
    """Each system of some files, with its genes, in input order. An unreadable file raises DataError."""
    check_names(samples)
    for searched in FindCas(options, threads).search(samples):
        if searched.error:
            raise searched.error
        yield from searched.found


class LinkToSystems(ArrayStep[CasOptions]):
    """Settles calls by systems that have been found already. A sample's arrays must come together."""

    tool = "cas_benchmark"
    group, title = "cas", "cas typing"
    options_type = CasOptions
    columns = (*CAS.columns, *VERDICT.columns)

    systems: Mapping[str, Sequence[System]] = {}

    def load(self) -> None:
        self.checksums = bundled_checksums()

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        for sample, group in groupby(arrays, attrgetter("sample")):
            own, systems = list(group), self.systems.get(sample, ())
            lengths = {system.contig: system.contig_length for system in systems if system.contig_length}
            for array in own:
                if (
                    array.contig_length
                    and lengths.get(array.contig, array.contig_length) != array.contig_length
                ):
                    raise DataError(
                        f"the contig of {array.array_id} has {array.contig_length:,} nt, but {lengths[array.contig]:,}"
                        " in the table of systems: are both from one assembly?"
                    )
            yield from self._settled(own, systems, lengths)

    def _settled(
        self, arrays: Sequence[Array], systems: Sequence[System], lengths: Mapping[str, int]
    ) -> Iterator[Array]:
        families = [family for family, _ in group_repeats([array.consensus for array in arrays])]
        return settle_strands(settle_calls(arrays, families, systems, self.options.cas_flank, lengths))


class TypeByCas(SampleStep[CasOptions], LinkToSystems):
    """Searches each assembly first."""

    switch = "also find the cas genes, and settle each array's call by them"
    tables = (SYSTEMS, CAS_GENES)
    libraries: ClassVar[Mapping[str, str]] = _SEARCH_LIBRARIES
    needs: ClassVar[Mapping[str, type[Options]]] = {"detection": DetectionOptions}

    def load(self) -> None:
        self._finder = SystemFinder(
            self.options, self.threads, self.needed["detection"].circular, SecondLook()
        )
        self.checksums = self._finder.checksums | bundled_checksums()

    def record(self) -> Record:
        """The same as find_cas and cas_benchmark --systems give between them."""
        record = super().record()
        if self.options.method == "hmm":
            record["parameters"][FindCas.tool] = SearchOptions(
                circular=self.needed["detection"].circular
            ).parameters()
        return record

    def apply_to_samples(
        self, samples: Iterable[tuple[Sample, list[Array]]], context: Context
    ) -> Iterator[Array]:
        on_system, on_gene = context.sink(SYSTEMS), context.sink(CAS_GENES)
        for sample, arrays, found, lengths, error in self._finder.search(samples):
            if error:
                context.fail(sample, error)
                continue
            for system, genes in found:
                if on_system:
                    on_system(system)
                if on_gene:
                    for gene in genes:
                        on_gene(gene)
            yield from self._settled(arrays, [each.system for each in found], lengths)
