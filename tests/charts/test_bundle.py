import pytest

from benchstitch.charts import bundle
from benchstitch.errors import BenchstitchError

uncached = bundle.vega_bundle.__wrapped__


def test_the_bundle_is_made_once_and_a_failure_is_not_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(bundle, "CACHE", tmp_path / "cache")
    with monkeypatch.context() as broken:
        broken.setattr(bundle, "_PROGRAM", "raise SystemExit('no engine')")
        with pytest.raises(BenchstitchError, match="no engine"):
            uncached()
    made = uncached()
    assert "vegaEmbed" in made
    monkeypatch.setattr(bundle, "_bundled", pytest.fail)
    assert uncached() == made


def test_it_needs_no_place_to_be_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(bundle, "CACHE", tmp_path / "no" / "such" / "folder")
    monkeypatch.setattr(bundle, "_bundled", lambda: b"script")
    assert uncached() == "script"
