import datetime
import os
from pathlib import Path

import pytest
from hypothesis import settings

import benchstitch
from benchstitch.simulation.hub import simulate_hub
from tests.helpers import build_hub

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=3000, deadline=None, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and right answers, which is not part of the repository."""
    folder = Path(os.environ.get("BENCHSTITCH_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the real data is absent; set BENCHSTITCH_SHARED to its folder")
    return folder


@pytest.fixture(autouse=True)
def _no_default_store(monkeypatch, tmp_path):
    """A test that names no store must not find the developer's."""
    monkeypatch.setenv("BENCHSTITCH_STORE", str(tmp_path / "default-store"))


@pytest.fixture(scope="session")
def august(shared, tmp_path_factory):
    """The real zip of August, in a store that also holds July's."""
    store = tmp_path_factory.mktemp("real")
    for day in ("2026-07-31", "2026-08-17"):
        snapshot = benchstitch.build(shared / "data" / day / "benchmark_data.zip", store, date=day)
    return snapshot


@pytest.fixture(scope="session")
def hub():
    return simulate_hub(models=70, benchmarks=20, seed=1)


@pytest.fixture(scope="session")
def simulated(hub, tmp_path_factory):
    """The small simulated hub, in a store that also holds it as it was half a year earlier."""
    folder = tmp_path_factory.mktemp("simulated")
    build_hub(hub, folder, until=(hub.models["date"].max() - datetime.timedelta(180)).date())
    return build_hub(hub, folder)
