"""Every way in, on small and large inputs: wall time and the peak memory of the largest process.

Each large input is also timed at a tenth of its size, to show how time and memory grow.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from shlex import quote

from common import ROOT, print_table, timed
from workloads import Workloads

API = """
import sys, crisprsift
arrays = crisprsift.Pipeline(threads=2).analyse(crisprsift.collect_samples(sys.argv[1:]))
print(sum(1 for _ in arrays))
"""
# Each step reads the table that an earlier one wrote.
WAYS = {
    "find_arrays": "find_arrays {input} -o found.tsv",
    "filter_arrays": "filter_arrays found.tsv -o filtered.tsv",
    "rf_validate": "rf_validate filtered.tsv -o valid.tsv",
    "featurize": "featurize valid.tsv -o features.tsv",
    "classify": "classify valid.tsv -o arrays.tsv --repeats-output repeats.tsv",
    "export_arrays": "export_arrays --format gff3 arrays.tsv -o arrays.gff3",
    "import_arrays": "import_arrays minced.txt -o imported.tsv",
    "merge_results": "merge_results arrays.tsv repeats.tsv -o merged",
    "make_report": "make_report merged -o report.html",
    "the pipe": "find_arrays {input} | filter_arrays | rf_validate | classify -o piped.tsv",
    "run": "crisprsift run {input} -o results",
    "Python API": f"python -c {quote(API)} {{input}}",
    "Nextflow": f"rm -rf work; nextflow -q run {quote(str(ROOT / 'main.nf'))} --input {{input}} --outdir nextflow",
    "upload page": f"python {quote(str(Path(__file__).with_name('upload_client.py')))} {{input}}",
}
# What a way needs that is not timed.
SET_UP = {"import_arrays": "export_arrays --format minced arrays.tsv -o minced.txt"}


def inputs(work: Workloads) -> dict[str, object]:
    return {
        "plasmid": work.plasmid,
        "genome": work.genome,
        "1,000 files": lambda: work.small_files(1000),
        "10,000 files": lambda: work.small_files(10_000),
        "400 Mb of contigs": lambda: work.contigs(400_000, 1000),
        "4 Gb of contigs": lambda: work.contigs(4_000_000, 1000),
        "25 Mb contig": lambda: work.chromosome(25),
        "250 Mb contig": lambda: work.chromosome(250),
        "10,000 arrays": lambda: work.arrays(10_000),
        "100,000 arrays": lambda: work.arrays(100_000),
    }


def measure(source: Path, ways: list[str], folder: Path) -> Iterator[str]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for way in ways:
        in_folder = f"cd {quote(str(folder))} && "
        if way in SET_UP:
            timed(in_folder + SET_UP[way])
        seconds, megabytes = timed(in_folder + WAYS[way].format(input=quote(str(source))))
        print(f"{source.name}, {way}: {seconds:.2f} s, {megabytes:.0f} MB", file=sys.stderr)
        yield f"{seconds:.{1 if seconds < 10 else 0}f} / {megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for inputs and outputs (8 GB)")
    parser.add_argument(
        "--inputs", nargs="+", metavar="NAME", help="only these inputs, as the table names them"
    )
    parser.add_argument(
        "--skip", nargs="+", default=[], choices=WAYS, metavar="WAY", help="leave out these ways in"
    )
    arguments = parser.parse_args()
    work = Workloads(arguments.work.resolve())
    chosen = {name: make for name, make in inputs(work).items() if name in (arguments.inputs or [name])}
    ways = [way for way in WAYS if way not in arguments.skip]
    columns = [list(measure(make(), ways, work.folder / "everywhere")) for make in chosen.values()]
    print_table(["seconds / MB", *chosen], zip(ways, *columns, strict=True))


if __name__ == "__main__":
    main()
