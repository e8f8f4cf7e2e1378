"""The script that draws charts in a browser."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from benchstitch.errors import BenchstitchError

# Beside the package's bytecode, where Numba keeps its kernels too.
CACHE = Path(__file__).parent / "__pycache__"
_PROGRAM = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


def _bundled() -> bytes:
    """Bundling holds the interpreter's lock for over a second, so it has a process of its own."""
    done = subprocess.run([sys.executable, "-P", "-c", _PROGRAM], capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise BenchstitchError(f"Could not bundle the chart script ({cause}). Reinstall vl-convert-python.")
    return done.stdout


@cache
def vega_bundle() -> str:
    """Vega, Vega-Lite and vegaEmbed as one classic script, made once for each version of vl-convert."""
    path = CACHE / f"vega-{metadata.version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_bytes().decode()
    content, staged = _bundled(), path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # an installation may be read-only
        CACHE.mkdir(exist_ok=True)
        staged.write_bytes(content)
        staged.replace(path)
    return content.decode()
