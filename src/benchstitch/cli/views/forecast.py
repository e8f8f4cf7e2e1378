from collections.abc import Iterator

from benchstitch import Snapshot
from benchstitch.analysis.forecast import Forecast
from benchstitch.analysis.forecasting.sentences import day_span
from benchstitch.cli.terminal import Column, block, numbers, paragraph, table
from benchstitch.cli.views.parts import benchmark_marks
from benchstitch.wording import ISO_DAY, raw_score


def view(answer: Forecast, snapshot: Snapshot) -> Iterator[str]:
    yield block(paragraph(answer.headline, "bold"), paragraph(answer.horizon))
    rows = answer.table
    if "benchmark" not in rows:
        return
    units = snapshot.data.benchmarks.set_index("benchmark").loc[rows["benchmark"]]

    def quoted(column: str) -> list[str]:
        return list(map(raw_score, rows[column].to_numpy() / units["scale"], units["scale"], units["percentage"]))

    if "forecast" in rows:
        ends = zip(quoted("forecast_low"), quoted("forecast_high"), strict=True)
        figures = [
            Column("forecast", quoted("forecast"), right=True),
            Column("90% interval", [low and f"{low.rstrip('%')}–{high}" for low, high in ends], right=True),
        ]
    else:
        days = zip(rows["reached_on_low"], rows["reached_on_high"], strict=True)
        figures = [
            numbers("reached", rows["reached_on"], ISO_DAY),
            Column("90% interval", [day_span(*each, answer.tested_until) for each in days]),
            Column("by", rows["reached_by"]),
        ]
    names = [Column("benchmark", rows["benchmark"]), Column("best so far", quoted("best"), right=True)]
    yield table([*names, *figures], remarks=benchmark_marks(rows["benchmark"], snapshot))
