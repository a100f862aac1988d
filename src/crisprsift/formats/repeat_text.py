"""A repeat as people type it: in pieces, as RNA, or on a line with names and counts."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from crisprsift.core.errors import DataError
from crisprsift.formats.delimited import SEPARATORS, excerpt
from crisprsift.formats.table import MAX_REPEAT_LENGTH
from crisprsift.sequence.dna import is_dna

# The lengths that find_arrays looks for.
_SHORTEST_REPEAT, _LONGEST_REPEAT = 21, 55
# No word of a title is this long and mostly bases.
_SURE_LENGTH = 12
# Names such as A, CAT and ATCC are spelt in bases.
_LONGEST_NAME = 4
# A piece with a name or a mark stuck to it, as in `rep1:GTG` and `CCG-3'`.
_GLUED_PIECE = re.compile(r"[ACGTU]{6}|[acgtu]{7}|[^\w-](?i:[ACGTU]{3,})$|^(?i:[ACGTU]{3,})\W")
_CELL_BREAK = re.compile(f"[{re.escape(SEPARATORS)}]")


def clean_repeat(text: str) -> str:
    """In one piece and upper case, and as DNA if it was RNA."""
    pieces = text.split()
    repeat = _as_dna("".join(pieces))
    if not repeat:
        raise DataError("the repeat is empty")
    if not is_dna(repeat):
        raise DataError(f"the repeat is not DNA: {excerpt(text)}")
    if len(repeat) > MAX_REPEAT_LENGTH:
        raise DataError(f"{len(repeat):,} nt is too long for a repeat: the limit is {MAX_REPEAT_LENGTH}")
    if len(pieces) > 1 and _may_be_two(pieces):
        raise DataError(
            f"{excerpt(text)} may be two repeats or one with spaces: give each its own line, or remove the spaces"
        )
    return repeat


def holds_repeat(line: str) -> bool:
    """Generous, so that a repeat with a typing error is refused and not skipped as a title."""
    words = [word for cell in _cells(line) for word in cell]
    # Blocks make a long stretch of words that are mostly bases.
    stretches = groupby(words, lambda word: _share_of_bases(word) >= 0.7 or bool(_GLUED_PIECE.search(word)))
    longest = max((len("".join(run)) for is_bases, run in stretches if is_bases), default=0)
    return any(map(_is_sure, words)) or longest >= _SHORTEST_REPEAT or _is_plain("".join(words))


def repeat_on_line(line: str) -> str:
    """The one sequence on a line that has no header to go by, still in its pieces. A comment has none."""
    cells = _cells(line)
    words = [word for cell in cells for word in cell]
    if not words or words[0].startswith("#"):
        return ""
    if len(words) == 1 or (_are_blocks(words) and all(map(_is_plain, words))):
        return " ".join(words)
    longest = max(words, key=lambda word: (_is_plain(word) or _is_sure(word), len(word)))
    runs = [
        (list(run), cell)
        for cell in cells
        for is_piece, run in groupby(cell, lambda word: _is_piece(word, longest))
        if is_piece
    ]
    sizes = [sum(map(len, run)) for run, _ in runs]
    if not runs:
        raise _in_doubt(line, "nothing there is DNA")
    at = sizes.index(max(sizes))
    pieces, cell = runs[at]
    if any(_is_rival("".join(run), index > at) for index, (run, _) in enumerate(runs) if index != at):
        raise _in_doubt(line, "it may hold two repeats, or one in pieces")
    if len(pieces) > 1 and not _are_blocks(pieces) and (name := _possible_name(pieces, cell)):
        raise _in_doubt(line, f"{excerpt(name)} may be a name or a piece of it")
    return " ".join(pieces)


def _is_rival(other: str, follows: bool) -> bool:
    """Whether more bases on the line can't be taken for a label. A last block may be very short."""
    shortest = 2 if follows else _LONGEST_NAME + 1
    return _is_sure(other) or (len(other) >= shortest and not other.upper().strip("ACGTU"))


def _possible_name(pieces: Sequence[str], cell: Sequence[str]) -> str:
    """A short piece at either end that could as well belong to a label."""
    first, last = pieces[0], pieces[-1]
    if len(first) < _LONGEST_NAME or (len(first) == _LONGEST_NAME and len(pieces[1]) >= _SHORTEST_REPEAT):
        return first
    opens_label = cell[-1] != last and len(pieces[-2]) >= _SHORTEST_REPEAT
    is_set_apart = len(last) == 1 or last.isupper() != pieces[-2].isupper() or opens_label
    return last if len(last) <= _LONGEST_NAME and is_set_apart else ""


def _may_be_two(pieces: Sequence[str]) -> bool:
    *breaks, length = accumulate(map(len, pieces))
    has_two_halves = any(_SHORTEST_REPEAT <= at <= length - _SHORTEST_REPEAT for at in breaks)
    return length > _LONGEST_REPEAT or (has_two_halves and not _are_blocks(pieces))


def _are_blocks(pieces: Sequence[str]) -> bool:
    """All of one size, less than a repeat's, but for a shorter last one."""
    size = len(pieces[0])
    return len(pieces[-1]) <= size < _SHORTEST_REPEAT and all(len(piece) == size for piece in pieces[:-1])


def _is_piece(word: str, longest: str) -> bool:
    """A piece with a typing error counts, if it is in the case of the others, so that it isn't left off."""
    if _is_plain(word) or _is_sure(word) or _GLUED_PIECE.search(word):
        return True
    is_alike = (word.isupper(), word.islower()) == (longest.isupper(), longest.islower())
    is_like_dna = is_dna(_as_dna(word)) or _share_of_bases(word) >= 0.6
    return is_alike and is_like_dna and (word.isalpha() or len(word) > _LONGEST_NAME + 1)


def _is_sure(word: str) -> bool:
    return len(word) >= _SURE_LENGTH and _share_of_bases(word) >= 0.7


def _is_plain(word: str) -> bool:
    return _share_of_bases(word) == 1


def _share_of_bases(word: str) -> float:
    return sum(map(word.upper().count, "ACGTUN")) / (len(word) or 1)


def _as_dna(text: str) -> str:
    return text.upper().replace("U", "T")


def _cells(line: str) -> list[list[str]]:
    return [cell.split() for cell in _CELL_BREAK.split(line.replace('"', ""))]


def _in_doubt(line: str, cause: str) -> DataError:
    return DataError(
        f"can't tell the repeat in {excerpt(line.strip())}: {cause}."
        " Give one on each line, unbroken, or a header that names the column `repeat`"
    )
