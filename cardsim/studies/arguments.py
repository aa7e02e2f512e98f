"""How studies take their games, and tell them apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike

from cardsim.engine import Game

GameLike = str | PathLike[str] | Game


def one_or_more(rules: GameLike | Iterable[GameLike]) -> Iterable[GameLike]:
    return [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules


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
