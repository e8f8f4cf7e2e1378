"""Making snapshots: from a source into a store, from a simulation, or from a DataFrame."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import pandas as pd

from benchstitch.analysis.guard import collapses
from benchstitch.analysis.lookup import Day, read_day
from benchstitch.api import gathering
from benchstitch.api.snapshot import Snapshot
from benchstitch.errors import StoreError
from benchstitch.pipeline.run import newest_release, run
from benchstitch.progress import SILENT, Progress
from benchstitch.settings import DEMO_STORE, DateOrder, Intervals, Method, Resample, ScoreUnit, Settings
from benchstitch.sources.files import load
from benchstitch.sources.read import read, read_frame
from benchstitch.sources.tags import shipped_tags, with_hub_tags
from benchstitch.store.codec import SnapshotFolder, sha256
from benchstitch.store.origin import fingerprint, record_origin
from benchstitch.store.store import LastDownload, Store, describe
from benchstitch.tables import InputFile, Role, Tables

Anchors = Mapping[str, float] | Sequence[tuple[str, float]]
DEMO_HISTORY_DAYS = (60, 30)


@dataclass(frozen=True, kw_only=True)
class _Job:
    """One build, once its inputs are in hand."""

    store: Store
    inputs: dict[Role, InputFile]
    settings: Settings
    progress: Progress
    date: datetime.date | None = None  # as the user gave it
    accept_changes: bool = False
    simulated: bool = False
    url: str = ""
    tags_from: str = ""
    etag: tuple[str, str] | None = None  # (key, ETag)

    def _already_stored(self, tables: Tables, digest: str, date: datetime.date) -> SnapshotFolder | None:
        """The snapshot that this build would only repeat. Raises if the input has collapsed."""
        # A collapsed file may lose its newest models too, so only --date moves the comparison back in time.
        previous = self.store.folders(self.date)[-1:]
        for folder in previous + self.store.folders(date)[-1:]:
            if folder.manifest.origin.fingerprint == digest:
                return folder
        if previous and not self.accept_changes and (found := collapses(previous[0].load(), tables)):
            raise StoreError(
                f"Against snapshot {previous[0].id}, the input has collapsed: {'; '.join(found)}.\n"
                "Nothing was stored. If this is meant, pass --accept-changes; for another index, use another --store."
            )
        return None

    def carry_out(self) -> Snapshot:
        if self.settings.method == "bayes":
            from benchstitch.fitting.bayes import require_sampler

            require_sampler()
        tables = read(self.inputs, self.settings)
        for note in tables.notes:
            self.progress.note(note)
        inputs = {role: file for role, file in self.inputs.items() if role != "hub" or tables.from_epoch}
        date = self.date or (None if self.url else newest_release(tables)) or _today()
        digest = fingerprint(tables, self.settings)
        folder, data = self._already_stored(tables, digest, date), None
        if folder is None:
            data = run(tables, self.settings, date, self.progress)
            for note in data.summary.notes[len(tables.notes) :]:
                self.progress.note(note)
        elif not self.etag:
            return Snapshot(folder.load(), self.store, unchanged=True)
        with self.store.writing():
            # Another build may have finished while this one was fitting.
            repeated = self._already_stored(tables, digest, date) if data else folder
            if data and not repeated:
                tags_from = self.inputs["tags"].name if "tags" in inputs else self.tags_from * ("hub" in inputs)
                origin = record_origin(
                    inputs, self.settings, digest, url=self.url, tags_from=tags_from, simulated=self.simulated
                )
                folder = self.store.add(data, origin, inputs)
                data = replace(data, id=folder.id, origin=origin)
            else:
                assert repeated
                folder, data = repeated, repeated.load()
            if self.etag:
                self.store.remember_download(LastDownload(*self.etag, folder.manifest.origin.inputs["source"]))
        return Snapshot(data, self.store, unchanged=bool(repeated))


def _today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def _pairs(anchors: Anchors) -> tuple[tuple[str, float], ...]:
    pairs = anchors.items() if isinstance(anchors, Mapping) else anchors
    return tuple(sorted((name, float(value)) for name, value in pairs))


def build(
    source: str | Path | None = None,
    store: str | Path | None = None,
    *,
    tags: str | Path | None = None,
    hub_url: str | None = None,
    date: Day | None = None,
    models: str | Path | None = None,
    benchmark_info: str | Path | None = None,
    add: str | Path | None = None,
    method: Method = "least-squares",
    draws: int = 500,
    seed: int = 0,
    resample: Resample = "within-model",
    intervals: Intervals = "noise",
    anchors: Anchors = (),
    columns: Sequence[str] = (),
    unit: ScoreUnit | None = None,
    date_order: DateOrder | None = None,
    accept_changes: bool = False,
    progress: Progress = SILENT,
) -> Snapshot:
    """Refit from a zip, its folder, a score table or a URL (by default Epoch's), and store the result.

    Where nothing has changed, no snapshot is added, and the one that is returned has `unchanged` set.
    """
    settings = Settings(
        method=method,
        draws=draws,
        seed=seed,
        resample=resample,
        intervals=intervals,
        anchors=_pairs(anchors),
        columns=tuple(columns),
        unit=unit,
        date_order=date_order,
    )
    day, opened, url = read_day(date, "--date").date() if date else None, Store(store), ""
    paths: dict[Role, str | Path | None] = {"tags": tags, "models": models, "benchmarks": benchmark_info, "add": add}
    inputs = {role: load(path) for role, path in paths.items() if path is not None}
    if source is None or gathering.is_url(source):
        from benchstitch.sources.download import EPOCH_HUB_URL, EPOCH_ZIP_URL, public_url  # loads the HTTP client

        source = source or EPOCH_ZIP_URL
        hub_url = hub_url or (EPOCH_HUB_URL if source == EPOCH_ZIP_URL else None)
        url = public_url(str(source))
    key = sha256(msgspec.json.encode([ascii(source), settings, [describe(file) for file in inputs.values()]]))
    inputs["source"], etag = gathering.fetch_source(source, opened, key, progress)
    if hub_url:
        inputs["hub"], tags_from = gathering.fetch_tags(hub_url, opened, progress)
    else:
        inputs["hub"], tags_from = gathering.last_good_tags(opened) if url else (shipped_tags(), gathering.SHIPPED)
    job = _Job(
        store=opened,
        inputs=inputs,
        settings=settings,
        progress=progress,
        date=day,
        accept_changes=accept_changes,
        url=url,
        tags_from=tags_from,
        etag=(key, etag) if etag else None,
    )
    return job.carry_out()


def demo(store: str | Path = DEMO_STORE, *, seed: int = 0, draws: int = 500, progress: Progress = SILENT) -> Snapshot:
    """Build a simulated hub with invented names, at three dates so that it has a history."""
    from benchstitch.simulation.hub import simulate_hub

    hub, opened = simulate_hub(seed=seed), Store(store)
    if not all(folder.manifest.origin.simulated for folder in opened.folders()):
        raise StoreError(f"{opened.path} holds real data, and the demo is simulated. Give it a --store of its own.")
    newest = hub.models["date"].max().date()
    for days in (*DEMO_HISTORY_DAYS, 0):
        day = newest - datetime.timedelta(days)
        job = _Job(
            store=opened,
            inputs={"source": hub.source(until=day), "tags": hub.tags},
            settings=Settings(anchors=_pairs(hub.anchors), draws=draws, seed=seed),
            progress=SILENT if days else progress,
            date=day,
            accept_changes=True,
            simulated=True,
        )
        progress.step("Building the demo's history", 0, None)
        snapshot = job.carry_out()
    return snapshot


def fit(
    frame: pd.DataFrame,
    *,
    method: Method = "least-squares",
    draws: int = 500,
    seed: int = 0,
    resample: Resample = "within-model",
    intervals: Intervals = "noise",
    anchors: Anchors = (),
    unit: ScoreUnit | None = None,
    progress: Progress = SILENT,
) -> Snapshot:
    """Fit a long DataFrame (`model`, `benchmark`, `score`), with no store and no file of the user's."""
    settings = Settings(
        method=method,
        draws=draws,
        seed=seed,
        resample=resample,
        intervals=intervals,
        anchors=_pairs(anchors),
        unit=unit,
    )
    tables = read_frame(frame, settings)
    tables = with_hub_tags(tables, shipped_tags()) if tables.from_epoch else tables
    return Snapshot(run(tables, settings, newest_release(tables) or _today(), progress))
