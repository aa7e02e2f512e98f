"""The two ways of running the experiments and counting their results."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.errors import UsageError


@dataclass(frozen=True)
class Convention:
    name: str
    player: str  # the skilled player, by its short name
    random_factor: int  # the all-random experiment plays this many times as many games
    # The lone skilled player rotates and Fairness is the worst seat's. Otherwise seat 0 stands for all.
    every_seat: bool
    by_sides: bool  # seats that share their score are ranked as one
    split_wins: bool  # a first place shared by k players counts 1/k for each, rather than 1
    every_winner: bool  # Drama and Security average over the winners, rather than follow the lowest seat
    # The player counts at which a point on the threshold is below it. None means all.
    level_is_behind: tuple[int, ...] | None

    def sides(self, sides: tuple[int, ...]) -> tuple[int, ...]:
        """What is ranked, given the side of each seat."""
        return sides if self.by_sides else tuple(range(len(sides)))

    def counts_level_as_behind(self, seats: int) -> bool:
        return self.level_is_behind is None or seats in self.level_is_behind


DEFAULT = Convention(
    name="default",
    player="mc:memory=seen",
    random_factor=100,
    every_seat=True,
    by_sides=True,
    split_wins=True,
    every_winner=True,
    level_is_behind=None,
)

BLOG = Convention(
    name="blog",
    player="mc:memory=none",
    random_factor=1,
    every_seat=False,
    by_sides=False,
    split_wins=False,
    every_winner=False,
    # The blog's estimates passed through text with 15 digits, which put 5/6 just below itself.
    level_is_behind=(4,),
)

CONVENTIONS = {convention.name: convention for convention in (DEFAULT, BLOG)}


def convention_named(name: str) -> Convention:
    if not isinstance(name, str) or name not in CONVENTIONS:
        raise UsageError(f"there is no convention {name!r}; the conventions are {', '.join(CONVENTIONS)}")
    return CONVENTIONS[name]
