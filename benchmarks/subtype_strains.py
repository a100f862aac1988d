"""Rebuild the catalogue of strains from our own results on the named public genomes.

python benchmarks/subtype_strains.py -o src/crisprsift/data/strains.tsv
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import data_folder
from crisprsift.core.subtypes import UNASSIGNED
from crisprsift.formats.delimited import Table, TableWriter
from crisprsift.formats.outputs import Outputs
from crisprsift.formats.table import ArrayReader
from crisprsift.models.bundled import TYPED_REPEATS
from crisprsift.sequence.dna import canonical

COLUMNS = ("strain", "accession", "location", "subtype", "repeat")

# A look-alike in the catalogue would make its kind seem known, so only the surest arrays go in.
MIN_VALIDITY = 0.9


def find_and_classify(genomes, table):
    """The catalogue that is being rebuilt is replaced by the typed repeats alone."""
    steps = (
        ["find_arrays", *genomes],
        ["filter_arrays"],
        ["rf_validate"],
        ["classify", "--reference", TYPED_REPEATS],
    )
    text = b""
    for tool, *arguments in steps:
        command = [Path(sys.executable).parent / tool, *arguments]
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout
    table.write_bytes(text)


def accession(contig):
    """Old NCBI headers read gi|15642775|ref|NC_000853.1|, and the ENA has a form of its own."""
    found = re.search(r"(?:\|(?:ref|gb|emb|dbj)|^ENA\|[^|]+)\|([^|]+)", contig)
    return found[1] if found else contig


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", metavar="FILE")
    output = parser.parse_args().output
    data = data_folder()
    organisms = {
        row.cells["sample"]: row.cells["organism"]
        for row in Table(data / "genomes.tsv", ["sample", "kind", "organism"])
        if row.cells["organism"] and row.cells["kind"] != "eukaryote"
    }
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "arrays.tsv"
        find_and_classify([data / "genomes" / f"{sample}.fna.gz" for sample in organisms], table)
        arrays = [array for array in ArrayReader(table) if array.validity >= MIN_VALIDITY]

    # A repeat is listed once, with the longest array that has it.
    entries = {}
    for array in sorted(arrays, key=lambda array: (-array.n_repeats, array.array_id)):
        entry = (
            organisms[array.sample],
            accession(array.contig),
            f"{array.start}-{array.end}",
            "" if array.subtype == UNASSIGNED else array.subtype,
            array.consensus,
        )
        entries.setdefault(canonical(array.consensus), entry)
    with Outputs() as outputs:
        writer = TableWriter(outputs.open(output), COLUMNS)
        for entry in sorted(entries.values()):
            writer.write(dict(zip(COLUMNS, entry, strict=True)))


if __name__ == "__main__":
    main()
