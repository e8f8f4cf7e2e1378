"""A snapshot's rows as a source again, so that a test can change them and refit everything."""

import msgspec
import pandas as pd

from benchstitch.pipeline.run import run
from benchstitch.snapshot import SnapshotData
from benchstitch.tables import BENCHMARKS, RESULTS, VERSIONS, Tables, conform


def usable_results(data: SnapshotData) -> pd.DataFrame:
    results = data.results
    return results[results["score"].notna() & results["benchmark"].isin(data.benchmarks["benchmark"])]


def as_own_results(data: SnapshotData, results: pd.DataFrame) -> pd.DataFrame:
    """Each result under its variant's own id, so that a borrowed one needs no lender."""
    return results if data.summary.already_pooled else results.assign(version=results["variant"])


def refit_all(data: SnapshotData, results: pd.DataFrame, **settings: object) -> SnapshotData:
    """The General scores from these rows alone: curves, noise and variances included. Always least squares."""
    summary = data.summary
    tables = Tables(
        conform(results, RESULTS),
        conform(data.versions, VERSIONS),
        conform(data.benchmarks, BENCHMARKS).assign(hidden=True),  # which spares the domain boards
        from_epoch=summary.from_epoch,
        already_pooled=summary.already_pooled,
    )
    return run(tables, msgspec.structs.replace(summary.settings, method="least-squares", **settings), summary.date)
