"""Every figure of docs/strand.md: cross-validation by repeat family, the bundled model on genomes, and speed.

python benchmarks/strand.py [--set-aside]

A quarter of the families and of the genomes are set aside, and scored only on request: tune without them.
"""

import argparse
import random
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from common import data_folder, print_table
from crisprsift import Array, Pipeline, collect_samples
from crisprsift.core.findings import StrandCall
from crisprsift.formats.delimited import Table
from crisprsift.orientation import call_arrays, call_repeats
from crisprsift.orientation.model import SCALE, bundled_model
from crisprsift.orientation.shapes import array_features, real_ends
from crisprsift.sequence.dna import canonical, reverse_complement
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.training.orientation import Evidence, count_gene_agreement, train

FOLDS = 5
FAMILY_EDITS = 6
# As in the scoring of detection: a repeat further than this from every typed one is not taken for a CRISPR's.
TYPED_EDITS = 4
LONG_ARRAY = 10
BANDS = (0.5, 0.9, 0.99, 1.001)


class Case(NamedTuple):
    """`expected` is empty where the strand isn't known."""

    test: str
    is_aside: bool
    call: StrandCall
    expected: str = ""


def is_aside(name: str) -> bool:
    return zlib.crc32(name.encode()) % 4 == 0


def assign_folds(repeats: list[str]) -> tuple[dict[str, int], list[list[str]]]:
    """Each repeat's fold, and each fold's centres: greedy families, the commonest repeats first."""
    families: dict[str, list[str]] = {}
    for repeat, _ in Counter(repeats).most_common():
        strands = (repeat, reverse_complement(repeat))
        near = (c for c in families if min(Levenshtein.distance(c, s) for s in strands) <= FAMILY_EDITS)
        families.setdefault(next(near, repeat), []).append(repeat)
    folds, centres = {}, [[] for _ in range(FOLDS)]
    for rank, (centre, members) in enumerate(sorted(families.items(), key=lambda item: -len(item[1]))):
        centres[rank % FOLDS].append(centre)
        folds |= dict.fromkeys(members, rank % FOLDS)
    return folds, centres


def cross_validate(evidence: Evidence, crisprmap: Sequence[tuple[str, str]]) -> Iterator[Case]:
    """A held-out family is withheld from every source of evidence."""
    verified = [vote.repeat for vote in evidence.verified]
    # The table's repeats and not our own, so that a change to detection moves no family.
    loci = [row.cells["consensus"] for row in Table(data_folder() / "loci.tsv", ("consensus",))]
    folds, centres = assign_folds([*verified, *loci, *evidence.predicted])
    names = RepeatIndex([centre for fold in centres for centre in fold])
    repeats = [*folds, *(locus.array.consensus for locus in evidence.loci)]
    aside = {}
    for repeat, (at, edits) in zip(repeats, names.nearest(repeats), strict=True):
        aside[repeat] = is_aside(names.repeats[at])
        if edits <= FAMILY_EDITS:
            folds.setdefault(repeat, folds[names.repeats[at]])
    typed = RepeatIndex([vote.repeat for vote in evidence.typed]).nearest(evidence.predicted)
    real = {family for (family, _), (_, edits) in zip(crisprmap, typed, strict=True) if edits <= TYPED_EDITS}
    print("CRISPRmap's families with no typed relative:", *sorted({family for family, _ in crisprmap} - real))
    for fold in range(FOLDS):
        index = RepeatIndex(centres[fold])
        model = train(
            evidence.without(lambda rs, index=index: [d <= FAMILY_EDITS for _, d in index.nearest(rs)])
        )
        votes = [vote for vote in evidence.verified if folds[vote.repeat] == fold]
        for vote, call in zip(votes, call_repeats([vote.repeat for vote in votes], model=model), strict=True):
            yield Case("Verified repeats", aside[vote.repeat], call, "+")
            if vote.subtype == "II-C":
                yield Case("Verified repeats: II-C", aside[vote.repeat], call, "+")
            if call.strand == "-" and not aside[vote.repeat]:
                edits = min(
                    Levenshtein.distance(reverse_complement(vote.repeat), other) for other in verified
                )
                print(f"wrong: {vote.repeat}, whose mirror image is {edits} edits from a verified repeat")

        rows = [row for row in crisprmap if folds[row[1]] == fold]
        for (family, _), call in zip(
            rows, call_repeats([repeat for _, repeat in rows], model=model), strict=True
        ):
            yield Case("CRISPRmap", is_aside(family), call, "+")
            if family in real:
                yield Case("CRISPRmap: families with a typed relative", is_aside(family), call, "+")

        for array, subtype, strand in evidence.loci:
            if folds.get(array.consensus) == fold and subtype:
                own = aside[array.consensus]
                if strand and subtype in ("I-C", "I-E", "II-A"):
                    (call,) = call_arrays([array], model)
                    yield Case("I-C, I-E and II-A arrays, against their genes", own, call, strand)
                # The first feature is the wear of the last copy less that of the first.
                if abs(worn := array_features([array], real_ends([array]))[0, 0]) >= 1:
                    (call,) = call_repeats([array.consensus], model=model)
                    yield Case("The repeat alone, against the worn end", own, call, "+" if worn > 0 else "-")


def hold_out_listed_families(evidence: Evidence, crisprmap: Sequence[tuple[str, str]]) -> Iterator[Case]:
    """An easier test: by CRISPRmap's own families. Their repeats leave every source, but relatives stay."""
    families = [family for family, _ in Counter(family for family, _ in crisprmap).most_common()]
    for fold in range(FOLDS):
        rows = [row for row in crisprmap if row[0] in families[fold::FOLDS]]
        out = {canonical(repeat) for _, repeat in rows}
        model = train(evidence.without(lambda repeats, out=out: [canonical(r) in out for r in repeats]))
        for (family, _), call in zip(
            rows, call_repeats([repeat for _, repeat in rows], model=model), strict=True
        ):
            yield Case("CRISPRmap, by its own families", is_aside(family), call, "+")


def arrays_of(folder: str) -> list[Array]:
    return list(Pipeline().analyse(collect_samples(sorted((data_folder() / folder).glob("*.fna.gz")))))


def score_bundled(genomes: Iterable[Array], oral: Iterable[Array]) -> Iterator[Case]:
    for array in genomes:
        yield Case("Genomes: arrays", is_aside(array.sample), array.transcription)
        if array.n_repeats >= LONG_ARRAY:
            yield Case(
                f"Genomes: arrays of {LONG_ARRAY} or more copies", is_aside(array.sample), array.transcription
            )
    for array in oral:
        yield Case("Oral metagenomes: arrays", False, array.transcription)
        if array.subtyping.best_subtype == "II-C":
            yield Case("Oral metagenomes: II-C", False, array.transcription)


def share(count: int, total: int) -> str:
    return f"{count} ({count / max(total, 1):.1%})"


def report(cases: Iterable[Case], name_of: Callable[[Case], str]) -> None:
    groups = defaultdict(list)
    for case in cases:
        groups[name_of(case), "set aside" if case.is_aside else "tuned on"].append(case)
    rows = []
    for key, own in sorted(groups.items()):
        called = [case for case in own if case.call.strand != "."]
        agree = sum(case.call.strand == case.expected for case in called)
        rows.append(
            (*key, len(own), share(len(called), len(own)), share(agree, len(called)) * bool(own[0].expected))
        )
    print_table(("test", "part", "cases", "called", "agree"), rows)


def report_genes(evidence: Evidence) -> None:
    model = bundled_model()
    weights = dict(zip(model.gene_subtypes.tolist(), model.gene_weights.tolist(), strict=True))
    print_table(
        ("subtype", "loci", "genes agree with the repeat", "log-odds"),
        (
            (subtype, count.total(), count[True], f"{weights.get(subtype, 0) / SCALE:.1f}")
            for subtype, count in count_gene_agreement(model, evidence.loci).items()
        ),
    )


def report_reach(evidence: Evidence) -> None:
    draw = random.Random(0)
    typed = [vote.repeat for vote in evidence.typed]
    calls = call_repeats(typed, [vote.subtype for vote in evidence.typed])
    sets = {"typed repeats": calls}
    for length in (30, 36):
        sets[f"random {length}-mers"] = call_repeats(
            ["".join(draw.choices("ACGT", k=length)) for _ in range(2000)]
        )
    print()
    for name, own in sets.items():
        print(f"{name} called: {share(sum(call.strand != '.' for call in own), len(own))}")
    nearest = RepeatIndex([vote.repeat for vote in evidence.verified]).nearest(typed)
    for edits in (0, 1, 2, 4, 6):
        own = [call for call, (_, distance) in zip(calls, nearest, strict=True) if distance == edits]
        matches = sum("verified_repeat" in call.basis for call in own)
        print(f"typed repeats {edits} edits from a verified one that match: {share(matches, len(own))}")


def report_speed(arrays: Sequence[Array], repeats: Sequence[str]) -> None:
    """The large samples have every typed repeat, which is far more variety than any real one."""
    bundled_model.cache_clear()
    start = time.process_time()
    bundled_model()
    print(f"\nload: {time.process_time() - start:.3f} s")
    loads = {f"the {len(arrays)} arrays of the genomes": arrays}
    for n in (10_000, 100_000):
        loads[f"one sample of {n} arrays"] = [
            replace(arrays[at % len(arrays)], sample="one", consensus=repeats[at % len(repeats)])
            for at in range(n)
        ]
    for name, load in loads.items():
        start = time.process_time()
        call_arrays(load)
        print(f"{name}: {time.process_time() - start:.3f} s")


def band(case: Case) -> str:
    return f"probability from {max(low for low in BANDS if low <= case.call.probability)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-aside", action="store_true", help="score the set-aside quarter too")
    shows_aside = parser.parse_args().set_aside
    evidence = Evidence.read(data_folder())
    table = Table(data_folder() / "repeats/crisprmap.tsv", ("family", "repeat"))
    crisprmap = [(row.cells["family"], row.cells["repeat"].upper()) for row in table]
    genomes = arrays_of("genomes")
    cases = [
        *cross_validate(evidence, crisprmap),
        *hold_out_listed_families(evidence, crisprmap),
        *score_bundled(genomes, arrays_of("oral")),
    ]
    cases = [case for case in cases if shows_aside or not case.is_aside]
    report(cases, lambda case: case.test)
    report((case for case in cases if case.test in ("Verified repeats", "CRISPRmap")), band)
    report_genes(evidence)
    report_reach(evidence)
    report_speed(genomes, [vote.repeat for vote in evidence.typed])


if __name__ == "__main__":
    main()
