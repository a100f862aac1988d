"""Arrays and their contigs in, typed arrays out."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from crisprsift.cas.evidence import describe
from crisprsift.cas.operons import Operon, find_operons
from crisprsift.cas.options import CasOptions
from crisprsift.cas.windows import GeneSearch, Window, cut_windows
from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError, UsageError

# Given a sample and the names of the contigs wanted, yields each contig's name and upper-case sequence.
ContigSource = Callable[[str, Collection[str]], Iterable[tuple[str, str]]]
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
        self, arrays: Iterable[Array], contigs: ContigSource, on_operon: OnOperon | None = None
    ) -> Iterator[Array]:
        """The arrays in input order, with `CAS_COLUMNS`. A sample's arrays must come together.

        One sample's rows and a few windows are held at a time.
        """
        done: dict[int, Array] = {}
        next_row = 0
        for window, operons in self._search_all(self._windows(arrays, contigs)):
            for row, array in window.arrays.items():
                done[row] = array.annotated(**describe(array, operons, self._flank, window.contig_length))
            if on_operon:
                for operon in operons:
                    on_operon(operon, array.sample, array.contig)
            while next_row in done:
                yield done.pop(next_row)
                next_row += 1

    def _windows(self, arrays: Iterable[Array], contigs: ContigSource) -> Iterator[Window]:
        first_row = 0
        for sample, group in groupby(arrays, attrgetter("sample")):
            by_contig: dict[str, dict[int, Array]] = defaultdict(dict)
            for row, array in enumerate(group, first_row):
                by_contig[array.contig][row] = array
            first_row = row + 1
            for name, sequence in contigs(sample, frozenset(by_contig)):
                yield from cut_windows(sequence, by_contig.pop(name, {}), self._flank)
            if by_contig:
                raise DataError(f"contig {next(iter(by_contig))} is not in the FASTA of sample {sample}")

    def _search_all(self, windows: Iterable[Window]) -> Iterator[tuple[Window, list[Operon]]]:
        from concurrent.futures import Future, ThreadPoolExecutor

        pending: deque[Future[tuple[Window, list[Operon]]]] = deque()
        pool = ThreadPoolExecutor(self._threads)
        try:
            for window in windows:
                pending.append(pool.submit(self._search_one, window))
                if len(pending) >= _WINDOWS_AHEAD * self._threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _search_one(self, window: Window) -> tuple[Window, list[Operon]]:
        return window, find_operons(window.find_genes(self._search), window.start, window.end)


def _prepare_search(options: CasOptions) -> GeneSearch:
    if (options.method == "blastx") != (options.proteins is not None):
        raise UsageError("--method blastx and --proteins FASTA go together")
    if options.proteins:
        from crisprsift.cas.blastx_search import BlastxSearch

        return BlastxSearch(options.proteins, options.blastx_evalue, options.blastx_identity)
    from crisprsift.cas.profile_search import ProfileSearch

    return ProfileSearch(options.database)
