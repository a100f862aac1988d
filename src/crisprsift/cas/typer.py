"""Arrays and their contigs in, typed arrays out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from crisprsift.cas.evidence import describe
from crisprsift.cas.operons import Operon, find_operons
from crisprsift.cas.options import CasOptions
from crisprsift.cas.windows import GeneSearch, Window, cut_windows
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError, UsageError
from crisprsift.core.threads import ordered_map
from crisprsift.formats.samples import Sample
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.streams import source_name

OnFailure = Callable[[Sample, DataError], None]
# Takes each operon, with its sample and contig.
OnOperon = Callable[[Operon, str, str], None]

# Windows in hand for each thread: enough that a slow one doesn't leave the others idle.
_WINDOWS_AHEAD = 8


class CasTyper:
    """Loads the profiles, or prepares blastx, at once: what is missing is reported before any work."""

    def __init__(self, options: CasOptions | None = None, threads: int = 1) -> None:
        options = options or CasOptions()
        self._flank = options.cas_flank
        self._threads = threads
        self._search = _prepare_search(options)
        self.checksums = dict(self._search.checksums)

    def annotate(
        self,
        samples: Iterable[tuple[Sample, Sequence[Array]]],
        on_failure: OnFailure,
        on_operon: OnOperon | None = None,
    ) -> Iterator[Array]:
        """The arrays in input order, each with its `cas`. One sample's and a few windows are held at a time."""
        searched = ordered_map(self._search_one, self._windows(samples), self._threads, _WINDOWS_AHEAD)
        for sample, windows in groupby(searched, itemgetter(0)):
            done: dict[int, Array] = {}
            for _, window, operons in windows:
                if isinstance(window, DataError):
                    on_failure(sample, window)
                    break
                for row, array in window.arrays.items():
                    done[row] = replace(
                        array, cas=describe(array, operons, self._flank, window.contig_length)
                    )
                if on_operon:
                    for operon in operons:
                        on_operon(operon, array.sample, array.contig)
            else:
                yield from (done[row] for row in sorted(done))

    def _windows(
        self, samples: Iterable[tuple[Sample, Sequence[Array]]]
    ) -> Iterator[tuple[Sample, Window | DataError]]:
        for sample, arrays in samples:
            by_contig: dict[str, dict[int, Array]] = defaultdict(dict)
            for row, array in enumerate(arrays):
                by_contig[array.contig][row] = array
            try:
                for name, sequence in read_contigs(sample.source, frozenset(by_contig)) if arrays else ():
                    yield from (
                        (sample, each) for each in cut_windows(sequence, by_contig.pop(name, {}), self._flank)
                    )
                if by_contig:
                    raise DataError(
                        f"contig {next(iter(by_contig))} is not in the FASTA of sample {sample.name}"
                    )
            except DataError as error:
                yield sample, error

    def _search_one(
        self, job: tuple[Sample, Window | DataError]
    ) -> tuple[Sample, Window | DataError, list[Operon]]:
        sample, window = job
        if isinstance(window, DataError):
            return sample, window, []
        try:
            return sample, window, find_operons(window.find_genes(self._search), window.start, window.end)
        except DataError as error:
            return sample, DataError(f"{source_name(sample.source)}: {error}"), []


def _prepare_search(options: CasOptions) -> GeneSearch:
    if (options.method == "blastx") != (options.proteins is not None):
        raise UsageError("--method blastx and --proteins FASTA go together")
    if options.proteins:
        from crisprsift.cas.blastx_search import BlastxSearch

        return BlastxSearch(options.proteins, options.blastx_evalue, options.blastx_identity)
    from crisprsift.cas.profile_search import ProfileSearch

    return ProfileSearch(options.database)
