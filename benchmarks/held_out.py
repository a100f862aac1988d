"""Validators that have not seen the genome that they judge."""

import zlib
from collections.abc import Iterable, Sequence

from crisprsift.core.arrays import Array
from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.filtering.rules import filter_arrays
from crisprsift.models.known_repeats import bundled_index, bundled_repeats
from crisprsift.sequence.repeat_index import RepeatIndex
from crisprsift.training.truth import Truth
from crisprsift.training.validator import train_validator
from crisprsift.training.validator_examples import Example
from crisprsift.validation.validator import Validator

N_FOLDS = 5


def fold_of(sample: str) -> int:
    return zlib.crc32(sample.encode()) % N_FOLDS


class CrossValidated:
    """A validator for each fold of genomes, trained on the others.

    With `withhold`, the repeat families of a fold's real arrays are taken out of the known repeats, and
    arrays of those families out of its training data. So is any known repeat within 6 edits of those arrays'.
    """

    def __init__(self, examples: Sequence[Example], truth: Truth, withhold: bool, threads: int) -> None:
        families = _families([example.array.consensus for example in examples], truth)
        self._validators = []
        for fold in range(N_FOLDS):
            in_fold = [fold_of(example.array.sample) == fold for example in examples]
            tested = [
                (example.array.consensus, family)
                for example, family, is_test in zip(examples, families, in_fold, strict=True)
                if withhold and is_test and example.is_real and family
            ]
            withheld = {family for _, family in tested}
            training = [
                example
                for example, family, is_test in zip(examples, families, in_fold, strict=True)
                if not is_test and family not in withheld
            ]
            model = train_validator(training, bundled_index(), 0, threads, {})
            known = _known_without(withheld, [repeat for repeat, _ in tested], truth) if withhold else None
            self._validators.append(Validator(model=model, known=known))

    def keep(self, candidates: Iterable[Array]) -> list[Array]:
        filtered = list(filter_arrays(candidates))
        return [
            array
            for fold, validator in enumerate(self._validators)
            for array in validator.validate(array for array in filtered if fold_of(array.sample) == fold)
        ]


def _families(repeats: Sequence[str], truth: Truth) -> list[str | None]:
    nearest = truth.typed_index.nearest(repeats)
    return [truth.typed[index]["family"] if edits <= FAMILY_RADIUS else None for index, edits in nearest]


def _known_without(families: set[str], tested: Sequence[str], truth: Truth) -> RepeatIndex:
    family_of = {row["repeat"]: row["family"] for row in truth.typed}
    repeats = bundled_repeats().repeats
    distances = RepeatIndex(sorted(set(tested))).nearest(repeats)
    return RepeatIndex(
        [
            repeat
            for repeat, (_, edits) in zip(repeats, distances, strict=True)
            if edits > FAMILY_RADIUS and family_of.get(repeat) not in families
        ]
    )
