import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def data():
    """The public benchmark data."""
    if "CRISPRSIFT_DATA" not in os.environ:
        pytest.skip("CRISPRSIFT_DATA is not set")
    return Path(os.environ["CRISPRSIFT_DATA"])


@pytest.fixture(scope="session")
def tool():
    """Runs an executable of bin/ and checks its exit code. A failure must be one line, not a traceback."""

    def run(name, *arguments, stdin="", exit_code=0, **settings):
        command = [sys.executable, ROOT / "bin" / name, *map(str, arguments)]
        given = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(command, input=given, capture_output=True, **settings)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == exit_code, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        if exit_code:
            assert len(done.stderr.splitlines()) == 1, done.stderr
        return done

    return run


def pytest_sessionfinish(session):
    """In CI everything that a test needs is installed, so a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which CI doesn't allow.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
