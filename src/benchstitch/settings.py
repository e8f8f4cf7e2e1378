"""Every choice that changes a snapshot's numbers."""

import math
from typing import Literal

import msgspec

from benchstitch.errors import UsageError

Method = Literal["least-squares", "bayes"]
Resample = Literal["within-model", "whole-table"]
Intervals = Literal["noise", "resample"]
ScoreUnit = Literal["percent", "fraction"]
DateOrder = Literal["day-first", "month-first"]
Estimate = Literal["own", "shrunk"]
Coverage = Literal["plain", "strict"]

MAX_DRAWS = 20_000


class Settings(msgspec.Struct, frozen=True, kw_only=True):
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
        if not 0 <= self.draws <= MAX_DRAWS:
            raise UsageError(f"--draws must be from 0 to {MAX_DRAWS:,}, not {self.draws:,}.")
        if not 0 <= self.seed < 2**63:
            raise UsageError(f"--seed must be from 0 to 2^63 - 1, not {self.seed}.")
        names = {name.casefold() for name, _ in self.anchors}
        values = {value for _, value in self.anchors if math.isfinite(value)}
        if self.anchors and not len(self.anchors) == len(names) == len(values) == 2:
            raise UsageError("Give --anchor NAME=VALUE twice, with two different models and values.")
