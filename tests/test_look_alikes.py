"""What is not an array is not kept, and what the detector proposed of it is rejected with a reason."""

from random import Random

import pytest

from crisprsift.core.arrays import Array
from crisprsift.filtering.rules import filter_arrays
from crisprsift.sequence.composition import longest_open_frame
from crisprsift.steps.detection import find_in_contigs
from crisprsift.training.simulation import substitute
from crisprsift.validation.validator import Validator
from planting import REPEAT, change, contig, dna, interleave, make_spacers, sift

SENSE_CODONS = [
    a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT" if a + b + c not in ("TAA", "TAG", "TGA")
]
# The 3' arms of tRNA-Ala, and the STAR and dRS3 motifs in a typical setting.
TRNA_ARM = "GAGGTCAGCGGTTCGATCCCGCTTAGCTCCACCA"
STAR = "TGTTGGGGCCCCGCCAACTTGCACATTATTGTAAGCTGAC"
DRS3 = "CGTCATTCCCGCGCAGGCGGGAATCTAG"


@pytest.fixture(params=range(8))
def random(request):
    return Random(request.param)


def candidate(repeats, spacers, consensus):
    """As another, less careful detector would report it."""
    length = len(interleave(repeats, spacers))
    return Array("s", "c", 1, length, len(repeats), consensus, tuple(repeats), tuple(spacers))


def rejection(array):
    rejected = []
    assert (
        list(Validator().validate(filter_arrays([array], on_reject=rejected.append), rejected.append)) == []
    )
    assert len(rejected[0].annotations["explanation"].split()) > 4
    return rejected[0].annotations["reason"]


@pytest.mark.parametrize("drift", [3, 6, 10, 14])
def test_tandem_repeat_with_drifting_units(drift, random):
    unit = dna(66, random)
    units = [substitute(unit, drift, random) for _ in range(9)]
    assert sift(dna(300, random) + "".join(units) + dna(300, random))[0] == []
    array = candidate([each[:30] for each in units], [each[30:] for each in units[:-1]], unit[:30])
    assert rejection(array) in ("similar_spacers", "dissimilar_repeats", "tandem_repeat", "coding_repeat")


def test_repeat_inside_a_gene(random):
    """A protein's repeat: one part is kept but for third bases, and the other keeps only some residues."""
    conserved, loose = random.choices(SENSE_CODONS, k=10), random.choices(SENSE_CODONS, k=12)

    def wobble(codon, rate):
        return codon[:2] + random.choice("CT") if random.random() < rate else codon

    repeats = ["".join(wobble(codon, 0.3) for codon in conserved) for _ in range(6)]
    spacers = [
        "".join(
            random.choice(SENSE_CODONS) if random.random() < 0.35 else wobble(codon, 0.5) for codon in loose
        )
        for _ in range(5)
    ]
    assert sift(contig(repeats, spacers))[0] == []
    assert rejection(candidate(repeats, spacers, "".join(conserved))) in ("coding_repeat", "similar_spacers")


@pytest.mark.parametrize(("motif", "reason"), [(STAR, "star_element"), (DRS3, "drs3_element")])
def test_known_elements(motif, reason, random):
    spacers = [dna(random.randint(25, 45), random) for _ in range(4)]
    kept, rejected = sift(contig([change(motif, at) for at in (1, 6, 7, 20, 22)], spacers))
    assert (kept, [array.annotations["reason"] for array in rejected]) == ([], [reason])


def test_trna_cluster(random):
    """Related genes share the T-arm and parts of the other arms, and lie a varying way apart."""
    body = "GGGGCTATAGCTCAGCTGGGAGAGCGCCTGCTTTGCACGCAG"
    repeats = [
        substitute(TRNA_ARM[:6], 2, random) + change(TRNA_ARM[6:], random.randrange(14, 28)) for _ in range(5)
    ]
    spacers = [dna(random.randint(3, 35), random) + substitute(body, 8, random) for _ in range(4)]
    assert sift(contig(repeats, spacers))[0] == []
    assert rejection(candidate(repeats, spacers, TRNA_ARM)) == "trna_cluster"


def test_a_repeat_that_resembles_a_t_arm_is_still_an_array(random):
    kept, _ = sift(contig(["AGTTTCAATTCCTCATAGGTAAGATATAAAC"] * 5, make_spacers(4, random, 44)))
    assert len(kept) == 1


def test_microsatellite(random):
    repeats = [substitute("CAG" * 10, 1, random) for _ in range(5)]
    spacers = [dna(6, random) + "CAG" * 9 for _ in range(4)]
    assert rejection(candidate(repeats, spacers, "CAG" * 10)) == "tandem_repeat"


def test_an_array_that_keeps_the_reading_frame_by_chance_is_kept():
    """Of 200 arrays with a period of 66 nt, some have no stop codon in one frame."""
    contigs = [
        (str(seed), contig([REPEAT] * 7, make_spacers(6, Random(seed)), seed=seed)) for seed in range(200)
    ]
    arrays = find_in_contigs(contigs)
    assert sum(longest_open_frame(array.sequence) == len(array.sequence) for array in arrays) >= 5
    assert len(list(Validator().validate(arrays))) >= 199


def test_a_long_clean_array_needs_no_known_repeat(random):
    (array,), _ = sift(contig([REPEAT] * 10, make_spacers(9, random)))
    assert array.validity > 0.85
    assert "no close known repeat" in array.annotations["evidence"]
