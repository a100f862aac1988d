"""The assemblies that are small enough to embed for the sequence viewer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.samples import Sample
from crisprsift.formats.sequences import Contig, read_contigs
from crisprsift.formats.streams import source_name
from crisprsift.report.findings import Findings

# Bounds the files opened, and the length of the viewer's menu.
MAX_ASSEMBLIES = 200


def embeddable_assemblies(
    samples: Sequence[Sample], findings: Findings, detailed: Sequence[Array], budget: int, is_strict: bool
) -> Iterator[tuple[str, list[Contig]]]:
    """Whole assemblies while `budget` bases last, starting with those of the most wanted arrays.

    One that is unreadable or doesn't hold its arrays is an error if `is_strict`, and else left out.
    """
    summaries = {cells["sample"]: cells for cells in findings.samples or ()}
    arrays_of = defaultdict(list)
    for array in findings.arrays:
        arrays_of[array.sample].append(array)
    rank = {name: at for at, name in enumerate(dict.fromkeys(array.sample for array in detailed))}
    n_read = 0
    for sample in sorted(samples, key=lambda sample: (rank.get(sample.name, len(rank)), sample.name)):
        summary = summaries.get(sample.name, {})
        if summary.get("status") == "error" or int(summary.get("length") or 1) > budget:
            continue
        n_read += 1
        try:
            contigs = _read_within(sample, budget)
            if contigs is not None:
                _check_match(sample, contigs, arrays_of[sample.name])
        except DataError:
            if is_strict:
                raise
            contigs = None
        if contigs is not None:
            budget -= sum(len(contig.sequence) for contig in contigs)
            yield sample.name, contigs
        if n_read == MAX_ASSEMBLIES:
            return


def _read_within(sample: Sample, budget: int) -> list[Contig] | None:
    contigs = []
    for contig in read_contigs(sample.source):
        budget -= len(contig.sequence)
        if budget < 0:
            return None
        contigs.append(contig)
    return contigs


def _check_match(sample: Sample, contigs: Sequence[Contig], arrays: Sequence[Array]) -> None:
    """Arrays marked on another assembly would look right and be wrong."""
    sequences = dict(contigs)
    for array in arrays:
        found = array.place_in(sequences.get(array.contig, ""))
        if len(found) <= array.end - array.start or not found.startswith(array.sequence):
            raise DataError(
                f"{source_name(sample.source)} doesn't hold {array.array_id}:"
                " give the assembly that the arrays were found in"
            )
