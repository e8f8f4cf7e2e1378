"""The `benchstitch` command. This module imports little, so that Ctrl-C is caught from the start."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import NoReturn

INTERRUPTED = 128 + signal.SIGINT
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main(arguments: list[str] | None = None) -> NoReturn:
    # BLAS would start a thread for each core at import; the fits bring their own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow holds pandas' strings, if it is installed. With a pool of its own, it cannot reuse what NumPy has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if arguments is None:
        # Loading the libraries makes many lasting objects, which the collector would scan repeatedly and at exit.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    interrupted = False

    def interrupt(number: int, frame: FrameType | None) -> NoReturn:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    # A shell's background job ignores Ctrl-C, and must go on doing so.
    if listening := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        status = import_module(".commands", __package__).exit_status(arguments)
    except BaseException:
        # A library that is interrupted while it loads may raise anything in place of KeyboardInterrupt.
        if not interrupted:
            raise
        status = INTERRUPTED
    finally:
        if listening:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.exit(status)
