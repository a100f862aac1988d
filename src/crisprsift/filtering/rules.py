"""The rules that a look-alike breaks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean, pstdev

from rapidfuzz.distance import Hamming

from crisprsift.core.arrays import Array, OnReject
from crisprsift.core.findings import Rejection
from crisprsift.filtering.options import FilterOptions
from crisprsift.sequence.composition import commonest_triplet_share, tandem_cover
from crisprsift.sequence.identity import MAX_COMPARED, mean_identity

STEP = "filter_arrays"


# Repeated elements that detectors often take for arrays: a name, and a motif, on either strand, that no
# typed repeat has.
_ELEMENTS = {
    "star_element": (
        "the signature of Staphylococcus STAR elements",
        re.compile("TGTTG[GT]GGCCC|GGGCC[AC]CAACA"),
    ),
    "drs3_element": ("Neisseria's dRS3 repeat", re.compile("ATTCCC[ACGT]{8}GGGAAT")),
}
_LONGEST_ELEMENT = 40
# Nine in ten real arrays do better: the copies' identity, and the spacer lengths' standard deviation.
_NEAR_EXACT = 0.88
_EVEN_SPACING = 5


def filter_arrays(
    arrays: Iterable[Array], options: FilterOptions | None = None, on_reject: OnReject | None = None
) -> Iterator[Array]:
    """The arrays that break no rule. The others go to `on_reject`, with the first rule that they break."""
    options = options or FilterOptions()
    for array in arrays:
        array.require_spacers(STEP)
        canonical = array.as_evidence()
        for reason, rule in RULES.items():
            if explanation := rule(canonical, options):
                if on_reject:
                    on_reject(replace(array, rejection=Rejection(STEP, reason, explanation)))
                break
        else:
            yield array.rescued()


def _known_element(name: str, motif: re.Pattern[str], array: Array, options: FilterOptions) -> str | None:
    if not options.known_elements or array.n_repeats > _LONGEST_ELEMENT:
        return None
    is_element = motif.search(array.consensus) or len(motif.findall(array.sequence)) > max(
        1, array.n_repeats / 2
    )
    return f"its units hold {name}" if is_element else None


def _tandem_repeat(array: Array, options: FilterOptions) -> str | None:
    # The whole array holds its repeats and its spacers, so one search covers all three.
    share, unit = tandem_cover(array.sequence, options.tandem_unit, options.tandem_score)
    if share > options.max_tandem_share:
        return f"{share:.0%} of the array is short tandem repeats, mostly of a {unit} nt unit"
    return None


def _low_complexity(array: Array, options: FilterOptions) -> str | None:
    for name, pieces, limit in (
        ("repeats", array.repeats, options.max_triplet_share),
        ("spacers", array.spacers, options.max_triplet_share),
        ("array", [array.sequence], options.max_array_triplet_share),
    ):
        if (share := commonest_triplet_share(pieces)) > limit:
            return f"one 3-mer makes up {share:.0%} of the {name}"
    return None


def _similar_spacers(array: Array, options: FilterOptions) -> str | None:
    if len(array.spacers) < 2 or options.max_spacer_identity == 1:
        return None
    identity = mean_identity(array.spacers if options.count_duplicates else list(set(array.spacers)))
    if identity > options.max_spacer_identity:
        return (
            f"the spacers are {identity:.0%} identical, as in a tandem repeat; CRISPR spacers are unrelated"
        )
    return None


def _dissimilar_repeats(array: Array, options: FilterOptions) -> str | None:
    identity = mean_identity(array.whole_repeats)
    if identity < options.min_repeat_identity:
        return f"the repeat copies are only {identity:.0%} identical"
    return None


def _loose_short_repeat(array: Array, options: FilterOptions) -> str | None:
    """Only one typed repeat in 4,000 is under 23 nt, but many dispersed motifs are."""
    if len(array.consensus) > options.short_repeat_length:
        return None
    lengths = list(map(len, array.spacers))
    # Two spacers are no measure of spacing: one of them may lie beside a decayed copy.
    is_uneven = len(lengths) > 2 and pstdev(lengths) > _EVEN_SPACING
    if mean_identity(array.whole_repeats) < _NEAR_EXACT or is_uneven:
        return f"a motif of only {len(array.consensus)} nt, whose copies vary or lie an uneven way apart"
    return None


def _short_spacer(array: Array, options: FilterOptions) -> str | None:
    lengths = list(map(len, array.spacers))
    if min(lengths) < options.min_spacer_share * fmean(lengths):
        return f"a spacer has {min(lengths)} nt, where the mean is {fmean(lengths):.0f}"
    return None


def _similar_spacer_pair(array: Array, options: FilterOptions) -> str | None:
    if options.max_spacer_hamming == 1:
        return None
    by_length = defaultdict(list)
    for spacer in array.spacers[:MAX_COMPARED]:
        by_length[len(spacer)].append(spacer)
    pairs = (pair for spacers in by_length.values() for pair in combinations(spacers, 2))
    identity = max((Hamming.normalized_similarity(*pair) for pair in pairs), default=0)
    if identity > options.max_spacer_hamming:
        return f"two spacers of one length agree at {identity:.0%} of their positions"
    return None


# Each gives an explanation if the array breaks it. The more telling reasons come first.
RULES: dict[str, Callable[[Array, FilterOptions], str | None]] = {
    **{reason: partial(_known_element, *element) for reason, element in _ELEMENTS.items()},
    "tandem_repeat": _tandem_repeat,
    "low_complexity": _low_complexity,
    "similar_spacers": _similar_spacers,
    "dissimilar_repeats": _dissimilar_repeats,
    "loose_short_repeat": _loose_short_repeat,
    "short_spacer": _short_spacer,
    "similar_spacer_pair": _similar_spacer_pair,
}
