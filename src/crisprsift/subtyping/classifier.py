"""Subtype calls for arrays and for bare repeats."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.arrays import Array
from crisprsift.core.options import Options, option
from crisprsift.core.subtypes import FAMILY_RADIUS, UNASSIGNED, subtype_of, type_of
from crisprsift.core.threads import batched
from crisprsift.formats.repeat_tables import clean_repeat, read_reference
from crisprsift.models.known_repeats import bundled_index
from crisprsift.models.storage import BUNDLED_DATA, MANIFEST, file_checksum
from crisprsift.orientation import model as orientation
from crisprsift.sequence.features import Features
from crisprsift.sequence.repeat_index import Neighbours
from crisprsift.subtyping.catalogue import Catalogue, Entry
from crisprsift.subtyping.featurizing import distinct_repeats
from crisprsift.subtyping.key_kmers import KeyKmers
from crisprsift.subtyping.model import Matrix, SubtypeModel, probabilities

T = TypeVar("T")
R = TypeVar("R")

STRAINS = BUNDLED_DATA / "strains.tsv"
CLASSIFY_COLUMNS = (
    "subtype", "best_subtype", "probability", "type", "variant", "runner_up", "runner_up_probability",
    "strand", "closest_repeat", "closest_subtype", "edit_distance", "closest_strain", "strain_accession",
    "strain_location", "strain_subtype", "strain_repeat", "strain_edit_distance", "novel", "key_kmers",
)  # fmt: skip
REPEAT_COLUMNS = ("sample", "contig", "array_id", "start", "end", "repeat", "repeat_count", *CLASSIFY_COLUMNS)

# The consensus is what the model was trained on; the copies guard against a consensus that is off.
_CONSENSUS_SHARE = 0.5
# rf_validate's own threshold: an array below it is a look-alike, however new its repeat.
_MIN_VALIDITY = 0.5
# On held-out families a neighbour's variant is wrong once in 16 up to here, once in 5 at 5 or 6 edits.
_VARIANT_EDITS = 4
# Enough rows that threads seldom wait for the interpreter, few enough to keep memory flat.
_REPEATS_PER_BATCH = 2048
_ARRAYS_PER_BATCH = 128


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


class Classified(NamedTuple):
    array: Array
    repeats: list[dict[str, str]]
    """A row of `REPEAT_COLUMNS` for each distinct repeat, the commonest first."""


class _Judged(NamedTuple):
    """What is known of each repeat, before any pooling."""

    probabilities: Matrix
    variants: list[str]
    closest: list[tuple[str, ...]]
    is_far: NDArray[np.bool_]


class Classifier:
    """Loads a model and a catalogue once. Results don't depend on batching or on `threads`."""

    def __init__(self, options: ClassifyOptions | None = None, threads: int = 1) -> None:
        self.options = options = options or ClassifyOptions()
        self.model = SubtypeModel.load(options.model)
        self.cutoff = self.model.cutoff if options.cutoff is None else options.cutoff
        reference = options.reference or STRAINS
        entries = [Entry(*cells) for cells in read_reference(reference)]
        self._catalogue = Catalogue.of(entries) if options.reference else Catalogue(bundled_index(), entries)
        self.checksums = {
            "subtype": self.model.checksum,
            "orientation": file_checksum(BUNDLED_DATA / orientation.MODEL_KIND / MANIFEST),
            "reference": file_checksum(reference) if Path(reference).is_file() else "",
        }
        self._threads = threads
        self._key_kmers = KeyKmers(self.model.members.feature_set, self.model.key_gains)
        self._subtypes = np.array(self.model.members.subtypes, object)
        self._types = np.array(list(map(type_of, self._subtypes)), object)

    def classify(self, arrays: Iterable[Array]) -> Iterator[Array]:
        """Each array, annotated with `CLASSIFY_COLUMNS`."""
        return (classified.array for classified in self.classify_with_repeats(arrays))

    def classify_with_repeats(self, arrays: Iterable[Array]) -> Iterator[Classified]:
        """Each annotated array, with the calls for its distinct repeats."""
        return self.classify_featurized((array, {}) for array in arrays)

    def classify_featurized(
        self, arrays: Iterable[tuple[Array, Mapping[str, Features]]]
    ) -> Iterator[Classified]:
        """Likewise, where the trees' features are given for each array's repeats."""
        return self._in_batches(self._classify_arrays, arrays, _ARRAYS_PER_BATCH)

    def classify_repeats(self, repeats: Iterable[str]) -> Iterator[dict[str, str]]:
        """A row of `repeat` and `CLASSIFY_COLUMNS` for each repeat, in order."""
        return self._in_batches(self._classify_repeats, repeats, _REPEATS_PER_BATCH)

    def _in_batches(self, work: Callable[[list[T]], list[R]], items: Iterable[T], size: int) -> Iterator[R]:
        if self._threads == 1:
            for batch in batched(items, size):
                yield from work(batch)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self._threads) as pool:
            pending = []
            for batch in batched(items, size):
                pending.append(pool.submit(work, batch))
                if len(pending) > self._threads:
                    yield from pending.pop(0).result()
            for future in pending:
                yield from future.result()

    def _classify_repeats(self, given: list[str]) -> list[dict[str, str]]:
        repeats = list(map(clean_repeat, given))
        rows = self._rows(repeats, self._judge(repeats))
        strands = orientation.repeat_strands(repeats, [row["best_subtype"] for row in rows])
        for row, strand in zip(rows, strands, strict=True):
            row["strand"] = strand
        return rows

    def _classify_arrays(self, batch: list[tuple[Array, Mapping[str, Features]]]) -> list[Classified]:
        counts = [distinct_repeats(array) for array, _ in batch]
        places: list[dict[str, int]] = []
        repeats: list[str] = []
        given: dict[int, Features] = {}
        for (array, features), copies in zip(batch, counts, strict=True):
            own = dict.fromkeys([*copies, array.consensus])
            places.append({repeat: at for at, repeat in enumerate(own, len(repeats))})
            repeats += own
            given |= {places[-1][repeat]: values for repeat, values in features.items()}
        judged = self._judge(repeats, given)
        repeat_rows = self._rows(repeats, judged)

        arrays = [array for array, _ in batch]
        at = [place[array.consensus] for array, place in zip(arrays, places, strict=True)]
        pooled = _Judged(
            np.array([_pool(*pair, judged.probabilities) for pair in zip(arrays, places, strict=True)]),
            [judged.variants[row] for row in at],
            [judged.closest[row] for row in at],
            judged.is_far[at],
        )
        array_rows = self._rows([array.consensus for array in arrays], pooled)
        for array, row in zip(arrays, array_rows, strict=True):
            del row["repeat"]
            if _is_look_alike(array):
                row["novel"] = "no"
        arrays = [array.annotated(**row) for array, row in zip(arrays, array_rows, strict=True)]

        results = []
        for array, strand, copies, place in zip(
            arrays, orientation.predict_strands(arrays), counts, places, strict=True
        ):
            locus = {"sample": array.sample, "contig": array.contig, "array_id": array.array_id}
            locus |= {"start": str(array.start), "end": str(array.end)}
            overrides = {"strand": strand} | ({"novel": "no"} if _is_look_alike(array) else {})
            rows = [
                {
                    **locus,
                    "repeat": repeat,
                    "repeat_count": str(count),
                    **repeat_rows[place[repeat]],
                    **overrides,
                }
                for repeat, count in copies.items()
            ]
            results.append(Classified(array.annotated(strand=strand), rows))
        return results

    def _judge(self, repeats: Sequence[str], given: Mapping[int, Features] | None = None) -> _Judged:
        members = self.model.members
        features = members.feature_set(repeats)
        for row, values in (given or {}).items():
            features[row] = values
        evidence, found = members.evidence(repeats, features)
        typed = self._catalogue.typed
        is_one_search = members.lookup and typed and members.lookup.repeats is typed.repeats
        closest, distance = self._catalogue.closest(
            repeats, self.options.strain_distance, found if is_one_search else None
        )
        # A small reference of the user's doesn't make the model's own repeats new.
        is_far = (np.minimum(distance, found.distance) if found else distance) > FAMILY_RADIUS
        variants = self._variants(found) if found else [""] * len(repeats)
        return _Judged(probabilities(self.model.stack, evidence), variants, closest, is_far)

    def _variants(self, found: Neighbours) -> list[str]:
        """The variant that all of the nearest repeats share, if they are near enough."""
        assert self.model.members.lookup
        labels = self.model.members.lookup.label_names
        variants = np.array([label if subtype_of(label) != label else "" for label in labels], object)
        is_clear = ((found.votes > 0).sum(axis=1) == 1) & (found.distance <= _VARIANT_EDITS)
        return np.where(is_clear, variants[found.votes.argmax(axis=1)], "").tolist()

    def _rows(self, repeats: Sequence[str], judged: _Judged) -> list[dict[str, str]]:
        """`strand` is left unsure."""
        every = np.arange(len(repeats))
        chances = judged.probabilities.copy()
        best = chances.argmax(axis=1)
        # The cut-off applies to the probability as the table shows it.
        first = chances[every, best].round(3)
        is_called = first >= self.cutoff
        # One-vs-all probabilities can add up to more than 1.
        of_its_type = (chances * (self._types[:, None] == self._types)[best]).sum(axis=1)
        has_type = is_called | (of_its_type / np.maximum(chances.sum(axis=1), 1) >= self.cutoff)
        chances[every, best] = -1
        runner_up = chances.argmax(axis=1)
        columns = (
            repeats,
            np.where(is_called, self._subtypes[best], UNASSIGNED).tolist(),
            self._subtypes[best].tolist(),
            first.tolist(),
            np.where(has_type, self._types[best], "").tolist(),
            judged.variants,
            self._subtypes[runner_up].tolist(),
            chances[every, runner_up].round(3).tolist(),
            judged.closest,
            judged.is_far.tolist(),
            self._key_kmers(repeats, best),
        )
        return [_row(*cells) for cells in zip(*columns, strict=True)]


_ROW_COLUMNS = ("repeat", *CLASSIFY_COLUMNS)


def _row(
    repeat: str, subtype: str, best: str, first: float, type: str, variant: str, runner_up: str,
    second: float, closest: tuple[str, ...], is_far: bool, key_kmers: str,
) -> dict[str, str]:  # fmt: skip
    if variant and subtype_of(variant) != subtype:
        variant = ""
    call = subtype, best, f"{first:.3f}", type, variant, runner_up, f"{second:.3f}"
    cells = repeat, *call, ".", *closest, "yes" if is_far else "no", key_kmers
    return dict(zip(_ROW_COLUMNS, cells, strict=True))


def _pool(array: Array, place: Mapping[str, int], chances: Matrix) -> Matrix:
    """The consensus's probabilities, mixed with the mean of those of the whole copies."""
    copies = Counter(array.whole_repeats or [array.consensus])
    # `place` is in one order for an array and its mirror image, and so is this sum.
    weights = np.array([copies[repeat] for repeat in place]) * (1 - _CONSENSUS_SHARE) / copies.total()
    mean = (chances[list(place.values())] * weights[:, None]).sum(axis=0)
    return mean + _CONSENSUS_SHARE * chances[place[array.consensus]]


def _is_look_alike(array: Array) -> bool:
    return array.validity is not None and array.validity < _MIN_VALIDITY
