"""Systems and calls in the report."""

import pytest

from crisprsift.formats.systems import SYSTEM
from crisprsift.formats.table import array_cells
from made_up_genes import I_C, III_B, genes, systems
from made_up_result import MARKUP, NOVEL, PLUS, write_table

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def report(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("systems")
    found = [
        *systems(genes(f"{I_C} {III_B}", start=2301), sample=MARKUP, contig=MARKUP),
        *systems(genes("cas1 cas2"), sample="no arrays"),
    ]
    arrays = [array_cells(NOVEL), array_cells(PLUS) | {"sample": MARKUP}]
    table = write_table(folder / "classified.tsv", arrays)
    write_table(folder / "systems.tsv", map(SYSTEM.cells, found))
    tool("cas_benchmark", table, "--systems", folder / "systems.tsv", "-o", folder / "arrays.tsv")
    tool("make_report", folder, "-o", folder / "report.html")
    return (folder / "report.html").as_uri()


def test_from_the_table_to_an_arrays_call_and_its_system(page, report):
    page.goto(report)
    row = page.get_by_role("region", name="Arrays", exact=True).locator("tbody tr").first
    expect(row).to_contain_text("I-C, III-B")
    expect(row).to_contain_text("genes nearby")
    row.get_by_role("link").click()
    call = page.get_by_role("region", name="What is the call?")
    expect(call).to_contain_text("It is called I-C, III-B, going by the genes nearby.")
    expect(page.get_by_role("region", name="Which subtype?")).to_contain_text("unassigned")
    call.get_by_role("link").last.click()
    system = page.get_by_role("region", name="III-B on")
    expect(system).to_contain_text("cmr1, cmr6, cas1, cas2")
    expect(system.locator("svg")).to_contain_text("cas10")
    expect(system.get_by_role("link")).to_have_count(1)
    expect(page.get_by_role("region", name="Orphan arrays")).to_contain_text("chromosome")


def test_a_sample_without_arrays_shows_its_genes(page, report):
    page.goto(f"{report}#systems")
    page.locator("#view-systems").get_by_label("Sample").select_option("no arrays")
    expect(page.get_by_role("region", name="untyped on c")).to_contain_text(
        "Interference absent, adaptation complete"
    )
