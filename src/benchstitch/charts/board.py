import altair as alt

from benchstitch.analysis.board import Board
from benchstitch.charts.style import GREY, Chart, lab_colours, layout, over
from benchstitch.errors import DataError
from benchstitch.snapshot import SnapshotData
from benchstitch.wording import marks

MOST_ROWS = 60
OTHER_LABS = "other labs"


def board_chart(board: Board, data: SnapshotData) -> Chart:
    rows = board.labelled().head(MOST_ROWS)
    if rows.empty:
        raise DataError("The board has no row to draw. Loosen its filters.")
    colours = {lab: colour for lab, colour in lab_colours(data).items() if (rows["lab"] == lab).any()}
    is_ranked = rows["rank"].notna()
    label = (rows["rank"].astype("str") + ". " + rows["label"]).where(is_ranked, rows["label"] + " · provisional")
    label += [
        "".join(
            f" · {word}" for word in [row["bound"], *marks(row)] if word and word != "new" and "borrowed" not in word
        )
        for row in rows.to_dict("records")
    ]
    rows = rows.assign(label=label, is_ranked=is_ranked, lab=rows["lab"].where(rows["lab"].isin(colours), OTHER_LABS))
    shown = colours | ({OTHER_LABS: GREY} if (rows["lab"] == OTHER_LABS).any() else {})
    base = over("rows").encode(
        y=alt.Y(
            "label:N",
            sort=rows["label"].tolist(),
            title=None,
            axis=alt.Axis(labelLimit=420, ticks=False, domain=False, labelPadding=8),
        ),
        color=alt.Color(
            "lab:N",
            title=None,
            scale=alt.Scale(domain=list(shown), range=list(shown.values())),
            legend=alt.Legend(columns=4, symbolType="circle") if colours else None,
        ),
    )
    title = f"{'Shrunk ' * (board.estimate == 'shrunk')}{board.scale}, with its 90% interval"
    bars = base.mark_rule(strokeWidth=2.5).encode(
        x=alt.X("low:Q", title=title, scale=alt.Scale(zero=False)),
        x2="high:Q",
        opacity=alt.when("datum.is_ranked").then(alt.value(1)).otherwise(alt.value(0.45)),
    )
    dots = base.encode(x="value:Q", tooltip=["label:N", alt.Tooltip("value:Q", format=".1f")])
    ranked = dots.transform_filter("datum.is_ranked").mark_point(filled=True, size=70, opacity=1)
    provisional = dots.transform_filter("!datum.is_ranked").mark_point(fill="white", size=55, opacity=1)
    cut = f": the first {MOST_ROWS} of {len(board.table):,} rows" * (len(board.table) > MOST_ROWS)
    return Chart(
        layout((bars + ranked + provisional).properties(height=alt.Step(21))),
        {"rows": rows[["label", "lab", "value", "low", "high", "is_ranked"]]},
        f"{board.title} board{cut}",
    )
