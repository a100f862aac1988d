"""The package as users install it, used outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def wheel(folder):
    """The one that `make wheel` built, or a new one."""
    if not list(ROOT.glob("dist/*.whl")):
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
        )
    return next(iter([*ROOT.glob("dist/*.whl"), *folder.glob("*.whl")]))


def test_the_wheel_has_the_models_without_their_evaluation(tmp_path):
    with zipfile.ZipFile(wheel(tmp_path)) as archive:
        packed = {name for name in archive.namelist() if name.startswith("crisprsift/data/")}

    models = [path.parent.name for path in ROOT.glob("src/crisprsift/data/*/model.json")]
    needed = [f"{model}/{name}" for model in models for name in ("model.json", "weights.npz")]
    needed += ["strains.tsv", "typed_repeats.tsv", "typed_repeats.LICENSE"]
    assert packed == {f"crisprsift/data/{name}" for name in needed}


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_installed_commands_work(source, examples, tmp_path):
    environment = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin" / "pip", "install", "-q", "--no-compile", "-c", ROOT / "requirements.txt"]
    subprocess.run([*pip, source(tmp_path)], check=True)
    script = """
        find_arrays "$1" | filter_arrays | rf_validate | featurize | classify | export_arrays --format spacers > piped
        crisprsift run "$1" -o results
        cmp piped results/spacers.fna
        crisprsift serve --help
        train_model subtype --help
        find_arrays "$1" | rf_validate --preset crf
    """
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script, "-", examples / "C.diphtheriae.fna"],
        env={"PATH": f"{environment / 'bin'}{os.pathsep}{os.defpath}"},
        cwd=tmp_path,
        check=True,
    )
    assert (tmp_path / "piped").read_text().count(">") == 7
    assert "C.diphtheriae" in (tmp_path / "results" / "report.html").read_text()
    assert {path.name for path in (ROOT / "bin").iterdir()} <= {
        path.name for path in (environment / "bin").iterdir()
    }
