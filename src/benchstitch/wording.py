"""Small pieces of English that messages, the terminal and the site share."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 5 more"."""
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def chance(share: float) -> str:
    """A share of samples, never rounded to a certainty."""
    if share != share:
        return ""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"
