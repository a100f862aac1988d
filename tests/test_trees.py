"""Our tree walker gives what the libraries that trained the trees give."""

import numpy as np
import pytest
import xgboost
from sklearn.ensemble import RandomForestClassifier

from crisprsift.models.trees import Trees

RANDOM = np.random.default_rng(0)
# Whole numbers fall exactly on XGBoost's thresholds.
FEATURES = np.hstack([RANDOM.integers(0, 4, (400, 3)), RANDOM.random((400, 3))]).astype(np.float32)
LABELS = FEATURES[:, 0] + FEATURES[:, 4] + RANDOM.random(400) > 2.2


@pytest.fixture(scope="module")
def forest():
    return RandomForestClassifier(20, random_state=0).fit(FEATURES[:300], LABELS[:300])


def test_forest(forest):
    trees = Trees(Trees.from_forest(forest).weights("f_"), "f_")
    assert trees.predict(FEATURES)[:, 0] == pytest.approx(forest.predict_proba(FEATURES)[:, 1], abs=1e-6)


def test_boosters():
    boosters = [
        xgboost.train(
            {"objective": "binary:logistic", "nthread": 1}, xgboost.DMatrix(FEATURES[:300], labels[:300]), 8
        )
        for labels in (LABELS, FEATURES[:, 1] > 2)
    ]
    margins = [booster.predict(xgboost.DMatrix(FEATURES), output_margin=True) for booster in boosters]
    assert Trees.from_boosters(boosters).predict(FEATURES) == pytest.approx(np.transpose(margins), abs=1e-4)


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("feature", lambda part: np.abs(part)),
        ("feature", lambda part: part[::-1]),
        ("value", lambda part: part[:-1]),
        ("roots", lambda part: part + 1),
        ("outputs", lambda part: part - 1),
    ],
)
def test_malformed_trees_are_refused(forest, part, damage):
    weights = Trees.from_forest(forest).weights()
    with pytest.raises(ValueError):
        Trees(weights | {part: damage(weights[part])})


def test_too_few_features_are_refused(forest):
    with pytest.raises(ValueError, match="need 6 features"):
        Trees.from_forest(forest).predict(FEATURES[:, :4])
