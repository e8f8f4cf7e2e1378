"""What the benchmarks share. Linux and macOS only."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(os.environ.get("BENCHSTITCH_SHARED", Path(__file__).resolve().parents[2] / "shared"))
AUGUST = SHARED / "data" / "2026-08-17" / "benchmark_data.zip"
COMMAND = (sys.executable, "-m", "benchstitch")

misses = []


def save(file, path):
    path.write_bytes(file.content)
    return path


def check(text, passed):
    print(f"  {text}  {'ok' if passed else 'MISSED'}", flush=True)
    if not passed:
        misses.append(text)
    return passed


def finish():
    sys.exit(f"{len(misses)} missed" if misses else 0)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def process(*arguments, status=0, **variables):
    """The cost of one whole process. Its peak memory is never less than this process's own."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(map(str, arguments), stdout=output, stderr=output, env=os.environ | variables)
        _, ended, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ended)
        output.seek(0)
        text = output.read()
    if child.returncode != status:
        sys.exit(f"{arguments} ended with {child.returncode}:\n{text[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), text)
