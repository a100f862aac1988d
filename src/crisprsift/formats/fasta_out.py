"""Spacers, repeats and whole arrays as FASTA, each in the direction of transcription."""

from collections.abc import Iterable
from typing import TextIO

from crisprsift.core.arrays import Array
from crisprsift.formats.labels import Elements, element_name, one_word, transcribed, with_ids


def write_spacers(arrays: Iterable[Array], stream: TextIO) -> None:
    for name, array in with_ids(arrays):
        array.require_spacers("a FASTA of spacers")
        stream.write(_element_records(name, array, first=1))


def write_repeats(arrays: Iterable[Array], stream: TextIO) -> None:
    """Every copy, or the consensus of an array that was imported without them."""
    for name, array in with_ids(arrays):
        stream.write(
            _element_records(name, array, first=0)
            or f">{name}:consensus {_describe(array)}\n{transcribed(array).consensus}\n"
        )


def write_arrays(arrays: Iterable[Array], stream: TextIO) -> None:
    for name, array in with_ids(arrays):
        array.require_spacers("a FASTA of whole arrays")
        flags = f" flags={one_word(','.join(array.flags))}" if array.flags else ""
        stream.write(f">{name} {_describe(array)}{flags}\n{transcribed(array).sequence}\n")


def _element_records(name: str, array: Array, first: int) -> str:
    sequences, starts, ends, marks = Elements.of(array)
    description = _describe(array)
    return "".join(
        f">{name}:{element_name(index)} location={starts[index]}-{ends[index]} {description}"
        f"{f' flags={marks[index]}' if index in marks else ''}\n{sequences[index]}\n"
        for index in range(first, len(sequences), 2)
    )


def _describe(array: Array) -> str:
    return f"strand={array.strand}" + (f" subtype={one_word(array.subtype)}" if array.subtype else "")
