"""What every page needs: addresses, templates, and the snapshot's tables as plain records."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import jinja2
import pandas as pd

from benchstitch import wording
from benchstitch.analysis.answer import records
from benchstitch.analysis.lookup import has_fact
from benchstitch.api.snapshot import Snapshot
from benchstitch.charts.style import lab_colours
from benchstitch.site.folder import File
from benchstitch.tables import split_list

Record = dict[str, Any]

LONGEST_SLUG = 60
MOST_TICKS = 5
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)")


@cache
def address(kind: str, name: str) -> str:
    """A page's path, which depends on its name alone and so lasts from day to day."""
    slug = re.sub(r"[^a-z0-9._]+|\.{2,}", "-", name.lower()).strip("-._")[:LONGEST_SLUG]
    if slug != name or _RESERVED_ON_WINDOWS.match(slug):
        slug = f"{slug.replace('.', '-')}-{hashlib.sha256(name.encode()).hexdigest()[:8]}".lstrip("-")
    return f"{kind}s/{slug}.html"


def web_link(link: str) -> str:
    return link if re.match(r"https?://", link, re.IGNORECASE) else ""


def round_step(rough: float) -> float:
    """The first of 1, 2 or 5 times a power of ten that is at least this large."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= rough)


def axis_for(values: Iterable[float | None]) -> list[float]:
    """Round ticks that span the values."""
    known = [value for value in values if value is not None] or [0.0]
    step = round_step((max(known) - min(known)) / MOST_TICKS or 1.0)
    return [step * tick for tick in range(math.floor(min(known) / step), math.floor(max(known) / step) + 2)]


def position(value: float | None, axis: Sequence[float]) -> float:
    """Where a value lies along an axis, in percent."""
    start, end = axis[0], axis[-1]
    return round(min(max(((start if value is None else value) - start) / ((end - start) or 1), 0), 1) * 100, 1)


def grouped(table: pd.DataFrame, by: str) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records(table):
        groups[record[by]].append(record)
    return groups


@dataclass(frozen=True, eq=False)
class Site:
    snapshot: Snapshot
    title: str
    include_own: bool

    @cached_property
    def lab_classes(self) -> dict[str, str]:
        return {lab: f"lab{number}" for number, lab in enumerate(lab_colours(self.snapshot.data))}

    @cached_property
    def _templates(self) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        helpers = (wording.figure, wording.span, wording.chance, wording.counted, wording.listing, wording.marks)
        more = (
            wording.bounded,
            wording.bounded_span,
            wording.raw_score,
            split_list,
            address,
            axis_for,
            position,
            web_link,
        )
        data = self.snapshot.data
        environment.globals |= {helper.__name__: helper for helper in (*helpers, *more)} | {
            "site_title": self.title,
            "snapshot": self.snapshot,
            "scale": data.summary.scale.name,
            "from_epoch": data.summary.from_epoch and not self.snapshot.simulated,
            "lab_classes": self.lab_classes,
            "has": {fact: has_fact(data, fact) for fact in ("date", "lab", "weights")},
        }
        return environment

    def page(self, path: str, template: str, **values: object) -> File:
        return path, self._templates.get_template(template).render(root="../" * path.count("/"), path=path, **values)

    def script(self, name: str, value: object) -> File:
        """Data as a classic script, since pages opened from a file may not fetch."""
        return self.page(f"data/{name}.js", "data.js", name=name, value=value)
