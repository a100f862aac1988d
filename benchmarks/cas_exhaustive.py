"""The slow reference for the first look: call every gene of every genome, and try each core profile on it.

python benchmarks/cas_exhaustive.py --work DIR

Every listed operon has a core gene, so the other profiles can't add a system. The matches are kept in DIR.
"""

import argparse
import json
from pathlib import Path

from pyhmmer.easel import AA, DigitalSequenceBlock, TextSequence
from pyhmmer.plan7 import Pipeline
from pyrodigal import GeneFinder

from common import data_folder
from crisprsift.cas import database
from crisprsift.cas.genes import is_core, profile_gene
from crisprsift.formats.delimited import Table
from crisprsift.formats.sequences import read_contigs

# Prodigal needs this much to train on.
MIN_TRAINING = 100_000
# Genes that cover less of a genome than this were called in the wrong genetic code.
MIN_CODING = 0.75


def prokaryotes() -> dict[str, Path]:
    rows = [row.cells for row in Table(data_folder() / "genomes.tsv", ("sample", "kind"))]
    names = [row["sample"] for row in rows if row["kind"] != "eukaryote"]
    return {name: data_folder() / "genomes" / f"{name}.fna.gz" for name in names}


def call_genes(contigs: dict[str, str]) -> list:
    size = sum(map(len, contigs.values()))
    best = (0, [])
    for code in (11, 4):
        finder = GeneFinder(meta=size < MIN_TRAINING, mask=True)
        if size >= MIN_TRAINING:
            finder.train(*contigs.values(), translation_table=code)
        genes = [(name, gene) for name, bases in contigs.items() for gene in finder.find_genes(bases)]
        coding = sum(gene.end - gene.begin for _, gene in genes) / size
        if coding > best[0] + 0.1:
            best = (coding, genes)
        if coding >= MIN_CODING:
            break
    return best[1]


def core_matches(genome: Path, profiles: list) -> list[tuple[str, int, int, str, float]]:
    """Each gene's contig, start, end, best profile and score."""
    genes, amino = call_genes(dict(read_contigs(genome))), AA()
    proteins = DigitalSequenceBlock(
        amino,
        [
            TextSequence(name=str(at), sequence=gene.translate(include_stop=False)).digitize(amino)
            for at, (_, gene) in enumerate(genes)
        ],
    )
    pipeline = Pipeline(amino, Z=1, T=25, F1=2e-3, F2=1e-4)
    best: dict[int, tuple[float, str]] = {}
    for profile in profiles:
        for hit in pipeline.search_hmm(profile, proteins).reported:
            best[int(hit.name)] = max(best.get(int(hit.name), (0, "")), (hit.score, profile.name))
        pipeline.clear()
    return [
        (genes[at][0], genes[at][1].begin, genes[at][1].end, name, score)
        for at, (score, name) in best.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    work = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    profiles = database.load(database.locate()).profiles
    core = [profile for name, profile in profiles.items() if is_core(profile_gene(name))]
    for sample, genome in prokaryotes().items():
        if not (kept := work / f"{sample}.json").exists():
            kept.write_text(json.dumps(core_matches(genome, core)))


if __name__ == "__main__":
    main()
