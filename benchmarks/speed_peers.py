"""find_arrays and `crisprsift run` beside diced and PILER-CR: whole processes, best of several runs."""

import argparse
import sys
from pathlib import Path

from common import Timing, data_folder, print_table, timed
from crisprsift.formats.sequences import read_contigs
from workloads import Workloads

# diced has no command of its own. It gets our reader, so that only the search differs.
DICED = """
import diced, sys
from crisprsift.formats.sequences import read_contigs
for path in sys.argv[1:]:
    for name, sequence in read_contigs(path):
        for array in diced.scan(sequence):
            print(name, array.start, array.end)
"""
DECOMPRESS = """
import sys
from xopen import xopen
for path in sys.argv[1:]:
    with xopen(path, "rb", threads=0) as file:
        while file.read(1 << 18):
            pass
"""


def megabases(path: Path) -> float:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return sum(len(sequence) for file in files for _, sequence in read_contigs(file)) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for the inputs (2 GB)")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    work = Workloads(arguments.work)
    output = work.folder / "output"

    def best(*command: object) -> Timing:
        return timed(command, arguments.repeats)

    def find(source: Path, threads: int = 1) -> Timing:
        return best("find_arrays", "--threads", threads, source)

    def run(source: Path, *options: str) -> Timing:
        return best("crisprsift", "run", "--threads", 1, *options, source, "-o", output)

    genomes, tenfold, packed = work.genomes(), work.genomes(10), data_folder() / "genomes"
    size = megabases(genomes)
    diced = best(sys.executable, "-c", DICED, *sorted(genomes.iterdir()))
    cases = {
        "diced": (size, diced),
        "find_arrays": (size, find(genomes)),
        "run --no-report": (size, run(genomes, "--no-report")),
        "find_arrays, gzip input": (size, find(packed)),
        "decompressing that alone": (size, best(sys.executable, "-c", DECOMPRESS, *sorted(packed.iterdir()))),
        "find_arrays, ten times the input": (10 * size, find(tenfold)),
        "the same on two threads": (10 * size, find(tenfold, 2)),
        "run --no-report, ten times the input": (10 * size, run(tenfold, "--no-report")),
    }
    for name, source in {
        "a million contigs of 400 nt": work.contigs(1_000_000, 400),
        "N runs": work.repetitive("unknown", 1, 0, "N"),
        "a homopolymer": work.repetitive("homopolymer", 1, 0, "A"),
        "satellite of 5 nt": work.repetitive("satellite_5", 5, 0),
        "satellite of 68 nt, 10% drift": work.repetitive("satellite_68", 68, 0.1),
        "satellite of 120 nt, 20% drift": work.repetitive("satellite_120", 120, 0.2),
    }.items():
        cases[f"find_arrays, {name}"] = megabases(source), find(source)
    print_table(
        ["", "Mb", "seconds", "Mb/s", "times diced", "peak MB"],
        (
            [
                name,
                f"{mb:,.0f}",
                f"{time:.2f}",
                f"{mb / time:,.0f}",
                f"{mb / time / (size / diced.seconds):.1f}",
                f"{peak:.0f}",
            ]
            for name, (mb, (time, peak)) in cases.items()
        ),
    )

    genome = work.genome()
    single = {
        "PILER-CR": best("pilercr", "-in", genome, "-out", work.folder / "pilercr.txt", "-quiet"),
        "run --no-report": run(genome, "--no-report"),
        "run": run(genome),
        "find_arrays": find(genome),
    }
    print_table(
        [f"one genome of {megabases(genome):.1f} Mb", "seconds", "peak MB"],
        ([name, f"{time:.2f}", f"{peak:.0f}"] for name, (time, peak) in single.items()),
    )


if __name__ == "__main__":
    main()
