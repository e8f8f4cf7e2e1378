"""What the browser's one fit needs: the curves, the results, and Python's thresholds and orders."""

import pandas as pd

from benchstitch.fitting.placing_kernels import GRID_LOGITS, MAX_GRID
from benchstitch.fitting.types import SCORE_CLIP
from benchstitch.ranking.coverage import LISTED, RANKED
from benchstitch.site.context import Record
from benchstitch.snapshot import SnapshotData


def _scores(data: SnapshotData, results: pd.DataFrame, unit: str) -> list[tuple[str, list[tuple[int, float]]]]:
    """Each unit's clipped scores, beside the positions of their benchmarks."""
    positions = pd.Index(data.benchmarks["benchmark"]).get_indexer(pd.Index(results["benchmark"]))
    scores = results["score"].clip(SCORE_CLIP, 1 - SCORE_CLIP).round(8)
    found: dict[str, list[tuple[int, float]]] = {}
    for key, position, score in zip(results[unit].tolist(), positions.tolist(), scores.tolist(), strict=True):
        found.setdefault(key, []).append((position, score))
    return list(found.items())


def custom_set_data(data: SnapshotData) -> Record:
    """`preference` orders a model's variants as their representative is chosen: by effort, and last by id."""
    variants = data.variants
    by_effort = variants.assign(ordinary=~variants["pro"]).groupby(["ordinary", "effort_order"]).ngroup().tolist()
    return {
        "benchmarks": data.benchmarks[["benchmark", "difficulty", "slope"]].to_numpy().tolist(),
        "limits": data.summary.scale.limits,
        "grid": {"logits": GRID_LOGITS, "most": MAX_GRID},
        "clip": SCORE_CLIP,
        "listed": LISTED,
        "ranked": RANKED,
        "variant": _scores(data, data.variant_results, "variant"),
        "model": _scores(data, data.model_results, "model"),
        "preference": [(variant, [by_effort[by_id], by_id]) for by_id, variant in enumerate(variants["variant"])],
    }
