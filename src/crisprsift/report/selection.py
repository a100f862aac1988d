"""Which arrays are shown in detail, when there are too many for all to be."""

from collections import Counter
from collections.abc import Callable, Sequence

from crisprsift.core.arrays import Array
from crisprsift.core.findings import SubtypeCall
from crisprsift.report.options import ReportOptions


def pick_detailed(arrays: Sequence[Array], options: ReportOptions) -> list[Array]:
    """The most wanted first."""
    ranked = _RANKINGS[options.report_pick](arrays)
    if options.report_focus:
        # The whole text is a name too, for a sample with a comma in it.
        focus = {name.strip() for name in (options.report_focus, *options.report_focus.split(","))}
        ranked.sort(
            key=lambda array: focus.isdisjoint((array.sample, array.array_id, array.subtype, *array.call))
        )
    return ranked[: options.report_details]


def _call(array: Array) -> SubtypeCall:
    return array.subtyping or SubtypeCall("")


def _longest(arrays: Sequence[Array]) -> list[Array]:
    return sorted(arrays, key=lambda array: -array.n_repeats)


def _novel(arrays: Sequence[Array]) -> list[Array]:
    return sorted(arrays, key=lambda array: -(_call(array).closest.edits or 0))


def _uncertain(arrays: Sequence[Array]) -> list[Array]:
    return sorted(arrays, key=lambda array: array.probability or 0)


def _varied(arrays: Sequence[Array]) -> list[Array]:
    """Subtypes take turns, with novel repeats as groups of their own, so that rare finds always get in."""
    taken: Counter[tuple[str | None, bool | None]] = Counter()
    turns = {}
    for array in arrays:
        group = array.subtype, _call(array).is_novel
        turns[array.array_id] = taken[group]
        taken[group] += 1
    return sorted(arrays, key=lambda array: turns[array.array_id])


_RANKINGS: dict[str, Callable[[Sequence[Array]], list[Array]]] = {
    "varied": _varied,
    "first": list,
    "longest": _longest,
    "novel": _novel,
    "uncertain": _uncertain,
}
