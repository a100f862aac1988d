"""The report, used as a reader uses it."""

# ruff: noqa: RUF001  (the page writes ranges with an en dash, and strands with a minus sign)

import csv
import re
from collections import Counter
from dataclasses import replace
from math import log2
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from crisprsift.formats.paper_csv import PAPER_COLUMNS
from crisprsift.formats.table import ARRAY_COLUMNS, array_cells
from crisprsift.sequence.dna import reverse_complement
from crisprsift.sequence.folding import fold
from made_up_result import (
    ARRAYS,
    CONTIGS,
    FORMULA,
    MARKUP,
    MINUS,
    NOVEL,
    PLUS,
    REPEAT,
    VARIANT,
    call,
    dna,
    placed,
    write_result,
    write_table,
)  # fmt: skip
from planting import annotated, bare

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def result(tool, tmp_path_factory):
    folder = write_result(tmp_path_factory.mktemp("result"))
    tool("make_report", folder, "--fasta", folder / "alpha.fna", "-o", folder / "report.html")
    return folder


@pytest.fixture
def visit(page, result):
    def go(view="overview", report=result / "report.html", **parameters):
        page.goto(f"{report.as_uri()}#{view}?{urlencode(parameters)}")
        expect(page.locator(f".ready #view-{view}")).to_be_visible()

    return go


@pytest.fixture
def report_of(tool, tmp_path):
    def make(rows, *flags, columns=ARRAY_COLUMNS):
        tool(
            "make_report",
            write_table(tmp_path / "table.tsv", rows, columns),
            *flags,
            "-o",
            tmp_path / "own.html",
        )
        return tmp_path / "own.html"

    return make


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def column(page, heading, title="Arrays"):
    at = card(page, title).locator("th").all_text_contents().index(heading)
    return card(page, title).locator(f"tbody td:nth-child({at + 1})")


def test_overview(page, visit):
    visit()
    expect(page.locator("#view-overview .tiles li")).to_have_text(
        [
            "4 samples",
            "3 arrays",
            "18 spacers",
            "2 confident subtypes",
            "1 with a novel repeat",
            "1 candidate rejected",
        ]
    )
    expect(card(page, "Loci by subtype").locator("title")).to_have_text(
        ["I-E: 2 confident, 0 below the cut-off", "II-C: 0 confident, 1 below the cut-off"]
    )
    expect(card(page, "Subtypes by sample").locator("g title")).to_have_text(
        ["alpha: 2 I-E arrays", f"{MARKUP}: 1 unassigned array"]
    )
    expect(column(page, "Repeat", "Novel repeats")).to_have_text([NOVEL.consensus])
    expect(column(page, "Subtype")).to_have_text(["I-E", "I-E", "unassigned novel likeliest II-C"])
    expect(page.locator("td mark.forward")).to_have_text(["TCCCC"])
    expect(page.locator("td mark.reverse")).to_have_text(["GGGGA"])


def test_sort_search_and_filter(page, visit):
    visit()
    copies = column(page, "Copies")
    for order in (["3", "6", "12"], ["12", "6", "3"]):
        button(page, "Copies").click()
        expect(copies).to_have_text(order)
    search = page.get_by_role("searchbox")
    for query, found in (
        ("COLI alpha", ["6"]),
        (REPEAT, ["6", "3"]),
        ("<img", ["12"]),
        ("i-c", []),
        ("ii-c", ["12"]),
    ):
        search.fill(query)
        expect(copies).to_have_text(found)
    card(page, "Loci by subtype").locator("g").first.click()
    expect(copies).to_have_text(["6", "3"])
    page.get_by_label("Probability ≥").fill("0.95")
    expect(copies).to_have_text(["6"])
    card(page, "Subtypes by sample").locator("g").last.click()
    expect(copies).to_have_text(["12"])
    page.get_by_role("button", name="Show all samples").click()
    page.get_by_label("Confidence").select_option("confident")
    expect(copies).to_have_text(["6", "3"])
    page.get_by_role("checkbox", name="Novel").check()
    expect(copies).to_have_count(0)


def test_a_row_leads_to_its_array_and_back(page, visit):
    visit()
    page.get_by_role("searchbox").fill("<img")
    column(page, "Copies").click()
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text(f"{MARKUP}: 501–{NOVEL.end:,}")
    link = page.url
    page.go_back()
    expect(column(page, "Copies")).to_have_text(["12"])
    page.goto("about:blank")
    page.goto(link)
    expect(heading).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    visit("array", id="no such id")
    expect(heading).to_have_text("No such array")


def test_table_downloads_are_the_exports_of_the_rows_shown(page, visit, download, tool, result):
    visit()
    for name, flags in (
        ("Table CSV", ["csv", "--per-repeat", result / "repeats.tsv"]),
        ("Spacers FASTA", ["spacers"]),
        ("Arrays FASTA", ["arrays"]),
    ):
        exported = tool("export_arrays", result / "arrays.tsv", "--format", *flags).stdout
        assert download(button(page, name)).read_text() == exported
    page.get_by_role("searchbox").fill(FORMULA)
    header, *rows = csv.reader(download(button(page, "Table CSV")).read_text().splitlines())
    assert tuple(header) == PAPER_COLUMNS
    assert [row[1] for row in rows] == ["'" + FORMULA] * 2


def test_an_arrays_figure_alignment_and_evidence(page, visit):
    visit("array", id=PLUS.array_id)
    figure = card(page, "Architecture")
    for text in (
        "cas3",
        "transcription, + strand",
        "=2",
        "Degenerate",
        "Duplicated spacer",
        "Variant repeat",
    ):
        expect(figure.get_by_text(text, exact=True)).to_be_visible()
    expect(card(page, "Which strand?")).to_contain_text(
        "+ strand, with a probability of 0.998, going by a repeat whose direction is verified and the array's ends"
    )
    expect(page.locator(".alignment mark")).to_have_text(["T", "TGGC"])
    expect(page.locator(".alignment .tag")).to_have_text(
        ["one of 2 copies", "same as spacer 2", "degenerate"]
    )
    expect(card(page, "Is it a CRISPR array?")).to_contain_text("The spacers are not.")
    expect(card(page, "Which subtype?")).to_contain_text("called I-E, with a probability of 0.999")
    expect(card(page, "What do the cas genes say?")).to_contain_text("belong to I-E. That agrees")
    expect(column(page, "Subtype", "Each distinct repeat")).to_have_text(["I-E", "I-F", "I-E"])


def test_the_logos_letters_are_as_high_as_their_information(page, visit):
    visit("array", id=PLUS.array_id)
    stacks = card(page, "Repeat logo").locator("g")
    expect(stacks).to_have_count(len(REPEAT))
    for position in (0, 13):
        shares = [n / 6 for n in Counter(repeat[position] for repeat in PLUS.repeats).values()]
        bits = 2 + sum(share * log2(share) for share in shares)
        full = stacks.first.locator("path").bounding_box()["height"]
        heights = [letter.bounding_box()["height"] for letter in stacks.nth(position).locator("path").all()]
        assert heights == pytest.approx([full * share * bits / 2 for share in sorted(shares)], rel=0.02)


def test_a_minus_strand_array_reads_as_it_is_transcribed(page, visit, download):
    visit("array", id=MINUS.array_id)
    first, second = map(reverse_complement, reversed(MINUS.spacers))
    expect(page.locator(".alignment button")).to_have_text([REPEAT, REPEAT, first, REPEAT, second, VARIANT])
    assert download(button(page, "Spacers FASTA")).read_text().splitlines()[1::2] == [first, second]
    assert download(button(page, "Array FASTA")).read_text().splitlines()[1] == reverse_complement(
        MINUS.sequence
    )
    spacers = [card(page, "Architecture").locator("g", has_text=f"Spacer {n},") for n in (1, 2)]
    assert spacers[0].bounding_box()["x"] > spacers[1].bounding_box()["x"]
    spacers[1].click()
    expect(card(page, "Structure").locator("pre")).to_contain_text(second.replace("T", "U"))


def test_any_repeat_or_spacer_folds_on_a_click(page, visit):
    visit("array", id=PLUS.array_id)
    structure = card(page, "Structure")

    def shows(sequence):
        brackets = fold(sequence).dot_bracket
        expect(structure.locator("pre")).to_have_text(f"{sequence.replace('T', 'U')}\n{brackets}")
        expect(structure.locator("svg line")).to_have_count(brackets.count("("))

    for part, target in zip(PLUS.parts(), page.locator(".alignment button").all()[1:], strict=True):
        target.click()
        shows(part.sequence)
    button(page, "Other strand").click()
    shows(reverse_complement(PLUS.repeats[-1]))


@pytest.mark.parametrize(("view", "n_figures"), [("overview", 2), ("array", 3)])
def test_figures_save_as_svg_files_that_stand_alone(page, visit, download, view, n_figures):
    visit(view, id=NOVEL.array_id)
    expect(button(page, "Save SVG")).to_have_count(n_figures)
    for save in button(page, "Save SVG").all():
        text = download(save).read_text()
        picture = ElementTree.fromstring(text)
        assert picture.tag == "{http://www.w3.org/2000/svg}svg"
        assert picture.findall(".//{*}text")
        assert not re.search("NaN|undefined|Infinity|class=|<img", text)


def test_the_viewer_shows_the_contig_with_its_array_marked(page, visit):
    visit("array", id=PLUS.array_id)
    page.get_by_role("link", name="View sequence").click()
    expect(page.locator("#view-sequence .pager")).to_contain_text("chromosome: 151–")
    page.get_by_label("Go to position").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#view-sequence .pager")).to_contain_text("chromosome: 1–")
    assert (
        re.sub("[^ACGT]", "", "".join(page.locator(".letters > div").all_text_contents()))
        == CONTIGS["chromosome"]
    )
    assert "".join(page.locator(".letters .in-repeat").all_text_contents()) == "".join(PLUS.repeats)


def test_any_of_thousands_of_contigs_is_reached_by_name(page, visit, report_of, tmp_path):
    fasta = tmp_path / "alpha.fna"
    contigs = {f"k{n}": "ACGT" * 5 for n in range(20_000)} | CONTIGS
    fasta.write_text("".join(f">{name}\n{bases}\n" for name, bases in contigs.items()))
    visit("sequence", report_of([array_cells(PLUS)], "--fasta", fasta))
    expect(page.get_by_label("Contig", exact=True).locator("option")).to_have_count(501)
    page.get_by_label("Go to position or contig").fill("plasmid")
    page.keyboard.press("Enter")
    expect(page.locator(".letters")).to_contain_text(CONTIGS["plasmid"])


@pytest.mark.parametrize(
    ("motif", "pattern"),
    [("gaattc", "GAATTC"), ("AAA", "AAA"), ("GCGYBAGC", "GCG[CT][CGT]AGC"), ("GRUCC", "G[AGR]TCC")],
)
def test_motif_search_finds_overlapping_hits_on_both_strands_of_all_contigs(page, visit, motif, pattern):
    visit("sequence")
    page.get_by_label("Motif").fill(motif)
    strands = (CONTIGS.values(), map(reverse_complement, CONTIGS.values()))
    forward, reverse = (len(re.findall(f"(?={pattern})", " ".join(contigs))) for contigs in strands)
    expect(page.get_by_role("status")).to_contain_text(f": {forward} forward, {reverse} reverse.")
    current = page.locator(".hit-current")
    for _ in range(3):
        button(page, "Previous hit").click()
        hit = "".join(current.all_text_contents())
        assert re.fullmatch(pattern, hit) or re.fullmatch(pattern, reverse_complement(hit))


def test_without_its_assembly_a_sample_has_arrays_with_flanks(page, visit):
    visit("sequence", sample=MARKUP)
    expect(page.locator("#view-sequence .pager")).to_contain_text(f"401–{NOVEL.end + 100:,}")
    page.get_by_label("Motif").fill(reverse_complement(NOVEL.right_flank[:20]))
    expect(page.get_by_role("status")).to_contain_text(f"at {NOVEL.end + 1:,}–{NOVEL.end + 20:,}, − strand")
    page.get_by_label("Motif").fill("AC(")
    expect(page.get_by_role("status")).to_contain_text("( isn't an IUPAC code")


def test_rejected_candidates_failed_samples_and_parameters(page, visit):
    visit()
    expect(page.locator(".notice.error")).to_contain_text("broken.fna, line 2: not DNA")
    for tab, texts in (
        ("Rejected", ["alike spacers", MARKUP]),
        ("Samples", ["failed", "not DNA", "without"]),
        ("About this run", ["2.7.0", MARKUP]),
    ):
        page.get_by_role("navigation").get_by_role("link", name=tab).click()
        for text in texts:
            expect(page.locator(".view:visible")).to_contain_text(text)


def test_the_keyboard_reaches_an_array_and_its_structures(page, visit):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    visit()
    tab_to("td a")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("chromosome: 501–834")
    tab_to(".alignment button")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(card(page, "Structure")).to_contain_text("Spacer 2,")


@pytest.mark.parametrize("view", ["overview", "array", "sequence", "rejected", "samples", "about"])
@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", 700)])
def test_nothing_overflows_a_phone_or_a_sheet_of_paper(page, visit, view, media, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(media=media)
    visit(view, id=PLUS.array_id)
    expect(page.locator(".card:visible").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_one_sample_has_a_map_that_leads_to_its_arrays(page, visit, report_of, result):
    visit(report=report_of(map(array_cells, [PLUS, MINUS]), "--fasta", result / "alpha.fna"))
    contigs = card(page, "Arrays by contig")
    expect(contigs).to_contain_text(f"{len(CONTIGS['chromosome']):,} nt")
    contigs.locator("circle").last.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(FORMULA)


def test_no_arrays_is_a_proper_page(page, visit, report_of):
    visit(report=report_of([]))
    expect(page.get_by_role("heading", name="No CRISPR arrays found")).to_be_visible()


def test_without_scripts_the_page_says_so_and_lists_the_arrays(browser, result):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((result / "report.html").as_uri())
        expect(page.get_by_text("HTML allowlist")).to_be_visible()
        expect(page.locator("td:first-child")).to_have_text([array.array_id for array in ARRAYS])


@pytest.mark.parametrize(
    "array",
    [
        bare(PLUS),
        replace(PLUS, repeats=(), spacers=(), left_flank="", right_flank=""),
        annotated(replace(bare(PLUS), repeats=(), spacers=(), n_repeats=0), subtype="unassigned"),
        replace(PLUS, repeats=(REPEAT,), spacers=(), n_repeats=1, end=529),
    ],
    ids=["unclassified", "imported", "bare", "one repeat"],
)
def test_absent_columns_leave_no_holes(page, visit, report_of, array):
    report = report_of([array_cells(array)])
    for view in ("overview", "array", "sequence", "samples"):
        visit(view, report, id=array.array_id)
        shown = page.locator(f"#view-{view} .content")
        expect(shown).to_contain_text(re.compile("alpha|chromosome|no sequence"))
        assert not re.search("undefined|null|NaN|false|Infinity", shown.inner_html().replace('="false"', ""))


def test_many_arrays_page_and_those_without_detail_say_so(page, visit, download, report_of):
    arrays = [
        placed(f"s{n}", "contig", [REPEAT] * 3, [dna(32), dna(32)], **call("I-E", 0.9))[0] for n in range(60)
    ]
    report = report_of(map(array_cells, arrays), "--report-details", 2)
    visit(report=report)
    button(card(page, "Arrays"), "Next").click()
    expect(column(page, "Sample")).to_have_text([f"s{n}" for n in range(25, 50)])
    assert download(button(page, "Table CSV")).read_text().count("\n") == 61
    expect(card(page, "Arrays")).to_contain_text("FASTA covers 2 of these 60 arrays")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(column(page, "Sample")).to_have_count(60)
    visit("array", report, id=arrays[-1].array_id)
    expect(page.locator("#view-array")).to_contain_text("beyond the report's limit of detail")
    expect(card(page, "Which subtype?")).to_contain_text("I-E")
