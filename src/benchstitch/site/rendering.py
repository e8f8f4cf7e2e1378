"""The template engine, and the functions that every template may call."""

from collections.abc import Mapping
from typing import Any

import jinja2

from benchstitch import wording
from benchstitch.site.addresses import address, is_web_link
from benchstitch.site.axes import axis_over, drawn_range
from benchstitch.tables import split_list

# The terminal says "yours" to the owner; a site's reader is someone else.
OWN_MARK = "publisher’s results"


def marks(row: Mapping[str, Any]) -> list[str]:
    """A row's marks but for OWN_MARK, which goes with its name wherever that is written."""
    return wording.marks({**row, "own": False, "own_results": 0} if row.get("own_results") or row.get("own") else row)


_HELPERS = (
    *(wording.bounded, wording.bounded_span, wording.chance, wording.counted, wording.figure, wording.listing),
    *(wording.raw_score, wording.span, address, axis_over, drawn_range, is_web_link, marks, split_list),
)


class Templates(jinja2.Environment):
    def __init__(self, **shared: object) -> None:
        super().__init__(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        self.globals |= {helper.__name__: helper for helper in _HELPERS} | {"own_mark": OWN_MARK} | shared

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja tries an attribute before a key, which would cost an exception for every cell."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def make_globals(self, d: Mapping[str, Any] | None) -> dict[str, Any]:
        """Jinja's own ChainMap is slow to copy, and it is copied for every page."""
        return {**self.globals, **(d or {})}
