"""The index of the first look: the best words of the core profiles, and the segments of DNA that they lead to."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyhmmer.easel import AA
from pyhmmer.plan7 import HMM, Background

from crisprsift.cas import seed_loops
from crisprsift.cas.genes import is_core, profile_gene
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.encoding import encode

# Scores are in these parts of a bit.
SCALE = 4
# These three are in bits, and set with benchmarks/cas_first_look.py: what a word must score to be a seed, how far
# a score may fall before extending stops, and what a segment must reach.
WORD_SCORE = 12.5
DROP = 7
SEGMENT_SCORE = 26
# A stop codon in a gene is rare, in a wrong frame common.
_STOP_PENALTY = 2
_UNKNOWN_PENALTY = 4

# Changes whenever the same profiles would give another index.
VERSION = f"1-{seed_loops.WORD}-{WORD_SCORE}"

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_STANDARD_CODE = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
_RESIDUE_OF = {
    "".join(codon): AMINO_ACIDS.index(letter)
    for codon, letter in zip(product("ACGT", repeat=3), _STANDARD_CODE, strict=True)
    if letter != "*"
} | {"TAG": seed_loops.TAG, "TGA": seed_loops.TGA}
_CODONS = np.array(
    [
        _RESIDUE_OF.get(strand("".join(codon)), seed_loops.UNKNOWN)
        for strand in (str, reverse_complement)
        for codon in product("ACGTN", repeat=3)
    ],
    np.uint8,
)
_LETTERS = np.frombuffer(f"{AMINO_ACIDS}XXX".encode(), np.uint8)


class Segment(NamedTuple):
    """A match without gaps. `start` and `end` are 0-based and half-open, on the forward strand."""

    sequence: int
    start: int
    end: int
    is_forward: bool
    profile: str
    unmatched_before: int
    unmatched_after: int
    """Positions of the profile on either side of the match."""
    score: float


class SeedIndex(NamedTuple):
    names: NDArray[np.str_]
    first_rows: NDArray[np.int64]
    scores: NDArray[np.int8]
    endings: NDArray[np.uint32]
    buckets: NDArray[np.uint32]
    entries: NDArray[np.uint32]

    @classmethod
    def build(cls, profiles: "Iterable[HMM[Any]]") -> "SeedIndex":
        core = sorted((hmm for hmm in profiles if is_core(profile_gene(hmm.name))), key=lambda hmm: hmm.name)
        wall = np.full((1, seed_loops.END + 1), seed_loops.WALL, np.int8)
        scores = np.concatenate([wall, *(rows for hmm in core for rows in (_log_odds(hmm), wall))])
        ranks = np.argsort(-scores[:, :20].astype(np.int16), axis=1, kind="stable").astype(np.uint8)
        words = np.empty(1, np.uint64)
        while (count := seed_loops.list_words(scores, ranks, round(SCALE * WORD_SCORE), words)) > len(words):
            words = np.empty(count, np.uint64)
        words = np.sort(words[:count])
        bucket, entries = (words >> 32).astype(np.int64), words.astype(np.uint32)
        endings = np.zeros(seed_loops.BUCKETS, np.uint32)
        np.bitwise_or.at(endings, bucket, np.uint32(1) << (entries & 31))
        return cls(
            np.array([hmm.name for hmm in core]),
            np.cumsum([1, *(hmm.M + 1 for hmm in core)]),
            scores,
            endings,
            bucket.searchsorted(np.arange(seed_loops.BUCKETS + 1)).astype(np.uint32),
            entries,
        )

    @classmethod
    def read(cls, path: Path) -> "SeedIndex | None":
        """None if it is missing or damaged: the archive has a checksum for each array."""
        try:
            with open(path, "rb") as file, np.load(file) as stored:
                return cls(*(stored[name] for name in cls._fields))
        except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile):
            return None

    def write(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    def find_segments(self, sequences: Sequence[str]) -> Iterator[Segment]:
        bases, starts = encode(sequences)
        if not len(bases):
            return
        buffer = np.empty(max(map(len, sequences)) // 3 + 2, np.uint8)
        index = (self.scores, self.endings, self.buckets, self.entries)
        limits = (round(SCALE * DROP), round(SCALE * SEGMENT_SCORE))
        room, count = 0, len(bases) // 500 + 100
        while count > room:
            found = np.empty((room := count, seed_loops.FIELDS), np.int64)
            count = seed_loops.find_segments(bases, starts, _CODONS, *index, *limits, buffer, found)
        profiles = (self.first_rows.searchsorted(found[:count, 4], "right") - 1).tolist()
        names, first_rows = self.names.tolist(), self.first_rows.tolist()
        for (sequence, frame, first, last, row, score), at in zip(
            found[:count].tolist(), profiles, strict=True
        ):
            start, end = 3 * first + frame % 3, 3 * last + frame % 3
            if frame >= 3:
                start, end = len(sequences[sequence]) - end, len(sequences[sequence]) - start
            unmatched = row - first_rows[at], first_rows[at + 1] - 1 - row - (last - first)
            yield Segment(sequence, start, end, frame < 3, names[at], *unmatched, score / SCALE)


def translate(bases: str) -> str:
    """With X for a stop codon, which may be a mutation or an amino acid of another code."""
    codes = encode([bases[: len(bases) // 3 * 3]])[0]
    return str(_LETTERS[_CODONS[25 * codes[::3] + 5 * codes[1::3] + codes[2::3]]].data, "ascii")


def _log_odds(hmm: "HMM[Any]") -> NDArray[np.int8]:
    background = np.asarray(Background(AA()).residue_frequencies)
    emissions = np.asarray(hmm.match_emissions)  # type: ignore[attr-defined]
    bits = np.log2(np.maximum(emissions[1:] / background, 1e-6))
    glutamine, tryptophan, glycine = (bits[:, AMINO_ACIDS.index(letter)] for letter in "QWG")
    others = (
        glutamine - _STOP_PENALTY,
        np.maximum(tryptophan, glycine) - _STOP_PENALTY,
        np.full(hmm.M, -_UNKNOWN_PENALTY),
        np.full(hmm.M, seed_loops.WALL / SCALE),
    )
    return np.rint(SCALE * np.column_stack([bits, *others])).astype(np.int8)
