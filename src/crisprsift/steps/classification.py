from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar, NamedTuple

from crisprsift.core.arrays import Array, ArrayRepeat
from crisprsift.core.findings import RepeatCall, StrandCall
from crisprsift.core.threads import batched, ordered_map
from crisprsift.formats.cells import Cells, names
from crisprsift.formats.columns import CALL_COLUMNS, call_cells, in_order
from crisprsift.formats.repeat_text import clean_repeat
from crisprsift.models.bundled import BUNDLED_DATA
from crisprsift.models.storage import MANIFEST, file_checksum
from crisprsift.orientation import model as orientation
from crisprsift.results.tables import REPEATS
from crisprsift.sequence.features import Features
from crisprsift.steps.base import ArrayStep, Context
from crisprsift.subtyping.caller import SubtypeCaller
from crisprsift.subtyping.options import ClassifyOptions

# Enough rows that threads seldom wait for the interpreter, few enough to keep memory flat.
_REPEATS_PER_BATCH = 2048
_ARRAYS_PER_BATCH = 128
_STRAND_CALLS = {strand: StrandCall(strand) for strand in "+-."}

# An array, and the features that featurize gave for its repeats, if it has been run.
Featurized = tuple[Array, Mapping[str, Features]]


class Classified(NamedTuple):
    array: Array
    repeats: list[ArrayRepeat]
    """The commonest first."""


class Classifier(ArrayStep[ClassifyOptions]):
    """Names subtypes and strands. Results don't depend on batching or on `threads`."""

    tool = "classify"
    group = title = "classification"
    options_type = ClassifyOptions
    columns = CALL_COLUMNS
    tables = (REPEATS,)
    libraries: ClassVar[Mapping[str, str]] = {"numpy": "numpy"}

    def load(self) -> None:
        self.caller = SubtypeCaller(self.options)
        strands = file_checksum(BUNDLED_DATA / orientation.MODEL_KIND / MANIFEST)
        self.checksums = self.caller.checksums | {orientation.MODEL_KIND: strands}

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"cutoff": self.caller.cutoff}

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        return self.apply_featurized(((array, {}) for array in arrays), context)

    def apply_featurized(self, arrays: Iterable[Featurized], context: Context) -> Iterator[Array]:
        on_repeat = context.sink(REPEATS)
        for batch in ordered_map(self._classify, batched(arrays, _ARRAYS_PER_BATCH), self.threads):
            for array, repeats in batch:
                if on_repeat:
                    for repeat in repeats:
                        on_repeat(repeat)
                yield array

    def classify(self, arrays: Iterable[Array]) -> Iterator[Array]:
        """Each array, with its `subtyping` and `transcription`."""
        return self.apply(arrays, Context((), {}))

    def call_repeats(self, repeats: Iterable[str]) -> Iterator[RepeatCall]:
        """The call of each bare repeat, in order."""
        return chain.from_iterable(
            ordered_map(self._call, batched(repeats, _REPEATS_PER_BATCH), self.threads)
        )

    def classify_repeats(self, repeats: Iterable[str]) -> Iterator[Cells]:
        """The same, as the rows of `classify --repeats`."""
        blank = dict.fromkeys(in_order(("repeat", *names(CALL_COLUMNS))), "")
        return (blank | call_cells(call) for call in self.call_repeats(repeats))

    def _call(self, given: list[str]) -> list[RepeatCall]:
        repeats = list(map(clean_repeat, given))
        calls = self.caller.call_repeats(repeats)
        strands = orientation.repeat_strands(repeats, [call.best_subtype for call in calls])
        return list(map(RepeatCall, repeats, calls, map(_STRAND_CALLS.__getitem__, strands)))

    def _classify(self, batch: list[Featurized]) -> list[Classified]:
        arrays = [array for array, _ in batch]
        calls = self.caller.call_arrays(batch)
        strands = orientation.predict_strands(arrays, [each.pooled.best_subtype for each in calls])
        results = []
        for array, (pooled, by_repeat), strand in zip(arrays, calls, strands, strict=True):
            transcription = _STRAND_CALLS[strand]
            cas = array.cas and array.cas.compared_with(pooled.subtype)
            array = replace(array, subtyping=pooled, transcription=transcription, cas=cas)
            repeats = [
                ArrayRepeat(array, n_copies, RepeatCall(repeat, call, transcription))
                for repeat, n_copies, call in by_repeat
            ]
            results.append(Classified(array, repeats))
        return results
