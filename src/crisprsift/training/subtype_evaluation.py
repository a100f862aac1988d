"""Scores of a subtype model on held-out families, and the files that show them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support, roc_auc_score, roc_curve

from crisprsift.core.subtypes import FAMILY_RADIUS
from crisprsift.formats.delimited import TableWriter
from crisprsift.subtyping.model import Matrix, probabilities
from crisprsift.training.subtype import Split, calibrate
from crisprsift.training.subtype_data import Integers
from crisprsift.training.subtype_options import SubtypeTrainingOptions

SCORE_COLUMNS = ("subtype", "repeats", "families", "precision", "recall", "f1", "auc", "calls", "calls_right")
_BINS = 10


class Evaluation(NamedTuple):
    """Every held-out repeat, pooled over the folds."""

    subtypes: Sequence[str]
    classes: Integers
    families: Integers
    probabilities: Matrix
    is_called: NDArray[np.bool_]
    is_far: NDArray[np.bool_]
    is_decoy_called: NDArray[np.bool_]

    @classmethod
    def of(cls, splits: Sequence[Split], options: SubtypeTrainingOptions) -> "Evaluation":
        """Each fold is scored with a stack and a cut-off that were fitted on the other folds."""
        parts = []
        for split in splits:
            stack, cutoff = calibrate([other for other in splits if other is not split], options)
            real, false = probabilities(stack, split.evidence), probabilities(stack, split.decoy_evidence)
            is_called, is_decoy_called = (each.max(axis=1).round(3) >= cutoff for each in (real, false))
            held, is_far = split.held_out, split.distance_to_training > FAMILY_RADIUS
            parts.append((held.classes, held.families, real, is_called, is_far, is_decoy_called))
        return cls(splits[0].held_out.subtypes, *map(np.concatenate, zip(*parts, strict=True)))

    @property
    def best(self) -> Integers:
        return self.probabilities.argmax(axis=1)

    def summary(self) -> dict[str, Any]:
        is_right = self.best == self.classes
        confidence, accuracy, counts = self.reliability()
        return {
            "repeats": len(self.classes),
            "accuracy": _mean(is_right),
            "macro_f1": _mean(self._per_subtype()[2]),
            "far_repeats": int(self.is_far.sum()),
            "far_accuracy": _mean(is_right[self.is_far]),
            "called": _mean(self.is_called),
            "calls_right": _mean(is_right[self.is_called]),
            "calibration_error": round(float(np.average(abs(confidence - accuracy), weights=counts)), 4),
            "decoys_called": _mean(self.is_decoy_called),
        }

    def reliability(self) -> tuple[Matrix, Matrix, Integers]:
        """Mean probability, share right and count, in each tenth of the probability that has any repeat."""
        top = self.probabilities.max(axis=1)
        bins = np.minimum((top * _BINS).astype(int), _BINS - 1)
        counts = np.bincount(bins)
        sums = np.bincount(bins, top), np.bincount(bins, self.best == self.classes)
        used = counts > 0
        return sums[0][used] / counts[used], sums[1][used] / counts[used], counts[used]

    def _per_subtype(self) -> tuple[Matrix, ...]:
        labels = range(len(self.subtypes))
        return precision_recall_fscore_support(self.classes, self.best, labels=labels, zero_division=0)

    def score_rows(self) -> Iterator[dict[str, str]]:
        precision, recall, f1, _ = self._per_subtype()
        for each, subtype in enumerate(self.subtypes):
            is_member = self.classes == each
            calls = is_member[self.is_called & (self.best == each)]
            auc = roc_auc_score(is_member, self.probabilities[:, each])
            cells = (
                subtype,
                str(is_member.sum()),
                str(len(np.unique(self.families[is_member]))),
                *(f"{score:.3f}" for score in (precision[each], recall[each], f1[each], auc)),
                str(len(calls)),
                f"{calls.mean():.3f}" if len(calls) else "",
            )
            yield dict(zip(SCORE_COLUMNS, cells, strict=True))

    def write(self, folder: Path, cutoff: float) -> None:
        summary = {"cutoff": cutoff, **self.summary()}
        (folder / "evaluation.json").write_text(json.dumps(summary, indent=1) + "\n", encoding="utf-8")
        write_table(folder / "scores.tsv", SCORE_COLUMNS, self.score_rows())
        columns = ["true_subtype", *self.subtypes]
        confusion = confusion_matrix(self.classes, self.best, labels=range(len(self.subtypes)))
        rows = (
            [subtype, *map(str, counts)] for subtype, counts in zip(self.subtypes, confusion, strict=True)
        )
        write_table(folder / "confusion.tsv", columns, (dict(zip(columns, row, strict=True)) for row in rows))
        self._plot_roc(folder / "roc.png")
        self._plot_reliability(folder / "reliability.png", cutoff)

    def _plot_roc(self, path: Path) -> None:
        from matplotlib.figure import Figure

        columns = min(len(self.subtypes), 6)
        rows = -(-len(self.subtypes) // columns)
        figure = Figure((1.7 * columns + 1, 1.7 * rows + 1), layout="constrained")
        panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
        for panel in panels[len(self.subtypes) :]:
            panel.set_visible(False)
        for each, scores in enumerate(self.score_rows()):
            panels[each].plot(*roc_curve(self.classes == each, self.probabilities[:, each])[:2])
            panels[each].plot([0, 1], [0, 1], ":", color="grey")
            panels[each].set_title(f"{scores['subtype']}, AUC {scores['auc']}", fontsize=10)
        figure.supxlabel("false positive rate, on held-out families")
        figure.supylabel("true positive rate")
        figure.savefig(path, dpi=80, metadata={"Software": None})

    def _plot_reliability(self, path: Path, cutoff: float) -> None:
        from matplotlib.figure import Figure

        figure = Figure((5, 5), layout="constrained")
        axes = figure.subplots()
        confidence, accuracy, counts = self.reliability()
        axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect calibration")
        axes.axvline(cutoff, color="tab:orange", label=f"cut-off {cutoff:g}")
        axes.plot(confidence, accuracy, "o-", label="held-out repeats (and their number)")
        for x, y, count in zip(confidence, accuracy, counts, strict=True):
            axes.annotate(f"{count:,}", (x, y), (-4, 5), textcoords="offset points", ha="right", fontsize=8)
        axes.set(xlabel="probability of the best subtype", ylabel="share right", ylim=(-0.05, 1.07))
        axes.legend(loc="upper left")
        figure.savefig(path, dpi=100, metadata={"Software": None})


def write_table(path: Path, columns: Iterable[str], rows: Iterable[Mapping[str, str]]) -> None:
    with open(path, "w", encoding="utf-8", newline="") as stream:
        writer = TableWriter(stream, columns)
        for row in rows:
            writer.write(row)


def _mean(values: NDArray[Any]) -> float | None:
    return round(float(values.mean()), 4) if len(values) else None
