"""Which of the source's models and variants the names in --add mean."""

from collections import defaultdict

import pandas as pd

from benchstitch.names import match_key
from benchstitch.sources.matching import NameIndex, located
from benchstitch.sources.model_facts import agreed_facts, with_gaps
from benchstitch.sources.wording import listed


def place_versions(file: str, own: pd.DataFrame, source: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """`own` with the source's model and version wherever its names mean one, and notes that say so."""
    known = _SourceNames(source)
    places = []
    for version, model, variant, row in own[["version", "model", "variant", "row"]].to_numpy():
        with located(f"{file}, row {row}"):
            places.append(known.place(version, model, variant))
    placed = own.assign(version=[version for version, _ in places], model=[model for _, model in places])

    is_theirs = placed["model"].isin(source["model"].to_numpy(object))
    notes = []
    if is_theirs.any():
        pairs = zip(own["version"][is_theirs], placed["version"][is_theirs], strict=True)
        notes.append(f"Joined to the source's models: {listed(f'{typed} as {found}' for typed, found in pairs)}.")
    if not is_theirs.all():
        notes.append(f"Your own models: {listed(placed['model'][~is_theirs].unique())}.")
    return placed.fillna(agreed_facts(with_gaps(source), placed["model"])), notes


class _SourceNames:
    def __init__(self, versions: pd.DataFrame) -> None:
        self._versions = NameIndex(versions["version"], "variant")
        self._models = NameIndex(versions["model"], "model")
        self._model_of = dict(zip(versions["version"], versions["model"], strict=True))
        self._versions_of = defaultdict(list)
        for version, model in self._model_of.items():
            self._versions_of[model].append(version)

    def place(self, version: str, model: str, variant: str) -> tuple[str, str]:
        """The version and model for one of the user's, whose `model` may also be a variant's id."""
        their_model = (
            self._model_of.get(model) or self._models.get(model) or self._model_of.get(self._versions.get(model))
        )
        stem, _, bracketed = model.removesuffix(")").rpartition(" (")  # as a board names it: "GPT-5 (high)"
        owner, setting = (their_model, variant) if their_model or variant else (self._models.get(stem), bracketed)
        if version not in self._model_of and (found := self._with_setting(owner, setting)):
            return found, str(owner)
        siblings = self._versions_of.get(their_model, [])
        if version in siblings or not (their_model or version in self._model_of):
            return version, their_model or model
        alike = [sibling for sibling in siblings if match_key(sibling) == match_key(version)]
        if len(candidates := alike or ([] if variant else siblings)) == 1:
            return candidates[0], str(their_model)
        # Which of the source's variants was run is not known, so the results make one of their own.
        return f"{their_model or model} (own){'_' if variant else ''}{variant}", their_model or model

    def _with_setting(self, model: str | None, setting: str) -> str | None:
        """The shortest of the model's ids that ends in this setting."""
        key = match_key(setting).replace("nothinking", "none")
        tails = {key, key.removesuffix("thinking").removesuffix("effort")} - {""}
        ids = [each for each in self._versions_of.get(model, []) if "_" in each]
        return min((each for each in ids if match_key(each.rpartition("_")[2]) in tails), key=len, default=None)
