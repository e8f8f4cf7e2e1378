"""What a sheet says about models: release date, lab, country and weights."""

import re
from typing import Any

import pandas as pd

from benchstitch.sources.cells import is_blank, map_distinct, parse_numbers
from benchstitch.sources.sheet import Sheet

MODEL = ("model", "model_group", "model name", "model id", "system", "llm", "name")
VARIANT = ("variant", "model_version", "version", "effort", "reasoning effort")
RELEASE_DATE = ("date", "release date", "released", "date released")
DISPLAY_NAME = ("display_name",)
LAB = ("lab", "organization", "organisation", "org", "developer", "company", "creator")
COUNTRY = ("country", "country (of organization)")
WEIGHTS = ("weights", "accessibility", "model accessibility", "access", "open weights")
COMPUTE = ("training_compute_flop", "compute")
FACT_COLUMNS = (RELEASE_DATE, DISPLAY_NAME, LAB, COUNTRY, WEIGHTS, COMPUTE)

# Epoch joins a list with bare commas; the one in "Korea, Republic of" has a space after it.
_LIST_COMMA = re.compile(r",(?! )(?![^()]*\))")
_OPEN = re.compile(r"open([ _-]?(weights?|source)\b.*)?")
_CLOSED = re.compile(r"(closed|proprietary|api|hosted access|limited access|unreleased)\b.*")
_ANSWERS = {"true": "open", "yes": "open", "false": "closed", "no": "closed"}


def read_facts(sheet: Sheet, dates: "pd.Series[Any]") -> pd.DataFrame:
    """The facts on each row, NA where it has none."""
    lab = map_distinct(_lab, sheet.column(LAB))
    weights = map_distinct(str.lower, sheet.column(WEIGHTS))
    if sheet.find(WEIGHTS) == sheet.find(("open weights",)):
        weights = map_distinct(lambda answer: _ANSWERS.get(answer, answer), weights)
    return pd.DataFrame(
        {
            "date": dates,
            "display_name": map_distinct(lambda text: text or None, sheet.column(DISPLAY_NAME)),
            "lab": lab,
            "country": _lab_countries(lab, sheet.column(COUNTRY)),
            "weights": map_distinct(_weights, weights),
            "compute": parse_numbers(sheet.column(COMPUTE)).value,
        }
    )


def _first_listed(text: str) -> str | None:
    return None if is_blank(text) else _LIST_COMMA.split(text)[0].strip() or None


def _lab(organisations: str) -> str | None:
    first = _first_listed(organisations)
    return "Google DeepMind" if first == "Google" else first


def _lab_countries(labs: "pd.Series[Any]", countries: "pd.Series[Any]") -> "pd.Series[Any]":
    """Countries are not listed in their organisations' order, so a lab's other rows say which is its own."""
    first = map_distinct(_first_listed, countries)
    single = first == countries
    home = dict(zip(labs[single & labs.notna()], first[single & labs.notna()], strict=True))
    several = first.notna() & ~single
    first[several] = [
        home[lab] if home.get(lab) in _LIST_COMMA.split(listed) else _first_listed(listed)
        for lab, listed in zip(labs[several], countries[several], strict=True)
    ]
    return first


def _weights(access: str) -> str | None:
    return "open" if _OPEN.fullmatch(access) else "closed" if _CLOSED.fullmatch(access) else None
