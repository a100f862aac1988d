"""The wrappers' and workflows' own tests, on a running Galaxy that has the tools (see docs/galaxy.md)."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

GALAXY = Path(__file__).parents[2] / "galaxy"
TOOLS = [path for path in sorted(GALAXY.glob("*.xml")) if path.read_text().startswith("<tool ")]
WORKFLOWS = sorted(GALAXY.glob("workflows/*.gxwf.yml"))
# Enough to keep two job slots busy. Each planemo polls the server, so more only add load.
AT_ONCE = 3

pytestmark = pytest.mark.skipif(not shutil.which("planemo"), reason="planemo is not on PATH")


def planemo(folder, *arguments):
    command = ["planemo", "--directory", folder / "planemo", *arguments]
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900
    )


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """For each selected file, the future of planemo's output and of its tests' results."""
    if "CRISPRSIFT_GALAXY_URL" not in os.environ:
        pytest.skip("CRISPRSIFT_GALAXY_URL is not set")
    server = ["--engine", "external_galaxy", "--galaxy_url", os.environ["CRISPRSIFT_GALAXY_URL"]]
    key = os.environ["CRISPRSIFT_GALAXY_KEY"]
    server += ["--galaxy_admin_key", key, "--galaxy_user_key", key, "--no_shed_install"]

    def test(path, folder):
        done = planemo(folder, "test", *server, path)
        report = folder / "tool_test_output.json"
        return done, json.loads(report.read_text())["tests"] if report.exists() else []

    selected = [
        item.callspec.params["path"] for item in request.session.items if "outcomes" in item.fixturenames
    ]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield {path: pool.submit(test, path, tmp_path_factory.mktemp("galaxy")) for path in selected}


@pytest.mark.parametrize("path", [*WORKFLOWS, *TOOLS], ids=lambda path: path.name)
def test_passes_on_galaxy(path, outcomes):
    done, tests = outcomes[path].result()

    failed = [test["data"] for test in tests if test["data"]["status"] != "success"]
    assert not failed, json.dumps(failed, indent=1)[:20_000]
    assert done.returncode == 0, done.stdout
    assert len(tests) == max(1, path.read_text().count("<test "))


def test_lint_is_clean(tmp_path):
    # That one check asks the bio.tools registry.
    done = planemo(tmp_path, "lint", "--skip", "BioToolsValid", *TOOLS)

    assert done.returncode == 0, done.stdout
    assert done.stdout.count("Linting tool") == len(TOOLS)
