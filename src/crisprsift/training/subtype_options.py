"""Options of `train_model subtype`, apart from the training code and its slow imports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from crisprsift.core.options import Options, option


@dataclass(frozen=True)
class SubtypeTrainingOptions(Options):
    k: int = option(5, "length of the k-mers that the trees count", minimum=3, maximum=7)
    depth: int = option(6, "greatest depth of a tree", minimum=1, maximum=30)
    learning_rate: float = option(0.5, "of the boosting", minimum=0.001, maximum=1)
    rounds: int = option(14, "most trees for each subtype", minimum=1, maximum=2000)
    patience: int = option(0, "stop after this many rounds without gain; 0 never stops early", minimum=0)
    networks: int = option(
        1, "neural networks to average; 0 leaves the trees alone, uncalibrated", minimum=0, maximum=32
    )
    epochs: int = option(40, "passes of each network over the table", minimum=1, maximum=1000)
    min_examples: int = option(11, "distinct repeats that a subtype needs", minimum=2)
    folds: int = option(5, "of the evaluation by held-out family", minimum=2, maximum=20)
    precision: float = option(
        0.973, "share of held-out calls that must be right; it sets the cut-off", minimum=0.5, maximum=1
    )
    cutoff: float | None = option(None, "a fixed cut-off, in place of --precision", minimum=0, maximum=1)
    seed: int = option(0, "random seed", minimum=0, maximum=2**32 - 1)

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "crisprclassify": {
            "depth": 15, "learning_rate": 0.3, "rounds": 50, "patience": 10, "networks": 0, "cutoff": 0.85,
        }
    }  # fmt: skip
