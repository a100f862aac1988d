"""Runs the code in docs/recipes.md, and has other programs read our exports."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.table import ArrayReader
from crisprsift.importing import import_arrays
from crisprsift.sequence.dna import reverse_complement

ROOT = Path(__file__).parents[2]
_, *_SECTIONS = re.split(r"^#+ (.*)\n", (ROOT / "docs" / "recipes.md").read_text(), flags=re.MULTILINE)
RECIPES = dict(zip(_SECTIONS[::2], _SECTIONS[1::2], strict=True))


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def follow(heading, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, code in re.findall(r"```(\w+)\n(.*?)```", RECIPES[heading], re.DOTALL):
        interpreter = {"bash": ["bash", "-e", "-o", "pipefail"], "python": [sys.executable]}[language]
        subprocess.run([*interpreter, "-c", code], cwd=folder, env=os.environ | {"PATH": path}, check=True)


def rows(file, delimiter=","):
    return list(csv.DictReader(io.StringIO(file.read_text()), delimiter=delimiter))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("recipes")
    shutil.copytree(
        examples, folder / "genomes", ignore=lambda _, names: [n for n in names if n[-4:] != ".fna"]
    )
    (folder / "genomes" / "007.fna").write_text(">c\nACGT\n")
    follow("Recipes", folder)
    return folder


@pytest.fixture(scope="module")
def arrays(folder):
    return list(ArrayReader(folder / "results" / "arrays.tsv"))


def test_every_recipe_has_a_test():
    assert set(re.findall(r'follow\("(.+?)"', Path(__file__).read_text())) >= set(RECIPES)


@needs("blastn")
def test_spacers_against_phages(folder):
    exact, turned, worn, *_ = read_contigs(folder / "results" / "spacers.fna")
    mismatched = reverse_complement(worn.sequence[2::-1]) + worn.sequence[3:]
    phages = {"a": exact.sequence, "b": reverse_complement(turned.sequence), "c": mismatched}
    text = "".join(f">{name}\n{'AC' * 50}{target}{'GT' * 50}\n" for name, target in phages.items())
    (folder / "phages.fna").write_text(text)
    follow("Spacers against phages", folder)
    hits = [line.split("\t") for line in (folder / "hits.tsv").read_text().splitlines()]
    assert [(hit[0], hit[1], hit[4]) for hit in hits] == [
        (exact.name, "a", "plus"),
        (turned.name, "b", "minus"),
    ]


@needs("gt")
def test_genome_browser(folder, arrays):
    follow("Arrays in a genome browser", folder)
    own = [array for array in arrays if array.sample == "A.aeolicus"]
    assert len((folder / "A.aeolicus.bed").read_text().splitlines()) == len(own) > 0
    for command in (
        "gt bed_to_gff3 A.aeolicus.bed",
        "gt gff3 -sort -o sorted.gff3 A.aeolicus.gff3",
        "cp genomes/A.aeolicus.fna indexed.fna",
        "gt extractfeat -type binding_site -seqfile indexed.fna -matchdescstart -o gt.fna sorted.gff3",
    ):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    ours = [each.sequence for each in read_contigs(folder / "results/spacers.fna") if each.name[0] == "A"]
    assert sorted(each.sequence for each in read_contigs(folder / "gt.fna")) == sorted(ours)


def test_pandas(folder, arrays):
    follow("pandas", folder)
    counts = {
        row.pop("sample"): sum(map(int, row.values())) for row in rows(folder / "subtypes_by_sample.csv")
    }
    assert (counts["007"], sum(counts.values())) == (0, len(arrays))
    assert [row["spacer"] for row in rows(folder / "spacers.csv")] == [s for a in arrays for s in a.spacers]


def test_moving_from_minced(folder, arrays):
    follow("Moving from MinCED", folder)
    own = [array for array in arrays if array.sample == "A.aeolicus"]
    assert [array.array_id for array in ArrayReader(folder / "classified.tsv")] == [a.array_id for a in own]
    assert [array.spacers for array in import_arrays([folder / "out.txt"], "s").arrays] == [
        a.spacers for a in own
    ]


def test_moving_from_crisprclassify(folder):
    follow("Moving from CRISPRclassify", folder)
    assert [(row["Repeat"], row["Probability"]) for row in rows(folder / "crisprclassify.csv")] == [
        (row["repeat"], row["probability"]) for row in rows(folder / "results" / "repeats.tsv", "\t")
    ]
    assert [row["subtype"] for row in rows(folder / "typed_repeats.tsv", "\t")] == ["I-E"]


@needs("gt")
@pytest.mark.parametrize("format", ["gff3", "minced-gff"])
def test_gff_is_valid_with_samples_that_share_odd_contig_names(format, tool, tmp_path, examples):
    fasta = (examples / "A.aeolicus.fna").read_text().replace(">aquifex_1", ">gi|1|a/b;c=é%")
    for name in ("a b", "a;b=c,d", "é%20&"):
        (tmp_path / f"{name}.fna").write_text(fasta)
    table = tool("classify", stdin=tool("find_arrays", tmp_path).stdout).stdout
    gff = tool("export_arrays", "--format", format, stdin=table * 2).stdout
    done = subprocess.run(["gt", "gff3validator"], input=gff, capture_output=True, text=True)
    assert done.stdout == "input is valid GFF3\n", done.stderr


@needs("pilercr")
def test_a_fresh_pilercr_report_equals_its_genome(tmp_path, examples):
    fasta = examples / "C.diphtheriae.fna"
    subprocess.run(["pilercr", "-in", fasta, "-out", tmp_path / "report", "-quiet"], check=True)
    (array,) = import_arrays([tmp_path / "report"], "s").arrays
    assert array.sequence == next(read_contigs(fasta)).sequence[array.start - 1 : array.end]
