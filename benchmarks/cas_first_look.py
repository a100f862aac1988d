"""What the first look misses, against the slow reference that cas_exhaustive.py has left in another folder.

python benchmarks/cas_first_look.py --reference DIR --work DIR [--set-aside]

The same rules are applied at every gene that the reference matches and that no system of ours covers.
"""

import argparse
import json
from pathlib import Path

from cas_systems import add_arguments, names, parts, searched
from common import print_table
from crisprsift.cas.finder import SystemFinder
from crisprsift.cas.options import CasOptions
from crisprsift.core.systems import UNTYPED
from crisprsift.formats.sequences import read_replicons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--reference", type=Path, required=True)
    arguments = parser.parse_args()
    finder = SystemFinder(CasOptions())
    for name, genomes, folder in parts(arguments):
        systems, missed = searched(genomes.values(), folder), []
        for sample, genome in genomes.items():
            matches = json.loads((arguments.reference / f"{sample}.json").read_text())
            for contig in read_replicons(genome):
                ours = [each for each in systems if (each.sample, each.contig) == (sample, contig.name)]
                places = [
                    (start, end)
                    for where, start, end, _, _ in matches
                    if where == contig.name and all(each.gap_to(start, end) for each in ours)
                ]
                found = [each.system for each in finder.systems_at(sample, contig, places)] if places else []
                missed += (x for x in found if all(each.gap_to(x.start, x.end) for each in ours))
        print_table(
            (name, "found", "missed"),
            (
                (
                    kind,
                    *(sum((x.subtype == UNTYPED) == is_untyped for x in each) for each in (systems, missed)),
                )
                for kind, is_untyped in (("systems", False), ("untyped modules", True))
            ),
        )
        print_table(("missed", "subtype", "genes"), ((x.system_id, x.subtype, names(x)) for x in missed))


if __name__ == "__main__":
    main()
