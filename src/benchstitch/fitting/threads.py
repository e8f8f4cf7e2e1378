"""Spreading work over the cores without letting their number change the result."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from numba import config
from threadpoolctl import ThreadpoolController

from benchstitch.errors import UsageError
from benchstitch.fitting import lapack  # noqa: F401  (loads the BLAS that the controller must find)

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS_VARIABLE = "BENCHSTITCH_THREADS"
_CONTROLLER = ThreadpoolController()


def thread_count() -> int:
    """`BENCHSTITCH_THREADS`, else `NUMBA_NUM_THREADS`, else every core that the process may use."""
    wanted = os.environ.get(THREADS_VARIABLE) or str(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    if not wanted.isdecimal() or int(wanted) < 1:
        raise UsageError(f'{THREADS_VARIABLE} must be a whole number from 1 up, not "{wanted}".')
    return int(wanted)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads are slower on matrices this small, and would change the rounding."""
    with _CONTROLLER.limit(limits=1, user_api="blas"):
        yield


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`work` on each item, in order. Each item must carry its own random stream."""
    with one_blas_thread(), ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(work, items)
