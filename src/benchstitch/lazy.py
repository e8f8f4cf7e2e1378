"""The one place where slow imports wait. `lazy.newton.minimise(...)` imports the kernel when it runs.

So `--help` loads no pandas, and `board` neither Numba nor SciPy.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import zipfile as zipfile

    import charset_normalizer as charset_normalizer
    import clevercsv as clevercsv
    import filelock as filelock
    import markdown_it as markdown_it
    import networkx as networkx
    import numba as numba
    import python_calamine as python_calamine
    from llvmlite import binding as binding
    from rich import console as console, progress as progress
    from scipy import linalg as linalg, sparse as sparse, special as special

    from benchstitch.charts import files as files
    from benchstitch.cli.views import built as built
    from benchstitch.fitting import bayes as bayes
    from benchstitch.fitting.kernels import elimination as elimination, newton as newton, placing as placing
    from benchstitch.pipeline import run as run
    from benchstitch.simulation import hub as hub
    from benchstitch.site import serving as serving
    from benchstitch.sources import read as read
    from benchstitch.sources.epoch import hub_script as hub_script
    from benchstitch.sources.network import download as download, hub_crawl as hub_crawl

_MODULES = (
    *("clevercsv", "filelock", "networkx", "numba", "python_calamine", "llvmlite.binding", "rich.progress"),
    *("charset_normalizer", "markdown_it", "zipfile" if sys.version_info >= (3, 14) else "backports.zstd.zipfile"),
    *("rich.console", "scipy.linalg", "scipy.sparse", "scipy.special"),
    *(".charts.files", ".cli.views.built", ".simulation.hub", ".site.serving"),
    *(".fitting.bayes", ".fitting.kernels.elimination", ".fitting.kernels.newton", ".fitting.kernels.placing"),
    *(".pipeline.run", ".sources.read"),
    *(".sources.epoch.hub_script", ".sources.network.download", ".sources.network.hub_crawl"),
)
_BY_NAME = {path.rpartition(".")[2]: path for path in _MODULES}


def _load(name: str) -> ModuleType:
    if name not in _BY_NAME:
        raise AttributeError(name)
    module = globals()[name] = import_module(_BY_NAME[name], __package__)
    return module


if not TYPE_CHECKING:  # or any misspelt name would pass the type check
    __getattr__ = _load
