"""Printing an answer in the format that was asked for, and showing progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from benchstitch.cli.options import FormatName
from benchstitch.cli.terminal import block, clean, paragraph, say, write
from benchstitch.progress import Progress

if TYPE_CHECKING:
    import rich.progress

    from benchstitch import Snapshot
    from benchstitch.analysis.answer import Answer

AnAnswer = TypeVar("AnAnswer", bound="Answer")


def print_blocks(blocks: Iterable[str]) -> None:
    typer.echo("\n\n".join(filter(None, blocks)))


def emit(
    snapshot: "Snapshot",
    answer: AnAnswer,
    form: FormatName,
    view: Callable[[AnAnswer, "Snapshot"], Iterable[str]],
    plot: Path | None = None,
) -> None:
    if plot:
        snapshot.plot(answer, plot)
        say(f"Wrote {plot}.")
    notes = [*answer.notes, *snapshot.notices]
    if form == "json":
        write(snapshot.to_json(answer))
    elif form == "csv":
        write(answer.to_csv())
        for note in notes:
            say(note)
    else:
        print_blocks([*view(answer, snapshot), block(*map(paragraph, notes))])


class Notes(Progress):
    """Says each note, and keeps it for the run's summary."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        self._say(text)

    def _say(self, text: str) -> None:
        say(text)


class _Bar(Notes):
    def __init__(self, display: "rich.progress.Progress") -> None:
        super().__init__()
        self.display, self.stage = display, ""

    def step(self, stage: str, done: int, total: int | None) -> None:
        if stage != self.stage:
            for task in self.display.task_ids:
                self.display.remove_task(task)
            self.stage, self.task = stage, self.display.add_task(stage, total=total)
        self.display.update(self.task, completed=done, total=total)

    def _say(self, text: str) -> None:
        self.display.console.print(clean(text), markup=False, highlight=False, emoji=False)


@contextmanager
def showing_progress() -> Iterator[Notes]:
    """A progress bar on a terminal; in a log, the notes alone."""
    if not sys.stderr.isatty():
        yield Notes()
        return
    from rich.console import Console
    from rich.progress import Progress as Display

    with Display(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        bar = _Bar(display)
        bar.step("Working (the first run compiles its kernels)", 0, None)
        yield bar
