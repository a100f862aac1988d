"""Whether a table's arrays are from the assembly that is given with it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.samples import Sample
from crisprsift.formats.sequences import Replicon, read_replicons
from crisprsift.sequence.dna import reverse_complement

# A row without its copies is checked by a word of its consensus, short enough to survive mutations.
_WORD = 10


def checked_contigs(sample: Sample, arrays: Sequence[Array]) -> Iterator[tuple[Replicon, list[Array]]]:
    """Every contig of a sample, with its arrays."""
    by_contig: dict[str, list[Array]] = defaultdict(list)
    for array in arrays:
        by_contig[array.contig].append(array)
    for contig in read_replicons(sample.source):
        own = by_contig.pop(contig.name, [])
        for array in own:
            check_match(array, contig.sequence)
        yield contig, own
    if by_contig:
        raise DataError(f"contig {next(iter(by_contig))} is not in the FASTA of sample {sample.name}")


def check_match(array: Array, contig: str) -> None:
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
