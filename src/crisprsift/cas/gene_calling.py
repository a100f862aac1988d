"""The genes of a stretch of DNA, in the genetic code that it is written in."""

import io
from functools import cache
from typing import NamedTuple

import numpy as np
from pyrodigal import METAGENOMIC_BINS, GeneFinder, Genes, MetagenomicBin, MetagenomicBins, TrainingInfo

STANDARD = 11
# TAG is glutamine in some phages. TGA is tryptophan in Mycoplasma, and glycine in Gracilibacteria.
TAG_GLUTAMINE, TGA_TRYPTOPHAN, TGA_GLYCINE = 15, 4, 25
# Another code must raise the genes' total score by this share and by this much, which joining the two halves
# of a pseudogene doesn't. Set on the benchmark's genomes.
MIN_GAIN_SHARE = 0.1
MIN_GAIN = 50

_SYNONYMS = {TAG_GLUTAMINE: ("TAG", "CAG"), TGA_TRYPTOPHAN: ("TGA", "TGG")}
_MODELS = {each.description: each for each in METAGENOMIC_BINS}


class Called(NamedTuple):
    genes: Genes
    code: int


def call_genes(sequence: str) -> Called:
    """Codes 4 and 25 have the same genes, which are given as code 4's."""
    standard = _finder(STANDARD).find_genes(sequence)
    best, needed = (
        Called(standard, STANDARD),
        _score(standard) + max(MIN_GAIN, MIN_GAIN_SHARE * _score(standard)),
    )
    if standard.metagenomic_bin is None:
        return best
    for code in (TGA_TRYPTOPHAN, TAG_GLUTAMINE):
        genes = _finder(code, standard.metagenomic_bin.description).find_genes(sequence)
        if _score(genes) > needed:
            best, needed = Called(genes, code), _score(genes)
    return best


def _score(genes: Genes) -> float:
    return sum(gene.score for gene in genes)


@cache
def _finder(code: int, borrowed: str = "") -> GeneFinder:
    """With Prodigal's models of that code, and one of the standard code that is rewritten for it."""
    models = [each for each in _MODELS.values() if each.training_info.translation_table == code]
    if borrowed:
        models.append(MetagenomicBin(_rewritten(_MODELS[borrowed].training_info, code), borrowed))
    # Unmasked, since a gene that a gap of N cuts would have no stop codon, and not be called at all.
    return GeneFinder(meta=True, metagenomic_bins=MetagenomicBins(models), mask=False)


def _rewritten(model: TrainingInfo, code: int) -> TrainingInfo:
    """A copy in which the former stop codon scores as its synonym does, and not as one that genes never have."""
    stored = io.BytesIO()
    model.dump(stored)
    stored.seek(0)
    copy = TrainingInfo.load(stored)
    copy.translation_table = code  # type: ignore[assignment]
    stop, synonym = (
        sum("AGCT".index(base) << 2 * at for at, base in enumerate(each)) for each in _SYNONYMS[code]
    )
    codon_pairs = np.array(copy.coding_statistics).reshape(64, 64)
    codon_pairs[stop, :] = codon_pairs[synonym, :]
    codon_pairs[:, stop] = codon_pairs[:, synonym]
    copy.coding_statistics = codon_pairs.ravel()
    return copy
