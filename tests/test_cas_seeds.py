"""The first look, with a profile made from one random protein."""

import random

import pytest
from pyhmmer.easel import AA, TextSequence
from pyhmmer.plan7 import Background, Builder

from crisprsift.cas.seeds import AMINO_ACIDS, SeedIndex, translate
from crisprsift.sequence.dna import reverse_complement

_draw = random.Random(0)
CODONS = {translate(codon): codon for codon in (a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT")}
PROTEIN = "".join(_draw.choices(AMINO_ACIDS, k=120))
GENE = "".join(CODONS[residue] for residue in PROTEIN)
FLANK = "".join(_draw.choices("ACGT", k=3000))


@pytest.fixture(scope="module")
def index():
    sequence = TextSequence(name="Cas1_made_up", sequence=PROTEIN).digitize(AA())
    hmm, _, _ = Builder(AA()).build(sequence, Background(AA()))
    return SeedIndex.build([hmm])


@pytest.mark.parametrize("offset", [0, 1, 2, 1000])
def test_a_gene_is_found_in_every_frame(index, offset):
    contig = FLANK[:offset] + GENE + FLANK[-offset:] * bool(offset)
    forward, reverse = index.find_segments(["", "AC", contig, "N" * 50, reverse_complement(contig)])
    assert forward[:7] == (2, offset, offset + len(GENE), True, "Cas1_made_up", 0, 0)
    assert reverse == forward._replace(sequence=4, is_forward=False)


def test_a_segment_reads_through_a_recoded_stop(index):
    recoded = "".join("TAG" if residue == "Q" else CODONS[residue] for residue in PROTEIN)
    [segment] = index.find_segments([recoded])
    assert segment.end - segment.start > 0.95 * len(GENE)


def test_more_segments_than_were_expected(index):
    assert len(list(index.find_segments([GENE[:120]] * 500))) == 500


def test_nothing_in_random_dna(index):
    assert list(index.find_segments([FLANK])) == list(index.find_segments([""])) == []


def test_a_damaged_index_is_not_read(index, tmp_path):
    path = tmp_path / "seeds.npz"
    index.write(path)
    assert (SeedIndex.read(path).entries == index.entries).all()
    stored = path.read_bytes()
    for damaged in (stored[:-100], stored[:500_000] + b"\xff" + stored[500_001:], b""):
        path.write_bytes(damaged)
        assert SeedIndex.read(path) is None
