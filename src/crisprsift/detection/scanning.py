"""Whole samples searched for arrays, on several threads, with results in input order."""

import os
import threading
from array import array as packed
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.refinement import refine_seeds, to_array
from crisprsift.detection.seeds import SeedScanner
from crisprsift.detection.turning import turn_contigs
from crisprsift.formats.fasta_parser import Block
from crisprsift.formats.samples import Sample, SampleSummary
from crisprsift.formats.sequences import SequenceReader
from crisprsift.formats.streams import source_name

# Blocks past this size are searched one at a time and not kept, so that memory doesn't multiply by threads.
_HUGE_BLOCK = 32_000_000
_SAMPLES_AHEAD_PER_THREAD = 4
# Searching a file of fewer bytes takes less time than handing it to another thread.
_TINY_FILE = 100_000


class SampleScan(NamedTuple):
    """A sample that couldn't be read to its end has an error in its summary, and no arrays."""

    summary: SampleSummary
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
        turned = replace(
            options, left_agreement=options.right_agreement, right_agreement=options.left_agreement
        )
        self._options_by_turn = options, turned
        self._scanner = SeedScanner(options)
        self.block = Block()

    def search_block(self, sample: str) -> list[tuple[int, list[Array]]]:
        """The hashed name and the arrays of each contig that has any."""
        block = self.block
        turned = turn_contigs(block)
        seeds = self._scanner.scan(block)
        found = []
        for index, contig_seeds in groupby(seeds, itemgetter(0)):
            contig = block.sequence(index)
            options = self._options_by_turn[turned[index]]
            candidates = refine_seeds(contig, contig_seeds, options)
            if candidates:
                arrays = [to_array(candidate, contig, sample, block.name(index)) for candidate in candidates]
                if turned[index]:
                    arrays = [array.reverse_complement(len(contig)) for array in reversed(arrays)]
                found.append((block.name_hashes[index], arrays))
        return found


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
        self._found: list[list[tuple[int, list[Array]]]] = []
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
            found: list[tuple[int, list[Array]]] = []
            self._found.append(found)
            if block.length > _HUGE_BLOCK:
                self._search(found)
                workspace.block = Block()
                return True
        self._search(found)
        return True

    def _search(self, found: list[tuple[int, list[Array]]]) -> None:
        try:
            found += self._workspace.search_block(self._sample.name)
        except DataError as error:
            self._error = f"{source_name(self._sample.source)}: {error}"

    def result(self) -> SampleScan:
        contigs = [contig for found in self._found for contig in found]
        error = self._error or self._ambiguous_name({name: arrays[0].contig for name, arrays in contigs})
        summary = SampleSummary(self._sample, len(self._name_hashes), self._length, error)
        found = [] if error else [array for _, arrays in contigs for array in arrays]
        return SampleScan(summary, found)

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
