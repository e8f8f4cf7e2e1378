from functools import cache
from typing import Any

import altair as alt
import pandas as pd

from benchstitch.analysis.expect import BANDS, Expectation
from benchstitch.charts.style import BLUE, VERMILION, Chart, Spec, layout, over
from benchstitch.snapshot import SnapshotData
from benchstitch.tables import fractions

MOST_PANELS = 12
_PERCENT, _WHOLE = alt.Axis(format=".0%"), alt.Scale(domain=[0, 1])
_KEY = "The dark band is for the mean, and the light one for a single model (both 90%)"


def _curve_layers(base: alt.Chart, scale: str) -> Any:
    base = base.encode(
        x=alt.X("eci:Q", title=scale, scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(tickCount=6))
    )
    bands = [
        base.mark_area(color=BLUE, opacity=opacity).encode(
            y=alt.Y(f"{band}_low:Q", title="Score", axis=_PERCENT, scale=_WHOLE), y2=f"{band}_high:Q"
        )
        for band, opacity in (("prediction", 0.15), ("expected", 0.35))
    ]
    return bands[0] + bands[1] + base.mark_line(color=BLUE).encode(y="expected:Q")


@cache
def _curve_layout(scale: str) -> Spec:
    tips = ["model:N", alt.Tooltip("eci:Q", title=scale, format=".1f"), alt.Tooltip("score:Q", format=".1%")]
    results = (
        over("results").mark_circle(color=VERMILION, size=38, opacity=0.85).encode(x="eci:Q", y="score:Q", tooltip=tips)
    )
    return layout((_curve_layers(over("curve"), scale) + results).properties(height=340))


def curve_chart(name: str, curve: pd.DataFrame, results: pd.DataFrame, data: SnapshotData) -> Chart:
    """One benchmark's rows of `expect`, with its pooled `results` as dots."""
    eci = results["model"].map(data.models.set_index("model")["eci"])
    dots = results[["model"]].assign(eci=eci, score=fractions(results, data.benchmarks).clip(0, 1))
    datasets = {
        "curve": curve[["eci", *BANDS]].round(4),
        "results": dots[eci.between(curve["eci"].min(), curve["eci"].max())].round(4),
    }
    return Chart(_curve_layout(data.summary.scale.name), datasets, f"{name}: expected and actual scores")


def _ranges(rows: pd.DataFrame, title: str, value: str, bands: dict[str, float], axis: alt.X) -> Chart:
    base = over("rows").encode(
        y=alt.Y(
            "benchmark:N",
            sort=rows["benchmark"].tolist(),
            title=None,
            axis=alt.Axis(labelLimit=300, ticks=False, domain=False),
        )
    )
    layers = [
        base.mark_bar(color=BLUE, opacity=opacity, height=9).encode(
            x=axis.copy().field(f"{band}_low"), x2=f"{band}_high:Q"
        )
        for band, opacity in bands.items()
    ]
    layers.append(base.mark_tick(color=BLUE, thickness=2, size=13, opacity=1).encode(x=f"{value}:Q"))
    if "actual" in rows:
        layers.append(base.mark_circle(color=VERMILION, size=50, opacity=1).encode(x="actual:Q"))
    return Chart(layout(alt.layer(*layers).properties(height=alt.Step(17))), {"rows": rows}, title)


def expectation_chart(answer: Expectation, data: SnapshotData) -> Chart:
    rows, names = answer.table.dropna(subset="eci"), answer.table["benchmark"].unique()
    if "eci_low" in rows:
        axis = alt.X(type="quantitative", title=f"{answer.scale}, with its 90% interval", scale=alt.Scale(zero=False))
        return _ranges(rows.sort_values("eci", ascending=False), answer.title, "eci", {"eci": 0.35}, axis)
    if len(rows) == len(names):
        key = f"Score. {_KEY}" + "; dots are results" * ("actual" in rows)
        axis = alt.X(type="quantitative", title=key, axis=_PERCENT, scale=_WHOLE)
        return _ranges(
            rows.sort_values("expected"), answer.title, "expected", {"prediction": 0.18, "expected": 0.4}, axis
        )
    if len(names) == 1:
        chart = curve_chart(names[0], rows, data.model_results[data.model_results["benchmark"] == names[0]], data)
        return Chart(chart.layout, chart.datasets, f"{chart.title}\n{_KEY}")
    chosen = names[:: -(-len(names) // MOST_PANELS)]
    panels = _curve_layers(over("rows"), answer.scale).properties(width=220, height=150)
    facets = panels.facet(alt.Facet("benchmark:N", sort=list(chosen), title=None), columns=3)
    cut = f": {len(chosen)} of {len(names)} benchmarks" * (len(chosen) < len(names))
    return Chart(layout(facets), {"rows": rows[rows["benchmark"].isin(chosen)]}, f"{answer.title}{cut}\n{_KEY}")
