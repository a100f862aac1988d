"""Score the calls made from repeats against those made from genes."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from crisprsift.cas.evidence import MULTIPLE
from crisprsift.core.findings import SubtypeCall
from crisprsift.core.subtypes import FAMILY_RADIUS, UNASSIGNED, subtype_of

METRIC_COLUMNS = (
    "section", "calls", "subtype", "called", "precision", "recall", "f1", "support", "count", "share",
)  # fmt: skip
CALL_SETS = ("all", "confident", "novel", "confident_novel")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: int


class Metrics:
    """Counts arrays, so its size doesn't depend on theirs."""

    def __init__(self) -> None:
        self.confusion: dict[str, Counter[tuple[str, str]]] = {calls: Counter() for calls in CALL_SETS}
        self.coverage: Counter[str] = Counter()

    def add(self, truth: str, subtyping: SubtypeCall | None) -> None:
        """`truth` is the subtype of an array's cas genes."""
        subtyping = subtyping or SubtypeCall("")
        call = subtyping.subtype
        is_confident = call not in ("", UNASSIGNED)
        is_typed = truth not in ("", MULTIPLE)
        self.coverage.update(
            total=1,
            typed_by_genes=is_typed,
            typed_by_repeat=is_confident,
            typed_by_both=is_typed and is_confident,
            typed_by_either=is_typed or is_confident,
            left_out_no_signature=not truth,
            left_out_multiple=truth == MULTIPLE,
        )
        best = subtyping.best_subtype or call
        if is_typed and best:
            is_novel = (subtyping.closest.edits or 0) > FAMILY_RADIUS
            members = (True, is_confident, is_novel, is_confident and is_novel)
            for calls, is_member in zip(CALL_SETS, members, strict=True):
                if is_member:
                    self.confusion[calls][truth, subtype_of(best)] += 1

    def scores(self, calls: str) -> dict[str, Score]:
        """By subtype, then `overall` (weighted by support), `macro` (unweighted) and `micro` (accuracy)."""
        pairs = self.confusion[calls]
        if not pairs:
            return {}
        scores = {}
        for subtype in sorted({name for pair in pairs for name in pair} - {UNASSIGNED}):
            support = sum(count for (truth, _), count in pairs.items() if truth == subtype)
            called = sum(count for (_, call), count in pairs.items() if call == subtype)
            scores[subtype] = _score(pairs[subtype, subtype], called, support)
        supported = [score for score in scores.values() if score.support]
        right = sum(count for (truth, call), count in pairs.items() if truth == call)
        return scores | {
            "overall": _mean(supported, [score.support for score in supported]),
            "macro": _mean(supported, [1] * len(supported)),
            "micro": _score(right, pairs.total(), pairs.total()),
        }

    def rows(self) -> Iterator[dict[str, str]]:
        for calls in CALL_SETS:
            for subtype, (precision, recall, f1, support) in self.scores(calls).items():
                ratios = {"precision": f"{precision:.3f}", "recall": f"{recall:.3f}", "f1": f"{f1:.3f}"}
                yield {
                    "section": "score",
                    "calls": calls,
                    "subtype": subtype,
                    "support": str(support),
                } | ratios
        for calls in CALL_SETS:
            for (truth, call), count in sorted(self.confusion[calls].items()):
                cell = {"subtype": truth, "called": call, "count": str(count)}
                yield {"section": "confusion", "calls": calls} | cell
        for name, count in self.coverage.items():
            share = f"{count / self.coverage['total']:.3f}"
            yield {"section": "coverage", "calls": name, "count": str(int(count)), "share": share}


def _score(right: int, called: int, support: int) -> Score:
    return Score(right / max(called, 1), right / max(support, 1), 2 * right / (called + support), support)


def _mean(scores: list[Score], weights: list[int]) -> Score:
    precisions, recalls, f1s, supports = zip(*scores, strict=True)
    return Score(fmean(precisions, weights), fmean(recalls, weights), fmean(f1s, weights), sum(supports))
