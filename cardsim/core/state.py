"""All that there is to a game at one moment."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from cardsim.analysis.places import Place
from cardsim.core.keys import OptionKey

Cards = tuple[int, ...]  # card numbers, bottom first
PointMap = tuple[int, ...]  # a score for each card number
WAITING: OptionKey = ()  # in place of a pick that is not yet made


class Frame(NamedTuple):
    seat: int
    queued: int | None


@dataclass
class GameState:
    piles: dict[int, Cards] = field(default_factory=dict)  # by pile number; a missing pile is empty
    cells: dict[tuple[Place, int], int | str | PointMap] = field(default_factory=dict)  # by place and owner
    frames: list[Frame] = field(default_factory=lambda: [Frame(0, None)])
    team_frames: list[int] = field(default_factory=lambda: [0])
    block: list[int] = field(default_factory=lambda: [0])  # the index of the next block at each depth
    decisions: int = 0
    slots: dict[int, tuple[int, ...]] = field(default_factory=dict)  # a missing one is 0, or an empty list
    picks: dict[tuple[int, int], OptionKey] = field(default_factory=dict)  # by `together` and seat
    tracked: dict[str, int] = field(default_factory=dict)  # no player may learn these; a missing one is 0

    @property
    def seat(self) -> int:
        return self.frames[-1].seat

    def home(self, card: int, real_count: int) -> int:
        """The pile that a card lies in. Piles numbered from `real_count` up only remember cards."""
        for pile, cards in self.piles.items():
            if pile < real_count and card in cards:
                return pile
        raise LookupError(f"card {card} lies in no pile")

    def copy(self) -> GameState:
        return GameState(
            self.piles.copy(),
            self.cells.copy(),
            self.frames.copy(),
            self.team_frames.copy(),
            self.block.copy(),
            self.decisions,
            self.slots.copy(),
            self.picks.copy(),
            self.tracked.copy(),
        )
