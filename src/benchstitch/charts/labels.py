"""Which of a rising series' models have room for a name."""

import pandas as pd

# Labels keep this share of the axis's height between them.
LABEL_SPACING = 0.045


def with_room(rows: pd.DataFrame, height: pd.Series, room: float) -> pd.DataFrame:
    """The rows whose labels, at `height`, stay `room` apart. They rise, and the highest come first."""
    chosen: list[int] = []
    for row in rows.index[::-1]:
        if not chosen or height[chosen[-1]] - height[row] >= room:
            chosen.append(row)
    return pd.DataFrame(rows.assign(height=height), index=chosen)
