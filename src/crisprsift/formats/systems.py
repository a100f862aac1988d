"""The tables of systems and of their genes, and those genes as FASTA."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from crisprsift.core.systems import Gene, Remnant, System
from crisprsift.formats.cells import INTEGER, PROBABILITY, STRAND, WORDS, YES_NO, Column, Layout
from crisprsift.formats.columns import CONTIG_LENGTH, GENE_PLACES
from crisprsift.formats.delimited import Row, Table, excerpt
from crisprsift.formats.labels import one_word
from crisprsift.formats.streams import Source

_PLACE = {
    "sample": Column("sample"),
    "contig": Column("contig"),
    "system_id": Column("system_id"),
    "start": Column("start", INTEGER),
    "end": Column("end", INTEGER),
    "strand": Column("strand", STRAND),
    "subtype": Column("subtype"),
    "is_cut": Column("cut", YES_NO),
    "genetic_code": Column("genetic_code", INTEGER),
}
SYSTEM = Layout(
    System,
    **_PLACE,
    genes=Column("genes", GENE_PLACES),
    interference=Column("interference", PROBABILITY),
    adaptation=Column("adaptation", PROBABILITY),
    missing=Column("missing_genes", WORDS),
    broken=Column("broken_genes", WORDS),
    operon_start=Column("operon_start", INTEGER),
    operon_end=Column("operon_end", INTEGER),
    is_circular=Column("circular", YES_NO),
    remnant=Layout(
        Remnant,
        kind=Column("remnant"),
        start=Column("remnant_start", INTEGER),
        end=Column("remnant_end", INTEGER),
        repeat=Column("remnant_repeat"),
        spacers=Column("remnant_spacers", WORDS),
    ),
    contig_length=CONTIG_LENGTH,
)
GENE = Layout(
    Gene,
    **_PLACE,
    name=Column("gene"),
    profile=Column("profile"),
    score=Column("score", INTEGER),
    is_broken=Column("broken", YES_NO),
    protein=Column("protein"),
)
_FILLED = ("sample", "contig", "system_id", "start", "end", "strand", "subtype")
SYSTEM_REQUIRED = (*_FILLED, "genes")
GENE_REQUIRED = (*_FILLED, "gene", "protein")


def parse_system(row: Row) -> System:
    _check(row, SYSTEM, SYSTEM_REQUIRED)
    return SYSTEM.read(row)


def parse_gene(row: Row) -> Gene:
    _check(row, GENE, (*_FILLED, "gene"))
    if (protein := row.cells["protein"]) and not (protein.isascii() and protein.replace("*", "X").isalpha()):
        raise row.error(f"protein is not a sequence: {excerpt(protein)}")
    return GENE.read(row)


def _check(row: Row, layout: Layout[System] | Layout[Gene], filled: Iterable[str]) -> None:
    row.blank_missing(layout.names)
    for column in filled:
        if not row.cells[column]:
            raise row.error(f"{column} is empty")
    if not 1 <= row.integer("start") <= row.integer("end"):
        raise row.error(f"start {row.cells['start']} and end {row.cells['end']} are not a 1-based range")


def system_rows(source: Source) -> Table:
    return Table(source, SYSTEM_REQUIRED, filled=(*SYSTEM_REQUIRED, CONTIG_LENGTH.name))


def read_systems(sources: Iterable[Source]) -> dict[str, list[System]]:
    """By sample."""
    systems: dict[str, dict[str, System]] = defaultdict(dict)
    for source in sources:
        for row in system_rows(source):
            system = parse_system(row)
            if systems[system.sample].setdefault(system.system_id, system) is not system:
                raise row.error(f"system {system.system_id} is given twice")
    return {sample: list(own.values()) for sample, own in systems.items()}


def read_genes(source: Source) -> Iterator[Gene]:
    return map(parse_gene, Table(source, GENE_REQUIRED))


def write_proteins(genes: Iterable[Gene], stream: TextIO) -> None:
    """blastx calls no proteins, so its genes are left out."""
    for gene in genes:
        if gene.protein:
            flags = ",".join(gene.flags)
            stream.write(
                f">{one_word(gene.gene_id)} gene={one_word(gene.name)} subtype={one_word(gene.subtype)}"
                f" strand={gene.strand} system={one_word(gene.system_id)}{flags and f' flags={flags}'}\n"
                f"{gene.protein}\n"
            )
