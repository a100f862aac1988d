"""The limits of the rules. The presets apply each paper's rules as written."""

from dataclasses import dataclass
from typing import Any, ClassVar

from crisprsift.core.options import Options, option

_NO_RULES = {
    "min_repeat_identity": 0.0, "max_spacer_identity": 1.0, "count_duplicates": True, "max_tandem_share": 1.0,
    "max_triplet_share": 1.0, "max_array_triplet_share": 1.0, "known_elements": False, "short_repeat_length": 0,
}  # fmt: skip


def _share(default: float, help: str) -> Any:
    return option(default, help, minimum=0, maximum=1)


@dataclass(frozen=True)
class FilterOptions(Options):
    PRESETS: ClassVar[dict[str, dict[str, Any]]] = {
        "crisprclassify": _NO_RULES
        | {"min_repeat_identity": 0.7, "max_spacer_identity": 0.6, "min_spacer_share": 0.7},
        "crf": _NO_RULES
        | {
            "max_tandem_share": 0.0,
            "max_triplet_share": 0.2,
            "max_array_triplet_share": 0.25,
            "max_spacer_hamming": 0.5,
        },
    }

    min_repeat_identity: float = _share(0.7, "lowest mean identity between repeat copies")
    # Unrelated spacers are about 0.45 alike, and up to 0.6 where they are nearly all A and T.
    max_spacer_identity: float = _share(0.65, "highest mean identity between spacers")
    count_duplicates: bool = option(False, "count a duplicated spacer each time in the spacers' identity")
    min_spacer_share: float = _share(0.0, "shortest spacer, as a share of the mean spacer length")
    max_spacer_hamming: float = _share(
        1.0, "highest share of positions at which two spacers of one length agree"
    )
    max_tandem_share: float = _share(0.5, "largest share of an array that may lie in short tandem repeats")
    tandem_score: int = option(
        10, "score that makes a tandem repeat: 1 a match, -5 a mismatch", minimum=2, maximum=1000
    )
    tandem_unit: int = option(10, "longest unit of a short tandem repeat", minimum=1, maximum=100)
    max_triplet_share: float = _share(0.4, "highest share of one 3-mer in the repeats, and in the spacers")
    max_array_triplet_share: float = _share(0.3, "highest share of one 3-mer in the whole array")
    short_repeat_length: int = option(
        22,
        "a repeat up to this long needs near-exact copies, evenly spaced; 0 for no such rule",
        minimum=0,
        maximum=200,
    )
    known_elements: bool = option(True, "reject STAR elements and dRS3 repeats by their motifs")
