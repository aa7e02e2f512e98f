"""How studies take their games and players, and tell games apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike

from cardsim.engine import Game
from cardsim.players import Player

GameLike = str | PathLike[str] | Game


def one_or_more(rules: GameLike | Iterable[GameLike]) -> Iterable[GameLike]:
    return [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules


def each_player(players: str | Player | Iterable[str | Player]) -> list[str | Player]:
    """Text may name several, with commas between them."""
    if isinstance(players, str):
        return [name.strip() for name in players.split(",")]
    return list(players) if isinstance(players, Iterable) else [players]


def distinct_labels(games: Sequence[Game]) -> list[str]:
    """Each game's name. Namesakes add their player count if that differs, and then a number."""
    labels = [
        f"{game.name} ({game.seats} player{'s' * (game.seats > 1)})"
        if any(other.name == game.name and other.seats != game.seats for other in games)
        else game.name
        for game in games
    ]
    uses, taken = Counter(labels), set(labels)
    for index, label in enumerate(labels):
        if uses[label] > 1:
            number = 1
            while f"{label} ({number})" in taken:
                number += 1
            labels[index] = f"{label} ({number})"
            taken.add(labels[index])
    return labels
