from dataclasses import dataclass
from typing import Any, ClassVar

from crisprsift.core.errors import UsageError
from crisprsift.core.options import Options, option

# A repeat is matched within one machine word.
LONGEST_REPEAT = 64
# One pair of words in 6 is tried, so a match must be this much longer than a seed to be sure of being found.
SAMPLING_SHORTFALL = 5

_MINCED = {
    "seed_length": 8, "exhaustive": True, "min_repeat_length": 23, "max_repeat_length": 47,
    "min_spacer_length": 26, "max_spacer_length": 50, "extension": "threshold",
    "left_agreement": 0.75, "right_agreement": 0.75, "damaged_copies": False, "known_ends": False,
}  # fmt: skip
_CRF = {"seed_length": 5, "min_repeat_length": 20, "max_repeat_length": 50, "right_agreement": 0.6}


@dataclass(frozen=True)
class DetectionOptions(Options):
    PRESETS: ClassVar[dict[str, dict[str, Any]]] = {"crisprclassify": _MINCED, "crf": _MINCED | _CRF}

    min_repeats: int = option(3, "fewest repeat copies in an array", minimum=2, maximum=1000)
    min_repeat_length: int = option(21, "shortest repeat", minimum=14, maximum=LONGEST_REPEAT)
    max_repeat_length: int = option(55, "longest repeat", minimum=14, maximum=LONGEST_REPEAT)
    min_spacer_length: int = option(18, "shortest typical spacer", minimum=5, maximum=500)
    max_spacer_length: int = option(79, "longest typical spacer", minimum=5, maximum=500)
    seed_length: int = option(
        7,
        "length of a seed; neighbouring copies must share it exactly, and 5 bases more",
        minimum=4,
        maximum=14,
    )
    exhaustive: bool = option(
        False,
        "try a seed at every base, so that copies needn't share the 5 more: slower, and finds little more",
    )
    extension: str = option(
        "likelihood",
        "grow a repeat as far as the evidence favours, across variable columns, or to the first column"
        " under the agreement threshold",
        choices=("likelihood", "threshold"),
    )
    left_agreement: float = option(
        0.7,
        "share of copies that must agree at the repeat's 5' end on the forward strand",
        minimum=0.5,
        maximum=1,
    )
    right_agreement: float = option(0.7, "the same at its 3' end", minimum=0.5, maximum=1)
    known_ends: bool = option(
        True, "settle a repeat's ends by known repeats and by the sample's longer arrays"
    )
    damaged_copies: bool = option(
        True, "include degenerate, damaged and partial copies, and bridge a spacer of odd size"
    )
    one_spacer: bool = option(
        False,
        "also report one-spacer arrays whose repeat is known or is that of a longer array in the sample",
    )
    circular: bool = option(False, "take every contig for circular, not only those that are marked so")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_repeat_length > self.max_repeat_length:
            raise UsageError("--min-repeat-length is over --max-repeat-length")
        if self.min_spacer_length > self.max_spacer_length:
            raise UsageError("--min-spacer-length is over --max-spacer-length")
