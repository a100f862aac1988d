"""Peak memory of find_cas on one sample that grows: made-up metagenomes in contigs of 20 kb, through a pipe.

python benchmarks/cas_memory.py [--gigabases 0.04 4]

A tenth of each is real genomes, with their systems. The rest is those read backwards, which holds none.
"""

import argparse
import sys
from itertools import cycle
from shlex import quote

from cas_exhaustive import prokaryotes
from common import print_table, timed
from crisprsift.formats.sequences import read_contigs

PIECE = 20_000
DECOYS = 9


def write_metagenome(size: float) -> None:
    written = 0
    for genome in cycle(prokaryotes().values()):
        for _, bases in read_contigs(genome):
            for at in range(0, len(bases), PIECE):
                piece = bases[at : at + PIECE]
                for contig in (piece, *[piece[::-1]] * DECOYS):
                    sys.stdout.write(f">c{written}\n{contig}\n")
                    written += len(contig)
                if written >= size:
                    return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabases", type=float, nargs="+", default=[0.04, 4])
    parser.add_argument("--write", type=float, help="only write a metagenome of this many gigabases")
    arguments = parser.parse_args()
    if arguments.write:
        return write_metagenome(arguments.write * 1e9)
    source = f"{quote(sys.executable)} {quote(__file__)} --write"
    print_table(
        ("Gb", "wall s", "peak MB"),
        ((size, *map(round, timed(f"{source} {size} | find_cas -t 1"))) for size in arguments.gigabases),
    )


if __name__ == "__main__":
    main()
