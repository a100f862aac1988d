"""How long a report takes to write and to open, and what it adds to `run` on one genome.

The surveys are the benchmark genomes' real results, copied under new sample names. Each copy gets random
spacers, so that neither compression nor the cache of folds gains from the copying.
"""

import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from common import data_folder, print_table, timed
from crisprsift.formats.delimited import Table, TableWriter
from crisprsift.formats.table import ArrayReader, ArrayWriter

SURVEY_SIZES = (1000, 30_000)
REPEATS = 3


def write_survey(real: Path, size: int, folder: Path) -> None:
    folder.mkdir()
    reader, repeats = ArrayReader(real / "arrays.tsv"), Table(real / "repeats.tsv", ["array_id"])
    arrays = list(reader)
    calls: dict[str, list[dict[str, str]]] = {}
    for row in repeats:
        calls.setdefault(row.cells["array_id"], []).append(row.cells)
    draw = random.Random(0).choices
    with open(folder / "arrays.tsv", "w") as array_file, open(folder / "repeats.tsv", "w") as repeat_file:
        array_table, repeat_table = (
            ArrayWriter(array_file, reader.columns),
            TableWriter(repeat_file, repeats.columns),
        )
        for copy, array in islice(((copy, array) for copy in count() for array in arrays), size):
            spacers = tuple("".join(draw("ACGT", k=len(spacer))) for spacer in array.spacers)
            renamed = replace(array, sample=f"{array.sample}.{copy}", spacers=spacers)
            array_table.write(renamed)
            for cells in calls[array.array_id]:
                repeat_table.write(cells | {"sample": renamed.sample, "array_id": renamed.array_id})


def browse(browser: Browser, report: Path) -> list[float]:
    """Seconds until the overview, a sorted table, a search's result and an array's page are painted."""

    def until_painted(page: Page, action, selector: str) -> float:
        start = time.perf_counter()
        action()
        page.wait_for_selector(selector)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - start

    with browser.new_context() as context:
        page = context.new_page()
        return [
            until_painted(page, lambda: page.goto(report.as_uri()), ".ready .leads"),
            until_painted(page, page.locator("th button", has_text="Closest strain").click, "th[aria-sort]"),
            until_painted(page, lambda: page.get_by_role("searchbox").fill("NC_"), ".leads"),
            until_painted(page, page.locator(".leads a").first.click, "#view-array h1"),
        ]


def one_genome_rows(genomes: Path, real: Path, folder: Path) -> Iterator[list[str]]:
    samples = [row.cells for row in Table(real / "samples.tsv", ["sample"]) if row.cells["n_arrays"] != "0"]
    extremes = {
        "nearest 4 Mb": min(samples, key=lambda row: abs(int(row["length"]) - 4e6)),
        "largest": max(samples, key=lambda row: int(row["length"])),
        "most spacers": max(samples, key=lambda row: int(row["n_spacers"])),
    }
    for name, sample in extremes.items():
        run = ["crisprsift", "run", genomes / sample["file"], "-o", folder]
        without, with_report = timed([*run, "--no-report"], REPEATS), timed(run, REPEATS)
        sizes = f"{int(sample['length']) / 1e6:.1f} Mb, {sample['n_spacers']} spacers"
        added = with_report.seconds - without.seconds
        yield [f"{name}: {sample['sample']} ({sizes})", f"{added:.2f} s", report_size(folder)]


def survey_row(browser: Browser, real: Path, size: int, folder: Path) -> list[str]:
    write_survey(real, size, folder)
    writing = timed(["make_report", folder, "-o", folder / "report.html"])
    steps = zip(*(browse(browser, folder / "report.html") for _ in range(REPEATS)), strict=True)
    cost = [f"{writing.seconds:.1f} s", f"{writing.megabytes:.0f} MB", report_size(folder)]
    return [f"{size:,}", *cost, *(f"{min(seconds):.2f} s" for seconds in steps)]


def report_size(folder: Path) -> str:
    return f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB"


def main() -> None:
    genomes = data_folder() / "genomes"
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        real = Path(scratch, "real")
        timed(["crisprsift", "run", genomes, "-o", real, "--no-report"])
        print_table(
            ["genome", "added to `run`", "report"], one_genome_rows(genomes, real, Path(scratch, "one"))
        )
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        print_table(
            ["arrays", "writing", "memory", "report", "opening", "sorting", "searching", "first array"],
            (survey_row(browser, real, size, Path(scratch, str(size))) for size in SURVEY_SIZES),
        )


if __name__ == "__main__":
    main()
