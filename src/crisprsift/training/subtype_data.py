"""Labelled repeats, and their split into families and folds."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from crisprsift.core.errors import DataError
from crisprsift.core.subtypes import FAMILY_RADIUS, read_label, subtype_of
from crisprsift.formats.delimited import Table, excerpt
from crisprsift.formats.repeat_tables import REPEAT_ALIASES, repeat_in
from crisprsift.formats.streams import Source
from crisprsift.sequence.dna import canonical, reverse_complement

# Natural repeats have over 20 nt, and training trims up to 3 from each end.
MIN_LENGTH = 12
# Seven times the public table. Finding families takes the square of this.
MAX_REPEATS = 200_000

# The look-up label of a repeat on which the two tables disagree. It votes for no subtype.
DISPUTED = "disputed"

Integers = NDArray[np.int64]


def read_labelled(source: Source) -> dict[str, str]:
    """Each distinct repeat, whichever strand it was written on, and its commonest subtype or variant."""
    table = Table(source, ["repeat", "subtype"], REPEAT_ALIASES)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    for row in table:
        repeat, label = repeat_in(row), read_label(row.cells["subtype"])
        if label is None:
            cell = row.cells["subtype"]
            problem = f"{excerpt(cell)} is not a subtype" if cell else "the subtype is empty"
            raise row.error(f"{problem}: give a label such as I-E or IV-A1, or remove the row")
        if len(repeat) < MIN_LENGTH:
            raise row.error(f"{len(repeat)} nt is too short to train on: the least is {MIN_LENGTH}")
        seen[spelling.setdefault(canonical(repeat), repeat)][label] += 1
        if len(seen) > MAX_REPEATS:
            raise row.error(f"over the limit of {MAX_REPEATS:,} distinct repeats")
    if not seen:
        raise DataError(f"{table.name} holds no repeats")
    return {repeat: _commonest(seen[repeat]) for repeat in sorted(seen)}


def _commonest(labels: Counter[str]) -> str:
    subtypes = Counter(map(subtype_of, labels.elements()))
    return max(sorted(labels), key=lambda label: (subtypes[subtype_of(label)], labels[label]))


@dataclass(frozen=True)
class Examples:
    """`classes` indexes `subtypes`, or is -1 for a subtype too rare to learn.

    `lookup` is the spelling and label under which the model may keep a repeat, or None if it may not.
    """

    subtypes: list[str]
    repeats: list[str]
    classes: Integers
    families: Integers
    lookup: list[tuple[str, str] | None]

    @classmethod
    def of(
        cls,
        labelled: dict[str, str],
        min_examples: int,
        lookup: dict[str, str] | None = None,
        families: Integers | None = None,
    ) -> Self:
        counts = Counter(map(subtype_of, labelled.values()))
        subtypes = sorted(subtype for subtype, count in counts.items() if count >= min_examples)
        if len(subtypes) < 2:
            found = ", ".join(f"{subtype} {count}" for subtype, count in counts.most_common(5))
            raise DataError(
                f"too little data: two subtypes need at least {min_examples} distinct repeats each (found: {found})"
            )
        numbers = {subtype: number for number, subtype in enumerate(subtypes)}
        classes = np.array([numbers.get(subtype_of(label), -1) for label in labelled.values()])
        repeats = list(map(canonical, labelled))
        offered = {canonical(repeat): (repeat, label) for repeat, label in (lookup or labelled).items()}
        kept = [offered.get(repeat) for repeat in repeats]
        for row, (entry, label) in enumerate(zip(kept, labelled.values(), strict=True)):
            if entry and subtype_of(entry[1]) != subtype_of(label):
                kept[row] = entry[0], DISPUTED
        families = find_families(repeats) if families is None else families
        return cls(subtypes, repeats, classes, families, kept)

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        rows = np.flatnonzero(chosen).tolist()
        return type(self)(
            self.subtypes,
            [self.repeats[row] for row in rows],
            self.classes[rows],
            self.families[rows],
            [self.lookup[row] for row in rows],
        )

    def learnable(self) -> Self:
        return self.where(self.classes >= 0)


def find_families(repeats: Sequence[str]) -> Integers:
    """Greedy clusters: a centre takes every free repeat within `FAMILY_RADIUS` edits, on either strand.

    Repeats whose 8-mers are commonest go first, as they lie at the heart of the large families.
    """
    words = [{canonical(repeat[at : at + 8]) for at in range(len(repeat) - 7)} for repeat in repeats]
    counts = Counter(word for own in words for word in own)
    centrality = [sum(map(counts.__getitem__, own)) / len(own) for own in words]
    free = np.array(sorted(range(len(repeats)), key=lambda row: (-centrality[row], repeats[row])))
    texts = np.array(repeats, object)
    families = np.zeros(len(repeats), np.int64)
    while len(free):
        # rapidfuzz compares several centres at once; those that an earlier one takes are passed over.
        centres = texts[free[:32]].tolist()
        both = [*centres, *map(reverse_complement, centres)]
        distances = cdist(both, texts[free].tolist(), scorer=Levenshtein.distance)
        is_near = np.minimum(*np.split(distances, 2)) <= FAMILY_RADIUS
        is_free = np.ones(len(free), bool)
        for at in range(len(centres)):
            if is_free[at]:
                families[free[is_near[at] & is_free]] = free[at]
                is_free &= ~is_near[at]
        free = free[is_free]
    return families


def assign_folds(examples: Examples, n_folds: int, seed: int) -> Integers:
    """Whole families, the largest first, each to the fold that has least of its subtypes so far."""
    learnable = examples.classes >= 0
    if (count := len(set(examples.families[learnable].tolist()))) < n_folds:
        raise DataError(
            f"too little data: the repeats form {count} families (groups within {FAMILY_RADIUS} edits),"
            f" and an evaluation on {n_folds} folds needs {n_folds}"
        )
    _, family = np.unique(examples.families, return_inverse=True)
    sizes = np.zeros((family.max() + 1, len(examples.subtypes)))
    np.add.at(sizes, (family[learnable], examples.classes[learnable]), 1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled = np.zeros((n_folds, len(examples.subtypes)))
    fold_of = np.zeros(len(sizes), np.int64)
    for each in shuffled[np.argsort(-sizes[shuffled].sum(axis=1), kind="stable")]:
        fold_of[each] = np.lexsort((filled.sum(axis=1), filled @ sizes[each]))[0]
        filled[fold_of[each]] += sizes[each]
    return fold_of[family]
