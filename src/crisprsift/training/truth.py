"""What public data says of a call: CRISPRdb's arrays, and repeats of known subtype."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from crisprsift.formats.delimited import Table
from crisprsift.sequence.repeat_index import RepeatIndex

# CRISPRdb lacks some real arrays, so a call this near a typed repeat is not counted as false.
KNOWN_REPEAT_EDITS = 4


def is_set_aside(sample: str) -> bool:
    """A quarter of the genomes, on which no setting is chosen."""
    return zlib.crc32(sample.encode()) % 4 == 0


class Located(Protocol):
    @property
    def sample(self) -> str: ...
    @property
    def contig(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Locus(NamedTuple):
    sample: str
    contig: str
    start: int
    end: int
    consensus: str
    status: str = ""


class Loci:
    """Loci, looked up by overlap."""

    def __init__(self, loci: Iterable[Locus]) -> None:
        self.loci = list(loci)
        self.by_contig: dict[tuple[str, str], list[Locus]] = defaultdict(list)
        for locus in self.loci:
            self.by_contig[locus.sample, locus.contig].append(locus)

    def overlapping(self, call: Located) -> list[Locus]:
        on_contig = self.by_contig.get((call.sample, call.contig), ())
        return [locus for locus in on_contig if locus.start <= call.end and call.start <= locus.end]


class Truth:
    """A data folder: genomes/, genomes.tsv, truth.tsv and repeats/typed.tsv."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kinds = {
            row.cells["sample"]: row.cells["kind"]
            for row in Table(folder / "genomes.tsv", ["sample", "kind"])
        }
        columns = ("sample", "contig", "start", "end", "repeat", "status")
        self.arrays = Loci(
            Locus(
                row.cells["sample"],
                row.cells["contig"],
                row.integer("start"),
                row.integer("end"),
                row.cells["repeat"],
                row.cells["status"],
            )
            for row in Table(folder / "truth.tsv", columns)
        )
        self.confirmed = [locus for locus in self.arrays.loci if locus.status == "confirmed"]
        self.typed = [row.cells for row in Table(folder / "repeats" / "typed.tsv", ("repeat", "family"))]
        self.typed_index = RepeatIndex([row["repeat"] for row in self.typed])

    def genome(self, sample: str) -> Path:
        return self.folder / "genomes" / f"{sample}.fna.gz"

    def is_scored(self, call: Located) -> bool:
        """Whether the call lies where all arrays are known: on a contig in CRISPRdb, or in a eukaryote."""
        return (call.sample, call.contig) in self.arrays.by_contig or self.kinds.get(
            call.sample
        ) == "eukaryote"

    def are_known(self, repeats: Sequence[str]) -> list[bool]:
        return [edits <= KNOWN_REPEAT_EDITS for _, edits in self.typed_index.nearest(repeats)]
