"""A stored snapshot of simulated data that every release must open. Never regenerate it."""

import shutil
from pathlib import Path

import pytest

import benchstitch
from benchstitch.snapshot import METHOD_VERSION
from tests.helpers import run


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "store")


def test_it_opens_with_the_numbers_that_it_was_stored_with(store):
    snapshot = benchstitch.open(store)
    top = snapshot.board().table.iloc[0]
    assert (snapshot.id, top["variant"], top["rank"]) == ("2026-11-21.1", "whimbrel-1.5-swift_max", 1)
    assert top[["eci", "eci_low", "eci_shrunk"]].tolist() == pytest.approx([161.548195, 155.534673, 160.4858])
    assert snapshot.compare(top["variant"], "avocet-1.5_max").difference_low == pytest.approx(-4.745859)
    assert (len(snapshot.results()), len(snapshot.data.domains)) == (359, 59)
    assert snapshot.gap().vertical == pytest.approx(8.843288)


@pytest.mark.parametrize(
    "command",
    ["board --all", "benchmarks", "show avocet-1.5_max", "expect", "trend", "correlations", "effort", "snapshots"],
)
def test_every_reader_takes_it(store, command):
    assert run(*command.split(), "--store", store, "--format", "csv").rows


def test_it_makes_a_site_and_follows_from_its_inputs_while_the_method_stands(store, tmp_path):
    snapshot = benchstitch.open(store)
    assert "Whimbrel" in benchstitch.write_site(snapshot, tmp_path / "site").read_text(encoding="utf-8")
    assert snapshot.summary.method_version < METHOD_VERSION or snapshot.verify().ok
