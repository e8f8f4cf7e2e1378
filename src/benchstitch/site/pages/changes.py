"""What changed since the previous snapshot."""

from collections.abc import Iterator

import pandas as pd

from benchstitch.analysis.answer import records, to_csv
from benchstitch.analysis.diff import Diff
from benchstitch.site.context import Record, Site
from benchstitch.site.folder import File

MOST_ROWS = 30


def _first_rows(table: pd.DataFrame) -> Record:
    return {"total": len(table), "rows": records(table.head(MOST_ROWS))}


def changes_page(site: Site, changes: Diff | None) -> Iterator[File]:
    if changes is None:
        yield site.absent("changes.html", "Changes", "This is the first snapshot.")
        return
    sections = changes.sections()
    if "Entered" in sections:  # those that took a place on the board matter most
        sections["Entered"] = sections["Entered"].sort_values("rank_new", kind="stable")
    yield site.page(
        "changes.html",
        answer=changes,
        sections={heading: _first_rows(rows) for heading, rows in sections.items()},
        results=_first_rows(changes.results.sort_values("change", ascending=False, kind="stable")),
    )
    yield "downloads/changes.csv", changes.to_csv()
    yield "downloads/changed-results.csv", to_csv(changes.results)
