"""From a call to an array: what the file lacks is taken from the contig, and what it has is checked there."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rapidfuzz.distance.Levenshtein import distance

from crisprsift.core.arrays import Array, Flag
from crisprsift.core.errors import DataError
from crisprsift.detection.circles import SURROUNDINGS
from crisprsift.detection.placement import place_copies
from crisprsift.detection.refinement import Candidate, to_array
from crisprsift.formats.importers.calls import Call, Span, in_mid_line
from crisprsift.formats.table import inconsistency
from crisprsift.importing.inference import ends_with_whole, last_copy_end, repeat_in_range
from crisprsift.sequence.dna import IUPAC_CODES, canonical, reverse_complement

# One end copy must be this close, as a share of the repeat's length. Unrelated DNA scores about 0.55.
_END_COPY_EDITS = 0.35
# Detectors print N for any ambiguous base.
_AMBIGUOUS_AS_N = str.maketrans(IUPAC_CODES[4:], "N" * len(IUPAC_CODES[4:]))
_CONTIG_FLAGS = (Flag.CONTIG_START, Flag.CONTIG_END)


def from_file(call: Call, sample: str) -> Array:
    """With no assembly but what the call's own file carries."""
    if call.own_contig:
        return on_contig(call, sample, call.contig, call.own_contig)
    if call.consensus_may_be_cut:
        raise in_mid_line(call.place)
    copies = _separated(call.copies)
    if call.sequence and copies:
        array = _build(call, copies, call.sequence.encode(), 0, sample, is_whole_contig=False)
    elif call.consensus:
        array = Array(sample, call.contig, call.start, call.end, call.n_repeats, call.consensus)
    else:
        raise call.error("the file doesn't give this array's repeat: is it cut short, or is --fasta needed?")
    return _checked(call, array)


def on_contig(call: Call, sample: str, name: str, contig: bytes) -> Array:
    if call.end_is_loose and 0 < call.end - len(contig) <= len(call.consensus):
        call = replace(call, end=max(call.start, len(contig)))
    if call.start <= len(contig) < call.end < call.start + len(contig):
        # Across the origin, if the copies bear that out.
        with suppress(DataError):
            array = on_contig(call, sample, name, contig + contig[: call.end - len(contig) + SURROUNDINGS])
            if distance(array.repeats[-1], array.consensus) <= _END_COPY_EDITS * len(array.consensus):
                return replace(array.flagged(Flag.SPANS_ORIGIN), contig_length=len(contig))
    if call.end > len(contig):
        raise _mismatch(call, f"the array ends at {call.end}, and contig {name} at {len(contig)}")
    sequence = contig[call.start - 1 : call.end].decode()
    if call.sequence:
        printed, actual = (each.translate(_AMBIGUOUS_AS_N) for each in (call.sequence, sequence))
        if distance(printed, actual, score_cutoff=call.doubtful_bases) > call.doubtful_bases:
            raise _mismatch(call, f"the repeats and spacers differ from {name}:{call.start}-{call.end}")
    if call.consensus_may_be_cut and not ends_with_whole(sequence, call.consensus):
        raise in_mid_line(call.place)
    call = replace(call, contig=name)
    if call.end_is_loose and call.consensus and call.n_repeats:
        sequence = sequence[: last_copy_end(sequence, call.consensus, call.n_repeats)]
        call = replace(call, end=call.start + len(sequence) - 1)
    copies = _separated(call.copies)
    if not (call.sequence and copies):
        call, copies = _locate_copies(call, sequence, copies)
    call = replace(call, sequence=sequence)
    return _checked(call, _build(call, copies, contig, call.start - 1, sample, is_whole_contig=True))


def _locate_copies(call: Call, sequence: str, known: list[Span]) -> tuple[Call, list[Span]]:
    """Tools differ in the strand on which they print a repeat, so the contig decides."""
    if not call.consensus:
        if known:
            return call, known
        repeat = (
            sequence[slice(*call.known_copy)]
            if call.known_copy
            else repeat_in_range(sequence, call.n_repeats)
        )
        if not repeat:
            raise _mismatch(call, "the file doesn't give this array's repeat, and none spans its range")
        call = replace(call, consensus=repeat, consensus_is_one_copy=True)
    readings: list[tuple[int, int, str, list[Span]]] = []
    for repeat in (call.consensus, reverse_complement(call.consensus)):
        copies = known or _place(sequence, repeat, call)
        edits = [distance(sequence[start:end], repeat) for start, end in copies]
        if edits and min(edits[0], edits[-1]) <= _END_COPY_EDITS * len(repeat):
            if not any(edits):
                return replace(call, consensus=repeat), copies
            readings.append((sum(3 * each - len(repeat) for each in edits), len(readings), repeat, copies))
    if not readings:
        raise _mismatch(call, f"no copies of the repeat span {call.contig}:{call.start}-{call.end}")
    *_, repeat, copies = min(readings)
    return replace(call, consensus=repeat), copies


def _place(sequence: str, repeat: str, call: Call) -> list[Span]:
    copies = place_copies(sequence, repeat, call.n_repeats or None) or place_copies(sequence, repeat, None)
    if copies and call.consensus_is_one_copy:
        # That one copy may be the array's worst.
        repeat = _consensus([sequence[start:end] for start, end in copies])
        copies = place_copies(sequence, repeat, call.n_repeats or None) or copies
    if len(copies) > call.n_repeats >= 2:
        # The detector's count stands, so the poorest of the copies are spacer.
        inner = sorted(copies[1:-1], key=lambda copy: distance(sequence[copy[0] : copy[1]], repeat))
        return [copies[0], *sorted(inner[: call.n_repeats - 2]), copies[-1]]
    return copies


def _build(
    call: Call, copies: list[Span], contig: bytes, offset: int, sample: str, is_whole_contig: bool
) -> Array:
    """Flags and flanks come from the code that makes our own arrays."""
    repeats = [call.sequence[start:end] for start, end in copies]
    consensus = _consensus(repeats) if call.consensus_is_one_copy or not call.consensus else call.consensus
    placed = [
        (offset + start, offset + end, distance(repeat, consensus))
        for (start, end), repeat in zip(copies, repeats, strict=True)
    ]
    # A copy that the contig's end cuts is laid at its full length.
    if is_whole_contig and placed[0][0] == 0 and (missing := len(consensus) - len(repeats[0])) > 0:
        placed[0] = (-missing, placed[0][1], distance(repeats[0], consensus[missing:]))
    if (
        is_whole_contig
        and placed[-1][1] == len(contig)
        and (missing := len(consensus) - len(repeats[-1])) > 0
    ):
        placed[-1] = (placed[-1][0], len(contig) + missing, distance(repeats[-1], consensus[:-missing]))
    array = to_array(Candidate(consensus.encode(), placed), memoryview(contig), sample, call.contig)
    flags = tuple(flag for flag in array.flags if is_whole_contig or flag not in _CONTIG_FLAGS)
    return replace(
        array,
        start=call.start,
        end=call.end,
        flags=flags,
        contig_length=len(contig) if is_whole_contig else None,
    )


def _separated(copies: Sequence[Span]) -> list[Span]:
    """The array table has no empty spacer, so a copy that abuts another becomes part of a spacer."""
    if len(copies) < 2 or any(start == end for start, end in (copies[0], copies[-1])):
        return []
    kept = [copies[0]]
    for start, end in copies[1:-1]:
        if kept[-1][1] < start < end < copies[-1][0]:
            kept.append((start, end))
    return [*kept, copies[-1]] if kept[-1][1] < copies[-1][0] else []


def _consensus(repeats: list[str]) -> str:
    """Each column's commonest base, in copies of the commonest length. Ties fall alike on both strands."""
    counts = Counter(repeats)
    ranked = sorted(repeats, key=lambda repeat: (-counts[repeat], -len(repeat), canonical(repeat)))
    length = Counter(map(len, ranked)).most_common(1)[0][0]
    if 2 * counts[ranked[0]] > len(repeats):
        return ranked[0]
    columns = zip(*(repeat for repeat in ranked if len(repeat) == length), strict=True)
    return "".join(Counter(column).most_common(1)[0][0] for column in columns)


def _checked(call: Call, array: Array) -> Array:
    if problem := inconsistency(array):
        raise call.error(problem)
    return array


def _mismatch(call: Call, problem: str) -> DataError:
    return call.error(
        problem if call.own_contig else f"{problem}: is --fasta the assembly that was searched?"
    )
