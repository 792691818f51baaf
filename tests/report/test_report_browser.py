"""The pages in a real browser, at the width of a phone."""

import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PHONE = {"width": 390, "height": 800}

# Text that leaves its picture, or lies on other text.
MISPLACED_TEXT = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll("text")]
        .map(text => [text.textContent, text.getBoundingClientRect()]);
    const shared = (a, b, start, end) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]);
    const sticksOut = box => shared(box, frame, "left", "right") < box.width - 2
        || shared(box, frame, "top", "bottom") < box.height - 2;
    const collide = (a, b) => shared(a, b, "left", "right") > 2 && shared(a, b, "top", "bottom") > 3;
    return boxes
        .filter(([, box], i) => sticksOut(box) || boxes.slice(0, i).some(([, other]) => collide(box, other)))
        .map(([text]) => `${svg.ariaLabel}: ${text}`);
})"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium or Chrome is on PATH, so the reports were not opened in a browser.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport=PHONE, offline=True)


def opened(tab, file):
    """What the page logged, threw or asked for, besides itself."""
    events = []

    def record(event):
        events.append(getattr(event, "url", None) or str(event))

    for kind in ("console", "pageerror", "request"):
        tab.on(kind, record)
    tab.goto(file.as_uri())
    for kind in ("console", "pageerror", "request"):
        tab.remove_listener(kind, record)
    return [event for event in events if event != file.as_uri()]


def test_a_page_is_quiet_offline_and_fits_a_phone(tab, any_result, tmp_path):
    assert opened(tab, any_result.save_report(tmp_path / "page.html")) == []
    assert tab.inner_text("h1") == any_result.describe().headline
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert tab.evaluate(MISPLACED_TEXT) == []


def test_names_show_as_typed(tab, result_named, tmp_path):
    opened(tab, result_named("odd names").save_report(tmp_path / "page.html"))
    typed = {"<script>", "$x^$", "_first", "=1+1", "骰子 🎲"}
    assert typed <= set(tab.locator("td").all_inner_texts())
    assert typed <= {text.strip() for text in tab.locator("svg text").all_text_contents()}
    assert tab.locator("script").count() == 0
