"""The stretches of a contig that are searched for Cas genes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from crisprsift.cas.genes import CasGene
from crisprsift.core.arrays import Array, Flag
from crisprsift.core.errors import DataError
from crisprsift.sequence.dna import canonical, reverse_complement

# A row without its copies is checked by a word of its consensus, short enough to survive mutations.
_WORD = 10


class GeneSearch(Protocol):
    @property
    def checksums(self) -> tuple[tuple[str, str], ...]: ...

    def find_genes(self, sequence: str, arrays: list[tuple[int, int]]) -> list[CasGene]: ...


@dataclass(frozen=True, slots=True)
class Window:
    """The merged flanks of neighbouring arrays, which are keyed by their row."""

    start: int
    end: int
    sequence: str
    contig_length: int
    arrays: Mapping[int, Array]

    def find_genes(self, search: GeneSearch) -> list[CasGene]:
        """Gene callers favour one strand slightly, so a window and its mirror image are searched alike."""
        sequence = canonical(self.sequence)
        is_flipped = sequence != self.sequence

        def to_contig(first: int, last: int) -> tuple[int, int]:
            if is_flipped:
                return self.end + 1 - last, self.end + 1 - first
            return self.start - 1 + first, self.start - 1 + last

        def to_window(array: Array) -> tuple[int, int]:
            if is_flipped:
                return self.end + 1 - array.end, self.end + 1 - array.start
            return array.start + 1 - self.start, array.end + 1 - self.start

        genes = []
        for gene in search.find_genes(sequence, [to_window(array) for array in self.arrays.values()]):
            start, end = to_contig(gene.start, gene.end)
            strand = "+" if (gene.strand == "+") != is_flipped else "-"
            genes.append(replace(gene, start=start, end=end, strand=strand))
        return genes


def cut_windows(contig: str, arrays: Mapping[int, Array], flank: int) -> Iterator[Window]:
    groups: list[dict[int, Array]] = []
    reach = 0
    for row, array in sorted(arrays.items(), key=lambda item: item[1].start):
        _check_match(array, contig)
        if not groups or array.start - flank > reach:
            groups.append({})
        groups[-1][row] = array
        reach = max(reach, array.end + flank)
    if any(Flag.SPANS_ORIGIN in array.flags for array in arrays.values()):
        contig += contig[: min(reach - len(contig), len(contig))]
    for group in groups:
        start = max(1, min(array.start for array in group.values()) - flank)
        end = min(len(contig), max(array.end for array in group.values()) + flank)
        yield Window(start, end, contig[start - 1 : end], len(contig), group)


def _check_match(array: Array, contig: str) -> None:
    found = array.place_in(contig)
    if len(found) <= array.end - array.start:
        problem = f"the contig has only {len(contig):,} nt"
    elif not (found == array.sequence if array.repeats else _holds_repeat(found, array.consensus)):
        problem = "the contig has another sequence there"
    else:
        return
    raise DataError(f"{array.array_id} doesn't match the FASTA: {problem}; is the table from this assembly?")


def _holds_repeat(sequence: str, repeat: str) -> bool:
    words = {repeat[at : at + _WORD] for at in range(max(1, len(repeat) - _WORD + 1))}
    return any(word in sequence or reverse_complement(word) in sequence for word in words)
