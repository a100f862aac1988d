"""The few places of an assembly where a core Cas gene may lie, found without calling any gene."""

from collections.abc import Sequence

from crisprsift.cas.genes import profile_gene
from crisprsift.cas.matching import Matcher, is_compact_effector
from crisprsift.cas.seeds import SeedIndex, Segment, translate
from crisprsift.cas.windows import Span
from crisprsift.sequence.dna import reverse_complement

# Bits. Chance gives a segment this good about once in a terabase, so HMMER needn't be asked.
SURE_SEGMENT = 50
# Bits that HMMER must give the frame around a weaker one: less than any gene that makes a system.
MIN_ANCHOR = 35
# Most relatives of TnpB stay under this against Cas12f and Cas12m, and half of a real one doesn't.
MIN_COMPACT_ANCHOR = 120
# Stricter than HMMER's own, since anything that passes is aligned. MIN_ANCHOR is about 1e-12.
_FORWARD_FILTER = 1e-11
# Residues aligned either side of a segment, at most: a few domains, but no neighbouring gene.
_CONTEXT = 250


def find_anchors(contigs: Sequence[str], index: SeedIndex, matcher: Matcher) -> list[list[Span]]:
    """For each contig, 1-based ranges that resemble a core gene."""
    anchors: list[list[Span]] = [[] for _ in contigs]
    for segment in index.find_segments(contigs):
        is_compact = is_compact_effector(profile_gene(segment.profile))
        if is_compact or segment.score < SURE_SEGMENT:
            protein = _frame_around(segment, contigs[segment.sequence])
            match = matcher.match(protein, segment.profile, _FORWARD_FILTER)
            if not match or match.score < (MIN_COMPACT_ANCHOR if is_compact else MIN_ANCHOR):
                continue
        anchors[segment.sequence].append((segment.start + 1, segment.end))
    return anchors


def _frame_around(segment: Segment, contig: str) -> str:
    before, after = (
        min(residues, _CONTEXT) for residues in (segment.unmatched_before, segment.unmatched_after)
    )
    left, right = (before, after) if segment.is_forward else (after, before)
    start = segment.start - 3 * min(left, segment.start // 3)
    end = segment.end + 3 * min(right, (len(contig) - segment.end) // 3)
    return translate(contig[start:end] if segment.is_forward else reverse_complement(contig[start:end]))
