"""From the bytes of a build's inputs to its tables, with no disk and no network."""

from collections.abc import Mapping

import pandas as pd

from benchstitch.settings import Settings
from benchstitch.sources.benchmark_info import BenchmarkInfo
from benchstitch.sources.epoch_zip import EpochZip, apply_date_rules
from benchstitch.sources.formats import is_data_zip
from benchstitch.sources.model_info import with_model_info
from benchstitch.sources.own_results import with_own_results
from benchstitch.sources.score_table import read_score_table
from benchstitch.sources.tags import is_hub_script, with_hub_tags, with_own_tags
from benchstitch.tables import InputFile, Role, Tables


def read(inputs: Mapping[Role, InputFile], settings: Settings) -> Tables:
    source, own_tags = inputs["source"], inputs.get("tags")
    info = BenchmarkInfo(inputs["benchmarks"]) if "benchmarks" in inputs else None
    scales, described = (info.scales, info.keys) if info else ({}, set())
    is_epochs_zip = is_data_zip(source)
    tables = (
        EpochZip(source, settings.date_order).tables() if is_epochs_zip else read_score_table(source, settings, scales)
    )

    # A script is a whole hub, so what it leaves untagged stays so. A table only overlays the hub.
    if tables.from_epoch and "hub" in inputs and not (own_tags and is_hub_script(own_tags)):
        tables = with_hub_tags(tables, inputs["hub"])
    if "add" in inputs:
        tables = with_own_results(tables, inputs["add"], settings, scales, described)
    if info:
        tables = info.apply(tables)
    if own_tags:
        tables = with_own_tags(tables, own_tags)
    if "models" in inputs:
        tables = with_model_info(tables, inputs["models"], settings.date_order)
    return apply_date_rules(tables) if is_epochs_zip else tables


def read_frame(frame: pd.DataFrame, settings: Settings) -> Tables:
    """A long or wide DataFrame, read as the same table would be from a file."""
    return read_score_table(frame, settings, {})
