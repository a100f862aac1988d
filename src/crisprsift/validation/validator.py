from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import log

from crisprsift.core.arrays import Array, Flag, OnReject
from crisprsift.core.findings import PROBABILITY_DECIMALS, Rejection, Validation
from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.core.threads import batched
from crisprsift.models.bundled import BUNDLED_DATA
from crisprsift.models.known_repeats import bundled_index
from crisprsift.models.storage import StoredModel, reading_model
from crisprsift.models.trees import Trees
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.folding import TRIPLET_NAMES
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.validation.evidence import (
    FAR_FROM_KNOWN,
    FEATURE_NAMES,
    Evidence,
    feature_matrix,
    gather_evidence,
)
from crisprsift.validation.explanation import describe, diagnose
from crisprsift.validation.options import ValidationOptions

STEP = "rf_validate"
MODEL_KIND = "validator"

_BUNDLED = {"array": BUNDLED_DATA / "validator", "triplets": BUNDLED_DATA / "validator_crf"}
_BATCH = 512


class Validator:
    """Loads its forest once. `model` and `known` stand in for the bundled ones, for cross-validation."""

    def __init__(
        self,
        options: ValidationOptions | None = None,
        model: StoredModel | None = None,
        known: RepeatIndex | None = None,
    ) -> None:
        options = options or ValidationOptions()
        self._min_validity = options.min_validity
        self._known = known
        model = model or StoredModel.load(MODEL_KIND, options.validator or _BUNDLED[options.forest])
        self.checksums = {MODEL_KIND: model.checksum}
        with reading_model(options.validator):
            self._trees = Trees(model.weights)
            names = model.settings["features"]
            self._columns = [FEATURE_NAMES.index(name) for name in names]
            if self._trees.n_features > len(names):
                raise ValueError("its trees use features that it doesn't name")
        self._reads_repeat_only = tuple(names) == TRIPLET_NAMES

    def validate(self, arrays: Iterable[Array], on_reject: OnReject | None = None) -> Iterator[Array]:
        """The arrays that pass, each with its `validation`. The others go to `on_reject`."""
        for batch in batched(arrays, _BATCH):
            evidence = evidence_of(batch, self._known or bundled_index())
            # CRF folds the repeat as the forward strand reads it.
            features = feature_matrix(batch, evidence, is_stranded=self._reads_repeat_only)
            scores = self._trees.predict(features[:, self._columns])[:, 0].tolist()
            for array, measures, score in zip(batch, evidence, scores, strict=True):
                validity = round(score, PROBABILITY_DECIMALS)
                # One spacer shows too little to judge: such an array was reported for its repeat.
                if validity >= self._min_validity or Flag.ONE_SPACER in array.flags:
                    yield _validated(array, Validation(validity, describe(measures)))
                elif on_reject:
                    rejection = Rejection(STEP, *self._diagnose(array, measures))
                    on_reject(replace(array, validation=Validation(validity), rejection=rejection))

    def _diagnose(self, array: Array, evidence: Evidence) -> tuple[str, str]:
        if self._reads_repeat_only:
            return (
                "repeat_structure",
                "the repeat's fold is more like random sequence's than a CRISPR repeat's",
            )
        return diagnose(array, evidence)


def _validated(array: Array, validation: Validation) -> Array:
    """An earlier call's `is_novel` rests on the validity that is being replaced."""
    valid = replace(array.rescued(), validation=validation)
    call = array.subtyping
    if call is None or call.is_novel is None:
        return valid
    is_far = call.is_novel or (not array.could_be_novel and (call.closest.edits or 0) > FAMILY_RADIUS)
    return replace(valid, subtyping=call._replace(is_novel=is_far and valid.could_be_novel))


@lru_cache(maxsize=8)
def end_motifs(known: RepeatIndex) -> dict[str, float]:
    """The log odds that a known repeat starts with each 4-mer, on either strand."""
    counts = Counter(repeat[:4] for repeat in known.repeats)
    for end, count in Counter(repeat[-4:] for repeat in known.repeats).items():
        counts[reverse_complement(end)] += count
    expected = counts.total() / 4**4
    return defaultdict(
        float,
        {start: log((counts[start] + 10) / expected) for start in map("".join, product("ACGT", repeat=4))},
    )


def evidence_of(arrays: Sequence[Array], known: RepeatIndex) -> list[Evidence]:
    for array in arrays:
        array.require_spacers(STEP)
    repeats = list({array.consensus for array in arrays})
    edits = dict(zip(repeats, known.neighbours(repeats, limit=FAR_FROM_KNOWN).distance.tolist(), strict=True))
    return [gather_evidence(array, edits[array.consensus], end_motifs(known)) for array in arrays]
