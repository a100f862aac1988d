"""Which of a sample's repeats are one repeat, and which way round each is written."""

from collections.abc import Iterable, Sequence

import numpy as np

from crisprsift.orientation.links import count_edits, key_suffixes
from crisprsift.sequence.dna import canonical, reverse_complement
from crisprsift.sequence.encoding import encode

# Sister arrays differ by a base or two, and a short array's ends are often misplaced by as many.
MAX_EDITS = 3
FREE_OVERHANG = 2
# Three edits leave a word this long whole in any repeat of 31 nt, and two in one of 23 nt.
_SHARED_WORD = 7
# Each suffix is tried against this many that sort after it, which keeps the work linear.
_NEIGHBOURS = 3
# A key holds 20 bases, of 3 bits each.
_AFTER_WORD = 3 * (20 - _SHARED_WORD)


def group_repeats(repeats: Sequence[str]) -> list[tuple[int, int]]:
    """Each repeat's family, and 1 or -1 for the way that it is written. Neither depends on their order.

    Near-identical repeats link, and links chain. A palindrome has no way round, so it stands alone.
    """
    spellings = list(map(canonical, repeats))
    distinct = sorted(set(spellings))
    families = dict(zip(distinct, _join(len(distinct), _links(distinct)), strict=True))
    groups = []
    for at, (repeat, spelling) in enumerate(zip(repeats, spellings, strict=True)):
        family, sign = families[spelling]
        if repeat == reverse_complement(repeat):
            family, sign = len(distinct) + at, 1
        groups.append((family, sign if repeat == spelling else -sign))
    return groups


def _links(repeats: Sequence[str]) -> list[tuple[int, int, int]]:
    """Near-identical pairs, the nearest first, each with -1 if they match on opposite strands."""
    n = len(repeats)
    if n < 2:
        return []
    codes, starts = encode([*repeats, *map(reverse_complement, repeats)])
    rows = np.repeat(np.arange(2 * n), np.diff(starts))
    keys = np.empty(len(codes), np.int64)
    key_suffixes(codes, starts, keys)
    order = np.flatnonzero(keys >> _AFTER_WORD & 7)
    order = order[np.argsort(keys[order], kind="stable")]
    words = keys[order] >> _AFTER_WORD
    found = []
    for gap in range(1, _NEIGHBOURS + 1):
        shared = np.flatnonzero(words[gap:] == words[:-gap])
        ones, others = order[shared], order[shared + gap]
        edits = np.empty(len(shared), np.int64)
        count_edits(codes, starts, rows, ones, others, MAX_EDITS, FREE_OVERHANG, edits)
        near = np.flatnonzero(edits <= MAX_EDITS)
        found.append((edits[near] * 2 * n + rows[ones[near]]) * 2 * n + rows[others[near]])
    pairs = (divmod(link % (4 * n * n), 2 * n) for link in np.unique(np.concatenate(found)).tolist())
    links = [(one % n, other % n, 1 if (one < n) == (other < n) else -1) for one, other in pairs]
    # A repeat that is nearly its own mirror image would match its relatives either way round.
    two_faced = {one for one, other, sign in links if one == other and sign < 0}
    return [link for link in links if two_faced.isdisjoint(link[:2])]


def _join(n: int, links: Iterable[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """Each item's group and its sign in it. A link within a group is passed over, whatever its sign."""
    places = [(item, 1) for item in range(n)]
    members = [[item] for item in range(n)]
    for one, other, sign in links:
        (kept, one_sign), (moved, other_sign) = places[one], places[other]
        if kept == moved:
            continue
        if len(members[kept]) < len(members[moved]):
            kept, moved = moved, kept
        for item in members[moved]:
            places[item] = kept, places[item][1] * one_sign * other_sign * sign
        members[kept] += members[moved]
    return places
