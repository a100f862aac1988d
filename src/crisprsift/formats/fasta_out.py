"""Spacers, repeats and whole arrays as FASTA, each in the direction of transcription."""

from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from crisprsift.core.arrays import Array, Mark
from crisprsift.formats.labels import one_word, part_name, with_ids


def write_spacers(arrays: Iterable[Array], stream: TextIO) -> None:
    for name, array in with_ids(arrays):
        array.require_spacers("a FASTA of spacers")
        stream.write(_part_records(name, array, is_repeat=False))


def write_repeats(arrays: Iterable[Array], stream: TextIO) -> None:
    """Every copy, or the consensus of an array that was imported without them."""
    for name, array in with_ids(arrays):
        stream.write(
            _part_records(name, array, is_repeat=True)
            or f">{name}:consensus {_describe(array)}\n{array.transcribed().consensus}\n"
        )


def write_arrays(arrays: Iterable[Array], stream: TextIO) -> None:
    for name, array in with_ids(arrays):
        array.require_spacers("a FASTA of whole arrays")
        flags = f" flags={one_word(','.join(array.flags))}" if array.flags else ""
        stream.write(f">{name} {_describe(array)}{flags}\n{array.transcribed().sequence}\n")


def _part_records(name: str, array: Array, is_repeat: bool) -> str:
    description = _describe(array)
    parts = islice(array.transcribed_parts(), not is_repeat, None, 2)
    return "".join(
        [
            f">{name}:{part_name(is_repeat, number)} location={start}-{end} {description}"
            f"{f' flags={mark}' if mark else ''}\n{sequence}\n"
            for _, start, end, sequence, number, mark in parts
            if mark is not Mark.GAP
        ]
    )


def _describe(array: Array) -> str:
    labels = {
        "strand": array.strand,
        "call": ",".join(array.call) if array.verdict else "",
        "subtype": array.subtype,
    }
    return " ".join(f"{label}={one_word(value)}" for label, value in labels.items() if value)
