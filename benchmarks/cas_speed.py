"""Time find_cas and `run --cas` against CRISPRCasTyper on whole genomes, one command and thread per genome.

python benchmarks/cas_speed.py --cctyper /path/to/cctyper --work DIR

CPU time is compared, which other work on the machine disturbs least. CRISPRCasTyper's times
are kept in DIR, as they take minutes: delete them to measure again.
"""

import argparse
import csv
import gzip
import json
import os
import random
import tempfile
from pathlib import Path

from common import data_folder, print_table, timed
from crisprsift.formats.sequences import read_contigs

GENOMES = 8
MAX_LENGTH = 4_000_000
# CRISPRCasTyper fails on a shorter first contig.
MIN_FIRST_CONTIG = 20_000


def choose_genomes(data: Path, work: Path) -> list[Path]:
    """A seeded draw, unpacked into `work`."""
    with open(data / "genomes.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    names = [row["sample"] for row in rows if row["kind"] == "complete" and int(row["length"]) <= MAX_LENGTH]
    random.Random(0).shuffle(names)
    chosen = []
    for name in names:
        packed = data / "genomes" / f"{name}.fna.gz"
        if len(chosen) < GENOMES and len(next(read_contigs(packed)).sequence) >= MIN_FIRST_CONTIG:
            chosen.append(work / f"{name}.fna")
            chosen[-1].write_bytes(gzip.decompress(packed.read_bytes()))
    return chosen


def measure(*command: object) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and peak megabytes of a command that ends with a new result folder."""
    with tempfile.TemporaryDirectory() as folder:
        before = sum(os.times()[2:4])
        timing = timed([*command, f"{folder}/out"])
        return sum(os.times()[2:4]) - before, *timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cctyper", required=True)
    parser.add_argument("--work", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    genomes = choose_genomes(data_folder(), arguments.work)
    threads = ("-t", 1)

    theirs = []
    for genome in genomes:
        kept = genome.with_suffix(".cctyper.json")
        if not kept.exists():
            peer = (arguments.cctyper, "--skip_blast", "--no_plot", *threads, genome)
            kept.write_text(json.dumps(measure(*peer)))
        theirs.append(json.loads(kept.read_text())[0])

    commands = (("find_cas",), ("crisprsift", "run", "--cas"))
    ours = [[measure(*command, *threads, genome, "-o")[0] for genome in genomes] for command in commands]
    rows = [
        *zip([genome.stem for genome in genomes], theirs, *ours, strict=True),
        ("all", sum(theirs), *map(sum, ours)),
    ]
    print_table(
        ("genome", "CRISPRCasTyper, CPU s", "find_cas", "run --cas"),
        ((name, f"{their:.1f}", *(f"{x:.2f} ({their / x:.1f})" for x in own)) for name, their, *own in rows),
    )
    print_table(
        ("threads of one find_cas", "CPU s", "wall s", "MB"),
        (
            (cores, *(f"{x:.1f}" for x in measure("find_cas", "-t", cores, *genomes, "-o")))
            for cores in (1, 2)
        ),
    )


if __name__ == "__main__":
    main()
