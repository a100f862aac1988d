"""The evidence in a biologist's words. The forest decides; these say what stands out."""

import re

from crisprsift.core.arrays import Array
from crisprsift.validation.evidence import FAR_FROM_KNOWN, Evidence

# The T-arm of a tRNA, on either strand. Some CRISPR repeats have it too, so it only names a reject.
_T_ARM = re.compile("GTTC[AG]A.[CT]C|G[AG].T[CT]GAAC")
_TRNA_LENGTH = 72
# Each is passed by about one real array in twenty, or fewer.
_RELATED_SPACERS = 0.55
_SHARED_WORDS = 0.4
_SELF_IDENTITY = 0.45
_IRREGULAR_SPACING = 0.12
_CHANGED_COPIES = 0.06
_CODING = 2.5
ALIGNED_SPACERS = 2


def describe(evidence: Evidence) -> str:
    known = (
        f"within {max(1, evidence.known_edits)} edit{'s' * (evidence.known_edits > 1)} of a known repeat"
        if evidence.known_edits < FAR_FROM_KNOWN
        else "no close known repeat"
    )
    spacers = "related spacers" if _has_related_spacers(evidence) else "unrelated spacers"
    return "; ".join(
        [
            f"{evidence.n_repeats} copies, typically {1 - evidence.typical_copy_change:.0%} like the consensus",
            f"{evidence.regular_spacers:.0%} of spacers near {evidence.spacer_length} nt",
            *([spacers] if evidence.n_repeats > 2 else []),
            known,
        ]
    )


def diagnose(array: Array, evidence: Evidence) -> tuple[str, str]:
    """The reason and explanation for a rejected candidate: what it most looks like."""
    fits_trna = evidence.repeat_length + evidence.spacer_length >= _TRNA_LENGTH
    if fits_trna and len(_T_ARM.findall(array.sequence)) >= max(2, array.n_repeats - 1):
        return "trna_cluster", "its units hold the T-arm of a tRNA: a cluster of tRNA genes"
    if is_coding(evidence):
        return (
            "coding_repeat",
            "an open reading frame runs through it and the units keep the frame: a repeat in a protein",
        )
    if _has_related_spacers(evidence):
        return (
            "tandem_repeat",
            "the spacers resemble each other or the repeat: a tandem repeat whose units have drifted",
        )
    if evidence.spacer_length_spread > _IRREGULAR_SPACING:
        lengths = list(map(len, array.spacers))
        return (
            "irregular_spacing",
            f"copies lie {min(lengths)} to {max(lengths)} nt apart, like dispersed REP, STAR or dRS3 elements",
        )
    if evidence.inner_copy_change > _CHANGED_COPIES:
        return (
            "poorly_conserved",
            f"copies differ from their consensus by {evidence.inner_copy_change:.0%}; CRISPR repeats hardly vary",
        )
    return "weak_evidence", f"too little sets it apart from other repeats: {describe(evidence)}"


def _has_related_spacers(evidence: Evidence) -> bool:
    return (
        evidence.spacer_identity > _RELATED_SPACERS
        or evidence.spacer_shared_words > _SHARED_WORDS
        or evidence.spacer_columns_significance > ALIGNED_SPACERS
        or evidence.self_identity > _SELF_IDENTITY
    )


def is_coding(evidence: Evidence) -> bool:
    return (
        evidence.open_frame > 0.95
        and evidence.in_frame_periods > 0.7
        and evidence.open_frame_surprise > _CODING
    )
