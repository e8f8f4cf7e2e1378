"""Reading a written site as a person or a crawler would, with no browser."""

import json
import posixpath
import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from benchmarks.pages import PAGES
from benchstitch.site.addresses import address

_LEFTOVER = re.compile(r"\b(nan|NaN|None|NaT|undefined|null|inf|Infinity)\b|<NA>|\{\{|\{%")


class Document(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self._words, self._in_script = [], [], False
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self._in_script = tag == "script"
        if tag in ("td", "th", "dd", "dt", "p", "li", "option"):
            self._words.append(" ")

    def handle_endtag(self, tag):
        self._in_script = False

    def handle_data(self, data):
        if not self._in_script:
            self._words.append(data)

    @property
    def links(self):
        return [each[name] for _, each in self.elements for name in ("href", "src") if name in each]


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@cache
def documents(folder):
    return {path.relative_to(folder).as_posix(): Document(path) for path in folder.rglob("*.html")}


def stored(folder, name):
    """What a file under data/ hands to the page."""
    text = (folder / "data" / f"{name}.js").read_text(encoding="utf-8")
    return json.loads(f"[{text[text.index('(') + 1 : text.rindex(')')]}]")[1]


def dead_links(folder):
    """Links that lead to no file of the site, or that would break under a sub-path."""
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    links = [(page, link) for page, document in documents(folder).items() for link in document.links]
    entities = stored(folder, "entities").values()
    links += [("index.html", row[table["columns"].index("href")]) for table in entities for row in table["rows"]]
    links += [("compare.html", entry[2]) for entry in stored(folder, "compare")["entries"]]

    def target(page, link):
        return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(urlsplit(link).path)))

    inner = [(page, link) for page, link in links if not link.startswith(("http://", "https://", "#"))]
    return [(page, link) for page, link in inner if target(page, link) not in names]


def leftovers(folder):
    """Missing values and template syntax that reached the reader."""
    found = ((page, _LEFTOVER.search(document.text)) for page, document in documents(folder).items())
    return [(page, match.string[max(match.start() - 60, 0) : match.end()]) for page, match in found if match]


def one_of_each_kind(snapshot):
    variants = snapshot.data.variants
    row = variants.loc[variants.groupby("model")["model"].transform("size").idxmax()]
    benchmark = snapshot.data.benchmarks["benchmark"][0]
    scored = [address("variant", row["variant"]), address("model", row["model"]), address("benchmark", benchmark)]
    return [f"{name}.html" for name in PAGES] + scored
