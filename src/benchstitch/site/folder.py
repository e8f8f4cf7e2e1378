"""Replacing a site in a folder that may hold other people's files too."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from benchstitch.errors import DataError
from benchstitch.wording import listing

# Lists the files that we wrote, which are the only ones that we may replace or delete.
LEDGER = ".benchstitch-site"
STAGING = ".benchstitch-staging"

File = tuple[str, str | bytes]


def _ledger(out: Path) -> set[str]:
    path, root = out / LEDGER, out.resolve()
    names = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    inside = {parent for parent in {Path(name).parent for name in names} if (out / parent).resolve() == root / parent}
    return {
        name
        for name in names
        if Path(name).parent in inside and not Path(name).is_absolute() and (out / name).is_file()
    }


def _record(out: Path, names: set[str]) -> None:
    staged = out / STAGING / LEDGER
    staged.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
    staged.replace(out / LEDGER)


def _swap(out: Path, old: set[str], new: set[str]) -> None:
    """Move the old files aside and the new ones in. If any move fails, undo them all."""
    staging, moved = out / STAGING, []
    moves = [(out / name, staging / "old" / name) for name in old - new]
    for name in sorted(new):
        moves += [(out / name, staging / "old" / name)] * (name in old) + [(staging / "new" / name, out / name)]
    for parent in {target.parent for _, target in moves}:
        parent.mkdir(parents=True, exist_ok=True)
    _record(out, old | new)
    try:
        for source, target in moves:
            source.replace(target)
            moved.append((source, target))
    except BaseException:
        for source, target in reversed(moved):
            target.replace(source)
        raise
    _record(out, new)


def replace_site(out: Path, files: Iterable[File]) -> None:
    """Nothing in `out` changes until every file has been made."""
    out.mkdir(parents=True, exist_ok=True)
    staging, lock = out / STAGING, out / f"{STAGING}.lock"
    with FileLock(lock):
        shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
        try:
            new, folders = set(), set()
            for name, content in files:
                path = staging / "new" / name
                if path.parent not in folders:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    folders.add(path.parent)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
                new.add(name)
            old = _ledger(out)
            if foreign := sorted(name for name in new - old if (out / name).exists()):
                raise DataError(
                    f"{out} holds {listing(foreign, 3)}, which benchstitch did not write. Choose another --out."
                )
            _swap(out, old, new)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            with suppress(OSError):  # Windows will not delete a lock that is held
                lock.unlink()
