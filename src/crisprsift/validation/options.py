from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from crisprsift.core.options import Options, option


@dataclass(frozen=True)
class ValidationOptions(Options):
    PRESETS: ClassVar[dict[str, dict[str, Any]]] = {
        # That paper has no such step.
        "crisprclassify": {"min_validity": 0.0},
        "crf": {"forest": "triplets"},
    }

    min_validity: float = option(0.5, "lowest validity of an array that is kept", minimum=0, maximum=1)
    forest: str = option(
        "array",
        "the bundled forest: ours, on the whole array, or CRF's, on the repeat's triplet elements",
        choices=("array", "triplets"),
    )
    validator: Path | None = option(None, "a forest from `train_model validator` in its place", metavar="DIR")
