"""Whether the same DNA gives the same answer: trimmed, rotated, turned, and in pieces of a few copies."""

import argparse
from collections import Counter
from collections.abc import Iterator
from random import Random

from common import data_folder, print_table
from crisprsift.core.arrays import Array
from crisprsift.detection import DetectionOptions
from crisprsift.formats.sequences import read_contigs
from crisprsift.pipeline import Pipeline, Settings
from crisprsift.sequence.dna import reverse_complement
from crisprsift.training.truth import Truth, is_set_aside

MARGIN = 1000
LONG_ARRAY = 15
PIECES_PER_ARRAY = 8


def reading(array: Array) -> tuple[object, ...]:
    return array.consensus, array.repeats, array.spacers, array.validity


def moved(array: Array, contig: str, random: Random) -> Iterator[str]:
    """Sequences that hold the array with at least the margin on either side."""
    for extra in (0, *range(1, 10), random.randint(10, 5000), random.randint(10, 50_000)):
        yield contig[max(0, array.start - 1 - MARGIN - extra) : array.end + MARGIN + random.randint(0, extra)]
    cut = array.start - 1 - MARGIN - random.randint(0, 99)
    if cut > 0 and len(contig) - array.end >= MARGIN:
        yield contig[cut:] + contig[:cut]


def changes(pipeline: Pipeline, array: Array, contig: str, random: Random) -> bool:
    for sequence in moved(array, contig, random):
        is_turned = random.random() < 0.5
        found = pipeline.analyse_contigs([("c", reverse_complement(sequence) if is_turned else sequence)])
        if reading(array) not in [
            reading(each.reverse_complement() if is_turned else each) for each in found
        ]:
            return True
    return False


def pieces(array: Array, random: Random) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Stretches of 3 to 5 copies that are cut within spacers, each with its own spacers."""
    for _ in range(PIECES_PER_ARRAY):
        count = random.randint(3, 5)
        first = random.randint(1, array.n_repeats - count - 1)
        before, *spacers, after = array.spacers[first - 1 : first + count]
        inside = "".join(map(str.__add__, array.repeats[first : first + count], (*spacers, "")))
        yield (
            before[random.randrange(len(before)) :] + inside + after[: random.randint(1, len(after))],
            tuple(spacers),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tuning-only", action="store_true", help="leave the genomes that are set aside unseen"
    )
    parser.add_argument("--list", action="store_true", help="name the arrays that change")
    arguments = parser.parse_args()
    truth = Truth(data_folder())
    pipeline = Pipeline(Settings(classification=None))
    unaided = Pipeline(Settings(DetectionOptions(known_ends=False), classification=None))
    tallies: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for sample in truth.kinds:
        if arguments.tuning_only and is_set_aside(sample):
            continue
        tally, random = tallies[is_set_aside(sample)], Random(sample)
        contigs = dict(read_contigs(truth.genome(sample)))
        for array in pipeline.analyse_contigs(contigs.items()):
            contig = contigs[array.contig]
            tally["arrays"] += 1
            if changes(pipeline, array, contig, random):
                tally["changed"] += 1
                if arguments.list:
                    print(sample, array.contig, array.start, array.n_repeats, *array.flags)
            if array.n_repeats < LONG_ARRAY:
                continue
            whole = ("whole", contig[max(0, array.start - 1 - MARGIN) : array.end + MARGIN])
            for sequence, spacers in pieces(array, random):
                tally["pieces"] += 1
                piece = ("piece", sequence)
                for name, finder, given in (
                    ("unaided", unaided, [piece]),
                    ("alone", pipeline, [piece]),
                    ("beside", pipeline, [piece, whole]),
                ):
                    tally[name] += [
                        each.spacers for each in finder.analyse_contigs(given) if each.contig == "piece"
                    ] == [spacers]
    print_table(
        [
            "genomes",
            "arrays",
            "changed",
            "pieces",
            "exact with --no-known-ends",
            "alone",
            "beside their array",
        ],
        (
            [
                "set aside" if is_aside else "tuned on",
                *(tally[name] for name in ("arrays", "changed", "pieces")),
                *(f"{tally[name] / tally['pieces']:.1%}" for name in ("unaided", "alone", "beside")),
            ]
            for is_aside, tally in tallies.items()
            if tally
        ),
    )


if __name__ == "__main__":
    main()
