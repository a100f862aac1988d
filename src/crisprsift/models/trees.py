"""Prediction from trees that scikit-learn or XGBoost trained, without importing either.

Those imports take longer than the whole analysis of a genome, and Treelite's a third as long.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

Integers: Any = cython.typedef(cython.const[cython.int][::1])
Floats: Any = cython.typedef(cython.const[cython.float][::1])
Features: Any = cython.typedef(cython.const[cython.float][:, ::1])
Totals: Any = cython.typedef(cython.double[:, ::1])

_PARTS = {"roots": "int32", "outputs": "int32", "feature": "int32", "value": "float32"}


class Trees:
    """Trees as flat arrays, each tree's nodes in breadth-first order from its place in `roots`.

    A row goes to a node's first child if its `feature` is at most `value`, else to the second.
    A leaf has feature -1 and adds its `value` to the tree's output.
    """

    def __init__(self, weights: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
        self.parts = {
            name: np.ascontiguousarray(weights[prefix + name], kind) for name, kind in _PARTS.items()
        }
        roots, outputs, feature, value = self.parts.values()
        is_split = feature >= 0
        # Before a split's children come each tree's root so far, and two children for each earlier split.
        trees_so_far = np.repeat(np.arange(1, len(roots) + 1), np.diff(roots, append=len(feature)))
        self._left = (trees_so_far + 2 * (np.cumsum(is_split) - 1)).astype(np.int32)
        splits = np.flatnonzero(is_split)
        if not (
            len(roots) == len(outputs)
            and len(feature) == len(value) == len(roots) + 2 * len(splits)
            and np.all((roots < len(feature)) & (outputs >= 0))
            and np.all(self._left[splits] > splits)
        ):
            raise ValueError("its trees are malformed")
        self.n_outputs = int(outputs.max()) + 1
        self.n_features = int(feature.max()) + 1

    def weights(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        feature = self.parts["feature"].astype(np.min_scalar_type(-self.n_features))
        return {prefix + name: part for name, part in (self.parts | {"feature": feature}).items()}

    def predict(self, features: NDArray[Any]) -> NDArray[np.float64]:
        """For each row and output, the sum of the leaves reached. Features may not be NaN."""
        if features.shape[1] < self.n_features:
            raise ValueError(f"the trees need {self.n_features} features, not {features.shape[1]}")
        totals = np.zeros((len(features), self.n_outputs))
        _add_leaves(np.ascontiguousarray(features, np.float32), totals, self._left, *self.parts.values())
        return totals

    @staticmethod
    def from_forest(forest: Any) -> "Trees":
        """A binary scikit-learn random forest. The one output is its probability of the second class."""
        trees: list[tuple[Any, ...]] = []
        for estimator in forest.estimators_:
            tree = estimator.tree_
            share = tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1) / len(forest.estimators_)
            limit = tree.threshold.astype(np.float32)
            limit = np.where(limit > tree.threshold, _just_below(limit), limit)
            trees.append((0, tree.children_left, tree.children_right, tree.feature, limit, share))
        return _flatten(trees)

    @staticmethod
    def from_boosters(boosters: Sequence[Any]) -> "Trees":
        """XGBoost `binary:logistic` boosters trained on dense features. Output i is booster i's margin."""
        trees: list[tuple[Any, ...]] = []
        for output, booster in enumerate(boosters):
            learner = json.loads(booster.save_raw("json"))["learner"]
            prior = float(learner["learner_model_param"]["base_score"].strip("[]"))
            trees.append((output, [-1], [-1], [-1], [0.0], [np.log(prior / (1 - prior))]))
            for tree in learner["gradient_booster"]["model"]["trees"]:
                values = np.array(tree["split_conditions"], np.float32)
                children = tree["left_children"], tree["right_children"]
                trees.append((output, *children, tree["split_indices"], _just_below(values), values))
        return _flatten(trees)


def _just_below(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.nextafter(values, np.float32(-np.inf))


def _flatten(trees: Sequence[tuple[Any, ...]]) -> Trees:
    parts: dict[str, list[Any]] = {name: [] for name in _PARTS}
    for output, left, right, feature, limit, leaf in trees:
        parts["roots"].append(len(parts["feature"]))
        parts["outputs"].append(output)
        breadth_first = [0]
        for node in breadth_first:
            is_leaf = left[node] < 0
            parts["feature"].append(-1 if is_leaf else feature[node])
            parts["value"].append(leaf[node] if is_leaf else limit[node])
            if not is_leaf:
                breadth_first += left[node], right[node]
    return Trees({name: np.array(part) for name, part in parts.items()})


def _add_leaves(
    features: Features,
    totals: Totals,
    left: Integers,
    roots: Integers,
    outputs: Integers,
    feature: Integers,
    value: Floats,
) -> None:
    """Walk every tree for every row, a few rows at a time so that both stay in the cache."""
    first: cython.Py_ssize_t
    row: cython.Py_ssize_t
    tree: cython.Py_ssize_t
    node: cython.int
    with cython.nogil:
        for first in range(0, features.shape[0], 64):
            for tree in range(roots.shape[0]):
                for row in range(first, min(first + 64, features.shape[0])):
                    node = roots[tree]
                    while feature[node] >= 0:
                        node = left[node] + (features[row, feature[node]] > value[node])
                    totals[row, outputs[tree]] += value[node]
