"""Never-seen repeats planted in real sequence, through find, filter and validate at their defaults.

The validator was trained on arrays from the same generator, with other seeds.
"""

import argparse
from dataclasses import replace
from random import Random

from common import data_folder, print_table
from crisprsift.filtering.rules import filter_arrays
from crisprsift.formats.sequences import read_contigs
from crisprsift.steps.detection import find_in_contigs
from crisprsift.training.simulation import Design, Planted, plant_array
from crisprsift.validation.validator import Validator

TYPICAL = Design(copies=(5, 25), substitutions=0.01)
# Each design, and whether the contig breaks inside the array.
CONDITIONS = {
    "exact copies": (replace(TYPICAL, substitutions=0), False),
    "1% substitutions": (TYPICAL, False),
    "5 copies": (replace(TYPICAL, copies=(5, 5)), False),
    "repeats of 23 to 25 nt": (replace(TYPICAL, repeat_length=(23, 25)), False),
    "repeats of 47 to 50 nt": (replace(TYPICAL, repeat_length=(47, 50)), False),
    "spacers of 20 to 24 nt": (replace(TYPICAL, spacer_length=(20, 24)), False),
    "spacers of 60 to 72 nt": (replace(TYPICAL, spacer_length=(60, 72)), False),
    "spacers vary by 6 nt either way": (replace(TYPICAL, spacer_jitter=6), False),
    "3% substitutions": (replace(TYPICAL, substitutions=0.03), False),
    "5% substitutions": (replace(TYPICAL, substitutions=0.05), False),
    "0.3% indels": (replace(TYPICAL, indels=0.003), False),
    "degenerate end copy": (replace(TYPICAL, degenerate_end=1 / 3), False),
    "contig breaks": (replace(TYPICAL, copies=(8, 25)), True),
}


def simulate(hosts: list[str], design: Design, breaks: bool, random: Random) -> Planted:
    planted = plant_array(random.choice(hosts), design, random)
    if not breaks:
        return planted
    copies = planted.copies
    return planted.cut(
        random.randint(copies[0][0], copies[1][0]), random.randint(copies[-2][1], copies[-1][1])
    )


def measure(planted: list[Planted], validator: Validator) -> tuple[int, int, int, int]:
    """Arrays found and planted, then spacers exact and planted."""
    contigs = [(str(number), each.sequence) for number, each in enumerate(planted)]
    found, exact = set(), 0
    for array in validator.validate(filter_arrays(find_in_contigs(contigs))):
        truth = planted[int(array.contig)]
        if array.start <= truth.copies[-1][1] and truth.copies[0][0] < array.end:
            found.add(array.contig)
        exact += len(
            {(part.start - 1, part.end) for part in array.parts() if not part.is_repeat} & set(truth.spacers)
        )
    return len(found), len(planted), exact, sum(len(each.spacers) for each in planted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arrays", type=int, default=500, help="for each condition")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    genomes = sorted((data_folder() / "genomes").glob("N*.fna.gz"))[::3]
    hosts = [next(read_contigs(genome)).sequence for genome in genomes]
    random, validator = Random(arguments.seed), Validator()
    counts = {
        name: measure([simulate(hosts, design, breaks, random) for _ in range(arguments.arrays)], validator)
        for name, (design, breaks) in CONDITIONS.items()
    }
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    print_table(
        ["condition", "arrays found", "spacers exact"],
        (
            [name, f"{found / arrays:.1%}", f"{exact / spacers:.1%}"]
            for name, (found, arrays, exact, spacers) in counts.items()
        ),
    )


if __name__ == "__main__":
    main()
