"""The inputs that the speed benchmarks time, made from the public genomes and kept in a work folder."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random

from xopen import xopen

from common import data_folder
from crisprsift.formats.sequences import read_contigs
from crisprsift.training.simulation import Design, fragments, plant_array, substitute

# Escherichia-sized, with three arrays; and a plasmid with one.
GENOME = "NC_003197"
PLASMID = ("GCF_000223905", "NC_015943.1")


def packed_genomes() -> list[Path]:
    return sorted((data_folder() / "genomes").glob("*.fna.gz"))


def write_fasta(path: Path, contigs: Iterable[tuple[object, str]]) -> None:
    with open(path, "w") as file:
        for name, sequence in contigs:
            file.write(f">{name}\n" + "\n".join(line for _, line in fragments(sequence, 80)) + "\n")


def _sequences() -> Iterator[str]:
    """Every contig of every genome, over and over."""
    return (sequence for genome in cycle(packed_genomes()) for _, sequence in read_contigs(genome))


def _pieces(length: int, count: int) -> Iterator[tuple[int, str]]:
    whole = (
        piece for sequence in _sequences() for _, piece in fragments(sequence, length) if len(piece) == length
    )
    return enumerate(islice(whole, count))


class Workloads:
    """Each method returns a file or a folder of files, which it makes the first time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def _made(self, name: str, make: Callable[[Path], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            partial = path.with_name(name + ".partial")
            shutil.rmtree(partial, ignore_errors=True)
            make(partial)
            partial.rename(path)
        return path

    def _fasta(self, name: str, contigs: Callable[[], Iterable[tuple[object, str]]]) -> Path:
        return self._made(f"{name}.fna", lambda path: write_fasta(path, contigs()))

    def genomes(self, times: int = 1) -> Path:
        """All 408 Mb, uncompressed. Further copies are links, so they too come from the page cache."""

        def unpack(folder: Path) -> None:
            folder.mkdir()
            for genome in packed_genomes():
                with xopen(genome, "rb") as packed, open(folder / genome.stem, "wb") as file:
                    shutil.copyfileobj(packed, file)

        def link(folder: Path) -> None:
            folder.mkdir()
            for copy in range(times):
                for genome in self.genomes().iterdir():
                    (folder / f"{copy}_{genome.name}").symlink_to(genome.resolve())

        return self._made("genomes", unpack) if times == 1 else self._made(f"genomes_x{times}", link)

    def genome(self) -> Path:
        return self.genomes() / f"{GENOME}.fna"

    def plasmid(self) -> Path:
        return self._fasta("plasmid", lambda: read_contigs(self.genomes() / f"{PLASMID[0]}.fna", PLASMID[1:]))

    def small_files(self, count: int) -> Path:
        def make(folder: Path) -> None:
            folder.mkdir()
            for number, piece in _pieces(40_000, count):
                write_fasta(folder / f"s{number}.fna", [("contig", piece)])

        return self._made(f"files_{count}", make)

    def contigs(self, count: int, length: int) -> Path:
        return self._fasta(f"contigs_{count}x{length}", lambda: _pieces(length, count))

    def chromosome(self, megabases: int) -> Path:
        return self._fasta(
            f"chromosome_{megabases}",
            lambda: [("one", "".join(piece for _, piece in _pieces(100_000, 10 * megabases)))],
        )

    def arrays(self, count: int) -> Path:
        """Each with a repeat of its own, which is the worst case for folding and classifying."""
        random, host = Random(0), next(read_contigs(self.genome())).sequence
        design = Design(copies=(5, 20), substitutions=0.003)
        return self._fasta(
            f"arrays_{count}",
            lambda: ((number, plant_array(host, design, random, 200).sequence) for number in range(count)),
        )

    def repetitive(self, name: str, unit_length: int, drift: float, bases: str = "ACGT") -> Path:
        """100 Mb of one tandem repeat, with a share `drift` of each unit's bases changed."""

        def contigs() -> Iterator[tuple[int, str]]:
            random = Random(0)
            unit = "".join(random.choices(bases, k=unit_length))
            units = (substitute(unit, int(drift * unit_length), random) for _ in range(10**7 // unit_length))
            return enumerate(["".join(units) if drift else unit * (10**7 // unit_length)] * 10)

        return self._fasta(name, contigs)
