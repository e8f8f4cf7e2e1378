"""Writing the whole site."""

import gc
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import resources
from itertools import chain
from pathlib import Path

from benchstitch.api.snapshot import Snapshot
from benchstitch.charts.bundle import vega_bundle
from benchstitch.charts.style import LAB_COLOURS, THEMES
from benchstitch.progress import SILENT, Progress
from benchstitch.site.context import Site
from benchstitch.site.folder import File, replace_site
from benchstitch.site.pages.benchmarks import benchmark_pages
from benchstitch.site.pages.changes import changes_page
from benchstitch.site.pages.compare import compare_page
from benchstitch.site.pages.expected import expected_grid, expected_page
from benchstitch.site.pages.leaderboard import leaderboard
from benchstitch.site.pages.method import method_page
from benchstitch.site.pages.questions import question_pages
from benchstitch.site.pages.scored import ScoredPages

ALLOCATIONS_PER_COLLECTION = 100_000


def _assets(site: Site, bundle: Future[str]) -> Iterator[File]:
    for asset in (resources.files(__package__) / "assets").iterdir():
        content = asset.read_text(encoding="utf-8")
        if asset.name == "site.css":
            content += "".join(f".lab{number} {{ --lab: {colour}; }}\n" for number, colour in enumerate(LAB_COLOURS))
        yield f"assets/{asset.name}", content
    yield site.script("themes", THEMES)
    yield ".nojekyll", ""
    yield "assets/vega.js", bundle.result()


def _pages(site: Site, *, validate: bool, refitted: bool, progress: Progress) -> Iterator[File]:
    snapshot, previous = site.snapshot, site.snapshot.previous()
    changes = snapshot.diff(previous if site.include_own else previous.without_own(progress)) if previous else None
    validation = snapshot.validate(progress=progress) if validate else None
    grid, scored = expected_grid(site), ScoredPages(site)
    parts = [
        leaderboard(site, changes),
        scored.variants(),
        scored.redirects(),
        scored.models(),
        benchmark_pages(site, grid),
        compare_page(site),
        expected_page(site, grid),
        question_pages(site),
        changes_page(site, changes),
        method_page(site, validation, refitted=refitted),
    ]
    for done, part in enumerate(parts):
        progress.step("Writing the site", done, len(parts))
        yield from part


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Pages are made from many small records, which the collector would spend a tenth of the time visiting."""
    thresholds = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def write_site(
    snapshot: Snapshot,
    out: str | Path,
    *,
    include_own: bool = False,
    validate: bool = False,
    title: str | None = None,
    progress: Progress = SILENT,
) -> Path:
    """Write the static site into `out`, and return its first page.

    Results joined with `add` are published only with `include_own`. `validate` puts the full
    validation report on the method page.
    """
    published = snapshot if include_own else snapshot.without_own(progress)
    if refitted := published is not snapshot:
        progress.note(
            "Your own results are left out, and the rest refitted without them. --include-own publishes them."
        )
    site = Site(published, title or "benchstitch", include_own)
    pages = _pages(site, validate=validate, refitted=refitted, progress=progress)
    with ThreadPoolExecutor(1) as background, _collecting_seldom():
        replace_site(Path(out), chain(pages, _assets(site, background.submit(vega_bundle))))
    return Path(out).resolve() / "index.html"
