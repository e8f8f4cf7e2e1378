"""The choices that users make."""

import math
import os
from pathlib import Path
from typing import Literal, get_args

import msgspec

from benchstitch.errors import UsageError

Method = Literal["least-squares", "bayes"]
Resample = Literal["within-model", "whole-table"]
Intervals = Literal["noise", "resample"]
ScoreUnit = Literal["percent", "fraction"]
DateOrder = Literal["day-first", "month-first"]
Estimate = Literal["own", "shrunk"]
Coverage = Literal["plain", "strict"]
Weights = Literal["open", "closed", "unknown"]
Grouping = Literal["weights", "country", "lab"]

MAX_DRAWS = 20_000
DEFAULT_STORE, DEMO_STORE = "benchstitch-data", "benchstitch-demo"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Every choice that changes a snapshot's numbers."""

    method: Method = "least-squares"
    draws: int = 500
    seed: int = 0
    resample: Resample = "within-model"
    intervals: Intervals = "noise"
    anchors: tuple[tuple[str, float], ...] = ()
    # The rest settle what a user's table leaves open.
    columns: tuple[str, ...] = ()
    unit: ScoreUnit | None = None
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        for name, kind in (("method", Method), ("resample", Resample), ("intervals", Intervals)):
            check_choice(name, getattr(self, name), kind)
        for name, kind in (("unit", ScoreUnit), ("date_order", DateOrder)):
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), kind)
        if not 0 <= self.draws <= MAX_DRAWS:
            raise UsageError(f"--draws must be from 0 to {MAX_DRAWS:,}, not {self.draws:,}.")
        if not 0 <= self.seed < 2**63:
            raise UsageError(f"--seed must be from 0 to 2^63 - 1, not {self.seed}.")
        names = {name.casefold() for name, _ in self.anchors}
        values = {value for _, value in self.anchors if math.isfinite(value)}
        if self.anchors and not len(self.anchors) == len(names) == len(values) == 2:
            raise UsageError("Give --anchor NAME=VALUE twice, with two different models and values.")


def check_choice(option: str, value: str, kind: object) -> None:
    if value not in get_args(kind):
        raise UsageError(f'{option} is one of {", ".join(get_args(kind))}, not "{value}".')


def store_path(path: str | Path | None) -> Path:
    return Path(path or os.environ.get("BENCHSTITCH_STORE") or DEFAULT_STORE).expanduser()
