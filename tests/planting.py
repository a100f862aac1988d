"""Arrays built by hand in random sequence, with the answer known."""

from dataclasses import replace
from random import Random

from crisprsift.detection import DetectionOptions
from crisprsift.filtering.rules import filter_arrays
from crisprsift.formats.columns import read_added
from crisprsift.formats.delimited import Row
from crisprsift.steps.detection import find_in_contigs
from crisprsift.validation.validator import Validator

# Made up, and far from every known repeat.
REPEAT = "GCTATGACCTAGCATTCGAGTACGGATCAATC"
OTHER_REPEAT = "ACGTTAGCCGTAATGGCTCACATTGGAGCTTAGC"
E_COLI_REPEAT = "GTGTTCCCCGCGCCAGCGGGGATAAACCG"


def dna(length, random):
    return "".join(random.choices("ACGT", k=length))


def make_spacers(count, random, length=34):
    """Their first and last bases take turns, so that chance can't lengthen the repeat."""
    return [
        "ACGT"[number % 4] * 2 + dna(length - 4, random) + "CATG"[number % 4] * 2 for number in range(count)
    ]


def change(sequence, *positions):
    bases = list(sequence)
    for at in positions:
        bases[at] = {"A": "C", "C": "A", "G": "T", "T": "G"}[bases[at]]
    return "".join(bases)


def interleave(repeats, spacers):
    return "".join(repeat + spacer for repeat, spacer in zip(repeats, [*spacers, ""], strict=True))


def contig(repeats, spacers, flank=300, seed=0):
    random = Random(f"flank {seed}")
    return dna(flank, random) + interleave(repeats, spacers) + dna(flank, random)


def find(sequence, **options):
    return find_in_contigs([("contig", sequence)], DetectionOptions(**options))


def sift(sequence, **options):
    """The arrays that find, filter and validate keep, and those that they reject."""
    rejected = []
    filtered = filter_arrays(find(sequence, **options), on_reject=rejected.append)
    return list(Validator().validate(filtered, rejected.append)), rejected


def annotated(array, **cells):
    """The array as it reads from a table that has these cells too."""
    return replace(array, **read_added(Row(array.annotations | cells, "test", 1), ()))


def bare(array):
    """As the detector gave it."""
    return replace(
        array, origin=None, validation=None, subtyping=None, transcription=None, cas=None, extra={}
    )
