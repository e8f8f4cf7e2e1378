"""The all-round rule: which areas a variant's benchmarks cover."""

import numpy as np
import pandas as pd

from benchstitch.tables import LIST_SEPARATOR, split_list

# On a domain or a custom set: this many results list a row, and this many rank it.
LISTED, RANKED = 2, 3

AREAS = {
    "agentic": ("Agent", "Computer use"),
    "coding": ("Software engineering",),
    "knowledge": ("World knowledge", "Science"),
    "maths": ("Mathematics", "Conceptual reasoning"),
}
_AREA_OF_TAG = {tag.casefold(): area for area, tags in AREAS.items() for tag in (*tags, area)}


def areas_of(tags: str, *, strict: bool = False) -> list[str]:
    """The areas that a benchmark covers; under the strict rule, only the first among its tags."""
    areas = [_AREA_OF_TAG[tag.casefold()] for tag in split_list(tags) if tag.casefold() in _AREA_OF_TAG]
    return areas[:1] if strict else list(dict.fromkeys(areas))


def required_areas(benchmarks: pd.DataFrame, *, from_epoch: bool) -> tuple[str, ...]:
    """All four on Epoch's data, whatever the tags say; elsewhere, those that the suite can cover."""
    available = {area for tags in benchmarks["tags"] for area in areas_of(tags)}
    return tuple(area for area in AREAS if from_epoch or area in available)


def missing_areas(
    unit: np.ndarray, benchmark: np.ndarray, tags: pd.Series, required: tuple[str, ...], *, strict: bool
) -> np.ndarray:
    """For each unit, numbered from 0 and with at least one row, the required areas that it lacks."""
    bits = np.array(
        [sum(1 << required.index(area) for area in areas_of(text, strict=strict) if area in required) for text in tags]
    )
    covered = np.zeros(unit.max() + 1, dtype=int)
    np.bitwise_or.at(covered, unit, bits[benchmark])
    lacking = [
        LIST_SEPARATOR.join(area for bit, area in enumerate(required) if not mask >> bit & 1)
        for mask in range(1 << len(required))
    ]
    return np.asarray(np.array(lacking, dtype=object)[covered])


def domains(benchmarks: pd.DataFrame) -> dict[str, list[str]]:
    """Each tag's benchmarks, of those scored in percent and not hidden."""
    members: dict[str, list[str]] = {}
    spelling: dict[str, str] = {}
    for name, tags in benchmarks.loc[
        benchmarks["percentage"] & ~benchmarks["hidden"], ["benchmark", "tags"]
    ].to_numpy():
        for tag in {spelling.setdefault(tag.casefold(), tag) for tag in split_list(tags)}:
            members.setdefault(tag, []).append(name)
    return dict(sorted(members.items()))
