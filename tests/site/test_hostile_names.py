import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import benchstitch
from benchmarks.pages import PAGES
from benchstitch.site.addresses import address
from tests.helpers import suite
from tests.site.reading import dead_links, documents, files_of

NAMES = [
    *("<script>alert(1)</script>", "</script><img src=x onerror=alert(2)>", "../x", "=1+1", "__proto__"),
    *("constructor", "get", "\"'><!--", "{{ 7*7 }}", "通义千问", "نموذج", "a\\b&c=d#e"),
]


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Every name is a model, a lab and a benchmark, and some are tags."""
    folder, table = tmp_path_factory.mktemp("hostile"), suite(models=len(NAMES), benchmarks=len(NAMES))
    model, benchmark = (pd.factorize(table[column])[0] for column in ("model", "benchmark"))
    table.assign(
        model=[NAMES[each] for each in model],
        benchmark=[NAMES[each] for each in benchmark],
        lab=[NAMES[-1 - each] for each in model],
        date=[f"2025-{each + 1:02}-01" for each in model],
        weights=[("open", "closed")[each % 2] for each in model],
    ).to_csv(folder / "scores.csv", index=False)
    tags = [NAMES[1 + 3 * (each % 2)] for each in range(len(NAMES))]
    pd.DataFrame({"benchmark": NAMES, "tags": tags}).to_csv(folder / "tags.csv", index=False)
    snapshot = benchstitch.build(folder / "scores.csv", folder / "store", tags=folder / "tags.csv", draws=20)
    assert set(snapshot.data.models["model"]) == set(snapshot.data.benchmarks["benchmark"]) == set(NAMES)
    return snapshot


@pytest.fixture(scope="session")
def hostile_site(hostile, tmp_path_factory):
    return benchstitch.write_site(hostile, tmp_path_factory.mktemp("out") / "site", title=NAMES[1]).parent


@given(st.lists(st.text(min_size=1) | st.sampled_from([*NAMES, "con", "NUL.txt", "a", "A", "a" * 300]), unique=True))
def test_any_name_has_a_safe_address_of_its_own(names):
    addresses = [address("model", name) for name in names]
    assert len(set(addresses)) == len(names)
    for each in addresses:
        assert re.fullmatch(r"models/(?!(con|nul)\.)[a-z0-9][a-z0-9._-]{0,70}\.html", each)


def test_names_stay_text_in_pages_and_file_names(hostile_site):
    assert [path.name for path in hostile_site.parent.iterdir()] == ["site"]
    assert all(re.fullmatch(r"[\w./-]+", name, re.ASCII) for name in files_of(hostile_site))
    assert dead_links(hostile_site) == []
    pages = documents(hostile_site)
    for tag, attributes in (element for page in pages.values() for element in page.elements):
        assert tag != "img"
        assert tag != "script" or "src" in attributes or attributes == {"type": "application/json"}
    for name in NAMES:
        assert all(name in pages[address(kind, name)].text for kind in ("variant", "model", "benchmark"))


def test_no_download_holds_a_formula(hostile_site):
    texts = [path.read_text(encoding="utf-8") for path in (hostile_site / "downloads").glob("*.csv")]
    cells = {cell for text in texts for row in csv.reader(text.splitlines()) for cell in row}
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_names_stay_text_in_scripts(reading, hostile_site):
    reader = reading(hostile_site)
    for query in ({}, {"board": "domain:__proto__"}, {"board": "custom", "set": NAMES}, {"unit": "models"}):
        assert sorted(row["name"] for row in reader.open(**query).rows()) == sorted(NAMES)
    assert [row["lab"] for row in reader.open(lab=NAMES[1], show="every").rows()] == [NAMES[1]]
    reader.open("compare.html", a=f"variant:{NAMES[1]}", b="variant:__proto__")
    assert (reader.text("#name-a"), reader.text("#name-b")) == (NAMES[1], "__proto__")
    assert {row["benchmark"] for row in reader.rows("#shared tbody tr")} == set(NAMES)
    for path in [*(f"{name}.html" for name in PAGES), address("benchmark", NAMES[1])]:
        assert reader.open(path).page.locator("img").count() == 0
    reader.page.locator(".chart .mark-symbol path").nth(1).hover()
    assert any(name in reader.page.wait_for_selector("#vg-tooltip-element td.value").text_content() for name in NAMES)
    assert set(NAMES) <= set(reader.open("correlations.html").page.locator(".chart text").all_text_contents())


def test_names_stay_text_in_plots(reading, hostile, tmp_path):
    for answer in (hostile.board(), hostile.correlations(), hostile.expect(), hostile.expect(eci=[90, 100, 110])):
        hostile.plot(answer, tmp_path / "chart.svg")
        texts = [each.text or "" for each in ElementTree.parse(tmp_path / "chart.svg").iterfind(".//{*}text")]
        assert [name for name in NAMES if not any(name[:30] in text for text in texts)] == []
    hostile.plot(hostile.board(), tmp_path / "chart.html")
    page = reading(tmp_path).open("chart.html").page
    assert NAMES[1] in page.wait_for_selector("#chart svg").text_content()


def test_only_web_addresses_become_links(tmp_path):
    snapshot = benchstitch.fit(suite(models=8, benchmarks=4), draws=0)
    links = ["javascript:alert(1)", "data:text/html,x", "//example.org", " http://x", 'https://example.org/"><b>']
    results = snapshot.data.results.assign(link=lambda table: [links[row % len(links)] for row in table.index])
    benchstitch.write_site(replace(snapshot, data=replace(snapshot.data, results_or_reader=results)), tmp_path)
    assert {link for page in documents(tmp_path).values() for link in page.links} & set(links) == {links[-1]}
