import json
import random
from dataclasses import replace

import numpy as np
import pytest
import xgboost

from crisprsift.cli.main import run_tool
from crisprsift.core.errors import DataError
from crisprsift.core.subtypes import read_label, subtype_of
from crisprsift.models import network_loops
from crisprsift.models.known_repeats import bundled_repeats
from crisprsift.models.network import Network, Strands, class_scores
from crisprsift.models.storage import StoredModel
from crisprsift.models.trees import Trees
from crisprsift.sequence.encoding import encode
from crisprsift.sequence.features import FeatureSet
from crisprsift.steps.classification import Classifier
from crisprsift.subtyping.model import softmax
from crisprsift.subtyping.options import ClassifyOptions
from crisprsift.training import subtype_network
from crisprsift.training.subtype_data import Examples, assign_folds, read_labelled
from crisprsift.training.subtype_trees import Boosting, Design, one_vs_all

# Labels that contradict every public table, so that only learning from ours can give them.
RENAMED = {"I-E": "II-A", "II-A": "VII-Z", "I-F": "I-E"}
QUICK = ["--epochs", "8", "--networks", "1", "--folds", "2"]


@pytest.fixture(scope="module")
def labelled():
    pairs = list(zip(*bundled_repeats(), strict=True))
    rng = random.Random(0)
    return {
        new: rng.sample([repeat for repeat, label in pairs if label == old], 100)
        for old, new in RENAMED.items()
    }


@pytest.fixture(scope="module")
def table(labelled, tmp_path_factory):
    path = tmp_path_factory.mktemp("training") / "table.csv"
    lines = [f"{repeat},{label}\n" for label, repeats in labelled.items() for repeat in repeats[:70]]
    path.write_text("Repeat,Subtype\n" + "".join(lines) + "ACTGGTCATAGCATGCGTACCTAGATCGGTA,type v-k\n")
    return path


def train(table, folder, *arguments):
    assert run_tool("train_model", ["subtype", str(table), "-o", str(folder), *map(str, arguments)]) == 0
    return folder


@pytest.fixture(scope="module")
def model(table):
    return train(table, table.parent / "model", *QUICK, "--threads", 2)


def accuracy(model, labelled):
    classifier = Classifier(ClassifyOptions(model=model))
    calls = (
        (label, call) for label in labelled for call in classifier.classify_repeats(labelled[label][70:])
    )
    return np.mean([call["best_subtype"] == label for label, call in calls])


def test_a_model_learns_its_own_table(model, labelled):
    assert accuracy(model, labelled) > 0.9
    assert StoredModel.load("subtype", model).provenance["too_rare"] == {"V-K": 1}


def test_the_evaluation_is_written(model):
    summary = json.loads((model / "evaluation.json").read_text())
    assert summary["repeats"] == 210
    assert summary["cutoff"] == Classifier(ClassifyOptions(model=model)).caller.cutoff
    confusion = np.loadtxt(model / "confusion.tsv", skiprows=1, usecols=(1, 2, 3))
    assert confusion.sum(axis=1).tolist() == [70] * 3
    assert confusion.trace() / 210 == pytest.approx(summary["accuracy"], abs=1e-4)
    assert len((model / "scores.tsv").read_text().splitlines()) == 4
    assert (model / "importance.tsv").read_text().startswith("subtype\tfeature\tgain\tcover\tfrequency\t")
    assert all((model / name).read_bytes().startswith(b"\x89PNG") for name in ("roc.png", "reliability.png"))


def test_threads_and_row_order_change_nothing(model, table, tmp_path):
    header, *lines = table.read_text().splitlines(keepends=True)
    (tmp_path / "reversed.csv").write_text(header + "".join(reversed(lines)))
    again = train(tmp_path / "reversed.csv", tmp_path / "model", *QUICK, "--threads", 1)
    for name in "weights.npz", "evaluation.json":
        assert (again / name).read_bytes() == (model / name).read_bytes()


def test_the_papers_preset_is_trees_alone(table, labelled, tmp_path):
    folder = train(table, tmp_path / "paper", "--preset", "crisprclassify", "--folds", 2, "--k", 4)
    stored = StoredModel.load("subtype", folder)
    assert (stored.settings["cutoff"], stored.settings["networks"]) == (0.85, 0)
    assert "repeats" not in stored.weights
    assert accuracy(folder, labelled) > 0.8


def test_the_bundled_model_holds_only_the_licensed_repeats():
    weights = StoredModel.load("subtype").weights
    assert weights["repeats"].tobytes().decode().split() == bundled_repeats().repeats


def test_a_model_whose_parts_do_not_fit_is_refused(model, tmp_path):
    stored = StoredModel.load("subtype", model)
    replace(stored, weights={**stored.weights, "network0_table": np.zeros((9, 256), np.int16)}).save(tmp_path)
    with pytest.raises(DataError, match="damaged model"):
        Classifier(ClassifyOptions(model=tmp_path))


def test_no_family_spans_two_folds(table):
    examples = Examples.of(read_labelled(table), 11)
    folds = assign_folds(examples, 5, 0)
    assert len(set(examples.families)) == len(set(zip(examples.families, folds, strict=True))) < len(folds)
    assert set(folds) == set(range(5))


def test_restated_trees_predict_as_xgboost_does(table):
    examples = Examples.of(read_labelled(table), 11).learnable()
    feature_set = FeatureSet(3, canonical_only=True)
    design = Design.of(feature_set, examples.repeats)
    data = design.matrix, examples.classes
    boosters = list(one_vs_all(*data, 3, Boosting(6, 0.3, 10, 10), data))
    expected = [booster.predict(xgboost.DMatrix(design.matrix), output_margin=True) for booster in boosters]
    trees = Trees.from_boosters(list(map(design.on_counts, boosters)))
    assert pytest.approx(np.array(expected), abs=1e-4) == trees.predict(feature_set(examples.repeats)).T


def test_gradients_match_the_slope_of_the_predicted_loss(labelled, monkeypatch):
    monkeypatch.setattr(subtype_network, "DROPOUT", 0)
    rng, design = np.random.default_rng(0), subtype_network._table_design()
    filters, units = subtype_network.FILTERS, subtype_network.HIDDEN_UNITS
    shapes = {
        "table": (design.shape[1], filters),
        "dense": (filters, units),
        "traits": (network_loops.TRAIT_ROWS, units),
        "output": (units, 4),
    }
    weights = {name: rng.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
    encoded, classes = encode(labelled["I-E"][:20]), np.arange(20) % 4

    def loss(weights):
        network = Network.quantised(**weights | {"table": design @ weights["table"]})
        return -np.log(softmax(class_scores([network], encoded))[np.arange(20), classes]).mean()

    gradients = subtype_network._gradients(weights, design, Strands.of(encoded), classes, rng)
    for name, gradient in gradients.items():
        step = 0.02 * gradient / (gradient**2).sum()
        rise = loss(weights | {name: weights[name] + step}) - loss(weights | {name: weights[name] - step})
        assert rise == pytest.approx(0.04, rel=0.25), name


@pytest.mark.parametrize(
    ("text", "subtype"),
    [
        ("Type i\u2013e", "I-E"),
        ("CAS-IV-A1", "IV-A"),
        ("I-F_T", "I-F"),
        ("V-U4", "V-U4"),
        ("I-U", "I-G"),
        ("V-U1", "V-M"),
        ("VI-B2", "VI-B"),
    ],
)
def test_labels(text, subtype):
    assert subtype_of(read_label(text)) == subtype


REPEAT = "GTGTTCCCCGCGCCAGCGGGGATAAACCG"
ONE_FAMILY_EACH = "".join(
    f"{stem}{a}{b}\t{label}\n"
    for stem, label in ((REPEAT, "I-E"), ("A" * 25, "I-B"))
    for a in "ACGT"
    for b in "ACGT"
)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"{REPEAT}\tunassigned\n", "line 2: 'unassigned' is not a subtype"),
        (f"{REPEAT}\t\n", "line 2: the subtype is empty"),
        ("ACGT\tI-E\n", "line 2: 4 nt is too short"),
        (f"{REPEAT}\tI-E\n" * 50, "two subtypes need at least 11 distinct repeats"),
        (ONE_FAMILY_EACH, "form 2 families"),
        ("", "holds no repeats"),
    ],
)
def test_bad_tables_are_refused(tmp_path, capsys, rows, message):
    (tmp_path / "table.tsv").write_text("repeat\tsubtype\n" + rows)
    assert (
        run_tool("train_model", ["subtype", str(tmp_path / "table.tsv"), "-o", str(tmp_path / "model")]) == 1
    )
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()
