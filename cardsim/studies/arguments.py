"""How the Python calls take a game."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike

from cardsim.engine import Game

GameLike = str | PathLike[str] | Game


def one_or_more(rules: GameLike | Iterable[GameLike]) -> Iterable[GameLike]:
    return [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules
