"""find_cas on whole genomes, against CRISPRCasTyper's systems and the curated genes of Makarova et al. 2015.

python benchmarks/cas_systems.py --work DIR [--set-aside]

Lists every system that only one side has. The search is kept in DIR: delete it to search again.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from cas_exhaustive import prokaryotes
from common import data_folder, print_table, timed
from crisprsift.cas.genes import gene_name, subunit
from crisprsift.core.systems import UNTYPED, Gene, System
from crisprsift.formats.delimited import Table
from crisprsift.formats.systems import read_genes, read_systems
from crisprsift.training.truth import is_set_aside

PARTS = {"tuned on": False, "set aside": True}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--set-aside", action="store_true", help="also the genomes on which nothing is tuned")


def parts(arguments: argparse.Namespace) -> Iterator[tuple[str, dict[str, Path], Path]]:
    """Each part's name and genomes, and a folder for its results."""
    for name, is_aside in PARTS.items():
        if arguments.set_aside or not is_aside:
            folder = arguments.work / name.replace(" ", "_")
            folder.mkdir(parents=True, exist_ok=True)
            yield name, {s: path for s, path in prokaryotes().items() if is_set_aside(s) == is_aside}, folder


def searched(genomes: Iterable[Path], folder: Path) -> list[System]:
    if not (folder / "systems.tsv").exists():
        timed(["find_cas", *genomes, "-t", 1, "-o", folder / "systems.tsv", "--genes", folder / "genes.tsv"])
    return [system for own in read_systems([folder / "systems.tsv"]).values() for system in own]


def overlaps(system: System, row: dict[str, str]) -> bool:
    is_there = (system.sample, system.contig) == (row["sample"], row["contig"])
    return is_there and system.start <= int(row["end"]) and int(row["start"]) <= system.end


def names(system: System) -> str:
    return ",".join(gene.name for gene in system.genes)


def compare_systems(systems: list[System], labels: list[dict[str, str]]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    different = []
    for row in labels:
        ours = [system for system in systems if overlaps(system, row)]
        subtypes = {system.subtype for system in ours} - {UNTYPED}
        kind = row["subtype"] if row["subtype"] in ("multiple", "ambiguous") else "one subtype"
        is_same = subtypes == set(row["candidates" if kind == "multiple" else "subtype"].split(","))
        counts[kind, "rows"] += 1
        counts[kind, "same"] += is_same
        if not is_same:
            found = "; ".join(f"{system.subtype}: {names(system)}" for system in ours)
            different.append(
                (row["sample"], row["start"], f"{row['candidates'][:15]}: {row['genes']}", found)
            )
    print_table(
        ("label", "rows", "same subtypes"),
        (
            (
                kind,
                counts[kind, "rows"],
                f"{counts[kind, 'same']} ({counts[kind, 'same'] / counts[kind, 'rows']:.1%})",
            )
            for kind in ("one subtype", "multiple")
        ),
    )
    different += [
        (system.sample, system.start, "", f"{system.subtype}: {names(system)}")
        for system in systems
        if not any(overlaps(system, row) for row in labels)
    ]
    print_table(("sample", "start", "CRISPRCasTyper", "ours"), different)


def role(name: str) -> str:
    name = gene_name(name.partition(",")[0])
    return subunit(name) or re.sub("(?<=[0-9])[a-z]$", "", name)


def compare_genes(genes: list[Gene], samples: Iterable[str]) -> None:
    """A curated gene is found if one of ours on its strand covers half of it."""
    rows = Table(data_folder() / "cas/makarova2015.tsv", ("coords", "strand", "accession", "gene"))
    curated = {
        (cells["accession"], *map(int, cells["coords"].split("..")), cells["strand"], cells["gene"])
        for cells in (row.cells for row in rows)
        if cells["accession"] in samples and re.match("c(as[0-9]|s[a-z][0-9]|mr[0-9])", cells["gene"])
    }
    missed, n_named = [], 0
    for sample, start, end, strand, name in sorted(curated):
        ours = [
            gene.name
            for gene in genes
            if (gene.sample, gene.strand) == (sample, strand)
            and min(end, gene.end) - max(start, gene.start) >= (end - start) / 2
        ]
        n_named += role(name) in map(role, ours)
        if not ours:
            missed.append((sample, start, name))
    n_found = len(curated) - len(missed)
    print_table(
        ("curated genes", "found", "as the same subunit"),
        [(len(curated), *(f"{n} ({n / len(curated):.1%})" for n in (n_found, n_named)))],
    )
    print_table(("sample", "start", "missed"), missed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    labels = [row.cells for row in Table(data_folder() / "cas/systems.tsv", ("sample", "subtype"))]
    for name, genomes, folder in parts(parser.parse_args()):
        print(f"\n## {len(genomes)} genomes {name}")
        systems = searched(genomes.values(), folder)
        compare_systems(systems, [row for row in labels if row["sample"] in genomes])
        compare_genes(list(read_genes(folder / "genes.tsv")), genomes)
        operons = {(each.sample, each.contig, each.operon): each for each in systems}
        print(
            "\nGenetic codes:",
            Counter((each.genetic_code, each.genetic_code != 11 and each.sample) for each in systems),
        )
        print("Remnants:", Counter(each.remnant.kind for each in operons.values() if each.remnant.kind))


if __name__ == "__main__":
    main()
