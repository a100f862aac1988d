"""The data that the page's scripts read, in blocks that are unpacked when a view first needs them."""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse
from operator import sub
from typing import Any

from crisprsift.core.arrays import Array, Mark, Part, are_degenerate, is_gap
from crisprsift.core.findings import CasEvidence, SubtypeCall
from crisprsift.formats.cells import Cells
from crisprsift.formats.columns import SUBTYPING
from crisprsift.formats.delimited import Row
from crisprsift.formats.sequences import Contig
from crisprsift.formats.systems import SYSTEM
from crisprsift.formats.table import MAX_REPEAT_LENGTH, array_cells
from crisprsift.report.alignment import align_copies
from crisprsift.report.findings import Findings
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.folding import fold, layout

_SEQUENCE_COLUMNS = ("repeats", "spacers", "left_flank", "right_flank", "leader")
_NO_STEP = ord("n")
_PLACE_COLUMNS = ("sample", "contig", "array_id", "start", "end")


def pack(content: Any, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    """Base64 keeps users' text from ever being read as markup."""
    # Level 4 is three times as fast as the default on DNA, for a tenth more bytes.
    compressor = zlib.compressobj(4, strategy=strategy)
    text = json.dumps(content, separators=(",", ":")).encode()
    return base64.b64encode(compressor.compress(text) + compressor.flush()).decode()


def pack_assembly(contigs: Sequence[Contig]) -> str:
    # Looking for matches in a genome takes ten times as long, and gives more bytes than coding letters alone.
    return pack(contigs, zlib.Z_HUFFMAN_ONLY)


def overview(
    findings: Findings, detailed: Iterable[Array], assemblies: Mapping[str, Sequence[Contig]]
) -> dict[str, Any]:
    detailed_ids = {array.array_id for array in detailed}
    places = [at for at, array in enumerate(findings.arrays) if array.array_id in detailed_ids]
    rows = [_summary(array) for array in findings.arrays]
    calls = (
        _calls(findings.repeat_list) if findings.repeat_list else [each.subtyping for each in findings.arrays]
    )
    first_assembly = next(iter(assemblies.values()), ())
    systems = findings.systems or ()
    with_arrays = {array.contig for array in findings.arrays}
    return {
        "isRepeatList": findings.repeat_list is not None,
        "rows": _by_column(findings.repeat_list or rows),
        "records": _records(calls, [array.cas for array in findings.arrays]),
        "detailed": places,
        "withSequence": [at for at in places if findings.arrays[at].spacers],
        "samples": _by_column(sample_rows(findings)),
        "systems": {
            "columns": _by_column([_without(SYSTEM.cells(system), ["genes"]) for system in systems]),
            "records": {"keyKmers": [], "genes": [system.genes for system in systems]},
        },
        "assemblies": list(assemblies),
        # For the map that a report of one sample has.
        "contigLengths": [(name, len(bases)) for name, bases in first_assembly if name in with_arrays],
    }


def sample_rows(findings: Findings) -> list[Cells]:
    """The counts are those of the arrays shown, which may be a selection from the run's."""
    summaries = {cells["sample"]: cells for cells in findings.samples or ()}
    n_arrays = Counter(array.sample for array in findings.arrays)
    n_spacers: Counter[str] = Counter()
    for array in findings.arrays:
        n_spacers[array.sample] += array.n_spacers
    return [
        summaries.get(name, {})
        | {"sample": name, "n_arrays": str(n_arrays[name]), "n_spacers": str(n_spacers[name])}
        for name in findings.sample_names()
    ]


def rejected(findings: Findings) -> list[tuple[str, list[str]]]:
    return _by_column([_summary(array) for array in findings.rejected or ()])


def details(findings: Findings, detailed: Iterable[Array]) -> list[tuple[str, dict[str, Any]]]:
    calls = findings.repeats or {}
    return [(array.array_id, _detail(array, calls.get(array.array_id, []))) for array in detailed]


def _detail(array: Array, repeat_rows: Sequence[Cells]) -> dict[str, Any]:
    """Parts, alignment and folds read in the direction of transcription; the rest is forward strand."""
    oriented = array.transcribed()
    aligned = align_copies(oriented)
    differences = aligned.differences()
    repeats = dict.fromkeys([oriented.consensus, *oriented.repeats])
    foldable = dict.fromkeys(
        [*repeats, *map(reverse_complement, repeats), *filterfalse(is_gap, oriented.spacers)]
    )
    return {
        "parts": list(_marked_parts(array, differences)),
        "differences": differences,
        "aligned": aligned._asdict(),
        "folds": {
            sequence: _drawn_fold(sequence) for sequence in foldable if len(sequence) <= MAX_REPEAT_LENGTH
        },
        "flanks": [array.left_flank, array.right_flank],
        "calls": {
            "columns": _by_column([_without(cells, _PLACE_COLUMNS) for cells in repeat_rows]),
            "records": _records(_calls(repeat_rows), []),
        },
    }


def _drawn_fold(sequence: str) -> tuple[str, float, str]:
    dot_bracket, energy = fold(sequence)
    return dot_bracket, energy, _path(dot_bracket)


@lru_cache(maxsize=10_000)
def _path(dot_bracket: str) -> str:
    """The steps from base to base, as a letter for x and one for y: numbers would double the page."""
    xs, ys = layout(dot_bracket)
    steps = zip(map(sub, xs[1:], xs), map(sub, ys[1:], ys), strict=True)
    return bytes([_NO_STEP + length for step in steps for length in step]).decode()


def _marked_parts(array: Array, differences: Sequence[int]) -> Iterator[Part]:
    """The table flags end copies only. Inner ones are marked here, by the same rule."""
    is_degenerate = are_degenerate(differences)
    for part in array.transcribed_parts():
        is_inner_copy = part.is_repeat and 1 < part.number < len(differences)
        yield (
            part._replace(mark=Mark.DEGENERATE) if is_inner_copy and is_degenerate[part.number - 1] else part
        )


def _calls(rows: Iterable[Cells]) -> list[SubtypeCall | None]:
    return [SUBTYPING.read(Row(cells, "", 0)) for cells in rows]


def _records(calls: Sequence[SubtypeCall | None], cas: Sequence[CasEvidence | None]) -> dict[str, Any]:
    """The lists that the page draws, for each row."""
    return {
        "keyKmers": [call.key_kmers if call else () for call in calls],
        "genes": [evidence.genes if evidence else () for evidence in cas],
    }


def _summary(array: Array) -> Cells:
    return _without(array_cells(array), (*_SEQUENCE_COLUMNS, "array_id"))


def _without(cells: Cells, columns: Sequence[str]) -> Cells:
    return {column: cell for column, cell in cells.items() if column not in columns}


def _by_column(rows: Sequence[Mapping[str, str]]) -> list[tuple[str, list[str]]]:
    """Columns compress far better than rows. Empty ones are left out."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = ((name, [row.get(name, "") for row in rows]) for name in names)
    return [(name, cells) for name, cells in columns if any(cells)]
