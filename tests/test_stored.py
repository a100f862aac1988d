"""What users stored with each release still opens whole. The files in stored/ are never rewritten."""

import csv
import io
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_result_folder(release, tool, tmp_path):
    tool("merge_results", release / "results", "-o", tmp_path)
    for stored in (release / "results").glob("*.tsv"):
        for before, after in zip(
            rows(stored.read_text()), rows((tmp_path / stored.name).read_text()), strict=True
        ):
            assert before.items() <= after.items()
    assert "C.diphtheriae" in tool("make_report", release / "results").stdout


def test_trained_models_give_what_they_gave(release, tool):
    arrays = release / "results" / "arrays.tsv"
    valid = tool("rf_validate", arrays, "--validator", release / "validator", "--min-validity", 0).stdout
    classified = tool("classify", "--model", release / "subtype", stdin=valid).stdout
    for before, after in zip(rows((release / "own_models.tsv").read_text()), rows(classified), strict=True):
        assert (after["array_id"], after["best_subtype"]) == (before["array_id"], before["best_subtype"])
        for column in ("validity", "probability"):
            assert float(after[column]) == pytest.approx(float(before[column]), abs=0.002)
