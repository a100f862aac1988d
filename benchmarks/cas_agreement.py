"""Compare cas typing with CRISPRCasTyper's labels of the loci, and list where they differ.

python benchmarks/cas_agreement.py --work DIR [--blastx]

The search is kept in DIR, which cas_table3.py can share.
With --blastx, proteins from the first half of the windows also type every fourth of the others.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cas_systems import searched
from common import ROOT, data_folder, print_table
from crisprsift.cas.reference import labelled_protein
from crisprsift.formats.delimited import Table, TableWriter
from crisprsift.formats.systems import read_genes

COLUMNS = ("sample", "contig", "start", "end", "consensus", "label")


def type_loci(loci: list[dict[str, str]], work: Path, *options: object) -> list[dict[str, str]]:
    with open(work / "loci.tsv", "w") as stream:
        writer = TableWriter(stream, COLUMNS)
        for locus in loci:
            writer.write(locus | {"sample": "loci", "contig": locus["window"], "label": locus["cas_subtype"]})
    command = [sys.executable, ROOT / "bin" / "cas_benchmark", work / "loci.tsv", "-o", work / "typed.tsv"]
    subprocess.run([*command, *map(str, options)], check=True)
    return [row.cells for row in Table(work / "typed.tsv", COLUMNS)]


def outcome(row: dict[str, str]) -> tuple[str, str]:
    label, call = row["label"], row["cas_subtype"] or "none"
    kind = label if label in ("none", "multiple") else "one subtype"
    return kind, "same" if call == label else call if call in ("none", "multiple") else "other subtype"


def print_outcomes(rows: list[dict[str, str]]) -> None:
    counts = Counter(map(outcome, rows))
    totals = Counter(kind for kind, _ in counts.elements())
    print_table(
        ("label", "ours", "loci", "share"),
        ((kind, ours, n, f"{n / totals[kind]:.1%}") for (kind, ours), n in sorted(counts.items())),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blastx", action="store_true")
    parser.add_argument("--work", type=Path, required=True)
    arguments = parser.parse_args()
    fasta = data_folder() / "loci.fna.gz"
    arguments.work.mkdir(parents=True, exist_ok=True)
    searched([fasta], arguments.work)
    loci = [row.cells for row in Table(data_folder() / "loci.tsv", ("window", "cas_subtype"))]
    windows = sorted({locus["window"] for locus in loci})
    known, new = set(windows[: len(windows) // 2]), set(windows[len(windows) // 2 :: 4])
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows = type_loci(loci, work, "--systems", arguments.work / "systems.tsv")
        print_outcomes(rows)
        print_table(
            ("window", "start", "label", "ours", "distance", "genes"),
            (
                [
                    row[column]
                    for column in ("contig", "start", "label", "cas_systems", "cas_distance", "cas_genes")
                ]
                for row in rows
                if outcome(row)[1] != "same"
            ),
        )
        if arguments.blastx:
            genes = (gene for gene in read_genes(arguments.work / "genes.tsv") if gene.contig in known)
            (work / "proteins.faa").write_text("".join(map(labelled_protein, genes)))
            blastx = ("--fasta", fasta, "--method", "blastx", "--proteins", work / "proteins.faa", "-t", 1)
            print_outcomes(type_loci([x for x in loci if x["window"] in new], work, *blastx))


if __name__ == "__main__":
    main()
