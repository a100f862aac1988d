"""Time Nextflow's local executor against `crisprsift run` on 5,000 small assemblies, and scale up on paper.

The assemblies are 80 kb pieces of the public genomes, so arrays are as frequent as in real data.
"""

import csv
import filecmp
import os
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from common import ROOT, data_folder, print_table, timed
from crisprsift.formats.sequences import read_contigs
from crisprsift.results.tables import REPORT, USUAL_FILES

N_FILES, FILE_BASES = 5000, 80_000
# The metagenome-assembled genomes of Nethery et al. 2021.
PAPER_FILES, PAPER_BASES = 52_515, 138e9


def pieces() -> Iterator[str]:
    rest = ""
    for genome in sorted((data_folder() / "genomes").iterdir()):
        bases = rest + "".join(contig.sequence for contig in read_contigs(genome))
        whole = len(bases) - len(bases) % FILE_BASES
        yield from (bases[at : at + FILE_BASES] for at in range(0, whole, FILE_BASES))
        rest = bases[whole:]


def wall_and_cpu(command: Sequence[object]) -> tuple[float, float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = timed(command).seconds
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def n_run(trace: str) -> int:
    with open(trace) as file:
        return sum(row["status"] == "COMPLETED" for row in csv.DictReader(file, delimiter="\t"))


def main() -> None:
    Path("assemblies").mkdir()
    for number, piece in enumerate(islice(pieces(), N_FILES)):
        Path(f"assemblies/piece{number}.fna").write_text(f">contig\n{piece}\n")
    nextflow = ["nextflow", "run", ROOT / "main.nf", "--input", "assemblies", "--outdir", "piped"]
    run = wall_and_cpu(["crisprsift", "run", "assemblies", "-o", "direct"])
    first = wall_and_cpu([*nextflow, "-with-trace", "first.txt"])
    again = wall_and_cpu([*nextflow, "-with-trace", "again.txt", "-resume"])
    for name in set(USUAL_FILES) - {REPORT}:
        if not filecmp.cmp(f"direct/{name}", f"piped/{name}", shallow=False):
            sys.exit(f"{name} differs between the two")

    rows = [
        ("`crisprsift run`", "", *run),
        ("Nextflow", n_run("first.txt"), *first),
        ("Nextflow again, with `-resume`", n_run("again.txt"), *again),
    ]
    print_table(
        ["", "tasks run", "wall time (s)", "CPU time (s)"],
        ((name, tasks, f"{wall:.1f}", f"{cpu:.1f}") for name, tasks, wall, cpu in rows),
    )
    # The steps' work follows bases. What Nextflow adds follows files, as the number of batches roughly does.
    steps = run[1] * PAPER_BASES / (N_FILES * FILE_BASES) / 3600
    overhead = (first[1] - run[1]) * PAPER_FILES / N_FILES / 3600
    print(f"\nFor {PAPER_FILES:,} genomes: {steps:.2f} core-hours of steps and {overhead:.2f} of overhead.")


if __name__ == "__main__":
    os.environ["CRISPRSIFT_DATA"] = str(data_folder().resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
