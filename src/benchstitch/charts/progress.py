"""Scores against time and compute, and the gap between two groups."""

import altair as alt
import pandas as pd

from benchstitch.analysis.gap import Gap
from benchstitch.analysis.trend import Trend
from benchstitch.charts.style import BLUE, GREY, VERMILION, Chart, datasets, day, day_tip, layout, over, scale_title

# Labels keep this share of the axis's height between them.
LABEL_SPACING = 0.045
_TREND_KEY = "Each mark is a pooled model. The steps follow the record, and the dashed line is their trend."
_WEIGHTS = {"closed": (BLUE, "circle"), "open": (VERMILION, "diamond"), "unknown": (GREY, "square")}


def _series(names: list[str]) -> dict[str, object]:
    """Two lines that differ in dash as well as in colour."""
    return {
        "color": alt.Color("series:N", title=None, scale=alt.Scale(domain=names, range=[BLUE, VERMILION])),
        "strokeDash": alt.StrokeDash("series:N", title=None, scale=alt.Scale(domain=names, range=[[1, 0], [6, 3]])),
    }


def _group(gap: Gap) -> str:
    return f"the {gap.group} models" if gap.group in _WEIGHTS else gap.group


def gap_chart(gap: Gap) -> Chart:
    days, names = gap.table, ["best of all", f"best of {_group(gap)}"]
    lines = pd.concat(
        days[["date"]].assign(series=name, model=days[f"{side}_model"], eci=days[f"{side}_eci"])
        for name, side in zip(names, ("best", "group"), strict=True)
    )
    x, y = day("date", "Day"), alt.Y("eci:Q", title=scale_title(gap.scale), scale=alt.Scale(zero=False))
    between = (
        over("days")
        .mark_area(interpolate="step-after", color=GREY, opacity=0.16)
        .encode(x=x, y="group_eci:Q", y2="best_eci:Q")
    )
    steps = over("lines").mark_line(interpolate="step-after", strokeWidth=2.2).encode(x=x, y=y, **_series(names))
    tips = ["model:N", day_tip("date", "from"), alt.Tooltip("eci:Q", title=gap.scale, format=".1f")]
    turns = over("turns").mark_circle(size=55, opacity=1).encode(x=x, y=y, tooltip=tips, color=_series(names)["color"])
    data = datasets(
        days=days[["date", "group_eci", "best_eci"]], lines=lines, turns=lines.drop_duplicates(["series", "model"])
    )
    title = f"The best model, and the best of {_group(gap)}"
    return Chart(layout((between + steps + turns).properties(height=300)), data, title)


def lag_chart(gap: Gap) -> Chart:
    names = ["strict", "plausible"]
    lags = pd.concat(gap.table[["date"]].assign(series=name, months=gap.table[f"months_{name}"]) for name in names)
    tips = [day_tip("date", "day"), "series:N", alt.Tooltip("months:Q", format=".1f")]
    chart = (
        over("lags")
        .mark_line(strokeWidth=2)
        .encode(x=day("date", "Day"), y=alt.Y("months:Q", title="Months behind"), tooltip=tips, **_series(names))
    )
    return Chart(layout(chart.properties(height=200)), datasets(lags=lags), f"The lag of {_group(gap)}, in months")


def _scatter(models: pd.DataFrame, x: alt.X, scale: str) -> alt.Chart:
    kinds = [kind for kind in _WEIGHTS if (models["weights"] == kind).any()]
    colours, shapes = zip(*(_WEIGHTS[kind] for kind in kinds), strict=True)
    legend = alt.Legend(title="Weights:", titleOrient="left") if kinds != ["unknown"] else None
    marks: alt.Chart = (
        over("models")
        .mark_point(filled=True, size=42, opacity=0.7)
        .encode(
            x=x,
            y=alt.Y("eci:Q", title=scale_title(scale), scale=alt.Scale(zero=False)),
            color=alt.Color("weights:N", scale=alt.Scale(domain=kinds, range=list(colours)), legend=legend),
            shape=alt.Shape("weights:N", scale=alt.Scale(domain=kinds, range=list(shapes)), legend=legend),
            tooltip=["model:N", "lab:N", day_tip("date", "released"), alt.Tooltip("eci:Q", title=scale, format=".1f")],
        )
    )
    return marks


def _labelled(trend: Trend) -> pd.DataFrame:
    """The records that have room for a name, above and to the left of the frontier, where no model lies."""
    models, room = trend.models, LABEL_SPACING * (trend.models["eci"].max() - trend.models["eci"].min())
    leftmost = models["date"].min() + 0.45 * (models["date"].max() - models["date"].min())
    records = trend.table[trend.table["date"] >= leftmost]
    height = records[["eci", "line"]].max(axis=1) + room / 2  # clear of the trend's line too
    chosen: list[int] = []
    for row in records.index[::-1]:
        if not chosen or height[chosen[-1]] - height[row] >= room:
            chosen.append(row)
    return pd.DataFrame(records.assign(height=height), index=chosen)


def trend_chart(trend: Trend) -> Chart:
    x = day("date", "Release date")
    frontier = over("frontier").encode(x=x)
    steps = frontier.mark_line(interpolate="step-after", color=GREY, strokeWidth=1.2).encode(y="eci:Q")
    line = frontier.mark_line(color=GREY, strokeDash=[6, 4], strokeWidth=1.8).encode(y="line:Q")
    labelled = over("names").encode(x=x, y="height:Q")
    names = labelled.mark_text(align="right", baseline="bottom", dx=2, dy=-1, limit=150).encode(text="model:N")
    pointers = labelled.mark_rule(color=GREY).encode(y2="eci:Q")
    chart = (steps + line + pointers + _scatter(trend.models, x, trend.scale) + names).properties(height=420)
    title = f"The frontier ({trend.group}) rises by {trend.points_per_year:.1f} points a year"
    return Chart(
        layout(chart), datasets(models=trend.models, frontier=trend.table, names=_labelled(trend)), title, _TREND_KEY
    )


def compute_chart(models: pd.DataFrame, scale: str) -> Chart:
    """`models` each have a positive `compute`."""
    axis = alt.Axis(format=".0e", tickCount=5, labelOverlap=True)
    x = alt.X("compute:Q", title="Training compute (FLOP, log scale)", scale=alt.Scale(type="log"), axis=axis)
    data = datasets(models=models[["model", "lab", "weights", "date", "eci", "compute"]])
    return Chart(layout(_scatter(models, x, scale).properties(height=360)), data, "Score against training compute")
