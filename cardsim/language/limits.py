"""The named limits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from cardsim.errors import UsageError

INT_MIN = -(2**31)
INT_MAX = 2**31 - 1


def _limit(default: int, ceiling: int, counts: str) -> Any:
    return field(default=default, metadata={"ceiling": ceiling, "counts": counts})


@dataclass(frozen=True)
class Limits:
    """Bounds on a game's size and work. Each can be raised as far as its ceiling."""

    file_size: int = _limit(1_000_000, 100_000_000, "bytes in a rules file")
    nesting: int = _limit(100, 250, "parentheses open at once")
    cards: int = _limit(1_000, 8_000, "cards in a game")
    players: int = _limit(64, 250, "players in a game")
    piles: int = _limit(20_000, 50_000, "piles that the rules can name")
    pile_index: int = _limit(127, 20_000, "as a computed pile index, on either side of 0")
    remembered: int = _limit(256, 1_000_000, "references in a mem pile beyond one for each card")
    members: int = _limit(250_000, 20_000_000, "members in a collection")
    picks: int = _limit(64, 1_000, "picks by `any` in one option")
    options: int = _limit(50_000, 5_000_000, "options in a choice")
    steps: int = _limit(1_000_000, 10**12, "steps between decisions")
    decisions: int = _limit(10_000, 10_000_000, "decisions in a game")

    def __post_init__(self) -> None:
        for limit in fields(self):
            value, ceiling = getattr(self, limit.name), limit.metadata["ceiling"]
            if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= ceiling:
                raise UsageError(
                    f"the limit {limit.name} must be a whole number from 1 to {ceiling:,}, not {value!r}"
                )

    @classmethod
    def of(cls, changes: Limits | Mapping[str, int] | None) -> Limits:
        """The defaults with some limits changed by name."""
        if isinstance(changes, Limits):
            return changes
        if not isinstance(changes, Mapping | None):
            raise UsageError(f"limits map names to numbers; {changes!r} does not")
        names = [limit.name for limit in fields(cls)]
        for name in changes or {}:
            if name not in names:
                raise UsageError(f"there is no limit {name!r}; the limits are {', '.join(names)}")
        return cls(**(changes or {}))

    @classmethod
    def ceiling(cls, name: str) -> int:
        return next(int(limit.metadata["ceiling"]) for limit in fields(cls) if limit.name == name)

    def passed(self, name: str) -> str:
        """Words for having passed one limit, with the remedy."""
        counts = next(limit.metadata["counts"] for limit in fields(self) if limit.name == name)
        return f"more than {getattr(self, name):,} {counts} (raise the limit with --limit {name}=N)"
