"""Arrays of never-seen repeats and look-alikes planted in real sequence, and real sequence cut into contigs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

from crisprsift.sequence.dna import reverse_complement

_USUAL_TIP = 6


@dataclass(frozen=True)
class Design:
    """Ranges to draw an array from. The rates are per base of each copy."""

    copies: tuple[int, int] = (5, 20)
    repeat_length: tuple[int, int] = (23, 50)
    spacer_length: tuple[int, int] = (24, 48)
    spacer_jitter: int = 2
    substitutions: float = 0.0
    indels: float = 0.0
    degenerate_end: float = 0.0
    variable_columns: int = 0
    duplicated_spacers: float = 0.0
    # The lengths of a hairpin's tip, and the share of copies in which it is drawn anew.
    tip: tuple[int, int] | None = None
    tip_turnover: float = 1.0


class Planted(NamedTuple):
    """A contig, and the 0-based, half-open spans of the copies in it. A cut copy reaches past its end."""

    sequence: str
    copies: list[tuple[int, int]]

    @property
    def spacers(self) -> list[tuple[int, int]]:
        """Those that have at least some of both their copies."""
        gaps = ((left[1], right[0]) for left, right in pairwise(self.copies))
        return [(start, end) for start, end in gaps if start > 0 and end < len(self.sequence)]

    def cut(self, start: int, end: int) -> "Planted":
        inside = [
            (left - start, right - start) for left, right in self.copies if right > start and left < end
        ]
        return Planted(self.sequence[start:end], inside)


def plant_array(host: str, design: Design, random: Random, flank: int = 400) -> Planted:
    """An array of a random repeat, whose spacers and flanks are pieces of `host`."""

    def piece(length: int) -> str:
        start = random.randrange(len(host) - length)
        return host[start : start + length]

    gc = random.uniform(0.3, 0.7)
    repeat = "".join(
        random.choices("ACGT", (1 - gc, gc, gc, 1 - gc), k=random.randint(*design.repeat_length))
    )
    spacer_length = random.randint(*design.spacer_length)
    n_copies = random.randint(*design.copies)
    degenerate = random.choice((0, n_copies - 1))
    variable = random.sample(range(3, len(repeat) - 3), design.variable_columns)
    if design.tip:
        arms = _hairpin_arms(repeat, random)
        repeat = _tip(design.tip, random).join(arms)
    sequence = piece(flank)
    spacer = ""
    copies = []
    for number in range(n_copies):
        if number:
            if not (spacer and random.random() < design.duplicated_spacers):
                spacer = piece(spacer_length + random.randint(-design.spacer_jitter, design.spacer_jitter))
            sequence += spacer
        varied = "".join(random.choice("ACGT") if at in variable else base for at, base in enumerate(repeat))
        if design.tip and random.random() < design.tip_turnover:
            varied = _tip(design.tip, random).join(arms)
        copy = _mutate(varied, design, random)
        if number == degenerate and design.degenerate_end:
            copy = substitute(repeat, random.randint(1, int(design.degenerate_end * len(repeat))), random)
        copies.append((len(sequence), len(sequence) + len(copy)))
        sequence += copy
    return Planted(sequence + piece(flank), copies)


def _hairpin_arms(bases: str, random: Random) -> tuple[str, str]:
    """These bases less a tip's worth, in two arms of at least 9 whose inner ends pair."""
    length = len(bases) - _USUAL_TIP
    split = random.randint(9, length - 9)
    stem = random.randint(5, 8)
    return bases[:split], reverse_complement(bases[split - stem : split]) + bases[split + stem : length]


def _tip(lengths: tuple[int, int], random: Random) -> str:
    return "".join(random.choices("ACGT", k=random.randint(*lengths)))


def plant_look_alike(host: str, random: Random, flank: int = 400) -> str:
    """A tandem repeat whose units have drifted, far more in one part than in the other, as in many proteins."""
    start = random.randrange(len(host) - 2 * flank - 120)
    kept, loose = random.randint(23, 45), random.randint(20, 60)
    is_coding = random.random() < 0.6
    loose += -(kept + loose) % 3 * is_coding
    unit = host[start + flank : start + flank + kept + loose]
    n_units = random.randint(4, 16)
    silent_changes = random.choice((0, 0.15, 0.3)) * is_coding
    kept_drift = Design(substitutions=random.uniform(0, 0.01 if silent_changes else 0.1))
    # The more units, the fainter the likeness that shows. A gene also shows by its silent changes and open frame.
    most_drift = 0.75 if silent_changes or (is_coding and n_units >= 10) else 0.48 if n_units >= 7 else 0.33
    loose_drift = Design(
        substitutions=random.uniform(0.1, most_drift), indels=0 if is_coding else random.uniform(0, 0.04)
    )

    def kept_part() -> str:
        third = (2 - flank) % 3
        bases = (
            random.choice("ACGT") if at % 3 == third and random.random() < silent_changes else base
            for at, base in enumerate(unit[:kept])
        )
        return _mutate("".join(bases), kept_drift, random)

    units = (kept_part() + _mutate(unit[kept:], loose_drift, random) for _ in range(n_units))
    sequence = host[start : start + flank] + "".join(units) + host[start + flank + len(unit) :][:flank]
    if not is_coding:
        return sequence
    return "".join("CAA" if codon in ("TAA", "TAG", "TGA") else codon for _, codon in fragments(sequence, 3))


def substitute(sequence: str, count: int, random: Random) -> str:
    bases = list(sequence)
    for at in random.sample(range(len(bases)), count):
        bases[at] = random.choice("ACGT".replace(bases[at], ""))
    return "".join(bases)


def _mutate(repeat: str, design: Design, random: Random) -> str:
    changed = substitute(repeat, sum(random.random() < design.substitutions for _ in repeat), random)
    return "".join(
        random.choice(("", base + random.choice("ACGT"))) if random.random() < design.indels else base
        for base in changed
    )


def fragments(sequence: str, length: int) -> Iterator[tuple[int, str]]:
    """Each piece of a sequence cut every `length` bases, with its offset."""
    return ((start, sequence[start : start + length]) for start in range(0, len(sequence), length))
