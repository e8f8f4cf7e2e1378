import re
from collections.abc import Iterator

from benchstitch import Snapshot
from benchstitch.analysis.provenance import fit_sentences
from benchstitch.cli.terminal import block, clean, paragraph
from benchstitch.ranking.selection import USED
from benchstitch.wording import counted, listing


def _sentences(snapshot: Snapshot) -> list[str]:
    data, store = snapshot.data, snapshot.store
    assert store
    latest = store.ids()[-1]
    older = [f"It is not the latest: commands read {latest} unless given --snapshot {snapshot.id}."] * (
        latest != snapshot.id
    )
    if snapshot.unchanged:
        return [f"Nothing has changed since snapshot {snapshot.id}, so none was added to {store.path}.", *older]
    fates = data.results["fate"].value_counts()
    unused = "; ".join(f"{fate} ({count:,})" for fate, count in fates.drop(USED).items())
    return [
        f"Stored snapshot {snapshot.id} in {store.path}.",
        *older,
        f"Fitted {counted(len(data.models), 'model')} on {counted(len(data.benchmarks), 'benchmark')} and "
        f"{counted(len(data.model_results), 'score')}. Scored {counted(len(data.variants), 'variant')}, "
        f"of which {data.variants['ranked'].sum():,} are ranked.",
        f"Of {counted(int(fates.sum()), 'raw row')}, {fates[USED]:,} are used."
        + f" Left out: {unused}." * bool(unused),
        *fit_sentences(data.summary),
    ]


def view(snapshot: Snapshot) -> Iterator[str]:
    first, *rest = _sentences(snapshot)
    yield block(paragraph(first, "bold"), *map(paragraph, rest))


def markdown(snapshot: Snapshot, notes: list[str]) -> str:
    lines = [*_sentences(snapshot), snapshot.board().verdict, *notes]
    if not snapshot.unchanged and (previous := snapshot.previous()):
        changes = snapshot.diff(previous)
        lines += [f"New since {changes.old}: {listing(changes.new_models, 20) or 'no model'}.", *changes.notes]
    escaped = (re.sub(r"([\\`*_\[\]<>&|#!~@])", r"\\\1", clean(line)) for line in lines)
    return "### benchstitch\n\n" + "".join(f"- {line}\n" for line in escaped)
