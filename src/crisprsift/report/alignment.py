"""An array's repeat copies, aligned to its consensus."""

from typing import NamedTuple

from rapidfuzz.distance import Hamming, Levenshtein

from crisprsift.core.arrays import Array, Flag

GAP = "-"
BEYOND_CONTIG = " "
# A gap must explain this many mismatches away: a degenerate copy's random end always loses a few to gaps.
_MISMATCHES_PER_GAP = 2


class Alignment(NamedTuple):
    """Rows of one width."""

    consensus: str
    copies: list[str]

    def differences(self) -> list[int]:
        """Between each copy and the consensus."""
        return [Hamming.distance(copy, self.consensus) - copy.count(BEYOND_CONTIG) for copy in self.copies]


class _Placed(NamedTuple):
    """A copy's letter at each base of the consensus, and its extra letters before each base and after all."""

    letters: str
    insertions: dict[int, str]


def align_copies(array: Array) -> Alignment:
    copies = list(array.repeats)
    length = len(array.consensus)
    if copies and Flag.PARTIAL_FIRST in array.flags:
        copies[0] = copies[0].rjust(length, BEYOND_CONTIG)
    if copies and Flag.PARTIAL_LAST in array.flags:
        copies[-1] = copies[-1].ljust(length, BEYOND_CONTIG)
    placed = {copy: _place(copy, array.consensus) for copy in {array.consensus, *copies}}
    widths: dict[int, int] = {}
    for each in placed.values():
        for column, inserted in each.insertions.items():
            widths[column] = max(widths.get(column, 0), len(inserted))
    rows = {copy: _spread(each, widths) for copy, each in placed.items()}
    return Alignment(rows[array.consensus], [rows[copy] for copy in copies])


def _place(copy: str, consensus: str) -> _Placed:
    edits = Levenshtein.editops(consensus, copy)
    cost = sum(1 if edit.tag == "replace" else _MISMATCHES_PER_GAP for edit in edits)
    if len(copy) == len(consensus) and (BEYOND_CONTIG in copy or Hamming.distance(consensus, copy) <= cost):
        return _Placed(copy, {})
    letters = list(consensus)
    insertions: dict[int, str] = {}
    for edit in edits:
        if edit.tag == "insert":
            insertions[edit.src_pos] = insertions.get(edit.src_pos, "") + copy[edit.dest_pos]
        else:
            letters[edit.src_pos] = GAP if edit.tag == "delete" else copy[edit.dest_pos]
    return _Placed("".join(letters), insertions)


def _spread(placed: _Placed, widths: dict[int, int]) -> str:
    row = placed.letters
    for column, width in sorted(widths.items(), reverse=True):
        filler = BEYOND_CONTIG if BEYOND_CONTIG in row[max(column - 1, 0) : column + 1] else GAP
        row = row[:column] + placed.insertions.get(column, "").ljust(width, filler) + row[column:]
    return row
