"""A small result with one of everything that a report shows, and names that would do harm as markup."""

import json
import random
from collections import Counter

from crisprsift.core.arrays import Array
from crisprsift.formats.delimited import TableWriter
from crisprsift.formats.table import array_cells
from crisprsift.results import tables
from crisprsift.sequence.dna import reverse_complement
from planting import annotated

REPEAT = "GTGTTCCCCGCGCCAGCGGGGATAAACCG"
VARIANT = "GTGTTCCCCGCGCTAGCGGGGATAAACCG"
DEGENERATE = "GTGTTCCCCGCGCCAGCGGGGATAATGGC"
MARKUP = "</script><img/src=x/onerror=alert(1)>&amp;\"'"
FORMULA = "=cmd()"

_random = random.Random(1)


def dna(length):
    return "".join(_random.choices("ACGT", k=length))


def placed(sample, contig, repeats, spacers, **annotations):
    """An array, 500 nt from either end of its contig, and that contig."""
    left, right = dna(500), dna(500)
    sequence = "".join(map(str.__add__, repeats, [*spacers, ""]))
    flags = annotations.pop("flags", ())
    consensus = Counter(repeats).most_common(1)[0][0]
    array = Array(
        sample, contig, 501, 500 + len(sequence), len(repeats), consensus, tuple(repeats), tuple(spacers),
        left[-100:], right[:100], flags,
    )  # fmt: skip
    return annotated(array, **annotations), left + sequence + right


def call(subtype, probability, **cells):
    called = subtype if probability > 0.8 else "unassigned"
    return {
        "subtype": called,
        "best_subtype": subtype,
        "probability": f"{probability:.3f}",
        "novel": "no",
    } | cells


SPACERS = [dna(32) for _ in range(4)]
PLUS, PLUS_CONTIG = placed(
    "alpha",
    "chromosome",
    [REPEAT, REPEAT, VARIANT, REPEAT, REPEAT, DEGENERATE],
    [*SPACERS, SPACERS[1]],
    flags=("degenerate_last",),
    validity="0.990",
    evidence="the copies are alike; the spacers are not",
    **call("I-E", 0.999, strand="+", edit_distance="0", key_kmers="TCCCC:5:+,GGGGA:18:-"),
    strand_probability="0.998",
    strand_basis="verified_repeat,array_shape",
    closest_strain="Escherichia coli K-12",
    strain_edit_distance="1",
    cas_subtype="I-E",
    cas_genes="cas3:10-200:+,cas1:210-400:+,cas2:401-480:-",
    cas_agreement="agree",
)
MINUS, MINUS_CONTIG = placed(
    "alpha",
    FORMULA,
    [reverse_complement(repeat) for repeat in (VARIANT, REPEAT, REPEAT)],
    [dna(32), dna(33)],
    **call("I-E", 0.9, strand="-", edit_distance="2"),
)
NOVEL, _ = placed(
    MARKUP,
    MARKUP,
    [dna(36)] * 12,
    [dna(30) for _ in range(11)],
    **call("II-C", 0.41, strand=".", edit_distance="11", novel="yes", closest_strain=MARKUP),
)
ARRAYS = [PLUS, MINUS, NOVEL]
REJECTED, _ = placed(
    "alpha",
    "chromosome",
    [dna(25)] * 3,
    [dna(30)] * 2,
    step="filter_arrays",
    reason="alike_spacers",
    explanation=MARKUP,
)
CONTIGS = {"chromosome": PLUS_CONTIG, FORMULA: MINUS_CONTIG, "plasmid": "NNNNNNNNGAATTCAAAAAGRTCCNN"}


def write_table(path, rows, columns=()):
    rows = list(rows)
    with open(path, "w") as stream:
        table = TableWriter(stream, [*columns, *(column for row in rows for column in row)])
        for row in rows:
            table.write(row)
    return path


def write_result(folder):
    """The folder also gets alpha.fna, the assembly of one of its samples."""
    folder.mkdir(exist_ok=True)
    write_table(folder / "arrays.tsv", map(array_cells, ARRAYS))
    write_table(folder / "rejected.tsv", [array_cells(REJECTED)], tables.REJECTED.names)
    write_table(
        folder / "repeats.tsv",
        (
            {"array_id": array.array_id, "repeat": repeat, "repeat_count": str(count)}
            | (call("I-F", 0.85) if repeat == VARIANT else array.annotations)
            for array in ARRAYS
            for repeat, count in Counter(array.repeats).items()
        ),
    )
    samples = [
        {"sample": "alpha", "status": "ok", "length": str(sum(map(len, CONTIGS.values())))},
        {"sample": MARKUP, "status": "ok", "length": "5000"},
        {"sample": "broken", "status": "error", "message": "broken.fna, line 2: not DNA"},
        {"sample": "without", "status": "ok", "length": "9000"},
    ]
    write_table(folder / "samples.tsv", samples)
    record = {"versions": {"ViennaRNA": "2.7.0"}, "models": {}, "parameters": {"classify": {"model": MARKUP}}}
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "alpha.fna").write_text("".join(f">{name}\n{bases}\n" for name, bases in CONTIGS.items()))
    return folder
