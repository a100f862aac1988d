"""Repeats whose hairpin has a tip that varies from copy to copy, in its bases and in their number."""

import cython
from cython.cimports.crisprsift.detection.boundaries import Columns
from cython.cimports.crisprsift.detection.records import Copy, Index, Profile
from cython.cimports.libc.stdlib import labs
from cython.cimports.libc.string import memset

_LONGEST_TIP = cython.declare(Index, 12)
# Anything shorter is one arm, and the start of a tip.
_SHORTEST_HAIRPIN = cython.declare(Index, 20)
_SHORTEST_ARM = cython.declare(Index, 6)
# A column belongs to the tip if over this share of the copies differ there, not counting one damaged copy.
_TIP_CHANGE = cython.declare(cython.double, 0.2)
# A tip must spare this many differences, and this many more for each copy.
_TIP_COST = cython.declare(cython.double, 1.5)
_TIP_COST_PER_COPY = cython.declare(cython.double, 0.2)
# Tips of 3 to 11 bases around one of 7.
_MOST_SLACK = cython.declare(Index, 4)

# The other arm starts with a word of this length, which this share of the copies have at one of this many places.
_ARM_WORD = cython.declare(Index, 6)
_ARM_SHARE = cython.declare(cython.double, 0.6)
_PLACES = cython.declare(Index, 17)
# Its log odds must pay for the free choice of its place in each copy, and then for trying so many words.
_PLACE_COST = cython.declare(cython.double, 2.2)
_ARM_COST = cython.declare(cython.double, 11)
_ABSENCE_COST = cython.declare(cython.double, 2.5)
# A little under log 4, since spacers share their genome's bias.
_AGREEMENT_GAIN = cython.declare(cython.double, 1.25)
_DISAGREEMENT_COST = cython.declare(cython.double, 2.8)
_SHORTEST_JOINED_ARM = cython.declare(Index, 7)
_LONGEST_JOINED_ARM = cython.declare(Index, 36)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_tip(columns: Columns, repeat: cython.pointer[Profile], had_tip: cython.bint) -> cython.bint:
    """Set the tip of a repeat of known length: where neither the copies' starts nor their ends align them."""
    length: Index = repeat.length
    if columns.count < 3 or not _SHORTEST_HAIRPIN <= length <= 64:
        return False
    # The worth of the first columns by the copies' starts, and of the last by their ends.
    left = cython.declare(cython.double[65])
    right = cython.declare(cython.double[65])
    left[0] = right[0] = 0
    arm: Index
    other: Index
    for arm in range(length):
        left[arm + 1] = left[arm] + _column_worth(columns, arm, False)
        right[arm + 1] = right[arm] + _column_worth(columns, arm, True)
    best: cython.double = left[length // 2] + right[length - length // 2]
    # Copies that were laid with a tip keep one, unless they do as well without.
    best += 0.05 if had_tip else _TIP_COST + _TIP_COST_PER_COPY * columns.count
    is_found: cython.bint = False
    for arm in range(_SHORTEST_ARM, length - _SHORTEST_ARM + 1):
        for other in range(max(_SHORTEST_ARM, length - arm - _LONGEST_TIP), length - arm + 1):
            if left[arm] + right[other] > best:
                best, is_found = left[arm] + right[other], True
                repeat.tip_start, repeat.tip_end = arm, length - other
    return is_found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def tip_slack(columns: Columns, length: Index) -> Index:
    """By how much a copy's length may differ from the repeat's."""
    n_odd: Index = 0
    index: Index
    for index in range(columns.count):
        n_odd += columns.copies[index].end - columns.copies[index].start != length
    return _MOST_SLACK if n_odd > (columns.count > 4) else 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _column_worth(columns: Columns, column: Index, from_end: cython.bint) -> cython.double:
    """A little if it is conserved, and else less than nothing, by the copies that differ."""
    counts = cython.declare(cython.int[6], [0, 0, 0, 0, 0, 0])
    index: Index
    for index in range(columns.count):
        copy: Copy = columns.copies[index]
        counts[columns.row(index)[copy.end - copy.start - 1 - column if from_end else column]] += 1
    known: Index = counts[0] + counts[1] + counts[2] + counts[3]
    different: Index = known - max(counts[0], counts[1], counts[2], counts[3])
    return min(0.1, _TIP_CHANGE * (known - 3) + 1 - different)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def join_other_arm(columns: Columns, direction: Index) -> Index:
    """If a conserved stretch follows the copies, at any distance, lengthen each to take it in. Gives its length."""
    if columns.count < 3:
        return 0
    words = cython.declare(cython.int[1088])
    holders = cython.declare(cython.uchar[4097])
    last_holder = cython.declare(cython.uchar[4097])
    is_holder = cython.declare(cython.uchar[64])
    memset(holders, 0, 4097)
    memset(last_holder, 0, 4097)
    index: Index
    at: Index
    best: cython.int = 4096
    usual: Index = 0
    for index in range(columns.count):
        _list_words(columns, index, direction, cython.address(words[index * _PLACES]))
        for at in range(_PLACES):
            word: cython.int = words[index * _PLACES + at]
            holders[word] += word < 4096 and last_holder[word] != index + 1
            last_holder[word] = index + 1
    # The nearest word wins a tie.
    for at in range(_PLACES):
        for index in range(columns.count):
            if holders[words[index * _PLACES + at]] > holders[best]:
                best = words[index * _PLACES + at]
    if holders[best] < max(3, _ARM_SHARE * columns.count):
        return 0
    for index in range(columns.count):
        for at in range(_PLACES):
            if words[index * _PLACES + at] == best:
                usual += at
                break
    usual //= holders[best]

    places = cython.declare(cython.Py_ssize_t[64])
    for index in range(columns.count):
        places[index] = _nearest_word(cython.address(words[index * _PLACES]), best, usual)
        is_holder[index] = words[index * _PLACES + places[index]] == best
    inward: Index
    outward: Index
    inward_gain: cython.double
    outward_gain: cython.double
    inward, inward_gain = _conserved_run(columns, direction, places, is_holder, -1)
    outward, outward_gain = _conserved_run(columns, direction, places, is_holder, 1)
    cost: cython.double = (
        _ARM_COST + _PLACE_COST * holders[best] + _ABSENCE_COST * (columns.count - holders[best])
    )
    if inward_gain + outward_gain < cost or inward + outward < _SHORTEST_JOINED_ARM:
        return 0
    for index in range(columns.count):
        if direction > 0:
            columns.copies[index].end += places[index] + outward
        else:
            columns.copies[index].start -= places[index] + outward
    columns.load()
    return inward + outward


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _conserved_run(
    columns: Columns, direction: Index, places: cython.pointer[Index], is_holder: cython.p_uchar, step: Index
) -> tuple[Index, cython.double]:
    """How many columns the holders of a word share from its start, outwards (1) or inwards (-1), and the log odds."""
    counts = cython.declare(cython.int[6])
    index: Index
    taken: Index
    room: Index = _LONGEST_JOINED_ARM
    for index in range(columns.count if step < 0 else 0):
        room = min(room, places[index]) if is_holder[index] else room
    score: cython.double = 0
    best_score: cython.double = 0
    best: Index = 0
    for taken in range(room):
        counts = [0, 0, 0, 0, 0, 0]
        for index in range(columns.count):
            edge: Index = columns.copies[index].end - columns.copies[index].start if direction > 0 else -1
            at: Index = places[index] + (taken if step > 0 else -1 - taken)
            counts[columns.row(index)[edge + direction * at] if is_holder[index] else 5] += 1
        same: Index = max(counts[0], counts[1], counts[2], counts[3])
        score += _AGREEMENT_GAIN * (same - 1) - _DISAGREEMENT_COST * (
            counts[0] + counts[1] + counts[2] + counts[3] - same
        )
        if score > best_score:
            best_score, best = score, taken + 1
    return best, best_score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _list_words(columns: Columns, index: Index, direction: Index, words: cython.p_int) -> cython.int:
    """Those that start at each distance from a copy, read away from it; 4096 for one with an unknown base."""
    row: cython.p_const_uchar = columns.row(index)
    edge: Index = columns.copies[index].end - columns.copies[index].start if direction > 0 else -1
    word: cython.int = 0
    known: Index = 0
    at: Index
    for at in range(_PLACES - 1 + _ARM_WORD):
        code: cython.int = row[edge + direction * at]
        word = (word << 2 | code & 3) & 4095
        known = known + 1 if code < 4 else 0
        if at >= _ARM_WORD - 1:
            words[at - _ARM_WORD + 1] = word if known >= _ARM_WORD else 4096
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _nearest_word(words: cython.p_const_int, word: cython.int, usual: Index) -> Index:
    """Where a word stands with the fewest changes; of equals, nearest to its usual place."""
    at: Index
    shift: Index
    best: Index = usual
    best_rank: Index = 1 << 20
    for at in range(_PLACES):
        rank: Index = labs(at - usual)
        for shift in range(0, 2 * _ARM_WORD, 2):
            rank += 32 * ((words[at] ^ word) >> shift & 3 != 0 or words[at] == 4096)
        if rank < best_rank:
            best, best_rank = at, rank
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spell_tip(columns: Columns, arm: Index, length: Index, tip: Index, codes: cython.p_uchar) -> cython.int:
    """The commonest base of each of the `tip` columns after `arm`, in the copies of the repeat's `length`."""
    counts = cython.declare(cython.int[6])
    column: Index
    index: Index
    code: cython.int
    for column in range(tip):
        counts = [0, 0, 0, 0, 0, 0]
        for index in range(columns.count):
            if columns.copies[index].end - columns.copies[index].start == length:
                counts[columns.row(index)[arm + column]] += 1
        codes[column] = 0
        for code in range(1, 4):
            if counts[code] > counts[codes[column]]:
                codes[column] = code
    return 0
