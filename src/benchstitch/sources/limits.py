"""The largest input that is read. Anything past a limit is refused before the work on it starts."""

from benchstitch.errors import DataError

MEGABYTE = 10**6

MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_FILES = 5_000
MAX_RESULTS = 2_000_000
MAX_MODELS = 100_000
MAX_BENCHMARKS = 500


def check_count(name: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise DataError(f"{name} holds more than the limit of {limit:,} {things}. Give a part of it.")


def check_size(name: str, size: int, limit: int, verb: str = "is") -> None:
    if size > limit:
        raise DataError(
            f"{name} {verb} {size / MEGABYTE:,.0f} MB, over the limit of {limit // MEGABYTE:,} MB. "
            "Give a part of it."
        )
