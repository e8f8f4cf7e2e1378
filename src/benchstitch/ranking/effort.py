"""The reasoning effort that a version id states."""

import re
from dataclasses import dataclass

NO_SETTING = "default"
BUDGET = "budget"
# From low to high. Budgets order among themselves by size.
LEVELS = ("none", NO_SETTING, "minimal", "low", BUDGET, "unknown", "medium", "high", "xhigh", "max")
# Effects of effort are learned for each rung; budgets come in three sizes.
RUNGS = (*LEVELS[:4], "up to 4K", "up to 16K", "over 16K", *LEVELS[5:])

_WORDS = "|".join(word for word in (*LEVELS, "thinking") if word not in (NO_SETTING, BUDGET))
_TAIL = re.compile(rf"_(?P<pro>pro)?(?:(?P<word>{_WORDS})|(?P<size>[0-9]{{1,6}})k)?$", re.IGNORECASE | re.ASCII)
_BRACKETED_BUDGET = re.compile(r"\(([0-9]{1,6})k thinking\)$", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Effort:
    word: str = NO_SETTING  # one of LEVELS, or "thinking"
    thousands: int = 0  # of tokens, for a budget
    pro: bool = False

    @property
    def level(self) -> str:
        return "unknown" if self.word == "thinking" else self.word

    @property
    def order(self) -> float:
        return LEVELS.index(self.level) + self.thousands / 1e7

    @property
    def rung(self) -> int:
        if self.level != BUDGET:
            return RUNGS.index(self.level)
        return LEVELS.index(BUDGET) + (self.thousands > 4) + (self.thousands > 16)

    @property
    def setting(self) -> str:
        return f"{self.thousands}K" if self.word == BUDGET else self.word

    @property
    def label(self) -> str:
        """What a variant's name says in brackets."""
        spelled = {"none": "no thinking", "unknown": "unknown effort", BUDGET: f"{self.setting} thinking"}
        label = spelled.get(self.word, self.word)
        return label if not self.pro else "pro" if self.word == NO_SETTING else f"pro, {label}"

    @property
    def lends(self) -> bool:
        return not self.pro and self.level == "unknown"

    @property
    def may_receive(self) -> bool:
        return not self.pro and (self.level == BUDGET or self.order >= LEVELS.index("medium"))


def read_effort(version: str, display_name: str = "") -> Effort:
    if bracketed := _BRACKETED_BUDGET.search(version):
        return Effort(BUDGET, int(bracketed[1]))
    tail = _TAIL.search(version)
    pro = bool(tail and tail["pro"])
    if tail and tail["size"]:
        return Effort(BUDGET, int(tail["size"]), pro)
    if tail and tail["word"]:
        return Effort(tail["word"].lower(), pro=pro)
    return Effort("none" if display_name.lower().endswith("(no thinking)") else NO_SETTING, pro=pro)
