"""The columns that steps add to an array, and the record that each group of them holds."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from crisprsift.core.arrays import Array, ArrayRepeat, Flag
from crisprsift.core.findings import (
    Call,
    CasEvidence,
    GenePlace,
    KeyKmer,
    KnownRepeat,
    KnownStrain,
    Origin,
    Rejection,
    RepeatCall,
    StrandCall,
    SubtypeCall,
    Validation,
)
from crisprsift.formats.cells import (
    INTEGER,
    PROBABILITY,
    STRAND,
    WORDS,
    YES_NO,
    Cells,
    Column,
    Layout,
    listed,
)
from crisprsift.formats.delimited import Row

_RANGE = re.compile(r":([0-9]{1,12})-([0-9]{1,12})$")

Names = tuple[str, ...]

CONTIG_LENGTH = Column("contig_length", INTEGER)
LOCUS_ID = Column("locus_id")
ORIGIN = Layout(
    Origin, format=Column("source"), strand=Column("source_strand"), confidence=Column("source_confidence")
)
VALIDATION = Layout(Validation, validity=Column("validity", PROBABILITY), evidence=Column("evidence"))
SUBTYPING = Layout(
    SubtypeCall,
    subtype=Column("subtype"),
    best_subtype=Column("best_subtype"),
    probability=Column("probability", PROBABILITY),
    type=Column("type"),
    variant=Column("variant"),
    runner_up=Column("runner_up"),
    runner_up_probability=Column("runner_up_probability", PROBABILITY),
    closest=Layout(
        KnownRepeat,
        repeat=Column("closest_repeat"),
        subtype=Column("closest_subtype"),
        edits=Column("edit_distance", INTEGER),
    ),
    strain=Layout(
        KnownStrain,
        name=Column("closest_strain"),
        accession=Column("strain_accession"),
        location=Column("strain_location"),
        subtype=Column("strain_subtype"),
        repeat=Column("strain_repeat"),
        edits=Column("strain_edit_distance", INTEGER),
    ),
    is_novel=Column("novel", YES_NO),
    key_kmers=Column("key_kmers", listed(KeyKmer, "%s:%s:%s", "([A-Z]+):([0-9]{1,12}):([+-])")),
)
LEADER = Column("leader")
TRANSCRIPTION = Layout(
    StrandCall,
    strand=Column("strand", STRAND),
    probability=Column("strand_probability", PROBABILITY),
    basis=Column("strand_basis", WORDS),
    leader=LEADER,
)
# What a repeat has of it.
STRAND_COLUMNS = tuple(column for column in TRANSCRIPTION.columns if column is not LEADER)
GENE_PLACES = listed(GenePlace, "%s:%s-%s:%s", "(.+):([0-9]{1,12})-([0-9]{1,12}):([+-])")
CAS = Layout(
    CasEvidence,
    subtype=Column("cas_subtype"),
    genes=Column("cas_genes", GENE_PLACES),
    distance=Column("cas_distance", INTEGER),
    strand=Column("cas_strand"),
    has_cas1_and_cas2=Column("cas1_cas2", YES_NO),
    is_window_cut=Column("cas_window_cut", YES_NO),
    agreement=Column("cas_agreement"),
    systems=Column("cas_systems", WORDS),
    system_ids=Column("system_id", WORDS),
)
VERDICT = Layout(Call, subtypes=Column("call", WORDS), basis=Column("call_basis", WORDS))
REJECTION = Layout(Rejection, step=Column("step"), reason=Column("reason"), explanation=Column("explanation"))

_BEFORE_STRAND = SUBTYPING.names.index("closest_repeat")
CALL_COLUMNS = (
    *SUBTYPING.columns[:_BEFORE_STRAND],
    STRAND_COLUMNS[0],
    *SUBTYPING.columns[_BEFORE_STRAND:],
    *STRAND_COLUMNS[1:],
)
ADDED_COLUMNS = (
    *ORIGIN.columns, *VALIDATION.columns, *CALL_COLUMNS, LEADER, *CAS.columns, *REJECTION.columns, CONTIG_LENGTH,
    LOCUS_ID, *VERDICT.columns,
)  # fmt: skip
# Scripts count on the places of the other columns, so these come last in any table, in this order.
LAST_COLUMNS = (
    "contig_length",
    "locus_id",
    "strand_probability",
    "strand_basis",
    "leader",
    "call",
    "call_basis",
    "system_id",
)
# Editors trim a row's empty last cells. No step leaves these empty, so a row that lacks one has been cut.
NEVER_EMPTY = frozenset((
    "n_repeats", "repeats", "spacers", "right_flank", "source", "evidence", "subtype", "best_subtype", "probability",
    "strand", "novel", "cas1_cas2", "cas_window_cut", "explanation", "repeat_count", "status",
    "locus_id",
))  # fmt: skip
# A table has been through a step if it has all of these. Else it is the user who has named a column so.
STEP_SIGNS = {
    "rf_validate": ("validity", "evidence"),
    "classify": ("subtype", "best_subtype", "probability"),
    "cas_benchmark": ("cas_subtype", "cas_genes"),
}


class _Held(NamedTuple):
    layout: Layout[Any]
    signs: tuple[str, ...]
    """A table holds the record if it has one of these. Without, a column such as `type` is the user's own."""


# By the field of `Array`.
_RECORDS = {
    "origin": _Held(ORIGIN, ("source_strand", "source_confidence")),
    "validation": _Held(VALIDATION, ("validity",)),
    "subtyping": _Held(SUBTYPING, ("subtype", "best_subtype", "probability")),
    "transcription": _Held(TRANSCRIPTION, ("strand",)),
    "cas": _Held(CAS, ("cas_subtype", "cas_distance")),
    "verdict": _Held(VERDICT, ("call_basis",)),
    "rejection": _Held(REJECTION, ("explanation",)),
}


def in_order(columns: Iterable[str]) -> list[str]:
    """Each once, and `LAST_COLUMNS` last."""
    given = dict.fromkeys(columns)
    return [*(name for name in given if name not in LAST_COLUMNS), *filter(given.__contains__, LAST_COLUMNS)]


def steps_behind(columns: Collection[str]) -> list[str]:
    return [step for step, signs in STEP_SIGNS.items() if all(sign in columns for sign in signs)]


def made_room(columns: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """New names for those of a user's columns that are named like ours."""
    renamed: dict[str, str] = {}
    for column in filter(ours.__contains__, columns):
        name = column
        while name in columns or name in renamed.values():
            name = f"input_{name}"
        renamed[column] = name
    return renamed


def added_cells(array: Array) -> Cells:
    cells = dict(array.extra)
    if array.contig_length:
        cells[CONTIG_LENGTH.name] = str(array.contig_length)
    if array.contig_length or array.whole_range:
        cells.setdefault(LOCUS_ID.name, array.locus_id)
    for field, (layout, _) in _RECORDS.items():
        if record := getattr(array, field):
            cells |= layout.cells(record)
    return cells


def annotations(array: Array) -> Cells:
    """`added_cells`, in the order of a table."""
    cells = added_cells(array)
    ours = (column.name for column in ADDED_COLUMNS if column.name in cells)
    return {name: cells[name] for name in in_order([*ours, *cells])}


def read_added(row: Row, taken: Names) -> dict[str, Any]:
    """The fields of `Array` that the row's cells fill, other than those in `taken`."""
    held, others = _plan(tuple(row.cells), taken)
    fields: dict[str, Any] = {}
    for field, layout, columns in held:
        row.blank_missing(columns)
        if any(map(row.cells.__getitem__, columns)):
            fields[field] = layout.read(row)
        else:
            others += columns
    if row.cells.get(CONTIG_LENGTH.name, "NA") not in ("", "NA"):
        fields["contig_length"] = CONTIG_LENGTH.read(row)
        others = tuple(column for column in others if column != CONTIG_LENGTH.name)
    if whole := _RANGE.search(row.cells.get(LOCUS_ID.name, "")):
        if Flag.INTERRUPTED in row.cells.get("flags", ""):
            fields["whole_range"] = int(whole[1]), int(whole[2])
        if "contig_length" in fields or "whole_range" in fields:
            others = tuple(column for column in others if column != LOCUS_ID.name)
    fields["extra"] = {column: row.cells[column] for column in others}
    return fields


@lru_cache(maxsize=16)
def _plan(columns: Names, taken: Names) -> tuple[list[tuple[str, Layout[Any], Names]], Names]:
    """The records that a table holds, each with the columns that it has of them, and its other columns."""
    held = [
        (field, layout, tuple(name for name in layout.names if name in columns))
        for field, (layout, signs) in _RECORDS.items()
        if any(sign in columns for sign in signs)
    ]
    read = {*taken, *(name for _, _, names in held for name in names)}
    return held, tuple(column for column in columns if column not in read)


def call_cells(call: RepeatCall) -> Cells:
    cells = SUBTYPING.cells(call.subtyping)
    cells["repeat"] = call.repeat
    cells |= TRANSCRIPTION.cells(call.transcription)
    del cells[LEADER.name]
    return cells


def array_repeat_cells(repeat: ArrayRepeat) -> Cells:
    array = repeat.array
    return call_cells(repeat.call) | {
        "sample": array.sample,
        "contig": array.contig,
        "array_id": array.array_id,
        "start": str(array.start),
        "end": str(array.end),
        "repeat_count": str(repeat.n_copies),
    }
