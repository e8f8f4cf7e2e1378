"""How long a site's pages take to open and to answer in Chromium: `python benchmarks/pages.py SITE`."""

import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright, sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
REPEATS = 3
PAGES = (
    "index",
    "table",
    "compare",
    "cost",
    "benchmarks",
    "progress",
    "forecast",
    "expected",
    "gap",
    "correlations",
    "changes",
    "method",
)
_SETTLED = "!document.querySelector('[aria-busy=true]')"
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def launch(playwright: Playwright) -> Browser:
    if not (chromium := find_chromium()):
        raise FileNotFoundError("There is no Chromium on PATH.")
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


def settle(page: Page) -> None:
    """Wait until the page's scripts have drawn all that they were asked for."""
    page.wait_for_function(_SETTLED)


def _seconds(page: Page, action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    settle(page)
    page.evaluate(_PAINTED)
    return time.perf_counter() - start


def _kinds(site: Path) -> dict[str, Path]:
    """Of the kinds that have many pages, the largest."""
    pages = {"leaderboard" if name == "index" else name: site / f"{name}.html" for name in PAGES}
    for kind in ("variant", "model", "benchmark"):
        pages[kind] = max((site / f"{kind}s").iterdir(), key=lambda path: path.stat().st_size)
    return pages


def _open(browser: Browser, path: Path) -> float:
    with browser.new_page() as page:
        return _seconds(page, lambda: page.goto(path.as_uri()))


def _use_leaderboard(browser: Browser, site: Path) -> dict[str, float]:
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        settle(page)
        page.click("#filters summary")
        times = {"switch leaderboard": _seconds(page, lambda: page.select_option("[name=unit]", "variants"))}
        times["filter leaderboard"] = _seconds(page, lambda: page.fill("[name=q]", "a"))
        page.select_option("[name=board]", "custom")
        *others, last = page.locator("[name=set]").all()[:6]
        for box in others:
            box.check()
        settle(page)
        return times | {"fit custom set": _seconds(page, lambda: last.dispatch_event("click"))}


def time_pages(site: Path) -> dict[str, float]:
    """Median seconds until painted, from files and with nothing cached."""
    site, runs = site.resolve(), []
    with sync_playwright() as playwright, launch(playwright) as browser:
        for _ in range(REPEATS):
            opened = {f"open {kind}": _open(browser, path) for kind, path in _kinds(site).items()}
            runs.append(opened | _use_leaderboard(browser, site))
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


if __name__ == "__main__":
    for name, seconds in time_pages(Path(sys.argv[1])).items():
        print(f"{name:<22}{seconds:6.2f} s")
