from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

from crisprsift.core.arrays import Array, ArrayRepeat
from crisprsift.core.findings import RepeatCall, SubtypeCall
from crisprsift.core.threads import batched, ordered_map
from crisprsift.formats.cells import Cells, names
from crisprsift.formats.columns import CALL_COLUMNS, LEADER, VERDICT, call_cells, in_order
from crisprsift.formats.repeat_text import clean_repeat
from crisprsift.orientation.calling import call_arrays, call_repeats, whole_samples
from crisprsift.orientation.model import bundled_checksums
from crisprsift.results.tables import REPEATS
from crisprsift.sequence.features import Features
from crisprsift.steps.base import ArrayStep, Context
from crisprsift.subtyping.caller import SubtypeCaller
from crisprsift.subtyping.options import ClassifyOptions

# Enough rows that threads seldom wait for the interpreter, few enough to keep memory flat.
_REPEATS_PER_BATCH = 2048
_ARRAYS_PER_BATCH = 128

# An array, and the features that featurize gave for its repeats, if it has been run.
Featurized = tuple[Array, Mapping[str, Features]]


class Subtyped(NamedTuple):
    array: Array
    repeats: Sequence[tuple[str, int, SubtypeCall]]
    """Each with its copies, the commonest first."""


class Classifier(ArrayStep[ClassifyOptions]):
    """Names subtypes and strands. Results don't depend on batching or on `threads`.

    Strands are pooled over a sample's consecutive arrays, so those are held until the last has come.
    """

    tool = "classify"
    group = title = "classification"
    options_type = ClassifyOptions
    columns = (*CALL_COLUMNS, LEADER, *VERDICT.columns)
    tables = (REPEATS,)
    libraries: ClassVar[Mapping[str, str]] = {"numpy": "numpy"}

    def load(self) -> None:
        self.caller = SubtypeCaller(self.options)
        self.checksums = self.caller.checksums | bundled_checksums()

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"cutoff": self.caller.cutoff}

    def apply(self, arrays: Iterable[Array], context: Context) -> Iterator[Array]:
        return self.apply_featurized(((array, {}) for array in arrays), context)

    def apply_featurized(self, arrays: Iterable[Featurized], context: Context) -> Iterator[Array]:
        on_repeat = context.sink(REPEATS)
        subtyped = ordered_map(self._subtype, batched(arrays, _ARRAYS_PER_BATCH), self.threads)
        for batch in whole_samples(chain.from_iterable(subtyped), attrgetter("array.sample")):
            strands = call_arrays([each.array for each in batch])
            for (unoriented, repeats), strand in zip(batch, strands, strict=True):
                array = replace(unoriented, transcription=strand)
                if on_repeat:
                    for repeat, n_copies, call in repeats:
                        on_repeat(ArrayRepeat(array, n_copies, RepeatCall(repeat, call, strand)))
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
        strands = call_repeats(repeats, [call.best_subtype for call in calls])
        return list(map(RepeatCall, repeats, calls, strands))

    def _subtype(self, batch: list[Featurized]) -> list[Subtyped]:
        results = []
        for (array, _), (pooled, by_repeat) in zip(batch, self.caller.call_arrays(batch), strict=True):
            # Only the systems can renew a settled call, so it stands as long as the repeat's does.
            is_settled = array.cas and array.subtype == pooled.subtype
            verdict = array.verdict if is_settled and array.verdict else pooled.on_its_own()
            cas = array.cas and array.cas.compared_with(pooled.subtype)
            called = replace(array, subtyping=pooled, cas=cas, verdict=verdict)
            results.append(Subtyped(called, by_repeat))
        return results
