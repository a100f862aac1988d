"""Subtype-labelled Cas proteins in FASTA: what blastx searches, and the profile search can write."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from crisprsift.cas.genes import gene_name, is_cas_gene
from crisprsift.core.errors import DataError
from crisprsift.core.subtypes import is_subtype
from crisprsift.core.systems import Gene
from crisprsift.formats.delimited import excerpt
from crisprsift.formats.labels import one_word
from crisprsift.formats.streams import read_lines

_SUBTYPE = re.compile(r"(?<![A-Za-z0-9])(?:IV|VI?|I{1,3})-[A-Z]\d?(?![A-Za-z0-9])")
_WORD = re.compile(r"cas3-cas2|[a-z0-9]+", re.IGNORECASE)
# Published sets of Cas proteins hold these too. They say nothing of the subtype.
_GENERIC_PARTNERS = frozenset(("csa3", "casr", "wyl", "deddh", "ding", "rt", "cora"))


class Protein(NamedTuple):
    gene: str
    subtype: str
    sequence: str


def labelled_protein(gene: Gene) -> str:
    """Its FASTA record, if its system has a subtype."""
    return (
        f">{gene.name}|{gene.subtype}|{one_word(gene.gene_id)}\n{gene.protein}\n"
        if is_subtype(gene.subtype)
        else ""
    )


def read_proteins(path: Path) -> Iterator[Protein]:
    """The first gene name and the first subtype in each header are its labels."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    lines = dropwhile(lambda line: not line.startswith(">"), (line.lstrip() for _, line in read_lines(path)))
    is_empty = True
    for number, (header, letters) in enumerate(SimpleFastaParser(filter(None, lines)), 1):
        place = f"{path}, record {number} ({excerpt(header)})"
        words = [gene_name(word) for word in _WORD.findall(header)]
        gene = next(filter(is_cas_gene, words), None)
        if not gene and _GENERIC_PARTNERS.intersection(words):
            continue
        subtype = _SUBTYPE.search(header)
        if not (gene and subtype):
            raise DataError(f"{place}: the header must name a Cas gene and a subtype, as >cas8c|I-C does")
        sequence = letters.upper().rstrip("*")
        if not re.fullmatch(r"[A-Z*]+", sequence) or re.fullmatch("[ACGTUN]+", sequence):
            raise DataError(f"{place}: not a protein sequence")
        is_empty = False
        yield Protein(gene, subtype[0], sequence)
    if is_empty:
        raise DataError(f"{path}: not FASTA, or no Cas protein in it")
