"""A snapshot whose methods mirror the commands.

Each method imports its analysis when it is called: several load compiled kernels or large
libraries, which `board` and `show` must not wait for.
"""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import pandas as pd

from benchstitch.analysis.lookup import Day, Kind, resolve, resolve_scored
from benchstitch.errors import StoreError, UsageError
from benchstitch.names import as_names
from benchstitch.progress import SILENT, Progress
from benchstitch.settings import Coverage, Estimate, Grouping, ScoreUnit, Settings, Weights
from benchstitch.snapshot import METHOD_VERSION, SnapshotData, Summary
from benchstitch.store.codec import SnapshotFolder
from benchstitch.store.store import Store
from benchstitch.tables import without_own_rows
from benchstitch.wording import listing

if TYPE_CHECKING:
    from benchstitch.analysis.answer import Answer
    from benchstitch.analysis.board import Board, Rows
    from benchstitch.analysis.compare import Comparison
    from benchstitch.analysis.correlations import Correlations
    from benchstitch.analysis.diff import Diff
    from benchstitch.analysis.expect import Expectation
    from benchstitch.analysis.gap import Gap
    from benchstitch.analysis.influence import Influence
    from benchstitch.analysis.place import Placement
    from benchstitch.analysis.show import Detail
    from benchstitch.analysis.trend import Trend
    from benchstitch.analysis.validation.report import Validation
    from benchstitch.analysis.verification import Verification


def open(store: str | Path | None = None, snapshot: Day | None = None) -> Snapshot:
    """The snapshot with this id, or the one that was current on this date, or else the latest."""
    opened = Store(store)
    return Snapshot(opened.find(snapshot).load(), opened)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    data: SnapshotData
    store: Store | None = None
    unchanged: bool = False  # the build that returned it found nothing new

    @property
    def id(self) -> str:
        return self.data.id

    @property
    def date(self) -> datetime.date:
        return self.summary.date

    @property
    def summary(self) -> Summary:
        """The settings, the scale, the diagnostics and the build's notes."""
        return self.data.summary

    @property
    def simulated(self) -> bool:
        return bool(self.data.origin and self.data.origin.simulated)

    @property
    def notices(self) -> list[str]:
        """What a reader of any answer must know of the data behind it."""
        data, found = (
            self.data,
            ["Simulated data: every lab, model and benchmark is invented."] if self.simulated else [],
        )
        if data.summary.already_pooled:
            found.append(
                "The source's scores were already rescaled for chance, so those shown as raw are rescaled too."
            )
        own = [
            *data.variants.loc[data.variants["own_results"] > 0, "model"].unique(),
            *data.benchmarks.loc[data.benchmarks["own"], "benchmark"],
        ]
        return [*found, f"This snapshot includes results of yours: {listing(own, 5)}."] if own else found

    def __repr__(self) -> str:
        data = self.data
        counts = f"{len(data.models)} models, {len(data.variants)} variants, {len(data.benchmarks)} benchmarks"
        return f"<Snapshot {self.id or self.date}: {counts}>"

    def board(
        self,
        *,
        all: bool = False,
        models: bool = False,
        every_model: bool = False,
        domain: str | None = None,
        benchmarks: Sequence[str] | None = None,
        coverage: Coverage = "plain",
        estimate: Estimate = "own",
        lab: str | Sequence[str] = (),
        weights: Weights | None = None,
        since: Day | None = None,
        until: Day | None = None,
    ) -> Board:
        """The default line-up; or one variant of `every_model`, `all` variants, or the pooled `models`."""
        from benchstitch.analysis.board import Filters, board

        rows: Rows = "models" if models else "variants" if all else "representatives" if every_model else "line-up"
        filters = Filters(labs=[lab] if isinstance(lab, str) else lab, weights=weights, since=since, until=until)
        return board(
            self.data,
            rows=rows,
            domain=domain,
            benchmarks=benchmarks,
            coverage=coverage,
            estimate=estimate,
            filters=filters,
        )

    def benchmarks(self) -> pd.DataFrame:
        """Each benchmark's curve, hardest first."""
        from benchstitch.analysis.benchmarks import benchmark_table

        return benchmark_table(self.data)

    def results(self) -> pd.DataFrame:
        """Every raw row of the source, with its fate."""
        return self.data.results.copy()

    def draws(self) -> pd.DataFrame:
        """The pooled models' paired draws: a row for each draw, a column for each model."""
        return pd.DataFrame(self.data.capability_draws.T, columns=self.data.models["model"], dtype=float)

    def effort(self) -> pd.DataFrame:
        """The learned step from each effort level to the next."""
        return self.data.efforts.copy()

    def influence(self) -> Influence:
        """How far the board moves without each benchmark."""
        from benchstitch.analysis.influence import influence

        return influence(self.data)

    def show(self, name: str, *, model: bool = False) -> Detail:
        """One variant, model or benchmark. `model` takes the name as a model's, even if a variant has it too."""
        from benchstitch.analysis.show import show

        kinds: list[Kind] = ["model"] if model else ["variant", "model", "benchmark"]
        match = resolve(self.data, name, kinds)
        detail = show(self.data, match)
        return detail if match.kind == "benchmark" else replace(detail, history=self.history(match.kind, [match.key]))

    def compare(self, a: str, b: str, *, models: bool = False, estimate: Estimate = "own") -> Comparison:
        """The difference between two variants or models, its interval, and the chance that `a` is higher."""
        from benchstitch.analysis.compare import compare

        first, second = (resolve_scored(self.data, name, as_model=models) for name in (a, b))
        return compare(self.data, first, second, estimate)

    def place(
        self,
        scores: Mapping[str, float | str] | Sequence[str] | pd.Series | pd.DataFrame | str | Path,
        *,
        name: str = "your model",
        columns: Sequence[str] = (),
        unit: ScoreUnit | None = None,
    ) -> Placement:
        """Where raw scores would stand: one model's as a mapping, or many in a table or a file."""
        from benchstitch.analysis.place import place
        from benchstitch.sources import quoted
        from benchstitch.sources.files import load

        settings, benchmarks = Settings(columns=tuple(as_names(columns)), unit=unit), self.data.benchmarks
        if isinstance(scores, str | Path | pd.DataFrame):
            table = scores if isinstance(scores, pd.DataFrame) else load(scores)
            return place(self.data, quoted.from_file(table, benchmarks, settings))
        pairs = {str(key): value for key, value in scores.items()} if isinstance(scores, pd.Series) else scores
        return place(self.data, quoted.from_options(pairs, benchmarks, settings, name))

    def expect(
        self,
        name: str | None = None,
        *,
        eci: float | Sequence[float] | str | None = None,
        score: float | str | None = None,
        benchmarks: Sequence[str] | None = None,
        model: bool = False,
    ) -> Expectation:
        """The scores expected of a name or at a level; or the level at which a `score` (a fraction) is expected.

        With none of the three, the scores expected at today's frontier.
        """
        from benchstitch.analysis.expect import expect

        if sum(given is not None for given in (name, eci, score)) > 1:
            raise UsageError("Give a NAME, --eci or --score, not more than one.")
        match = None if name is None else resolve_scored(self.data, name, as_model=model)
        return expect(self.data, match=match, eci=eci, score=score, benchmarks=benchmarks)

    def gap(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        by: Grouping = "weights",
        group: str | None = None,
        against: str | None = None,
        domain: str | None = None,
        benchmarks: Sequence[str] | None = None,
    ) -> Gap:
        """How far one group trails: by default open weights against closed, over the last 12 months."""
        from benchstitch.analysis.frontier import releases
        from benchstitch.analysis.gap import gap

        return gap(self.data, releases(self.data, domain, benchmarks), start, end, by, group, against)

    def trend(
        self,
        start: Day | None = None,
        end: Day | None = None,
        *,
        by: Grouping = "weights",
        group: str | None = None,
        domain: str | None = None,
        benchmarks: Sequence[str] | None = None,
    ) -> Trend:
        """The pace of the frontier, or of one group's, in points a year."""
        from benchstitch.analysis.frontier import releases
        from benchstitch.analysis.trend import trend

        return trend(self.data, releases(self.data, domain, benchmarks), start, end, by, group)

    def correlations(
        self, *, min_overlap: int = 5, categories: Mapping[str, str] | str | Path | None = None
    ) -> Correlations:
        """How benchmarks agree. `categories` overrides the tags: a mapping, or a file of benchmark and category."""
        from benchstitch.analysis.correlations import correlations

        if isinstance(categories, str | Path):
            from benchstitch.sources.categories import read_categories
            from benchstitch.sources.files import load

            categories = read_categories(load(categories))
        return correlations(self.data, min_overlap=min_overlap, categories=categories)

    def validate(self, *, seed: int = 0, repeats: int = 20, progress: Progress = SILENT) -> Validation:
        """How accurate the numbers are on this data, with the plain method beside ours."""
        from benchstitch.analysis.validation.report import validate

        return validate(self.data, seed=seed, repeats=repeats, progress=progress)

    def to_json(self, answer: Answer) -> str:
        """The whole answer as strict JSON, with the snapshot that it came from."""
        context = {"snapshot": self.id, "date": self.date, "simulated": self.simulated, "notices": self.notices}
        return msgspec.json.format(msgspec.json.encode(context | answer.to_dict())).decode() + "\n"

    def plot(self, answer: Answer, path: str | Path) -> None:
        """Draw what board, expect, gap, trend or correlations returned, as .svg, .png or .html."""
        from benchstitch.charts.files import save_chart

        save_chart(answer, self.data, Path(path))

    def snapshots(self) -> pd.DataFrame:
        """Every snapshot in the store, oldest first."""
        from benchstitch.store.history import snapshot_table

        return snapshot_table(self._stored().folders())

    def history(self, unit: Kind, names: Sequence[str]) -> pd.DataFrame:
        """The scores of these variant ids or models in each snapshot up to this one."""
        from benchstitch.store.history import score_history

        return score_history(self._lineage(), unit, list(names))

    def previous(self) -> Snapshot | None:
        """The last undamaged snapshot before this one in its store."""
        folder = self.store.newest_whole(self._lineage()[:-1]) if self.store else None
        return Snapshot(folder.load(), self.store) if folder else None

    def diff(self, old: Snapshot | Day | None = None) -> Diff:
        """What changed since `old`, which is the previous snapshot unless given."""
        from benchstitch.analysis.diff import diff

        before = old if isinstance(old, Snapshot) else open(self._stored().path, old) if old else self.previous()
        if before is None:
            raise StoreError(
                f"No snapshot comes before {self.id or 'this one'}, so there is nothing to compare it with."
            )
        return diff(before.data, self.data)

    def verify(self, progress: Progress = SILENT) -> Verification:
        """Check the files, recompute everything from the archived inputs, and compare. Offline."""
        from benchstitch.analysis.verification import verification
        from benchstitch.store.origin import environment

        folder = self._stored().find(self.id)
        files, origin = folder.check_files(), folder.manifest.origin
        if self.summary.method_version != METHOD_VERSION:
            raise StoreError(
                f"The files of {self.id} are whole, but it has method version {self.summary.method_version}. "
                f"Recompute it with benchstitch {origin.versions['benchstitch']}."
            )
        recomputed = self._recompute(progress, with_own=True)
        same = origin.versions == environment(self.summary.settings)
        return verification(folder.load(), recomputed, files=files + len(origin.inputs), same_environment=same)

    def without_own(self, progress: Progress = SILENT) -> Snapshot:
        """As it would be had nothing been joined with `add`: refitted, since those results moved the curves too."""
        origin = self.data.origin
        if origin is None or "add" not in origin.inputs:
            return self
        return replace(self, data=self._recompute(progress, with_own=False))

    def _stored(self) -> Store:
        if self.store is None:
            raise StoreError("This snapshot is in no store. Use benchstitch.build to keep one.")
        return self.store

    def _lineage(self) -> list[SnapshotFolder]:
        folders = self.store.folders(self.date) if self.store else []
        return folders[: [folder.id for folder in folders].index(self.id) + 1] if folders else []

    def _recompute(self, progress: Progress, *, with_own: bool) -> SnapshotData:
        from benchstitch.pipeline.run import run
        from benchstitch.sources.read import read

        origin, settings = self._stored().find(self.id).manifest.origin, self.summary.settings
        inputs = self._stored().inputs(origin)
        tables = read(inputs, settings)
        if not with_own:
            tables = without_own_rows(tables)
            origin = msgspec.structs.replace(origin, inputs={"source": origin.inputs["source"]})
        return replace(run(tables, settings, self.date, progress), id=self.id, origin=origin)
