"""Subtype calls for known organisms: the loci of loci.tsv that have one subtype of cas genes nearby.

No model is trained on that file, but most of its repeats are in typed.tsv, so this measures memory.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from common import data_folder, print_table
from crisprsift.core.subtypes import UNASSIGNED, subtype_of
from crisprsift.formats.delimited import Table
from crisprsift.formats.table import ArrayReader
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.steps.classification import Classifier
from crisprsift.subtyping.options import ClassifyOptions


def from_own_arrays(classifier, loci, windows):
    """The call for our own array that overlaps each locus most."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "arrays.tsv"
        subprocess.run([Path(sys.executable).parent / "find_arrays", windows, "-o", table], check=True)
        arrays = list(classifier.classify(ArrayReader(table)))
    for locus in loci:
        start, end = int(locus["start"]), int(locus["end"])
        overlapping = [a for a in arrays if a.contig == locus["window"] and a.start <= end and a.end >= start]
        best = max(overlapping, key=lambda a: min(a.end, end) - max(a.start, start), default=None)
        yield best.annotations if best else {"subtype": UNASSIGNED, "best_subtype": "not found"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, metavar="DIR")
    classifier, data = Classifier(ClassifyOptions(model=parser.parse_args().model)), data_folder()
    loci = [row.cells for row in Table(data / "loci.tsv", ["consensus", "cas_subtype"])]
    loci = [locus for locus in loci if locus["cas_subtype"] not in ("none", "multiple")]
    truth, repeats = ([locus[column] for locus in loci] for column in ("cas_subtype", "consensus"))
    typed = [row.cells for row in Table(data / "repeats" / "typed.tsv", ["repeat", "subtype"])]
    nearest = RepeatIndex([row["repeat"] for row in typed]).nearest(repeats)

    def right(labels):
        return f"{sum(subtype_of(label) == true for label, true in zip(labels, truth, strict=True)) / len(truth):.3f}"

    rows = []
    for name, calls in (
        ("classify --repeats", list(classifier.classify_repeats(repeats))),
        ("find_arrays, then classify", list(from_own_arrays(classifier, loci, data / "loci.fna.gz"))),
    ):
        pairs = list(zip(truth, calls, strict=True))
        called = [call["subtype"] == true for true, call in pairs if call["subtype"] != UNASSIGNED]
        shares = f"{len(called) / len(truth):.3f}", f"{sum(called) / len(called):.3f}"
        errors = Counter(
            f"{true} as {call['best_subtype']}" for true, call in pairs if true != call["best_subtype"]
        )
        listed = ", ".join(f"{error} ({count})" for error, count in errors.most_common(4))
        rows.append([name, right(call["best_subtype"] for call in calls), *shares, listed])
    rows.append(["nearest repeat in typed.tsv", right(typed[at]["subtype"] for at, _ in nearest), "", "", ""])
    rows += [
        [peer, right(locus[peer] for locus in loci), "", "", ""] for peer in ("crisprclassify", "repeattyper")
    ]
    print_table(
        [f"{len(loci)} loci", "best subtype right", "called", "calls right", "commonest errors"], rows
    )


if __name__ == "__main__":
    main()
