"""The made-up results in detectors/, and ways to vary them."""

from pathlib import Path

from crisprsift.importing import import_arrays

RESULTS = Path(__file__).parent / "detectors"
TOY = RESULTS / "toy.fna"
REPEAT = "GTTTCAATCCACGCGCCCATGCGGGGCGAC"
SECOND_COPY = "GTTTCTATCCACGCGCCCATGCGGGGCGAC"
# Each file's format, and whether it holds the spacers.
FILES = {
    "minced.txt": ("minced", True),
    "crt.txt": ("crt", True),
    "pilercr.txt": ("pilercr", True),
    "crisprdetect.txt": ("crisprdetect", True),
    "crisprdetect.gff": ("crisprdetect-gff", True),
    "crisprcasfinder.json": ("crisprcasfinder-json", True),
    "crisprcasfinder.gff": ("crisprcasfinder-gff", True),
    "cctyper.gff": ("cctyper-gff", True),
    "prokka.gff": ("minced-gff", True),
    "bakta.gff3": ("gff3", True),
    "refseq.gbk": ("genbank", True),
    "bakta.embl": ("embl", True),
    "refseq.gff": ("gff3", False),
    "minced.gff": ("minced-gff", False),
    "minced_full.gff": ("minced-gff", False),
    "crisprcasfinder.tsv": ("crisprcasfinder-tsv", False),
    "crispridentify.csv": ("crispridentify", False),
    "crispridentify_complete.csv": ("crispridentify", False),
    "cctyper.tab": ("cctyper", False),
}


def load(result, fasta=None, **settings):
    return import_arrays([RESULTS / result], "s", fasta, **settings).arrays


def written(folder, name, text):
    # Overwriting makes the file system flush, which is slow.
    (folder / name).unlink(missing_ok=True)
    (folder / name).write_text(text)
    return folder / name


def edited(folder, name, old, new):
    text = (RESULTS / name).read_text()
    assert old in text
    return written(folder, name, text.replace(old, new))


def column(table, name):
    header, *rows = (line.split("\t") for line in table.splitlines())
    return [row[header.index(name)] for row in rows]
