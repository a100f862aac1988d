"""Labelled candidates for the validator: from public genomes, or from a user's table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from crisprsift.core.arrays import Array
from crisprsift.detection import DetectionOptions
from crisprsift.formats.delimited import Table, excerpt
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.streams import Source
from crisprsift.formats.table import REQUIRED_COLUMNS, parse_array
from crisprsift.steps.detection import find_in_contigs
from crisprsift.training.simulation import Design, plant_array, plant_look_alike
from crisprsift.training.truth import Loci, Locus, Truth
from crisprsift.validation.evidence import FAR_FROM_KNOWN, gather_evidence
from crisprsift.validation.explanation import ALIGNED_SPACERS, is_coding

LABELS = dict.fromkeys(("1", "true", "yes", "real"), True) | dict.fromkeys(("0", "false", "no"), False)

_PAIRS = DetectionOptions(min_repeats=2)
# A search that misses less brings more look-alikes to learn from, and those of two copies.
_SEARCHES = (
    DetectionOptions(),
    DetectionOptions(seed_length=6, exhaustive=True, min_repeat_length=19),
    DetectionOptions(exhaustive=True, min_repeat_length=20, extension="threshold"),
    _PAIRS,
)
# The fewer the copies, the cleaner an array with an unfamiliar repeat has to be.
_DESIGNS = (
    Design(copies=(3, 4)),
    Design(copies=(3, 5), spacer_length=(20, 72)),
    Design(copies=(4, 6), substitutions=0.01, degenerate_end=0.33),
    Design(copies=(5, 8), substitutions=0.03, indels=0.003),
    Design(copies=(5, 12), spacer_length=(19, 75), substitutions=0.01, degenerate_end=0.33),
    Design(copies=(5, 30), spacer_length=(19, 75), substitutions=0.02, indels=0.005),
    Design(copies=(5, 30), substitutions=0.05),
    Design(copies=(5, 12), variable_columns=2),
    Design(copies=(5, 20), repeat_length=(21, 24)),
    Design(copies=(5, 15), duplicated_spacers=0.35),
    Design(copies=(10, 40), substitutions=0.08, indels=0.005),
    Design(copies=(5, 25), repeat_length=(28, 40), substitutions=0.01, tip=(4, 8)),
    Design(copies=(5, 12), repeat_length=(28, 40), substitutions=0.01, tip=(4, 8)),
    Design(
        copies=(4, 20),
        repeat_length=(28, 40),
        substitutions=0.03,
        degenerate_end=0.3,
        tip=(4, 7),
        tip_turnover=0.5,
    ),
)
_PIECES = {True: 5, False: 6}
_PLANTED_PER_GENOME = 34
# Many real arrays have a fixed period of 66 nt, and by chance an open reading frame.
_IN_FRAME_SHARE = 0.25
# Against 1 for a genome's own array. Its look-alikes are few, and a false call is worse than a lost stub.
_LOOK_ALIKE_WEIGHT = 3.6
_PIECE_WEIGHT = 0.25
_PLANTED_WEIGHT = 0.5
_PLANTED_LOOK_ALIKE_WEIGHT = 0.2
# Pairs of copies are many, and are judged only on request.
_PAIR_FACTOR = 0.2


class Example(NamedTuple):
    """`array.sample` is the genome that it came from."""

    array: Array
    is_real: bool
    weight: float = 1.0


def read_examples(source: Source) -> list[Example]:
    """An array table with a column `label`."""
    examples = []
    for row in Table(source, (*REQUIRED_COLUMNS, "label")):
        label = row.cells["label"]
        if label.lower() not in LABELS:
            raise row.error(f"label must be 1 or 0 (or true or false), not {excerpt(label)}")
        examples.append(Example(parse_array(row), LABELS[label.lower()]))
    return examples


def public_examples(truth: Truth, seed: int) -> list[Example]:
    examples = []
    for sample in truth.kinds:
        random = Random(f"{seed} {sample}")
        contigs = list(read_contigs(truth.genome(sample)))
        found = {
            array.array_id: array
            for options in _SEARCHES
            for array in find_in_contigs(contigs, options, sample)
        }
        labelled = list(_label(list(found.values()), truth))
        examples += labelled
        for example in labelled:
            examples += _pieces(example, random)
        examples += _planted(max((sequence for _, sequence in contigs), key=len), sample, random)
    examples += _beside_cas_genes(truth)
    return [
        example._replace(weight=example.weight * _PAIR_FACTOR) if example.array.n_repeats == 2 else example
        for example in examples
    ]


def _label(arrays: list[Array], truth: Truth) -> Iterator[Example]:
    """Candidates that CRISPRdb doubts, or that lie where it hasn't looked, are left out."""
    for array, is_known in zip(arrays, truth.are_known([array.consensus for array in arrays]), strict=True):
        listed = {locus.status for locus in truth.arrays.overlapping(array)}
        if is_known or "confirmed" in listed:
            yield Example(array, True)
        elif truth.is_scored(array) and not listed:
            yield Example(array, False, _LOOK_ALIKE_WEIGHT)


def _pieces(example: Example, random: Random) -> Iterator[Example]:
    """What the detector makes of a few copies, as a short contig would hold them."""
    array = example.array
    sequence = array.left_flank + array.sequence + array.right_flank
    period = len(array.sequence) // array.n_repeats
    for _ in range(_PIECES[example.is_real] if array.n_repeats > 3 else 0):
        length = min(random.randint(2 * period, 6 * period), len(sequence) - period)
        # Most short arrays have an end of their own, with its degenerate copy.
        start = random.choice((0, random.randint(0, len(sequence) - length), len(sequence) - length))
        for piece in find_in_contigs([("piece", sequence[start : start + length])], _PAIRS, array.sample):
            yield Example(piece, example.is_real, _PIECE_WEIGHT if example.is_real else example.weight)


def _planted(genome: str, sample: str, random: Random) -> Iterator[Example]:
    """From these the forest learns that a repeat need not look familiar, but spacers must be unrelated."""
    # Genomes as lopsided as some symbionts' are missing from the data.
    gc = random.choice((0.17, 0.22, 0.78))
    lopsided = "".join(random.choices("ACGT", (1 - gc, gc, gc, 1 - gc), k=20_000))
    for host in random.choices((genome, lopsided), (7, 1), k=_PLANTED_PER_GENOME):
        for array in find_in_contigs([("planted", plant_look_alike(host, random))], _SEARCHES[1], sample):
            if _shows_as_look_alike(array):
                yield Example(array, False, _PLANTED_LOOK_ALIKE_WEIGHT)
        design = random.choice(_DESIGNS)
        design = replace(design, spacer_jitter=random.choice((0, 1, 2, 3, 6)))
        if random.random() < _IN_FRAME_SHARE:
            length = random.randint(28, 38)
            design = replace(
                design,
                repeat_length=(length, length),
                spacer_length=(66 - length, 66 - length),
                spacer_jitter=0,
            )
        planted = plant_array(host, design, random)
        for array in find_in_contigs([("planted", planted.sequence)], sample=sample):
            if array.n_repeats == len(planted.copies):
                yield Example(array, True, _PLANTED_WEIGHT if array.n_repeats > 4 else _PIECE_WEIGHT)


def _shows_as_look_alike(array: Array) -> bool:
    """Some drift so far that nothing tells them from an array, and would only teach the forest to doubt real ones."""
    evidence = gather_evidence(array, FAR_FROM_KNOWN, defaultdict(float))
    return evidence.spacer_columns_significance > ALIGNED_SPACERS or is_coding(evidence)


def cas_loci(truth: Truth) -> Loci:
    """The arrays of loci.tsv that have a cas operon nearby. A window is a contig of its genome."""
    windows = Table(truth.folder / "loci_windows.tsv", ("window", "sample"))
    genome = {row.cells["window"]: row.cells["sample"] for row in windows}
    return Loci(
        Locus(
            genome[row.cells["window"]],
            row.cells["window"],
            row.integer("start"),
            row.integer("end"),
            row.cells["consensus"],
        )
        for row in Table(truth.folder / "loci.tsv", ("window", "start", "end", "consensus", "cas_subtype"))
        if row.cells["cas_subtype"] != "none"
    )


def candidates_in_windows(truth: Truth, loci: Loci) -> list[Array]:
    genome = {window: sample for sample, window in loci.by_contig}
    windows = read_contigs(truth.folder / "loci.fna.gz", genome)
    return [array for window in windows for array in find_in_contigs([window], sample=genome[window.name])]


def _beside_cas_genes(truth: Truth) -> Iterator[Example]:
    loci = cas_loci(truth)
    for array in candidates_in_windows(truth, loci):
        if array.sample not in truth.kinds and loci.overlapping(array):
            yield Example(array, True)
