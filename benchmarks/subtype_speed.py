"""Time `classify --repeats` on 100,000 distinct repeats, beside CRISPRCasTyper's repeatType.

Install the peer apart (pip install cctyper==1.9.0) and name its executable with --repeattype.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from common import print_table, timed
from crisprsift.models.known_repeats import bundled_repeats

COUNT = 100_000


def mutated(repeat, rng):
    bases = list(repeat)
    for at in rng.sample(range(len(bases)), rng.randint(1, 4)):
        bases[at] = rng.choice("ACGT".replace(bases[at], ""))
    return "".join(bases)


def shuffled(repeat, rng):
    return "".join(rng.sample(repeat, len(repeat)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeattype", default="repeatType", metavar="PATH")
    peer = parser.parse_args().repeattype
    rng, known, rows = random.Random(0), bundled_repeats().repeats, []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "repeats.txt"
        for name, alter in (
            ("known repeats with 1 to 4 substitutions", mutated),
            ("shuffled repeats", shuffled),
        ):
            repeats = {}
            while len(repeats) < COUNT:
                repeats[alter(rng.choice(known), rng)] = None
            path.write_text("\n".join(repeats) + "\n")
            for threads in 1, 2:
                os.environ["OMP_NUM_THREADS"] = str(threads)
                timings = timed(["classify", "--repeats", path, "--threads", threads]), timed([peer, path])
                cells = [f"{timing.seconds:.1f} s, {timing.megabytes:.0f} MB" for timing in timings]
                rows.append([name, threads, *cells, f"{timings[1].seconds / timings[0].seconds:.1f}"])
    print_table(["input", "threads", "classify", "repeatType", "speed-up"], rows)


if __name__ == "__main__":
    main()
