"""Cas genes by name, and the systems that they make."""

from crisprsift.cas.genes import CasGene
from crisprsift.cas.operons import find_operons
from crisprsift.cas.systems import Site, describe_operon

I_C = "cas3 cas5:I-C cas8c:I-C cas7:I-C"
III_B = "cas10:III-A/III-B/III-C/III-D cmr3:III-B/III-C cmr4:III-B cmr5:III-B"
CAS9 = "cas9:II-A/II-C"


def genes(text, start=5001, strand="+", score=200):
    """`name:subtype/subtype` words as genes of 1 kb in a row."""
    found = []
    for at, word in enumerate(text.split()):
        name, _, subtypes = word.partition(":")
        subtypes = subtypes or ("I-B/I-C/I-E" if name == "cas3" else "")
        votes = {each: 2 if "/" in subtypes else 4 for each in subtypes.split("/") if each}
        found.append(CasGene(name, start + 1000 * at, start + 1000 * at + 999, strand, score, votes, "MKLE"))
    return found


def described(found, length=100_000, sample="s", contig="c", **site):
    place = Site(sample, contig, length, **site)
    return [each for operon in find_operons(found, 1, length) for each in describe_operon(operon, place)]


def systems(found, **settings):
    return [each.system for each in described(found, **settings)]
