"""Stitch many AI benchmarks into one capability scale.

>>> snapshot = benchstitch.build("benchmark_data.zip")
>>> snapshot.board().table
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from benchstitch.errors import (
    BenchstitchError,
    DataError,
    DownloadError,
    FitError,
    StoreError,
    UnknownNameError,
    UsageError,
)
from benchstitch.progress import Progress

if TYPE_CHECKING:
    from benchstitch.api.building import build, demo, fit
    from benchstitch.api.snapshot import Snapshot, open
    from benchstitch.site.writing import write_site

# Loaded on first use, so that `benchstitch --help` need not wait for pandas.
_LAZY = {
    "build": "api.building",
    "demo": "api.building",
    "fit": "api.building",
    "open": "api.snapshot",
    "Snapshot": "api.snapshot",
    "write_site": "site.writing",
}

__all__ = [
    "BenchstitchError",
    "DataError",
    "DownloadError",
    "FitError",
    "Progress",
    "Snapshot",
    "StoreError",
    "UnknownNameError",
    "UsageError",
    "build",
    "demo",
    "fit",
    "open",
    "write_site",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
