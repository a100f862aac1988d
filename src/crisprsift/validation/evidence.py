"""What the forest is told about a candidate."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from crisprsift.core.arrays import FLANK_LENGTH, Array
from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.sequence.composition import (
    arm_changes,
    column_excess,
    commonest_triplet_share,
    longest_open_frame,
    self_identity,
    shared_words,
)
from crisprsift.sequence.dna import canonical, gc_content, reverse_complement
from crisprsift.sequence.folding import TRIPLET_NAMES, fold, triplet_elements

# Sequence is compared within this many central copies, so that the measures mean the same at any length.
_WINDOW_COPIES = 9
# Random 30-mers lie about 10 edits from the nearest known repeat; outside a family, nearness says nothing.
FAR_FROM_KNOWN = FAMILY_RADIUS + 1
# Unrelated spacers share few words this long.
_WORD = 8
# Of unrelated spacers, about one pair in a thousand is this alike.
_RELATED = 0.62
_REGULAR_WITHIN = 4
# Next to the repeat, where a decaying repeat or a gene goes on.
_SPACER_END = 10
# Wide enough for the tip of a hairpin, where many real repeats vary.
_TIP = 9
_ARM_COPIES = 40
_GENE_LENGTH = 1500


class Evidence(NamedTuple):
    n_repeats: int
    repeat_length: int
    spacer_length: int
    regular_spacers: float
    spacer_length_spread: float
    typical_copy_change: float
    inner_copy_change: float
    worst_copy_change: float
    n_exact_copies: int
    duplicated_spacers: float
    spacer_identity: float
    related_spacers: float
    spacer_columns: float
    spacer_columns_significance: float
    spacer_end_columns: float
    spacer_shared_words: float
    flank_shared_words: float
    self_identity: float
    in_frame_periods: float
    codon_position_changes: int
    open_frame: float
    open_frame_surprise: float
    repeat_gc: float
    spacer_gc: float
    repeat_triplet_share: float
    repeat_self_identity: float
    fold_energy: float
    end_motifs: float
    known_edits: int
    arm_change: float
    inner_arm_change: float
    copy_length_spread: float
    n_distinct_spacers: int


FEATURE_NAMES = (*Evidence._fields, *TRIPLET_NAMES)


def gather_evidence(array: Array, known_edits: int, motifs: Mapping[str, float]) -> Evidence:
    array = array.as_evidence()
    repeat = canonical(array.consensus)
    lengths = sorted(map(len, array.spacers))
    spacer_length = lengths[len(lengths) // 2]
    deviations = [abs(length - spacer_length) for length in lengths]

    copies = array.whole_repeats
    change = {copy: Levenshtein.distance(copy, array.consensus) / len(repeat) for copy in set(copies)}
    changes = [change[copy] for copy in copies]
    # Real arrays decay at one end.
    inner = changes[1:] if changes[0] >= changes[-1] else changes[:-1]

    arms = sorted(arm_changes(copies[:_ARM_COPIES], array.consensus, _TIP))
    arm_length = max(len(repeat) - _TIP, 1)

    first = max(0, (array.n_repeats - _WINDOW_COPIES) // 2)
    repeats = array.repeats[first : first + _WINDOW_COPIES]
    spacers = array.spacers[first : first + _WINDOW_COPIES - 1]
    distinct = list(dict.fromkeys(spacers))
    window = "".join(map(str.__add__, repeats, (*spacers, "")))
    flanks = array.left_flank[-spacer_length:], array.right_flank[:spacer_length]
    identities = {pair: Levenshtein.normalized_similarity(*pair) for pair in combinations(distinct, 2)}
    # A variable end column of the repeat may have been left to the spacers.
    insides = [spacer[2:-2] for spacer in distinct]
    spacer_columns = max(column_excess(insides, spacer_length, side) for side in (False, True))
    spacer_gc = gc_content("".join(distinct))
    return Evidence(
        n_repeats=array.n_repeats,
        repeat_length=len(repeat),
        spacer_length=spacer_length,
        regular_spacers=_mean([deviation <= _REGULAR_WITHIN for deviation in deviations]),
        spacer_length_spread=_mean(deviations) / spacer_length,
        typical_copy_change=sorted(changes)[len(changes) // 2],
        inner_copy_change=_mean(inner),
        worst_copy_change=max(changes),
        n_exact_copies=changes.count(0),
        duplicated_spacers=1 - len(set(array.spacers)) / len(array.spacers),
        spacer_identity=_mean(list(identities.values())),
        related_spacers=len({one for pair in identities if identities[pair] > _RELATED for one in pair})
        / len(distinct),
        spacer_columns=spacer_columns,
        spacer_columns_significance=spacer_columns * sqrt(len(identities) * spacer_length),
        spacer_end_columns=max(column_excess(insides, _SPACER_END, side) for side in (False, True)),
        spacer_shared_words=shared_words(distinct, [array.consensus], _WORD),
        flank_shared_words=shared_words(flanks, [*distinct[:2], *distinct[2:][-2:], array.consensus], _WORD),
        self_identity=self_identity(window, len(repeat) + spacer_length - 2 * _REGULAR_WITHIN),
        in_frame_periods=_mean(
            [(len(copy) + len(spacer)) % 3 == 0 for copy, spacer in zip(repeats, spacers, strict=False)]
        ),
        codon_position_changes=_codon_position_changes(set(repeats), array.consensus),
        open_frame=longest_open_frame(window) / len(window),
        open_frame_surprise=_open_frame_surprise(array, spacer_gc),
        repeat_gc=gc_content(repeat),
        spacer_gc=spacer_gc,
        repeat_triplet_share=commonest_triplet_share([repeat]),
        repeat_self_identity=self_identity(repeat, len(repeat) // 2),
        fold_energy=fold(repeat).energy,
        end_motifs=motifs[repeat[:4]] + motifs[reverse_complement(repeat)[:4]],
        known_edits=min(known_edits, FAR_FROM_KNOWN),
        arm_change=arms[len(arms) // 2] / arm_length,
        inner_arm_change=_mean(arms[:-1]) / arm_length,
        copy_length_spread=_mean([abs(len(copy) - len(repeat)) for copy in copies]),
        n_distinct_spacers=len(set(array.spacers)),
    )


def feature_matrix(
    arrays: Sequence[Array], evidence: Sequence[Evidence], is_stranded: bool = False
) -> NDArray[np.float32]:
    """A row of `FEATURE_NAMES` for each array. Unless `is_stranded`, both strands fold one spelling."""
    rows = [
        (*measures, *triplet_elements(array.consensus if is_stranded else canonical(array.consensus)))
        for array, measures in zip(arrays, evidence, strict=True)
    ]
    return np.array(rows, np.float32)


def _codon_position_changes(copies: set[str], consensus: str) -> int:
    """How many more columns vary at one codon position than at the other two, as silent changes in a gene do."""
    whole = (copy for copy in copies if len(copy) == len(consensus) and copy != consensus)
    varying = {at for copy in whole for at, base in enumerate(copy) if base != consensus[at]}
    return 2 * max(sum(at % 3 == phase for at in varying) for phase in range(3)) - len(varying)


def _open_frame_surprise(array: Array, spacer_gc: float) -> float:
    """How many stop codons the longest open frame through array and flanks should have met outside the repeats."""
    sequence = array.sequence[:_GENE_LENGTH]
    weak, strong = (1 - spacer_gc) / 2, spacer_gc / 2
    stop_chance = weak**3 + 2 * weak**2 * strong
    unrepeated = 1 - len(array.consensus) * array.n_repeats / (array.end - array.start + 1 + 2 * FLANK_LENGTH)
    flanked = array.left_flank + sequence + array.right_flank * (len(sequence) < _GENE_LENGTH)
    return longest_open_frame(flanked) / 3 * unrepeated * stop_chance


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0
