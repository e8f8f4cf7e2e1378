"""Leaderboards: which rows, in what order, with what ranks and verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from benchstitch.analysis.answer import Answer
from benchstitch.analysis.lookup import Day, find_group, find_subset, read_day, require_fact
from benchstitch.errors import DataError, UsageError
from benchstitch.ranking.coverage import LISTED, RANKED
from benchstitch.ranking.line_up import LINE_UP_SIZE, MIN_PROVISIONAL_BENCHMARKS, PER_LAB, a_year_before, line_up
from benchstitch.ranking.ranks import RANK_COLUMNS, rank_table, would_rank
from benchstitch.ranking.selection import MIN_BENCHMARKS
from benchstitch.settings import Coverage, Estimate, Weights, check_choice
from benchstitch.snapshot import GENERAL, SUBSET_COLUMNS, SnapshotData, coverage_suffix, estimate_column
from benchstitch.tables import split_list
from benchstitch.wording import chance, counted, listing

Rows = Literal["line-up", "representatives", "variants", "models"]

CONTENDER, CLEAR_LEAD = 0.05, 0.9
_FACTS = ["lab", "country", "weights", "date", "new", "own", "own_results"]
VARIANT_COLUMNS = [
    *("variant", "name", "model", "eci", "eci_low", "eci_high", "eci_shrunk", "benchmarks", "borrowed"),
    *("ranked", "ranked_strict", "missing_areas", *RANK_COLUMNS, "eci_shrunk_low", "eci_shrunk_high", "disagrees"),
    *("would_rank", "missing_areas_strict", "effective_benchmarks", "bound", "extrapolated", "effort", *_FACTS),
]
MODEL_COLUMNS = [
    *("model", "eci", "eci_low", "eci_high", "benchmarks", "rank", "p_first", "rank_low", "rank_high"),
    *("ranked", "anchor", "bound", "extrapolated", *_FACTS),
]
_NO_ROWS = "Nothing has enough results on those benchmarks to be listed. Choose more, or others."


@dataclass(frozen=True, eq=False, kw_only=True)
class Board(Answer):
    """`table` runs from the highest estimate down. A row that is provisional has no rank."""

    title: str
    verdict: str
    ranks_among: str
    shows: Rows
    coverage: Coverage
    estimate: Estimate
    scale: str
    benchmarks: tuple[str, ...]  # of a domain or a custom set; none on General
    historical: bool

    def labelled(self) -> pd.DataFrame:
        """`table` with the columns that a reader sees, whatever the rows and the estimate."""
        by, table = estimate_column(self.estimate), self.table
        return table.assign(
            label=table["model" if self.shows == "models" else "name"],
            value=table[by],
            low=table[f"{by}_low"],
            high=table[f"{by}_high"],
            bound="" if self.estimate == "shrunk" else table["bound"],
        )

    def lack(self, row: Mapping[Any, Any]) -> str:
        """Why a row of `table` is provisional."""
        if self.benchmarks:
            return f"needs {min(RANKED, len(self.benchmarks))} benchmarks"
        return what_is_missing(str(row["missing_areas" + coverage_suffix(self.coverage)]))


def what_is_missing(missing_areas: str) -> str:
    return (
        f"no {listing(split_list(missing_areas), last='or')}" if missing_areas else f"needs {MIN_BENCHMARKS} benchmarks"
    )


def _on_subset(data: SnapshotData, scores: pd.DataFrame) -> pd.DataFrame:
    """Variants with a subset's scores in place of General's. Areas and shrinkage belong to General alone."""
    table = scores[SUBSET_COLUMNS].merge(data.variants[["variant", "name", "model", "effort", *_FACTS]])
    absent = dict.fromkeys(["eci_shrunk", "eci_shrunk_low", "eci_shrunk_high", "effective_benchmarks"], float("nan"))
    return table.assign(
        **absent, ranked_strict=table["ranked"], missing_areas="", missing_areas_strict="", disagrees=False
    )


def _variant_rows(
    data: SnapshotData, rows: Rows, domain: str | None, subset: list[str] | None, coverage: Coverage, estimate: Estimate
) -> pd.DataFrame:
    """Every row that the board ranks or could list, with `shown` on those that it lists."""
    ranks = data.board_ranks(domain or GENERAL, coverage, estimate)
    if subset is None:
        table = data.variants
    elif domain:
        table = _on_subset(data, data.domains[data.domains["domain"] == domain])
    else:
        from benchstitch.pipeline.boards import subset_board  # loads the compiled kernels
        from benchstitch.pipeline.scoring import samples_per_draw

        found = subset_board(data.results, data.variants, subset, data, samples_per_draw(len(data.variants)))
        if found is None:
            raise DataError(_NO_ROWS)
        table, ranks = _on_subset(data, found[0]), found[1]
    table = table.merge(
        ranks.loc[ranks["every_variant"] == (rows == "variants"), ["variant", *RANK_COLUMNS]], how="left"
    )
    if rows != "variants":
        table = table[table["representative" + coverage_suffix(coverage)]]
    by, shown = estimate_column(estimate), table.index
    if rows == "line-up" and subset is None:
        needs_lab = data.summary.from_epoch and bool((table["lab"] != "").any())
        shown = line_up(table, by, data.summary.date, needs_lab=needs_lab)
    # Only the shrunk estimate is sound enough to say where a provisional row would stand.
    standing = would_rank(table[by], table.loc[table["rank"].notna(), by])
    return table.assign(
        shown=table.index.isin(shown), would_rank=standing.where(table["rank"].isna() & (estimate == "shrunk"))
    )


def _model_rows(data: SnapshotData, subset: list[str] | None) -> pd.DataFrame:
    if subset is None:
        return data.models.assign(ranked=True, bound="", extrapolated=False, shown=True)
    from benchstitch.pipeline.boards import score_models  # loads the compiled kernels

    scored = score_models(data, subset)
    if scored is None:
        raise DataError(_NO_ROWS)
    table, ranked = scored.table, scored.table["ranked"].to_numpy()
    table = table.join(rank_table(table.loc[ranked, "eci"], scored.samples[ranked]))
    return table.merge(data.models[["model", *_FACTS]]).assign(anchor=False, shown=True)


def verdict(table: pd.DataFrame, label: str, by: str, fewest: int = MIN_PROVISIONAL_BENCHMARKS) -> str:
    """Who leads, or who might; `table` holds the whole board, best first. A rival needs the `fewest` benchmarks."""
    ranked = table[table["rank"].notna()]
    if ranked.empty:
        return "No row has enough evidence for a rank."
    leader, likeliest = ranked.iloc[0], ranked.sort_values("p_first", ascending=False, kind="stable")
    contenders = likeliest[(likeliest["p_first"] >= CONTENDER) | (likeliest[label] == leader[label])]
    if pd.isna(leader["p_first"]):
        sentence = f"{leader[label]} has the highest estimate; with no draws, there is no saying how sure that is."
    elif len(contenders) == 1 and leader["p_first"] >= CLEAR_LEAD:
        sentence = f"{leader[label]} is the clear leader, with a {chance(leader['p_first'])} chance of being first."
    else:
        named = contenders if len(contenders) > 1 else likeliest.head(2)
        odds = (f"{name} {chance(share)}" for name, share in zip(named[label], named["p_first"], strict=True))
        sentence = f"No clear leader. The chance of being first: {listing(odds, 5)}."
    provisional = table[table["rank"].isna() & table["shown"] & (table["benchmarks"] >= fewest)]
    rivals = provisional.loc[provisional[[by, f"{by}_high"]].max(axis=1) >= leader[by], label]
    if len(rivals):
        sentence += f" Provisional, but could be as high: {listing(rivals, 4)}."
    return sentence


@dataclass(frozen=True, kw_only=True)
class Filters:
    """These hide rows and change no rank."""

    labs: Sequence[str] = ()
    weights: Weights | None = None
    since: Day | None = None
    until: Day | None = None

    def keep(self, table: pd.DataFrame, data: SnapshotData) -> pd.Series:
        kept = pd.Series(True, index=table.index)
        if self.labs:
            kept &= table["lab"].isin([find_group(data, "lab", lab) for lab in self.labs])
        if self.weights:
            check_choice("weights", self.weights, Weights)
            kept &= table["weights"] == self.weights
        if self.since or self.until:
            require_fact(data, "date")
        if self.since and self.until and read_day(self.since, "--since") > read_day(self.until, "--until"):
            raise UsageError("The window is empty: --since is after --until.")
        if self.since:
            kept &= table["date"] >= read_day(self.since, "--since")
        if self.until:
            kept &= table["date"] <= read_day(self.until, "--until")
        return kept


def board(
    data: SnapshotData,
    *,
    rows: Rows = "line-up",
    domain: str | None = None,
    benchmarks: Sequence[str] | None = None,
    coverage: Coverage = "plain",
    estimate: Estimate = "own",
    filters: Filters | None = None,
) -> Board:
    check_choice("coverage", coverage, Coverage)
    check_choice("estimate", estimate, Estimate)
    domain, subset = find_subset(data, domain, benchmarks)
    if (subset or rows == "models") and (coverage, estimate) != ("plain", "own"):
        raise UsageError("--coverage strict and --estimate shrunk apply to variants on the General board only.")
    if rows == "models":
        table, label, columns = _model_rows(data, subset), "model", MODEL_COLUMNS
    else:
        table, label, columns = (_variant_rows(data, rows, domain, subset, coverage, estimate), "name", VARIANT_COLUMNS)
    by = estimate_column(estimate)
    table = table.sort_values([by, label], ascending=[False, True])
    kept = table["shown"] & (filters or Filters()).keep(table, data)

    ranked = int(table["rank"].notna().sum())
    among = {"models": counted(ranked, "pooled model"), "variants": counted(ranked, "ranked variant")}
    historical = bool(subset and table["date"].max() < a_year_before(data.summary.date))
    title, notes = domain or ("Custom set" if subset else "General"), []
    if not subset and rows != "models" and not data.summary.areas:
        notes.append(
            f"No tags name an area, so there is no coverage rule: {MIN_BENCHMARKS} benchmarks alone earn a rank."
        )
    if subset:
        notes.append(f"Scored on {listing(subset, 20)}.")
    if rows == "line-up" and (others := int((~table["shown"]).sum())):
        notes.append(
            f"The line-up leaves out {counted(others, 'model')}: those that are over a year old, have a newer release, "
            f"or are beyond a lab's best {PER_LAB} or the top {LINE_UP_SIZE}. --every-model shows them."
        )
    if hidden := int((table["shown"] & ~kept).sum()):
        notes.append(f"The filters hide {counted(hidden, 'row')}, and change no rank.")
    return Board(
        table=table.loc[kept, columns].reset_index(drop=True),
        notes=tuple(notes),
        title=f"{title} (historical)" if historical else title,
        verdict=verdict(table, label, by, LISTED if subset else MIN_PROVISIONAL_BENCHMARKS),
        ranks_among=among.get(rows, f"{counted(ranked, 'model')}, each by one ranked variant"),
        shows="representatives" if subset and rows == "line-up" else rows,
        coverage=coverage,
        estimate=estimate,
        scale=data.summary.scale.name,
        benchmarks=tuple(subset or ()),
        historical=historical,
    )
