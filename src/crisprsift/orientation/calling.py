"""From evidence to calls. A sample's arrays of one repeat pool theirs, and so always agree.

Evidence is log-odds for the forward strand in whole thousandths, whose sums don't depend on their order.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from math import exp, sqrt
from operator import attrgetter
from typing import NamedTuple, TypeVar

from crisprsift.core.arrays import Array
from crisprsift.core.findings import PROBABILITY_DECIMALS, StrandBasis, StrandCall
from crisprsift.orientation.families import group_repeats
from crisprsift.orientation.model import SCALE, StrandModel, bundled_model
from crisprsift.orientation.shapes import Ends, real_ends
from crisprsift.sequence.dna import reverse_complement

T = TypeVar("T")

# A strand is called at this probability. docs/strand.md gives the accuracy that results.
MIN_PROBABILITY = 0.9
# Under a quarter of what a call needs, so that every call has a basis.
_MIN_BASIS = SCALE // 2
# Sister arrays share their biases, so however many there are, their shapes say no more than 98%.
_MAX_SHAPE = 4 * SCALE
# Enough arrays that numpy's cost for each call is lost among them.
_ARRAYS_PER_BATCH = 256


class Odds(NamedTuple):
    """A term for each `StrandBasis` but the last."""

    verified: int
    repeat: int
    shape: int = 0
    genes: int = 0


def call_repeats(
    repeats: Sequence[str], subtypes: Sequence[str] = (), model: StrandModel | None = None
) -> list[StrandCall]:
    """The call of each upper-case repeat on its own."""
    terms = (model or bundled_model()).repeat_odds(repeats, subtypes)
    return [_call(Odds(*each), sum(each)) for each in zip(*terms, strict=True)]


def repeat_strands(repeats: Sequence[str], subtypes: Sequence[str] = ()) -> list[str]:
    """`+` for each upper-case repeat that reads as it is transcribed, `-` if reversed, `.` if unsure.

    Given each repeat's likeliest subtype, it abstains on the subtypes that it hasn't learnt.
    """
    return [call.strand for call in call_repeats(repeats, subtypes)]


def call_arrays(arrays: Sequence[Array], model: StrandModel | None = None) -> list[StrandCall]:
    """The call of each array, by its `subtyping` and `cas` too if it has them.

    A sample is a run of consecutive arrays with one name. No sample bears on another.
    """
    model = model or bundled_model()
    ends = real_ends(arrays)
    subtypes = [array.subtyping.best_subtype if array.subtyping else "" for array in arrays]
    odds = list(
        map(
            Odds,
            *model.repeat_odds([array.consensus for array in arrays], subtypes),
            model.shape_odds(arrays, ends, subtypes),
            [model.gene_odds(array.cas) for array in arrays],
        )
    )
    totals: list[int] = []
    for _, group in groupby(arrays, attrgetter("sample")):
        sample = list(group)
        totals += _pooled(sample, odds[len(totals) : len(totals) + len(sample)])
    calls = map(_call, odds, totals)
    return list(map(_with_leader, calls, arrays, ends))


def settle_strands(arrays: Iterable[Array]) -> Iterator[Array]:
    """A sample's arrays, or several samples' in turn, with their strands called again now that they have `cas`.

    An array whose strand `classify` didn't call stays as it is.
    """
    for batch in whole_samples(arrays, attrgetter("sample")):
        for array, call in zip(batch, call_arrays(batch), strict=True):
            is_ours = array.transcription and array.transcription.probability is not None
            yield replace(array, transcription=call) if is_ours else array


def whole_samples(items: Iterable[T], sample_of: Callable[[T], str]) -> Iterator[list[T]]:
    """Batches for `call_arrays`, which split no sample."""
    batch: list[T] = []
    for _, sample in groupby(items, sample_of):
        batch += sample
        if len(batch) >= _ARRAYS_PER_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _pooled(arrays: Sequence[Array], odds: Sequence[Odds]) -> list[int]:
    """For each array of a sample, the log-odds of its whole family."""
    groups = group_repeats([array.consensus for array in arrays])
    families: dict[int, list[tuple[int, Odds]]] = defaultdict(list)
    for array, own, (family, sign) in zip(arrays, odds, groups, strict=True):
        families[family].append((max(array.n_repeats, 1), own if sign > 0 else Odds(*(-x for x in own))))
    totals = {family: _family_odds(members) for family, members in families.items()}
    return [sign * totals[family] for family, sign in groups]


def _family_odds(members: Sequence[tuple[int, Odds]]) -> int:
    """Shapes add up in part. The rest is the same evidence seen again, and is averaged.

    Longer arrays count for more in that, since their repeat is better known.
    """

    def mean(term: str) -> float:
        votes = [(copies, vote) for copies, odds in members if (vote := getattr(odds, term))]
        return sum(copies * vote for copies, vote in votes) / (sum(copies for copies, _ in votes) or 1)

    shape = sum(odds.shape for _, odds in members) / sqrt(len(members))
    return round(mean("verified") + mean("repeat") + max(-_MAX_SHAPE, min(shape, _MAX_SHAPE)) + mean("genes"))


def _call(own: Odds, total: int) -> StrandCall:
    probability = _probability(abs(total))
    if probability < MIN_PROBABILITY:
        return StrandCall(".", probability)
    sign = 1 if total > 0 else -1
    terms = zip(_BASES, (*own, total - sum(own)), strict=True)
    basis = tuple([name for name, odds in terms if sign * odds >= _MIN_BASIS])
    return StrandCall("+" if total > 0 else "-", probability, basis)


_BASES = tuple(basis.value for basis in StrandBasis)


@lru_cache(maxsize=20_000)
def _probability(odds: int) -> float:
    return round(1 / (1 + exp(-odds / SCALE)), PROBABILITY_DECIMALS)


def _with_leader(call: StrandCall, array: Array, ends: Ends) -> StrandCall:
    if call.strand == "+" and ends.left:
        return call._replace(leader=array.left_flank)
    if call.strand == "-" and ends.right:
        return call._replace(leader=reverse_complement(array.right_flank))
    return call
