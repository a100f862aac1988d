"""Cross-validate the strand model by repeat family, and time it.

python benchmarks/strand.py

A held-out family is withheld from every source of evidence, not only from the verified repeats.
"""

import random
import time
from collections import Counter, defaultdict

from rapidfuzz.distance import Levenshtein

from common import data_folder, print_table
from crisprsift.orientation.model import (
    array_features,
    bundled_model,
    call_strands,
    predict_strands,
    repeat_strands,
)
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.training.orientation import Evidence, train

FOLDS = 5
FAMILY_EDITS = 6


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


def cross_validate(evidence: Evidence) -> dict[str, list[tuple[str, str, str]]]:
    """For each test, (subtype, call, expected strand) of every case."""
    consensuses = [locus.array.consensus for locus in evidence.loci]
    folds, centres = assign_folds([vote.repeat for vote in evidence.verified] + consensuses)
    tests = defaultdict(list)
    for fold in range(FOLDS):
        index = RepeatIndex(centres[fold])
        model = train(
            evidence.without(
                lambda repeats, index=index: [d <= FAMILY_EDITS for _, d in index.nearest(repeats)]
            )
        )
        verified = [vote for vote in evidence.verified if folds[vote.repeat] == fold]
        calls = call_strands(model.repeat_log_odds([vote.repeat for vote in verified]))
        tests["verified repeats"] += [(v.subtype, call, "+") for v, call in zip(verified, calls, strict=True)]

        loci = [
            locus for locus in evidence.loci if folds[locus.array.consensus] == fold and locus.cas_subtype
        ]
        arrays = [locus.array for locus in loci]
        whole = call_strands(model.log_odds(arrays))
        by_repeat = call_strands(model.repeat_log_odds([array.consensus for array in arrays]))
        # The first feature is the wear of the last copy less that of the first.
        wear = array_features(arrays)[:, 0]
        for locus, call, repeat_call, worn in zip(loci, whole, by_repeat, wear, strict=True):
            if locus.cas_strand:
                tests["arrays against their cas genes"].append((locus.cas_subtype, call, locus.cas_strand))
            if abs(worn) >= 1:
                expected = "+" if worn > 0 else "-"
                tests["repeats alone against the worn end"].append((locus.cas_subtype, repeat_call, expected))
    return tests


def report(title: str, cases: list[tuple[str, str, str]]) -> None:
    rows = []
    for name in [*sorted({subtype for subtype, _, _ in cases}), "all"]:
        own = [(call, expected) for subtype, call, expected in cases if name in (subtype, "all")]
        called = sum(call != "." for call, _ in own)
        agree = sum(call == expected for call, expected in own)
        rows.append(
            (name, len(own), f"{called} ({called / len(own):.1%})", f"{agree} ({agree / max(called, 1):.1%})")
        )
    print(f"\n{title}")
    print_table(("subtype", "cases", "called", "agree"), rows)


def main() -> None:
    evidence = Evidence.read(data_folder())
    for title, cases in cross_validate(evidence).items():
        report(title, cases)
    arrays = [locus.array for locus in evidence.loci]
    start = time.process_time()
    bundled_model()
    loaded = time.process_time()
    predict_strands(arrays[:500])
    print(f"\nload {loaded - start:.3f} s; 500 arrays {time.process_time() - loaded:.3f} s")
    draw = random.Random(0)
    calls = repeat_strands(["".join(draw.choices("ACGT", k=34)) for _ in range(2000)])
    print(f"random sequences called: {1 - calls.count('.') / len(calls):.1%}")
    calls = repeat_strands(
        [vote.repeat for vote in evidence.typed], [vote.subtype for vote in evidence.typed]
    )
    print(f"typed repeats called: {1 - calls.count('.') / len(calls):.1%}")
    calls = predict_strands(arrays)
    cases = [
        (x.cas_subtype, c, x.cas_strand) for x, c in zip(evidence.loci, calls, strict=True) if x.cas_strand
    ]
    report("the bundled model against cas genes (its own training data)", cases)


if __name__ == "__main__":
    main()
