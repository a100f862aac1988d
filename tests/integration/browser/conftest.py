import shutil

import pytest


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no chromium on PATH")
    )
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the page's policy, a dialog or a request that leaves."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("file:", "blob:", "data:", "http://127.0.0.1:")):
            faults.append(request.url)

    def check_message(message):
        # A refusal by the upload server is logged like this, and is the page's to show.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(20_000)
        context.on("request", check_request)
        context.on("console", check_message)
        context.on("weberror", lambda event: faults.append(event.error.stack))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def download(page):
    """Clicks something, and gives the file that is saved."""

    def click(target):
        with page.expect_download() as event:
            target.click()
        return event.value.path()

    return click
