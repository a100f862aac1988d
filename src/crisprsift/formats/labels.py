"""What exported arrays, repeats and spacers are called, so that every format calls them alike."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from crisprsift.core.arrays import Array

# bedtools passes over any line that starts so, `track1` too.
_NO_ROW_START = re.compile("^([#>]|t(?=rack)|b(?=rowser))")
_WHITE_SPACE = re.compile(r"[\s\x00-\x1f\x7f]")


@cache
def part_name(is_repeat: bool, number: int) -> str:
    return f"{'repeat' if is_repeat else 'spacer'}{number}"


def with_ids(arrays: Iterable[Array]) -> Iterator[tuple[str, Array]]:
    """Each array's `array_id` as one word. A table that holds a locus twice gets `.2` on the second."""
    seen: dict[str, int] = {}
    for array in arrays:
        name = one_word(array.array_id)
        seen[name] = count = seen.get(name, 0) + 1
        yield name if count == 1 else f"{name}.{count}", array


def one_word(text: str) -> str:
    return percent_encode(_WHITE_SPACE, text)


def row_start(contig: str) -> str:
    """A contig's name as a row's first word, which readers mustn't take for a comment, a header or FASTA."""
    return percent_encode(_NO_ROW_START, one_word(contig))


def percent_encode(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)
