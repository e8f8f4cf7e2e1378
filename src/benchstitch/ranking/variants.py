"""Which version ids are one variant, and what each variant and model is called and known by."""

import re

import pandas as pd

from benchstitch.ranking.effort import NO_SETTING, read_effort
from benchstitch.tables import LIST_SEPARATOR

_OWN_SETTING = re.compile(r"_(.+)| \((own)\)")
# Sorts each model's variants from least effort to most, with the best measured last among equals.
LADDER_ORDER = ["model", "pro", "effort_order", "benchmarks", "variant"]
MODEL_FACTS = ["lab", "country", "weights", "date", "compute"]


def variant_ids(versions: pd.DataFrame) -> pd.Series:
    """For each row, the shortest id of its model that differs from it only by case, host or pre-release."""
    ids = versions["version"]
    core = ids.str.lower().str.replace(r"(?s)^.*/|-pre-release", "", regex=True)
    ordered = versions.assign(core=core, length=ids.str.len()).sort_values(["length", "version"])
    return ordered.groupby(["model", "core"], sort=False)["version"].transform("first").reindex(versions.index)


def joined(names: pd.Series, keys: pd.Series) -> pd.Series:
    """The names that belong to each key, in order, as one list."""
    return (names + LIST_SEPARATOR).sort_values().groupby(keys).sum().str.removesuffix(LIST_SEPARATOR)


def describe_variants(versions: pd.DataFrame, *, pooled: bool) -> pd.DataFrame:
    """One row for each variant of `versions`, which has a `variant` column: its aliases and effort.

    Where the rows were `pooled` already, each model is its own only variant.
    """
    if pooled:
        versions = versions.drop_duplicates("model").assign(version=versions["model"], display_name="")
    is_alias = versions["version"] != versions["variant"]
    variants = versions.loc[~is_alias, ["variant", "model", "display_name"]].set_index("variant").sort_index()
    aliases = joined(versions.loc[is_alias, "version"], versions.loc[is_alias, "variant"])
    efforts = list(map(read_effort, variants.index.tolist(), variants["display_name"].tolist()))
    return variants.assign(
        aliases=aliases.reindex(variants.index, fill_value=""),
        effort=[effort.setting for effort in efforts],
        effort_label=[effort.label for effort in efforts],
        effort_order=[effort.order for effort in efforts],
        rung=[effort.rung for effort in efforts],
        pro=[effort.pro for effort in efforts],
        lends=[effort.lends for effort in efforts],
        may_receive=[effort.may_receive for effort in efforts],
    )


def variant_names(variants: pd.DataFrame) -> pd.Series:
    """Unique names that say the effort; `variants` is indexed by id."""
    models, labels = variants["model"], variants["effort_label"]
    # A user's table can name a setting of its own, such as "v2", which its id then ends in.
    tails = [
        found[1] or found[2]
        if (found := _OWN_SETTING.fullmatch(name.removeprefix(model))) and name.startswith(model)
        else NO_SETTING
        for name, model in zip(variants.index.tolist(), models.tolist(), strict=True)
    ]
    labels = labels.mask(labels == NO_SETTING, pd.Series(tails, variants.index, dtype="str"))
    alone = ~models.duplicated(keep=False) & (labels == NO_SETTING)
    names = models.where(alone, models + " (" + labels + ")")
    clash = names.str.casefold().duplicated(keep=False)
    return names.where(~clash, names + " [" + variants.index.to_series() + "]")


def describe_models(versions: pd.DataFrame) -> pd.DataFrame:
    """Each model's facts, from whichever of its versions state them. Its date is the earliest."""
    stated = versions.sort_values(["date", "version"]).replace({"lab": "", "country": "", "weights": "unknown"}, None)
    by_model = stated.groupby("model")
    models = by_model[MODEL_FACTS].first()
    models["weights"] = models["weights"].where(by_model["weights"].nunique() == 1, "unknown")
    return models.fillna({"lab": "", "country": ""}).astype({"lab": "str", "country": "str", "weights": "str"})
