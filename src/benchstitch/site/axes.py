"""The axes of the intervals that are drawn inside tables, with no script."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

MOST_TICKS = 5


def round_step(rough: float) -> float:
    """The first of 1, 2 or 5 times a power of ten that is at least this large."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= rough)


def axis_over(rows: Iterable[Mapping[str, Any]], fields: Sequence[str] = ("eci", "eci_low", "eci_high")) -> list[float]:
    """Round ticks that span these fields of the rows."""
    known = [row[field] for row in rows for field in fields if row[field] is not None] or [0.0]
    step = round_step((max(known) - min(known)) / MOST_TICKS or 1.0)
    return [step * tick for tick in range(math.floor(min(known) / step), math.floor(max(known) / step) + 2)]


def drawn_range(
    value: float, end: float | None, other_end: float | None, axis: Sequence[float], hollow: bool = False
) -> Markup:
    """A line between two ends with a dot at the value. It is no macro because pages hold thousands."""
    low, high = (value, value) if end is None or other_end is None else sorted((end, other_end))
    start, length = axis[0], axis[-1] - axis[0]
    low, high, value = (min(max(100 * (each - start) / length, 0), 100) for each in (low, high, value))
    style = f"--low:{low:.1f}%;--high:{high:.1f}%;--at:{value:.1f}%;--ticks:{len(axis) - 1}"
    return Markup(f'<span class="{"range hollow" if hollow else "range"}" style="{style}"></span>')
