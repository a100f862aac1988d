"""Whole samples searched for arrays, on several threads, with results in input order."""

import os
import threading
from array import array as packed
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, count, groupby, islice
from operator import attrgetter, itemgetter
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.detection.circles import close_circle, mark_possible_circle
from crisprsift.detection.interruptions import mark_parts
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.refinement import refine_seeds, to_array
from crisprsift.detection.seeds import PADDING, Seed, SeedScanner
from crisprsift.detection.sisters import follow_sisters
from crisprsift.formats.fasta_parser import Block
from crisprsift.formats.samples import Sample, SampleSummary
from crisprsift.formats.sequences import SequenceReader
from crisprsift.formats.streams import source_name

# Blocks past this size are searched one at a time and not kept, so that memory doesn't multiply by threads.
_HUGE_BLOCK = 32_000_000
_SAMPLES_AHEAD_PER_THREAD = 4
# Searching a file of fewer bytes takes less time than handing it to another thread.
_TINY_FILE = 100_000
# Unrolled, a smaller one would be a tandem repeat at an array's period.
_SMALLEST_CIRCLE = 200


class SampleScan(NamedTuple):
    """A sample that couldn't be read to its end has an error in its summary, and no arrays."""

    summary: SampleSummary
    arrays: list[Array]


class _Found(NamedTuple):
    name_hash: int
    is_circular: bool
    arrays: list[Array]


def search_samples(
    samples: Iterable[Sample], options: DetectionOptions, threads: int = 1
) -> Iterator[SampleScan]:
    workspace = _Workspace(options)
    jobs = (_SampleJob(sample, workspace) for sample in samples)
    for job in _run_in_threads(jobs, threads) if threads > 1 else map(_SampleJob.work, jobs):
        yield job.result()


def _run_in_threads(jobs: Iterator["_SampleJob"], threads: int) -> Iterator["_SampleJob"]:
    """Each thread takes a file of its own. Threads that have none left join in on the oldest one."""
    from concurrent.futures import Future, ThreadPoolExecutor

    started: deque[tuple[_SampleJob, Future[_SampleJob] | None]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        while True:
            for job in islice(jobs, threads * _SAMPLES_AHEAD_PER_THREAD - len(started)):
                started.append((job, None if job.is_tiny() else pool.submit(job.work)))
            if not started:
                return
            job, owner = started[0]
            if owner is None:
                yield started.popleft()[0].work()
                continue
            helpers = [pool.submit(job.work) for _ in range(0 if owner.done() else threads - 1)]
            owner.result()
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
            yield started.popleft()[0]
    finally:
        for job, _ in started:
            job.is_finished = True
        pool.shutdown(wait=False, cancel_futures=True)


class _Workspace(threading.local):
    """Each thread's own buffers."""

    def __init__(self, options: DetectionOptions) -> None:
        self.options = options
        self._scanner = SeedScanner(options)
        self.block = Block()

    def search_block(self, sample: str) -> list[_Found]:
        """Each contig that has arrays."""
        block = self.block
        seeds = self._scanner.scan(block.bases, block.offsets, block.count)
        seeds_of = {index: list(own) for index, own in groupby(seeds, itemgetter(0))}
        is_circular = b"\1" * block.count if self.options.circular else block.is_circular[: block.count]
        found = []
        for index in sorted({*seeds_of, *compress(count(), is_circular if 1 in is_circular else ())}):
            contig, name = block.sequence(index), block.name(index)
            arrays = self._arrays(contig, seeds_of.get(index, []), sample, name)
            is_circle = bool(is_circular[index]) and len(contig) >= _SMALLEST_CIRCLE
            join_ends = close_circle if is_circle else mark_possible_circle
            if arrays := join_ends(contig, arrays, partial(self._search, sample, name)):
                found.append(_Found(block.name_hashes[index], is_circle, arrays))
        return found

    def _search(self, sample: str, name: str, sequence: bytes) -> list[Array]:
        seeds = self._scanner.scan(bytearray(sequence + bytes(PADDING)), packed("q", (0, len(sequence))), 1)
        return self._arrays(memoryview(sequence), seeds, sample, name)

    def _arrays(self, contig: memoryview, seeds: list[Seed], sample: str, name: str) -> list[Array]:
        candidates = refine_seeds(contig, seeds, self.options) if seeds else []
        return [to_array(candidate, contig, sample, name) for candidate in candidates]


class _SampleJob:
    """Any number of threads may work on a sample: they take turns to read a block, and search it alone."""

    def __init__(self, sample: Sample, workspace: _Workspace) -> None:
        self.is_finished = False
        self._sample = sample
        self._workspace = workspace
        self._reader = SequenceReader(sample.source)
        self._reading = threading.Lock()
        self._name_hashes = packed("q")
        self._length = 0
        self._found: list[list[_Found]] = []
        self._error = ""

    def is_tiny(self) -> bool:
        source = self._sample.source
        return os.path.isfile(source) and os.path.getsize(source) < _TINY_FILE

    def work(self) -> "_SampleJob":
        while self._search_next_block():
            pass
        return self

    def _search_next_block(self) -> bool:
        workspace = self._workspace
        with self._reading:
            block = workspace.block
            try:
                self.is_finished = self.is_finished or not self._reader.fill(block)
            except DataError as error:
                self._error, self.is_finished = str(error), True
            if self.is_finished:
                self._reader.close()
                return False
            self._name_hashes += block.name_hashes[: block.count]
            self._length += block.length
            found: list[_Found] = []
            self._found.append(found)
            if block.length > _HUGE_BLOCK:
                self._search(found)
                workspace.block = Block()
                return True
        self._search(found)
        return True

    def _search(self, found: list[_Found]) -> None:
        try:
            found += self._workspace.search_block(self._sample.name)
        except DataError as error:
            self._error = f"{source_name(self._sample.source)}: {error}"

    def result(self) -> SampleScan:
        contigs = [contig for found in self._found for contig in found]
        error = self._error or self._ambiguous_name({name: arrays[0].contig for name, _, arrays in contigs})
        summary = SampleSummary(self._sample, len(self._name_hashes), self._length, error)
        found = [] if error else [array for _, _, arrays in contigs for array in arrays]
        options = self._workspace.options
        if options.known_ends:
            found = follow_sisters(
                found, {each.arrays[0].contig for each in contigs if each.is_circular}, options
            )
        return SampleScan(
            summary,
            [each for _, own in groupby(found, attrgetter("contig")) for each in mark_parts(list(own))],
        )

    def _ambiguous_name(self, with_arrays: dict[int, str]) -> str:
        if not with_arrays:
            return ""
        counts = Counter(filter(with_arrays.__contains__, self._name_hashes))
        shared = [(with_arrays[name], count) for name, count in counts.items() if count > 1]
        if not shared:
            return ""
        name, count = min(shared)
        return (
            f"{source_name(self._sample.source)}: {count} contigs are named {name}, so an array's place would be"
            " ambiguous: make the first word of each header unique"
        )
