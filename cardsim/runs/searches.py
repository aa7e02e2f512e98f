"""Which stored games today's `mc` and `ismcts` would play otherwise, and why."""

from __future__ import annotations

from collections.abc import Iterable

from cardsim.engine import Game
from cardsim.engine.searches import SEARCHES_VERSION

AT_RANDOM = "mc and ismcts now play for the score in a game with one side, which they used to play at random"
_IGNORED = "mc and ismcts now count a rollout that does not finish as the worst result, and mc used not to"


def searched_otherwise(version: int, game: Game, rollouts: int, failed: int) -> str | None:
    """Why games with so many rollouts, under that version of the searches, could go another way today."""
    if version == SEARCHES_VERSION or not rollouts:
        return None
    if version != 1:
        return "its mc and ismcts are not this release's"
    if game.seats > 1 and not any(game.sides):
        return AT_RANDOM
    return _IGNORED if failed else None


def notices(reasons: Iterable[tuple[str, str | None]]) -> list[str]:
    """For the reader of a report, from games' names with what `searched_otherwise` says of each."""
    return [
        f"{name} was played by another release: {why}. For today's figures, run it again in a new folder."
        for name, why in dict.fromkeys(reasons)
        if why
    ]
