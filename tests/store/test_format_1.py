"""What is particular to the stored snapshot of format 1."""

import json
import shutil
from pathlib import Path

import pytest

import benchstitch
from tests.helpers import run
from tests.store.operating import forge_json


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


def test_the_upgrade_gives_what_the_format_lacked(store):
    snapshot = benchstitch.open(store)
    efforts = snapshot.data.versions.set_index("version")["effort"]
    assert (efforts[snapshot.data.variants["variant"]].to_numpy() == snapshot.data.variants["effort"]).all()
    assert snapshot.results()[["standard_error", "samples", "cost"]].isna().all(axis=None)
    manifest = json.loads(next(store.glob("snapshots/*/manifest.json")).read_text(encoding="utf-8"))
    assert [note.worded(None) for note in snapshot.summary.notes] == manifest["summary"]["notes"]
    assert snapshot.summary.shrinkage.shared_residual > 0


def test_verify_holds_its_scores_to_its_curves_and_says_what_it_did_not_recompute(store):
    found = benchstitch.open(store).verify()
    assert (found.ok, found.recomputed) == (True, False)
    assert "not recomputed" in found.notes[0]

    def steepen(benchmarks):
        benchmarks["slope"]["values"][0] *= 1.1

    forge_json(next(store.glob("snapshots/*/benchmarks.json.gz")), steepen)
    assert run("verify", "--store", store).status == 1


def test_it_says_that_it_has_no_costs(store):
    outcome = run("cost", "--store", store)
    assert (outcome.status, "kept no costs" in outcome.err) == (1, True)
