"""Benchmarks' domain tags: the copy of the hub's that ships with the package, and files like it."""

import re
from importlib import resources

import pandas as pd

from benchstitch.names import match_key
from benchstitch.sources.cells import is_blank, map_distinct
from benchstitch.sources.epoch_zip import file_stem
from benchstitch.sources.formats import read_comma_sheet, read_sheet
from benchstitch.sources.sheet import Sheet
from benchstitch.tables import LIST_SEPARATOR, TAGS, InputFile, conform

SHIPPED_TAGS_NAME = "hub-tags.csv"
SHIPPED_TAGS_DATE = "October and November 2026"
SHIPPED_TAGS_CREDIT = "Epoch AI's Benchmarking Hub (CC BY 4.0), as recorded by ECI Live's snapshots"

BENCHMARK = ("benchmark", "benchmark name", "task", "dataset", "eval")
TAG_COLUMN = ("tags", "tag", "domains", "domain")


def shipped_tags() -> InputFile:
    return InputFile(SHIPPED_TAGS_NAME, (resources.files(__package__) / SHIPPED_TAGS_NAME).read_bytes())


def read_tags(file: InputFile) -> pd.DataFrame:
    """The TAGS table of a tags file or of the hub's script."""
    if file.name.lower().endswith((".js", ".mjs")):
        from benchstitch.sources.hub_script import parse_hub_script  # loads a JavaScript parser

        return parse_hub_script(file.content)
    sheet = (read_comma_sheet if file == shipped_tags() else read_sheet)(file, BENCHMARK)
    sheet.require(TAG_COLUMN)
    entries = {
        "benchmark": sheet.column(BENCHMARK),
        "id": sheet.column(("id",)),
        "tags": tags_in(sheet),
        "percentage": sheet.flags(("percentage",), default=True),
        "hidden": sheet.flags(("hidden",), default=False),
    }
    return conform(pd.DataFrame(entries), TAGS)


def tags_in(sheet: Sheet) -> "pd.Series[str]":
    def joined(text: str) -> str:
        tags = (tag.strip() for tag in re.split("[;,|]", text))
        return LIST_SEPARATOR.join(dict.fromkeys(tag for tag in tags if not is_blank(tag)))

    return map_distinct(joined, sheet.column(TAG_COLUMN))


def match_entries(benchmarks: pd.DataFrame, entries: pd.DataFrame) -> dict[int, int]:
    """The entry of each benchmark that has one: by title or id, else by its source file's stem."""
    exact = {name: place for place, name in enumerate(entries["benchmark"])}
    by_key = {
        match_key(name): place for column in ("id", "benchmark") for place, name in enumerate(entries[column])
    }
    by_key.pop("", None)
    matches = {}
    for row, name, path in zip(
        benchmarks.index, benchmarks["benchmark"], benchmarks["source_file"], strict=True
    ):
        place = exact.get(name, by_key.get(match_key(name), by_key.get(match_key(file_stem(path)))))
        if place is not None:
            matches[row] = place
    return matches


def with_tags(benchmarks: pd.DataFrame, entries: pd.DataFrame, matches: dict[int, int]) -> pd.DataFrame:
    tagged = benchmarks.copy()
    for column in ("tags", "percentage", "hidden"):
        tagged.loc[list(matches), column] = entries[column].to_numpy()[list(matches.values())]
    return tagged
