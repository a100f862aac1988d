"""The loops of the first look (compiled): list the profiles' best words, and find them in translated DNA.

Profiles lie end to end in one matrix of scores, a row for each position and a column for each residue. A row of
`WALL` scores parts each from the next, and the residue `END` scores so too: nothing extends past either.
"""

from typing import Any

import cython

Size: Any = cython.typedef(cython.Py_ssize_t)
Bytes: Any = cython.typedef(cython.const[cython.uchar][::1])
Scores: Any = cython.typedef(cython.const[cython.schar][:, ::1])
Ranks: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
Numbers: Any = cython.typedef(cython.const[cython.uint][::1])
Starts: Any = cython.typedef(cython.const[cython.longlong][::1])

# After the 20 amino acids: the two stop codons that some codes read, any other codon, and a sequence's end.
TAG, TGA, UNKNOWN, END = 20, 21, 22, 23
WALL = -128
WORD = 5
# Words are filed by all but their last residue.
BUCKETS = 20 ** (WORD - 1)
# What `find_segments` writes of each: sequence, frame, first residue, residue past the last, first row, score.
FIELDS = 6


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _spell(
    scores: cython.pointer[cython.const[cython.schar]],
    ranks: cython.pointer[cython.const[cython.uchar]],
    left: cython.int,
    needed: cython.int,
    word: cython.ulonglong,
    row: cython.ulonglong,
    words: cython.p_ulonglong,
    count: Size,
    room: Size,
) -> Size:
    """Add each way to end `word` with `left` more residues that score `needed`. Returns the new count."""
    at: cython.int
    best_rest: cython.int = 0
    if left == 0:
        if count < room:
            words[count] = word // 20 << 32 | row << 5 | word % 20
        return count + 1
    for at in range(1, left):
        best_rest += scores[24 * at + ranks[20 * at]]
    for at in range(20):
        score: cython.int = scores[ranks[at]]
        if score + best_rest < needed:
            break
        count = _spell(
            scores + 24, ranks + 20, left - 1, needed - score, word * 20 + ranks[at], row, words, count, room
        )
    return count


def list_words(scores: Scores, ranks: Ranks, threshold: cython.int, words: cython.ulonglong[::1]) -> int:
    """Write each word that reaches `threshold` at a row, as its bucket, that row and its last residue.

    `ranks` has each row's amino acids, the best first. Returns how many there are, whether they fit or not.
    """
    row: Size
    count: Size = 0
    with cython.nogil:
        for row in range(scores.shape[0] - 4):
            count = _spell(
                cython.address(scores[row, 0]), cython.address(ranks[row, 0]), 5, threshold, 0, row,
                cython.address(words[0]), count, words.shape[0],
            )  # fmt: skip
    return count


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def _extend(
    scores: cython.pointer[cython.const[cython.schar]],
    residues: cython.p_uchar,
    step: Size,
    drop: cython.int,
    length: cython.pointer[Size],
) -> cython.int:
    """The best score of a run without gaps from here on, in the direction of `step`, and its `length`."""
    total: cython.int = 0
    best: cython.int = 0
    at: Size = 0
    reach: Size = 0
    while total > best - drop:
        total += scores[24 * step * at + residues[step * at]]
        at += 1
        reach = at if total > best else reach
        best = max(best, total)
    length[0] = reach
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
@cython.cdivision(True)
def _translate(
    bases: cython.pointer[cython.const[cython.uchar]],
    size: Size,
    frame: Size,
    codons: cython.pointer[cython.const[cython.uchar]],
    residues: cython.p_uchar,
) -> Size:
    """Frames 3 to 5 are those of the other strand, whose codons are the second 125. Returns the length."""
    at: Size
    length: Size = max(size - frame % 3, 0) // 3
    if frame < 3:
        bases += frame
        for at in range(length):
            residues[at] = codons[25 * bases[3 * at] + 5 * bases[3 * at + 1] + bases[3 * at + 2]]
    else:
        bases += size - frame
        for at in range(length):
            residues[at] = codons[125 + 25 * bases[-3 * at] + 5 * bases[1 - 3 * at] + bases[2 - 3 * at]]
    (residues - 1)[0] = residues[length] = 23
    return length


def find_segments(
    bases: Bytes,
    starts: Starts,
    codons: Bytes,
    scores: Scores,
    endings: Numbers,
    buckets: Numbers,
    entries: Numbers,
    drop: cython.int,
    threshold: cython.int,
    buffer: cython.uchar[::1],
    found: cython.longlong[:, ::1],
) -> int:
    """Extend every word of the index in six frames, and write the segments that reach `threshold`.

    Of segments that overlap in a frame, the best stays. `endings` has a bit for each last residue in a bucket.
    `buffer` holds a frame and two more. Returns how many there are, whether they fit in `found` or not.
    """
    sequence: Size
    frame: Size
    at: Size
    entry: Size
    before: Size = 0
    after: Size = 0
    count: Size = 0
    residues: cython.p_uchar = cython.address(buffer[1])
    with cython.nogil:
        for sequence in range(starts.shape[0] - 1):
            for frame in range(6):
                length: Size = _translate(
                    cython.address(bases[0]) + starts[sequence], starts[sequence + 1] - starts[sequence], frame,
                    cython.address(codons[0]), residues,
                )  # fmt: skip
                clean: Size = 0
                last_end: Size = 0
                last_score: cython.int = 0
                for at in range(length):
                    last: cython.uint = residues[at]
                    clean = clean + 1 if last < 20 else 0
                    if clean < 5:
                        continue
                    word: cython.p_uchar = residues + at - 4
                    bucket: Size = 8000 * word[0] + 400 * word[1] + 20 * word[2] + word[3]
                    if not endings[bucket] >> last & 1:
                        continue
                    for entry in range(buckets[bucket], buckets[bucket + 1]):
                        if entries[entry] & 31 != last:
                            continue
                        row: Size = entries[entry] >> 5
                        score: cython.int = _extend(
                            cython.address(scores[row, 0]), word, 1, drop, cython.address(after)
                        ) + _extend(
                            cython.address(scores[row - 1, 0]), word - 1, -1, drop, cython.address(before)
                        )
                        if score < threshold:
                            continue
                        if at - 4 - before >= last_end:
                            count += 1
                        elif score <= last_score:
                            continue
                        last_end, last_score = at - 4 + after, score
                        if count <= found.shape[0]:
                            found[count - 1, 0] = sequence
                            found[count - 1, 1] = frame
                            found[count - 1, 2] = at - 4 - before
                            found[count - 1, 3] = last_end
                            found[count - 1, 4] = row - before
                            found[count - 1, 5] = score
    return count
