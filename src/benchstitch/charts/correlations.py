import altair as alt
import pandas as pd

from benchstitch.analysis.correlations import Correlations
from benchstitch.charts.style import Chart, Spec, layout, over

# Past this many benchmarks, the cells are too small for figures.
MOST_WITH_FIGURES = 30


def heat_map(answer: Correlations) -> Chart:
    described = answer.with_index[answer.with_index["headline"]]
    order = described.sort_values(["category", "spearman"], ascending=[True, False])["benchmark"].tolist()
    pairs = answer.table[answer.table["headline"]]
    both = pd.concat([pairs, pairs.rename(columns={"benchmark_a": "benchmark_b", "benchmark_b": "benchmark_a"})])
    lower = both[both["benchmark_a"].map(order.index) > both["benchmark_b"].map(order.index)]
    plain: Spec = {"labelLimit": 280, "ticks": False, "domain": False, "labelPadding": 6}
    base = over("pairs").encode(
        x=alt.X("benchmark_b:N", sort=order, title=None, axis=alt.Axis(labelAngle=-50, **plain)),
        y=alt.Y("benchmark_a:N", sort=order, title=None, axis=alt.Axis(**plain)),
        tooltip=[
            alt.Tooltip("benchmark_a:N", title="benchmark"),
            alt.Tooltip("benchmark_b:N", title="and"),
            alt.Tooltip("models:Q", title="shared models"),
            alt.Tooltip("spearman:Q", format=".2f"),
            alt.Tooltip("spearman_low:Q", title="90% from", format=".2f"),
            alt.Tooltip("spearman_high:Q", title="to", format=".2f"),
            alt.Tooltip("spearman_given_date:Q", title="given date", format=".2f"),
        ],
    )
    colours = alt.Scale(domain=[-1, 0, 0.5, 1], range=["#b34700", "#f7f5f0", "#b3d3ea", "#08467d"], interpolate="rgb")
    legend = alt.Legend(title="Spearman's rank correlation", gradientLength=220, values=[-1, -0.5, 0, 0.5, 1])
    layers = [base.mark_rect().encode(color=alt.Color("spearman:Q", scale=colours, legend=legend))]
    if figures := len(order) <= MOST_WITH_FIGURES:
        ink = alt.when("abs(datum.spearman) > 0.72").then(alt.value("white")).otherwise(alt.value("black"))
        layers.append(base.mark_text(fontSize=10.5).encode(text=alt.Text("spearman:Q", format=".2f"), color=ink))
    size = alt.Step(33 if figures else 14)
    chart = alt.layer(*layers).properties(width=size, height=alt.Step(24 if figures else 14))
    return Chart(layout(chart), {"pairs": lower}, f"How benchmarks correlate: median {answer.median:.2f}")
