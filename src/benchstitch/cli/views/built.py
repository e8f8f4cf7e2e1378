import re
from collections.abc import Iterator

from benchstitch import Snapshot, StoreError
from benchstitch.analysis.provenance import fit_sentences
from benchstitch.cli.terminal import block, clean, paragraph
from benchstitch.ranking.selection import USED
from benchstitch.wording import counted, listing


def _outcome(snapshot: Snapshot) -> Iterator[str]:
    if (store := snapshot.store) is None:
        return
    if snapshot.unchanged:
        yield f"Nothing has changed since snapshot {snapshot.id}, so none was added to {store.path}."
    else:
        yield f"Stored snapshot {snapshot.id} in {store.path}."
    if (latest := store.ids()[-1]) != snapshot.id:
        yield (
            f"It is not the latest: commands read {latest} unless given --snapshot {snapshot.id}. "
            f"To make it the latest, build with --date {latest.partition('.')[0]} or later."
        )


def _sentences(snapshot: Snapshot) -> Iterator[str]:
    yield from _outcome(snapshot)
    if snapshot.unchanged:
        return
    data = snapshot.data
    yield (
        f"Fitted {counted(len(data.models), 'model')} on {counted(len(data.benchmarks), 'benchmark')} and "
        f"{counted(len(data.model_results), 'score')}. Scored {counted(len(data.variants), 'variant')}, "
        f"of which {data.variants['ranked'].sum():,} are ranked."
    )
    fates = data.results["fate"].value_counts()
    used = f"Of {counted(int(fates.sum()), 'raw row')}, {fates[USED]:,} are used."
    unused = "; ".join(f"{fate} ({count:,})" for fate, count in fates.drop(USED).items())
    yield f"{used} Left out: {unused}." if unused else used
    yield from fit_sentences(data.summary)


def _news(snapshot: Snapshot) -> list[str]:
    try:
        previous = None if snapshot.unchanged else snapshot.previous()
        changes = snapshot.diff(previous) if previous else None
    except StoreError as error:  # the new snapshot is stored, so a damaged older one must not fail the run
        return [f"It cannot be compared with the one before: {error}"]
    if changes is None:
        return []
    return [changes.headline, f"New models: {listing(changes.new_models, 20) or 'none'}.", *changes.notes]


def view(snapshot: Snapshot) -> Iterator[str]:
    first, *rest = _sentences(snapshot)
    yield block(paragraph(first, "bold"), *map(paragraph, rest))


def markdown(snapshot: Snapshot, notes: list[str]) -> str:
    lines = [*_sentences(snapshot), snapshot.board().verdict, *notes, *_news(snapshot)]
    escaped = (re.sub(r"([\\`*_\[\]<>&|#!~@$])", r"\\\1", clean(line)) for line in lines)
    return "### benchstitch\n\n" + "".join(f"- {line}\n" for line in escaped)
