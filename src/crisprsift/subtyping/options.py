"""The options of classify and featurize."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from crisprsift.core.options import Options, option


@dataclass(frozen=True)
class ClassifyOptions(Options):
    model: Path | None = option(
        None, "a folder that train_model subtype wrote (default: the bundled model)", metavar="DIR"
    )
    reference: Path | None = option(
        None, "your own table of known repeats and strains, in place of the bundled catalogue"
    )
    cutoff: float | None = option(
        None, "the probability that a call needs (default: the model's own)", minimum=0, maximum=1
    )
    strain_distance: int = option(
        4, "name the closest strain if its repeat is at most this many edits away", minimum=0, maximum=200
    )

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"crisprclassify": {"cutoff": 0.85}, "crf": {}}


@dataclass(frozen=True)
class FeatureOptions(Options):
    k: int = option(5, "length of the k-mers to count", minimum=3, maximum=7)
    triplets: bool = option(False, "add the 32 triplet elements of the folded repeat")

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "crisprclassify": {"k": 5},
        "crf": {"triplets": True},
    }
