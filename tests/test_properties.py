"""What holds for any contig."""

from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from crisprsift.detection import DetectionOptions
from crisprsift.formats.samples import Sample
from crisprsift.pipeline import Pipeline
from crisprsift.sequence.dna import reverse_complement
from crisprsift.steps.detection import scan_samples
from crisprsift.training.simulation import Design, plant_array, substitute
from planting import dna, find, interleave, make_spacers, sift

HOST = dna(50_000, Random(0))
seeds = st.integers(0, 2**32)
options = st.fixed_dictionaries(
    {},
    optional={
        "min_repeats": st.integers(2, 4),
        "seed_length": st.integers(4, 14),
        "exhaustive": st.booleans(),
        "extension": st.just("threshold"),
        "damaged_copies": st.booleans(),
        "max_repeat_length": st.integers(40, 64),
        "min_spacer_length": st.integers(5, 30),
        "one_spacer": st.booleans(),
    },
)


def awkward_contig(seed):
    """Damaged arrays, tandem repeats and unknown bases, end to end and cut anywhere."""
    random = Random(seed)
    parts = []
    for _ in range(random.randint(1, 5)):
        design = Design(
            copies=(2, 9),
            spacer_jitter=random.randint(0, 15),
            substitutions=random.random() / 12,
            indels=0.01,
        )
        array = plant_array(HOST, design, random, flank=random.choice((1, 30, 200))).sequence
        unit = dna(random.randint(5, 90), random)
        tandem = "".join(substitute(unit, len(unit) // 5, random) for _ in range(random.randint(0, 6)))
        parts += [array, random.choice(("", "N" * 20, "RYKM", tandem, array[::-1], array[: len(array) // 2]))]
    sequence = "".join(parts)
    return sequence[random.randint(0, 60) : len(sequence) - random.randint(0, 60)] or "A"


@settings(max_examples=300)
@given(seeds, options)
def test_arrays_slice_back_and_never_overlap(seed, options):
    sequence = awkward_contig(seed)
    arrays = find(sequence, **options)
    for array in arrays:
        assert array.sequence == sequence[array.start - 1 : array.end]
        assert all(part.sequence == sequence[part.start - 1 : part.end] != "" for part in array.parts())
        assert array.n_repeats == len(array.repeats) == len(array.spacers) + 1
        assert sequence[: array.start - 1].endswith(array.left_flank)
        assert sequence[array.end :].startswith(array.right_flank)
    assert all(left.end < right.start for left, right in pairwise(arrays))


@settings(max_examples=150)
@given(seeds, options)
def test_reverse_complement_gives_the_mirror_image(seed, options):
    sequence = awkward_contig(seed)
    mirrored = find(reverse_complement(sequence), **options)
    assert [array.reverse_complement(len(sequence)) for array in reversed(mirrored)] == find(
        sequence, **options
    )


def test_reverse_complement_gives_the_same_validity_and_subtype():
    contigs = [(str(seed), awkward_contig(seed)) for seed in range(60)]
    pipeline = Pipeline()

    def calls(contigs, strands):
        arrays = pipeline.analyse_contigs(contigs)
        return sorted(
            (a.contig, a.validity, a.subtype, a.probability, strands.index(a.strand)) for a in arrays
        )

    forward = calls(contigs, "+-.")
    assert len(forward) > 40
    assert forward == calls([(name, reverse_complement(sequence)) for name, sequence in contigs], "-+.")


@given(seeds, st.integers(23, 50), st.integers(20, 70), st.integers(5, 30))
def test_planted_arrays_are_recovered(seed, repeat_length, spacer_length, copies):
    random = Random(seed)
    spacers = make_spacers(copies - 1, random, spacer_length)
    planted = interleave([dna(repeat_length, random)] * copies, spacers)
    (array,), _ = sift(dna(random.randint(0, 500), random) + planted + dna(random.randint(0, 500), random))
    assert set(spacers) <= set(array.spacers)


@settings(max_examples=12)
@given(seeds, st.integers(2, 5), st.sampled_from([7, 60, 61, 10**9]))
def test_threads_contig_order_and_line_width_change_nothing(tmp_path_factory, seed, threads, width):
    random = Random(seed)
    # Long enough for several blocks.
    contigs = [
        (f"c{number}", awkward_contig(seed + number) + HOST * random.randint(0, 5)) for number in range(20)
    ]
    folder = tmp_path_factory.mktemp("samples")

    def scan(width, threads):
        for name, some in (("a", contigs), ("b", sorted(contigs)[:3])):
            lines = (
                f">{contig}\n" + "\n".join(bases[at : at + width] for at in range(0, len(bases), width))
                for contig, bases in some
            )
            (folder / name).write_text("\n".join(lines))
        scans = scan_samples([Sample(name, folder / name) for name in "ab"], DetectionOptions(), threads)
        return [array for scan in scans for array in scan.arrays]

    expected = scan(80, 1)
    assert expected
    assert scan(width, threads) == expected
    random.shuffle(contigs)
    assert sorted(scan(width, threads), key=repr) == sorted(expected, key=repr)
