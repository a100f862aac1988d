"""The upload page, used as a visitor uses it."""

import csv
import zipfile

import pytest

from crisprsift.results.tables import USUAL_FILES
from upload_server import Server, wait_until

expect = pytest.importorskip("playwright.sync_api").expect

REPEATS = ["GTGTTCCCCGCGCCAGCGGGGATAAACCG", "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--max-upload-mb=1") as running:
        yield running


@pytest.fixture(autouse=True)
def opened(page, server):
    page.goto(server.url)


def open_report(page):
    link = page.get_by_role("link", name="Open the report")
    link.wait_for()
    with page.context.expect_page() as event:
        link.click()
    return event.value


def test_chosen_and_dropped_assemblies_give_a_report_and_files(page, download, examples, server):
    with page.expect_file_chooser() as event:
        page.get_by_text("choose them").click()
    event.value.set_files(examples / "A.aeolicus.fna")
    transfer = page.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "<b>dropped.fna"));
            transfer.items.add(new File(["no sequence"], "<i>notes.txt"));
            return transfer;
        }""",
        (examples / "C.diphtheriae.fna").read_text(),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    expect(page.locator("#chosen li")).to_contain_text(["A.aeolicus.fna", "<b>dropped.fna", "<i>notes.txt"])
    page.get_by_text("Advanced settings").click()
    page.get_by_label("Report title").fill("My strains")
    page.get_by_role("button", name="Find arrays").click()
    expect(page.get_by_role("progressbar")).to_be_visible()

    report = open_report(page)
    expect(report.get_by_role("heading", level=1)).to_have_text("My strains")
    report.get_by_role("link", name="diphtheriae_1").click()
    expect(report.get_by_role("region", name="Which subtype?")).to_contain_text("II-C")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("<i>notes.txt: not FASTA")
    assert "<b>dropped\tdiphtheriae_1" in download(page.get_by_role("link", name="arrays.tsv")).read_text()
    archive = zipfile.ZipFile(download(page.get_by_role("link", name="Download all")))
    assert sorted(archive.namelist()) == sorted(USUAL_FILES)
    before = len(server.job_folders())
    page.get_by_role("button", name="Delete these results").click()
    expect(page.get_by_role("button", name="Find arrays")).to_be_visible()
    assert len(server.job_folders()) == before - 1


def test_a_pasted_sequence_needs_no_header(page, examples):
    page.get_by_label("Or paste here").fill((examples / "C.diphtheriae.fna").read_text().partition("\n")[2])
    page.get_by_role("button", name="Find arrays").click()
    expect(open_report(page).locator(".leads")).to_contain_text(["II-C"])


def test_pasted_repeats_are_classified(page):
    page.get_by_role("radio", name="Repeats").check()
    page.get_by_label("Or paste here").fill(f">=first\n{REPEATS[0]}\n>second\n{REPEATS[1]}")
    page.get_by_role("button", name="Classify repeats").click()
    report = open_report(page)
    expect(report.locator(".leads .subtype")).to_have_text(["I-E", "II-A"])
    with report.expect_download() as event:
        report.get_by_role("button", name="Table CSV").click()
    rows = csv.DictReader(event.value.path().read_text().splitlines())
    assert [(row["Name"], row["Repeat"], row["Subtype"]) for row in rows] == [
        ("'=first", REPEATS[0], "I-E"),
        ("second", REPEATS[1], "II-A"),
    ]
    report.get_by_text("second").click()
    expect(report.get_by_role("region", name="Which subtype?")).to_contain_text("called II-A")


def test_bad_input_is_a_message_and_the_form_keeps_its_content(page):
    alert, submit = page.get_by_role("alert"), page.get_by_role("button", name="Find arrays")
    submit.click()
    expect(alert).to_contain_text("Choose a file or paste")
    page.locator("#picker").set_input_files(
        {"name": "big.fna", "mimeType": "text/plain", "buffer": b"A" * 1_100_000}
    )
    submit.click()
    expect(alert).to_contain_text("1.1 MB, over the limit of 1 MB")
    page.get_by_role("button", name="Remove big.fna").click()

    page.get_by_label("Or paste here").fill("Dear colleague")
    page.get_by_text("Advanced settings").click()
    page.get_by_label("Min repeats").fill("few")
    submit.click()
    expect(alert).to_contain_text("must be a whole number, not 'few'")
    page.get_by_label("Min repeats").fill("")
    submit.click()
    expect(alert).to_contain_text("pasted: not FASTA", timeout=30_000)
    expect(page.get_by_label("Or paste here")).to_have_value("Dear colleague")
    page.get_by_label("Also type").check()
    submit.click()
    expect(alert).to_contain_text("download_cas_profiles", timeout=30_000)


def test_cancelling_removes_the_job(page, server, examples):
    before = set(server.job_folders())
    page.locator("#picker").set_input_files(examples / "A.aeolicus.fna")
    # Holding back the job's status keeps it on show, however fast it runs.
    page.route(lambda url: "/jobs/" in url, lambda route: route.request.method == "GET" or route.continue_())
    page.get_by_role("button", name="Find arrays").click()
    page.wait_for_url("**/#*")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#chosen")).to_contain_text("A.aeolicus.fna")
    expect(page.locator("#form")).to_be_visible()
    wait_until(lambda: set(server.job_folders()) == before)


def test_a_preset_shows_its_values_and_the_form_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_text("Advanced settings").click()
    page.get_by_label("Preset").select_option("crf")
    expect(page.get_by_label("Seed length")).to_have_attribute("placeholder", "5")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
