"""Table 3 of Nethery et al. 2021 for our model: repeat calls scored against cas genes, on the loci.

python benchmarks/cas_table3.py --work DIR

The arrays and their cas subtypes are kept in DIR, so another model costs only its classification.
"""

import argparse
from pathlib import Path
from shlex import quote

from cas_systems import searched
from common import data_folder, print_table, timed
from crisprsift.cas.evidence import MULTIPLE
from crisprsift.cas.metrics import CALL_SETS, Metrics
from crisprsift.formats.columns import SUBTYPING
from crisprsift.formats.delimited import Row, Table
from crisprsift.sequence.dna import canonical

PAPER_F1 = {
    "I-A": 0.94, "I-B": 0.91, "I-C": 1.00, "I-D": 0.92, "I-E": 0.99, "I-F": 1.00, "I-G": 0.64, "II-A": 0.98,
    "II-C": 0.99, "III-A": 0.85, "III-B": 0.31, "III-D": 0.92, "V-A": 0.93, "V-F": 0.00, "V-K": 0.89,
    "VI-A": 0.00, "VI-B": 1.00,
}  # fmt: skip


def read(path: Path) -> list[dict[str, str]]:
    return [row.cells for row in Table(path, ("sample", "contig", "start", "end"))]


def score(rows: list[dict[str, str]]) -> Metrics:
    metrics = Metrics()
    for row in rows:
        metrics.add(row["cas_subtype"], SUBTYPING.read(Row(row, "calls", 0)))
    return metrics


def f1(metrics: Metrics, calls: str, subtype: str) -> str:
    found = metrics.scores(calls).get(subtype)
    return f"{found.f1:.2f} ({found.support})" if found and found.support else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--model", help="a folder that train_model subtype wrote (default: the bundled model)"
    )
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    fasta, typed = quote(str(data_folder() / "loci.fna.gz")), work / "typed.tsv"
    if not typed.exists():
        searched([data_folder() / "loci.fna.gz"], work)
        linking = f"cas_benchmark --systems {quote(str(work / 'systems.tsv'))} -o {quote(str(typed))}"
        timed(f"find_arrays {fasta} | filter_arrays | rf_validate | {linking}")
    training = {
        canonical(row.cells["repeat"]) for row in Table(data_folder() / "repeats/typed.tsv", ["repeat"])
    }

    model = ["--model", arguments.model] if arguments.model else []
    timed(["classify", typed, *model, "-o", work / "arrays.tsv", "--repeats-output", work / "repeats.tsv"])
    arrays = read(work / "arrays.tsv")
    genes = {row["array_id"]: row["cas_subtype"] for row in arrays}
    repeats = [row | {"cas_subtype": genes[row["array_id"]]} for row in read(work / "repeats.tsv")]
    results, summary = {}, []
    for unit, rows, column in (("by repeat", repeats, "repeat"), ("by array", arrays, "consensus")):
        metrics = results[unit] = score(rows)
        scored = [row for row in rows if row["cas_subtype"] not in ("", MULTIPLE)]
        seen = sum(canonical(row[column]) in training for row in scored) / len(scored)
        summary.append((unit, *(f1(metrics, calls, "overall") for calls in CALL_SETS), f"{seen:.0%}"))

    columns = [(calls, unit) for calls in ("confident", "all") for unit in results]
    subtypes = sorted({truth for truth, _ in results["by array"].confusion["all"]})
    paper = {name: f"{value:.2f}" for name, value in PAPER_F1.items()}
    print_table(
        ("subtype", "paper", *map(", ".join, columns)),
        (
            (name, paper.get(name, ""), *(f1(results[unit], calls, name) for calls, unit in columns))
            for name in subtypes
        ),
    )
    print_table(("overall F1", *CALL_SETS, "seen in training"), summary)
    coverage = results["by array"].coverage
    print_table(
        ("arrays", "count", "share"), ((k, n, f"{n / coverage['total']:.1%}") for k, n in coverage.items())
    )


if __name__ == "__main__":
    main()
