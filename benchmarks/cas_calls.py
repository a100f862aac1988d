"""How many arrays get a subtype with --cas, and how the calls fare in contigs of 20 kb and in a pool of genomes.

python benchmarks/cas_calls.py --work DIR [--set-aside]

Arrays and systems are kept in DIR, so that other rules for the call cost only the linking.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from shlex import quote

from cas_systems import add_arguments, parts, searched
from common import print_table, timed
from crisprsift.core.arrays import Array
from crisprsift.core.findings import BESIDE
from crisprsift.core.subtypes import is_subtype
from crisprsift.core.systems import System
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.table import ArrayReader
from crisprsift.steps.base import Context
from crisprsift.steps.cas import LinkToSystems

PIECE = 20_000
POOL = 20


def classified(genomes: Iterable[Path], folder: Path) -> list[Array]:
    if not (table := folder / "arrays.tsv").exists():
        files = " ".join(quote(str(genome)) for genome in genomes)
        timed(
            f"find_arrays -t 1 {files} | filter_arrays | rf_validate | classify -t 1 -o {quote(str(table))}"
        )
    return list(ArrayReader(table))


def called(arrays: list[Array], systems: list[System]) -> list[Array]:
    step, by_sample = LinkToSystems(), defaultdict(list)
    for system in systems:
        by_sample[system.sample].append(system)
    step.systems = by_sample
    return list(step.apply(sorted(arrays, key=lambda array: array.sample), Context((), {})))


def cut_up(genomes: dict[str, Path], folder: Path) -> list[Path]:
    """Each piece is named after its sample, contig and offset."""
    folder.mkdir(exist_ok=True)
    for sample, genome in genomes.items():
        if not (folder / f"{sample}.fna").exists():
            pieces = (
                f">{sample}~{name}~{at}\n{bases[at : at + PIECE]}\n"
                for name, bases in read_contigs(genome)
                for at in range(0, len(bases), PIECE)
            )
            (folder / f"{sample}.fna").write_text("".join(pieces))
    return [folder / f"{sample}.fna" for sample in genomes]


def pooled(arrays: list[Array], systems: list[System], samples: list[str]) -> list[Array]:
    """Twenty genomes at a time as one sample. The last pool is filled up from the first."""
    order = random.Random(0).sample(samples, len(samples))
    calls = []
    for at in range(0, len(order), POOL):
        members, scored = set((order + order)[at : at + POOL]), order[at : at + POOL]
        pool = called(
            [replace(array, sample="pool") for array in arrays if array.sample in members],
            [system._replace(sample="pool") for system in systems if system.sample in members],
        )
        calls += (array for array in pool if array.contig.partition("~")[0] in scored)
    return calls


def moved_away(whole: list[Array], systems: list[System]) -> list[tuple[set[str], set[str]]]:
    """For the arrays beside an operon: its subtypes, and the call once no array shares a contig with any gene."""
    arrays = [replace(array, contig=f"{array.contig}~apart") for array in whole]
    return [
        (set(array.cas.systems), subtypes(moved))
        for array, moved in zip(whole, called(arrays, systems), strict=True)
        if array.cas.systems and array.cas.distance <= BESIDE and not is_subtype(array.subtype)
    ]


def subtypes(array: Array) -> set[str]:
    return set(filter(is_subtype, array.call))


def changes(pieces: list[Array], whole: list[Array]) -> list[tuple[Array, list[Array]]]:
    """Each array of a piece that has a subtype which the whole genome's array there has not."""
    by_contig = defaultdict(list)
    for array in whole:
        by_contig[array.sample, array.contig].append(array)
    changed = []
    for piece in pieces:
        sample, contig, offset = piece.contig.split("~")
        start, end = piece.start + int(offset), piece.end + int(offset)
        same = [array for array in by_contig[sample, contig] if array.start <= end and start <= array.end]
        if subtypes(piece) - {subtype for array in same for subtype in subtypes(array)}:
            changed.append((piece, same))
    return changed


def share(part: int, total: int) -> str:
    return f"{part} of {total} ({part / total:.1%})"


def shown(array: Array) -> str:
    return f"{','.join(array.call)} ({' '.join(array.verdict.basis)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    for name, genomes, folder in parts(parser.parse_args()):
        systems = searched(genomes.values(), folder)
        typed = {
            s: path for s, path in genomes.items() if any(x.sample == s and x.has_subtype for x in systems)
        }
        whole = called(
            [each for each in classified(genomes.values(), folder) if each.sample in typed], systems
        )
        apart = moved_away(whole, systems)
        files = cut_up(typed, folder / "pieces")
        arrays, systems = classified(files, folder / "pieces"), searched(files, folder / "pieces")
        tests = {
            "20 kb contigs": called(arrays, systems),
            "pools of 20": pooled(arrays, systems, list(typed)),
        }

        print(f"\n## {len(typed)} genomes with a typed system, {name}")
        rows = [("repeat alone", share(sum(is_subtype(each.subtype) for each in whole), len(whole)), "")]
        rows.append(("whole genomes", share(sum(bool(subtypes(each)) for each in whole), len(whole)), ""))
        for test, calls in tests.items():
            n_called = sum(bool(subtypes(each)) for each in calls)
            rows.append((test, share(n_called, len(calls)), share(len(changes(calls, whole)), n_called)))
        print_table(("input", "arrays with a subtype", "calls that the whole genome doesn't give"), rows)
        print_table(
            ("basis", "arrays"), Counter(",".join(each.verdict.basis) for each in whole).most_common()
        )
        n_called, n_right = (
            sum(bool(call) for _, call in apart),
            sum(bool(call & beside) for beside, call in apart),
        )
        print_table(
            ("unassigned repeats, parted from their operons", "called", "as that operon"),
            [(len(apart), n_called, share(n_right, n_called))],
        )
        doubtful = [("no subtype", each, []) for each in whole if not subtypes(each)]
        doubtful += [(test, *change) for test, calls in tests.items() for change in changes(calls, whole)]
        print_table(
            ("case", "array", "copies", "repeat", "near", "call", "whole genome"),
            (
                (
                    case, f"{each.contig}:{each.start}", each.n_repeats,
                    f"{each.subtyping.best_subtype} {each.probability} {each.subtyping.runner_up}",
                    f"{','.join(each.cas.systems)} {each.cas.distance}", shown(each), "; ".join(map(shown, same)),
                )
                for case, each, same in doubtful
            ),
        )  # fmt: skip


if __name__ == "__main__":
    main()
