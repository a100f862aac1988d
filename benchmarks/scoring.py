"""Missed, false and exact calls against CRISPRdb."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.training.truth import Loci, Locus, Truth

EXACT_WITHIN = 3


class Score(NamedTuple):
    missed: list[Locus]
    false: list[Locus]
    inexact: list[Locus]
    n_confirmed: int

    @property
    def exact_share(self) -> float:
        return 1 - len(self.inexact) / self.n_confirmed


def as_loci(arrays: Iterable[Array]) -> Loci:
    return Loci(
        Locus(array.sample, array.contig, array.start, array.end, array.consensus) for array in arrays
    )


def score(calls: Loci, truth: Truth, samples: Container[str] | None = None) -> Score:
    samples = truth.kinds if samples is None else samples
    confirmed = [locus for locus in truth.confirmed if locus.sample in samples]
    calls = Loci(call for call in calls.loci if call.sample in samples)
    missed = [locus for locus in confirmed if not calls.overlapping(locus)]
    inexact = [
        locus
        for locus in confirmed
        if not any(
            max(abs(call.start - locus.start), abs(call.end - locus.end)) <= EXACT_WITHIN
            for call in calls.overlapping(locus)
        )
    ]
    unlisted = [call for call in calls.loci if truth.is_scored(call) and not truth.arrays.overlapping(call)]
    known = truth.are_known([call.consensus for call in unlisted])
    false = [call for call, is_known in zip(unlisted, known, strict=True) if not is_known]
    return Score(missed, false, inexact, len(confirmed))
