"""The errors that benchstitch raises on purpose. Each message names the cause and the way out."""


class BenchstitchError(Exception):
    """Base of every error that the command line prints as a message."""


class UsageError(BenchstitchError, ValueError):
    """An option has an impossible value, or options contradict each other."""


class DataError(BenchstitchError, ValueError):
    """An input is broken, ambiguous or past a limit, or lacks what the question needs."""


class UnknownNameError(BenchstitchError, LookupError):
    """A name matches nothing, or more than one thing."""


class DownloadError(BenchstitchError):
    """A server did not deliver."""


class FitError(BenchstitchError):
    """A fit did not converge, so it has no numbers to give."""


class StoreError(BenchstitchError):
    """A store is empty, damaged or unwritable, or refuses a snapshot."""
