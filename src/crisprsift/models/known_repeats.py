"""The bundled repeats of known subtype."""

from functools import cache
from typing import NamedTuple

from crisprsift.models.bundled import TYPED_REPEATS
from crisprsift.sequence.repeat_index import RepeatIndex


class TypedRepeats(NamedTuple):
    """Repeats and, in the same order, their subtypes (variants such as IV-A1 kept)."""

    repeats: list[str]
    subtypes: list[str]


@cache
def bundled_repeats() -> TypedRepeats:
    """The 20,142 typed repeats of CRISPRCasTyper 1.9.0 (see data/typed_repeats.LICENSE)."""
    cells = TYPED_REPEATS.read_text("ascii").split()
    return TypedRepeats(cells[2::2], cells[3::2])


@cache
def bundled_index() -> RepeatIndex:
    """The index of `bundled_repeats()`, built once for every step that needs it."""
    return RepeatIndex(*bundled_repeats())
