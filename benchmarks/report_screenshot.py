"""Make docs/report.png: the page of Salmonella Typhimurium LT2's first array. Needs the Cas profiles."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from common import ROOT, data_folder, timed

GENOME = "NC_003197"
WIDTH = 1280
SCALE = 1.5
# The picture ends beneath this line of the alignment.
LAST_LINE = 14


def main() -> None:
    [genome] = (data_folder() / "genomes").glob(f"{GENOME}.*")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        timed(["crisprsift", "run", genome, "--cas", "-o", folder])
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000}, device_scale_factor=SCALE)
        page.goto(Path(folder, "report.html").as_uri())
        page.locator(".leads a").first.click()
        page.mouse.move(0, 0)
        line = page.locator(".alignment tbody tr").nth(LAST_LINE - 1).bounding_box()
        shot = page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": line["y"] + line["height"]})
    palette = Image.open(io.BytesIO(shot)).convert("RGB").quantize(method=Image.Quantize.MEDIANCUT)
    palette.save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    main()
