"""The detector on damaged arrays, with any options: its arrays slice back, don't overlap, and mirror."""

import random
from dataclasses import replace

import atheris

with atheris.instrument_imports(include=["crisprsift"]):
    from harness import check_round_trip, fuzz

    from crisprsift.core.errors import UsageError
    from crisprsift.detection import DetectionOptions
    from crisprsift.detection.placement import place_copies
    from crisprsift.sequence.dna import reverse_complement
    from crisprsift.steps.detection import find_in_contigs

ALPHABETS = ("ACGT", "ACGT", "ACGT", "AT", "AAAAC", "ACGTN", "ACGTRY")


def draw_options(draw):
    overrides = {}
    for _ in range(draw(0, 3)):
        described = DetectionOptions.describe()
        option = described[draw(0, len(described) - 1)]
        if option.choices or option.type is bool:
            choices = option.choices or (False, True)
            overrides[option.name] = choices[draw(0, len(choices) - 1)]
        elif option.minimum is not None and option.maximum is not None:
            overrides[option.name] = option.type(
                option.minimum + (option.maximum - option.minimum) * draw(0, 50) / 50
            )
    return DetectionOptions.preset(("default", "default", *DetectionOptions.PRESETS)[draw(0, 3)], **overrides)


def draw_contig(draw):
    """Raw bytes would hardly ever hold an array, so they choose the arrays and the damage."""
    chance = random.Random(draw(0, 255))

    def dna(length):
        return "".join(chance.choices(alphabet, k=length))

    contig = repeat = ""
    for _ in range(draw(1, 3)):
        alphabet = ALPHABETS[draw(0, len(ALPHABETS) - 1)]
        repeat = repeat if repeat and draw(0, 1) else dna(draw(8, 80))
        spacer, jitter = draw(0, 100), draw(0, 4) ** 2
        contig += dna(draw(0, 2) * draw(0, 80))
        contig += repeat + "".join(
            dna(spacer + chance.randint(0, jitter)) + repeat for _ in range(draw(1, 12))
        )
    contig += dna(draw(0, 2) * draw(0, 80))
    for _ in range(draw(0, 30)):
        at, size = chance.randint(0, len(contig)), 1 if draw(0, 7) else draw(0, 120)
        put = (dna(size), "", "N" * size, contig[at : at + size] * 2)[draw(0, 3)]
        contig = contig[:at] + put + contig[at + size :]
    return contig[draw(0, 1) * draw(0, 40) : len(contig) - draw(0, 1) * draw(0, 40)], repeat


def as_on_a_line(array):
    return replace(array, flags=tuple(flag for flag in array.flags if flag != "may_span_origin"))


def check(data):
    draw = atheris.FuzzedDataProvider(data).ConsumeIntInRange
    try:
        options = draw_options(draw)
    except UsageError:
        return
    contig, repeat = draw_contig(draw)
    arrays, mirrored = (
        find_in_contigs([("c", each)], options) for each in (contig, reverse_complement(contig))
    )
    check_round_trip(arrays)
    for before, array in zip([None, *arrays], arrays, strict=False):
        assert array.sequence == array.place_in(contig)
        assert before is None or before.end < array.start
    # Where a circle is nearly all array, its start decides where the array begins.
    if options.left_agreement == options.right_agreement and not options.circular:
        turned = [array.reverse_complement(len(contig)) for array in reversed(mirrored)]
        assert list(map(as_on_a_line, turned)) == list(map(as_on_a_line, arrays))
    edges = [edge for span in place_copies(contig, repeat, draw(0, 15) or None) for edge in span]
    assert not edges or (edges == sorted(set(edges)) and (edges[0], edges[-1]) == (0, len(contig)))


fuzz(check, [random.Random(number).randbytes(150) for number in range(50)])
