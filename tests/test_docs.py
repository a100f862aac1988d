"""The manual stays true to the product."""

import re

import pytest

import crisprsift
from conftest import ROOT
from crisprsift.cli.main import TOOLS
from crisprsift.core.arrays import Flag
from crisprsift.filtering.rules import RULES
from crisprsift.formats.cells import names
from crisprsift.formats.columns import ADDED_COLUMNS
from crisprsift.results.tables import TABLES

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_the_api_page_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```python\n(.*?)```", page("api.md"), re.DOTALL)
    assert len(blocks) > 3
    exec("\n".join(blocks), {})


def test_every_public_name_loads():
    assert all(getattr(crisprsift, name) for name in crisprsift.__all__)


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        (
            "columns.md",
            [*(name for table in TABLES for name in table.names), *names(ADDED_COLUMNS), *Flag],
        ),
        ("commands.md", TOOLS),
        ("detection.md", RULES),
    ],
)
def test_reference_is_complete(name, terms):
    assert [term for term in terms if f"{term}`" not in page(name)] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-").lower() for title in titles]


def test_the_readme_lists_every_page():
    assert [path.name for path in PAGES[1:] if f"docs/{path.name}" not in PAGES[0].read_text()] == []
