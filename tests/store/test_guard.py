import pytest

from benchstitch.fitting import least_squares
from tests.helpers import suite
from tests.store.operating import BENCHMARKS, HUB, MODELS, ZIP, Sheets, edited_zip


def halve_every_file(sheets):
    for name in sheets.largest_first:
        sheets[name] = sheets[name][::2]


def empty_one_file(sheets):
    sheets[sheets.largest_first[3]] = sheets[sheets.largest_first[3]].head(2)


def set_metadata(sheets, files, column, value):
    sheets[BENCHMARKS].loc[sheets[BENCHMARKS]["source_file"].isin(files), column] = value


def blank(column):
    return lambda sheets: sheets.update({MODELS: sheets[MODELS].assign(**{column: ""})})


COLLAPSES = {
    "results": (halve_every_file, "the results fell from"),
    "one benchmark": (empty_one_file, "results fell on"),
    "benchmarks": (lambda s: set_metadata(s, s.largest_first[-4:], "in_eci", "False"), "benchmarks remain"),
    "dates": (blank("date"), "release date column went blank"),
    "labs": (blank("organization"), "(organization) column went blank"),
    "countries": (blank("country"), "country column went blank"),
    "weights": (blank("accessibility"), "(accessibility) column went blank"),
    "display names": (blank("display_name"), "display name column went blank"),
    "compute": (blank("training_compute_flop"), "compute column went blank"),
    "groups": (blank("model_group"), "the results fell from"),
    "scores up": (lambda s: s.multiply(s.largest_first[0], 100), "unit seems to have slipped"),
    "scores down": (lambda s: s.multiply(s.largest_first[0], 0.01), "unit seems to have slipped"),
    "one score": (lambda s: s.multiply(s.largest_first[0], 100, [5]), "unit seems to have slipped"),
    "scale": (lambda s: set_metadata(s, s.largest_first[:1], "scale", "0.0001"), "unit seems to have slipped"),
    "ceiling": (lambda s: set_metadata(s, s.largest_first[:1], "score_ceiling", "100"), "unit seems to have slipped"),
}


def changed(change):
    sheets = Sheets()
    change(sheets)
    return sheets.zipped()


def assert_refused(operator, said, source, *options, **choices):
    before = operator.contents()
    outcome = operator.build(source, *options, **choices)
    assert (outcome.status, outcome.out) == (1, "")
    assert said in outcome.err
    assert operator.contents() == before


@pytest.mark.parametrize(("change", "said"), COLLAPSES.values(), ids=COLLAPSES)
def test_a_collapse_is_named_and_nothing_is_stored(operator, change, said):
    assert_refused(operator, said, changed(change))


def test_lost_tags_are_a_collapse(operator):
    assert_refused(operator, "the tagged benchmarks fell", ZIP, tags=False)
    operator.tags.write_bytes(HUB.tags.content.replace(b"Software engineering", b"Programming"))
    assert_refused(operator, "cover coding any more", ZIP)


def test_accepted_changes_are_said_and_become_the_new_measure(operator):
    source = changed(empty_one_file)
    accepted = operator.build(source, "--accept-changes")
    assert "results fell on" in accepted.err
    assert (accepted.status, operator.build(source, "--seed", "1").status, len(operator.ids())) == (0, 0, 3)


def test_one_benchmark_may_leave_the_index(operator):
    assert operator.build(changed(lambda s: set_metadata(s, s.largest_first[-1:], "in_eci", "False"))).status == 0


def test_losing_the_newest_models_does_not_slip_past_as_an_older_snapshot(operator):
    assert_refused(operator, "collapsed", HUB.source(HUB.models["date"].median().date()).content)


def test_behind_a_damaged_snapshot_the_one_before_still_guards(operator):
    operator.build(edited_zip())
    (operator.snapshot() / "models.json.gz").unlink()
    assert_refused(operator, f"Against snapshot {operator.ids()[0]}", changed(halve_every_file))


def test_another_index_is_sent_to_another_store(operator):
    outcome = operator.run("build", operator.file("suite.csv", suite().to_csv(index=False)))
    assert (outcome.status, len(operator.ids())) == (1, 1)
    assert "another --store" in outcome.err


BAD_INPUT = {
    "broken": (ZIP[: len(ZIP) // 2], "broken zip"),
    "retired": (
        changed(lambda s: s.update({"a_external.csv": s.pop(MODELS), "b.csv": s.pop(BENCHMARKS)})),
        "retired layout",
    ),
    "no column": (changed(lambda s: s[BENCHMARKS].pop("score_column")), "score_column"),
    "no anchor": (changed(lambda s: s[MODELS].replace(HUB.anchors[0][0], "Other", inplace=True)), "--anchor"),
}


@pytest.mark.parametrize(("source", "said"), BAD_INPUT.values(), ids=BAD_INPUT)
def test_bad_input_changes_nothing_even_if_changes_are_accepted(operator, source, said):
    assert_refused(operator, said, source, "--accept-changes")


def test_a_fit_that_does_not_converge_changes_nothing(operator, monkeypatch):
    monkeypatch.setattr(least_squares, "MAX_BASIN_ROUNDS", 0)
    assert_refused(operator, "did not converge", edited_zip())


def test_a_failed_first_build_leaves_no_store(empty):
    assert empty.build(ZIP[:100]).status == 1
    assert not empty.store.exists()
