"""From the bytes of a build's inputs to its tables."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from benchstitch.settings import Settings
from benchstitch.sources import model_facts as facts
from benchstitch.sources.archive import is_zip
from benchstitch.sources.cells import parse_numbers
from benchstitch.sources.dates import dates_or_missing
from benchstitch.sources.epoch_zip import EpochZip, apply_date_rules
from benchstitch.sources.formats import read_sheet
from benchstitch.sources.tags import match_entries, read_tags, with_tags
from benchstitch.tables import BENCHMARKS, RESULTS, VERSIONS, InputFile, Role, Tables, conform


def read(inputs: Mapping[Role, InputFile], settings: Settings) -> Tables:
    source = inputs["source"]
    tables = apply_date_rules(EpochZip(source).tables()) if is_zip(source) else _read_fit_input(source)
    if "hub" in inputs:
        entries = read_tags(inputs["hub"])
        matches = match_entries(tables.benchmarks, entries)
        tables = replace(tables, benchmarks=with_tags(tables.benchmarks, entries, matches))
    return tables


def _read_fit_input(file: InputFile) -> Tables:
    sheet = read_sheet(file, facts.MODEL)
    rows = facts.read_facts(sheet, dates_or_missing(sheet.column(facts.RELEASE_DATE))).assign(
        file=file.name,
        row=sheet.rows,
        model=sheet.column(facts.MODEL),
        version=sheet.column(facts.VARIANT + facts.MODEL),
        benchmark=sheet.column(("benchmark",)),
        raw=parse_numbers(sheet.column(("performance",))).value,
    )
    return Tables(
        conform(rows, RESULTS),
        conform(rows.drop_duplicates("version"), VERSIONS),
        conform(pd.DataFrame({"benchmark": rows["benchmark"].unique()}), BENCHMARKS),
        from_epoch=True,
        already_pooled=True,
    )
