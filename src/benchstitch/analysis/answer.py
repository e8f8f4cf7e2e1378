"""What every question returns, and its forms as CSV and JSON."""

import dataclasses
import html
from dataclasses import dataclass, field
from typing import Any, ClassVar

import msgspec
import numpy as np
import pandas as pd

from benchstitch.tables import as_list

DECIMALS = 6
# A spreadsheet runs a cell that starts with one of these.
_FORMULA_START = r"^(?=\s*[=+\-@]|[\t\r])"


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    """`table` is the main table, and `notes` are sentences that belong with the figures."""

    TABLE_KEY: ClassVar[str] = "rows"

    table: pd.DataFrame
    notes: tuple[str, ...] = field(default=())

    def to_dict(self) -> dict[str, Any]:
        """The whole answer as plain values that strict JSON can hold."""
        values = {each.name: plain(getattr(self, each.name)) for each in dataclasses.fields(self)}
        table = values.pop("table")
        return values | {self.TABLE_KEY: table}

    def to_csv(self) -> str:
        return to_csv(self.table)

    def _repr_html_(self) -> str:
        facts = [
            f"<b>{each.name}</b>: {html.escape(f'{value:.4g}' if isinstance(value, float) else str(value))}"
            for each in dataclasses.fields(self)
            if isinstance(value := getattr(self, each.name), str | int | float) and value != ""
        ]
        lines = [*facts, *map(html.escape, self.notes)]
        return f"<p>{'<br>'.join(lines)}</p>{self.table.to_html(max_rows=60, index=False, na_rep='')}"


def _plain_columns(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, column in table.items():
        if column.dtype.kind == "M":
            column = column.dt.strftime("%Y-%m-%d")
        elif column.dtype.kind == "f":
            column = column.astype(float).where(np.isfinite(column)).round(DECIMALS + 2 * (name == "slope"))
        columns[name] = column
    return pd.DataFrame(columns)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = {str(name): as_list(each) for name, each in _plain_columns(table).items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def plain(value: Any) -> Any:
    """`value` as None, booleans, finite numbers, text, lists and dicts."""
    match value:
        case pd.DataFrame():
            return records(value if value.index.name is None else value.reset_index())
        case dict():
            return {str(key): plain(each) for key, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
        case pd.Timestamp():
            return value.date().isoformat()
        case float() | np.floating():
            return round(float(value), DECIMALS) if np.isfinite(value) else None
        case np.generic():
            return value.item()
    return None if value is pd.NA or value is pd.NaT else msgspec.to_builtins(value)


def to_csv(table: pd.DataFrame) -> str:
    """Booleans in lower case, six decimals, and text that a spreadsheet will not run."""
    table = _plain_columns(table)
    for name, column in table.items():
        if column.dtype.kind == "b":
            table[name] = column.map({True: "true", False: "false"})
        elif column.dtype.kind == "O":
            text = column.astype("str")
            table[name] = text.mask(text.astype(object).str.match(_FORMULA_START, na=False), "'" + text)
    return table.to_csv(index=False, lineterminator="\n", float_format=f"%.{DECIMALS}f")
