"""--add: the user's results joined to the source, marked as theirs and never in place of the source's."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from benchstitch.errors import UnknownNameError
from benchstitch.names import match_key, near_misses
from benchstitch.settings import Settings
from benchstitch.sources import wording
from benchstitch.sources.cells import map_distinct
from benchstitch.sources.layout import Layout, describe, read_layout
from benchstitch.sources.limits import MAX_BENCHMARKS, MAX_MODELS, MAX_RESULTS, check_count
from benchstitch.sources.matching import NameIndex, located
from benchstitch.sources.model_facts import agreed_facts
from benchstitch.sources.quoted import quoted_to_raw
from benchstitch.sources.score_table import benchmarks_of
from benchstitch.sources.units import settle_units
from benchstitch.sources.versions import read_versions, unify_spellings, with_version_ids
from benchstitch.sources.wording import listed
from benchstitch.tables import RESULTS, VERSIONS, InputFile, Tables, conform


def with_own_results(
    tables: Tables,
    file: InputFile,
    settings: Settings,
    declared: Mapping[str, float],
    described: Collection[str],
) -> Tables:
    """`declared` scales and `described` benchmarks are those of --benchmark-info, by match key."""
    # With a table of the user's as the source, --columns is about that table.
    layout = read_layout(file, settings.columns if tables.from_epoch else ())
    entries, spelling_notes = unify_spellings(layout.entries)
    entries = with_version_ids(layout, entries)
    versions, version_notes = read_versions(layout, entries, settings.date_order)
    placed = _place_versions(layout, versions, tables.versions)
    names, benchmark_notes = _match_benchmarks(layout, entries, tables.benchmarks, described)
    ids = dict(zip(versions["version"], placed["version"], strict=True))
    models = dict(zip(versions["version"], placed["model"], strict=True))
    entries = entries.assign(
        benchmark=map_distinct(lambda name: names.get(name, name), entries["benchmark"]),
        model=entries["version"].map(models),
        version=map_distinct(lambda version: ids.get(version, version), entries["version"]),
    )
    entries, benchmarks, unit_notes = _read_scores(layout, entries, tables, settings, declared)

    theirs = tables.results[tables.results["reason"] == ""].merge(tables.versions[["version", "model"]])
    pair = ["model", "benchmark"]
    is_taken = pd.MultiIndex.from_frame(entries[pair]).isin(pd.MultiIndex.from_frame(theirs[pair]))
    entries.loc[is_taken & (entries["reason"] == ""), "reason"] = wording.SOURCE_HAS_RESULT
    notes = [*describe(layout, entries), *benchmark_notes, *unit_notes, *spelling_notes, *version_notes]
    is_theirs = placed["model"].isin(tables.versions["model"].to_numpy(object))
    if is_theirs.any():
        joined = (
            f"{typed} as {found}"
            for typed, found in zip(versions["version"][is_theirs], placed["version"][is_theirs], strict=True)
        )
        notes.append(f"Joined to the source's models: {listed(joined)}.")
    if not is_theirs.all():
        notes.append(f"Your own models: {listed(placed['model'][~is_theirs].unique())}.")
    if tables.already_pooled and len(names):
        notes.append(
            "The source's scores are rescaled for chance and yours are taken to be so too. "
            "To add raw scores, build from Epoch's zip."
        )

    is_new = ~placed["version"].isin(tables.versions["version"].to_numpy(object))
    new_versions = conform(placed[is_new].drop_duplicates("version").assign(own=True), VERSIONS)
    results = conform(entries.assign(file=layout.sheet.name, own=True), RESULTS)
    joined_tables = replace(
        tables,
        results=pd.concat([tables.results, results], ignore_index=True),
        versions=pd.concat([tables.versions, new_versions], ignore_index=True),
        benchmarks=benchmarks,
        notes=(*tables.notes, *notes),
    )
    together = f"{file.name} with the source"
    check_count(together, len(joined_tables.results), MAX_RESULTS, "results")
    check_count(together, joined_tables.versions["model"].nunique(), MAX_MODELS, "models")
    check_count(together, len(benchmarks), MAX_BENCHMARKS, "benchmarks")
    return joined_tables


def _match_benchmarks(
    layout: Layout, entries: pd.DataFrame, benchmarks: pd.DataFrame, described: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """The source's name for each typed name that has one, and a note on the others."""
    known = NameIndex(benchmarks["benchmark"], "benchmark")
    names, new = {}, []
    for _, entry in entries[entries["reason"] == ""].drop_duplicates("benchmark").iterrows():
        typed = entry["benchmark"]
        with located(f"{layout.sheet.name}, row {entry['row']}"):
            if name := known.get(typed):
                names[typed] = name
                continue
            key = match_key(typed)
            longer = [name for name in known.names if key and match_key(name).startswith(key)]
            if longer and key not in described:
                raise UnknownNameError(
                    f'"{typed}" could be short for: {listed(longer)}. '
                    "Write the full name or, if it is your own benchmark, list it in --benchmark-info."
                )
        close = near_misses(typed, known.names)[:2]
        new.append(f"{typed} (not the source's {' or '.join(close)})" if close else typed)
    return names, [f"Your own benchmarks: {'; '.join(new)}."] if new else []


def _place_versions(layout: Layout, own: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """`own` with the source's model and version wherever its names mean one."""
    known_versions, known_models = (
        NameIndex(source["version"], "variant"),
        NameIndex(source["model"], "model"),
    )
    model_of = dict(zip(source["version"], source["model"], strict=True))
    alone = source.drop_duplicates("model", keep=False)
    only_version = dict(zip(alone["model"], alone["version"], strict=True))

    def place(version: str, model: str, variant: str, row: int) -> tuple[str, str]:
        with located(f"{layout.sheet.name}, row {row}"):
            their_model = known_models.get(model) or model_of.get(known_versions.get(model))
            their_version = known_versions.get(version)
        if their_model is None and their_version is None:
            return version, model
        if their_version and model_of[their_version] == their_model:
            return their_version, str(their_model)
        if not variant and their_model in only_version:
            return only_version[their_model], str(their_model)
        # Which of the source's variants was run is not known, so the results make one of their own.
        return f"{their_model or model} (own){'_' if variant else ''}{variant}", their_model or model

    places = list(map(place, own["version"], own["model"], own["variant"], own["row"]))
    placed = own.assign(version=[version for version, _ in places], model=[model for _, model in places])
    facts = source.replace({"weights": {"unknown": ""}})
    return placed.fillna(agreed_facts(facts.mask(facts == ""), placed["model"]))


def _read_scores(
    layout: Layout, entries: pd.DataFrame, tables: Tables, settings: Settings, declared: Mapping[str, float]
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """The entries with their raw scores, every benchmark old and new, and notes on the new ones' units."""
    usable = entries[entries["reason"] == ""]
    is_known = usable["benchmark"].isin(tables.benchmarks["benchmark"].to_numpy(object))
    known, new = usable[is_known], usable[~is_known]
    observed = tables.results[tables.results["reason"] == ""].groupby("benchmark")["raw"]
    ranges = tables.benchmarks.join(observed.agg(raw_min="min", raw_max="max"), on="benchmark")
    raw = pd.Series(np.nan, entries.index)
    raw[known.index] = quoted_to_raw(known, ranges, settings.unit, layout.sheet.name)
    if new.empty:
        return entries.assign(raw=raw), tables.benchmarks, []
    scales, raw[new.index], notes = settle_units(layout.sheet, new, settings.unit, declared)
    own = benchmarks_of(layout, new, scales).assign(own=True)
    return entries.assign(raw=raw), pd.concat([tables.benchmarks, own], ignore_index=True), notes
