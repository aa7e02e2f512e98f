"""What the masthead of a page says of the one game that it is about."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from cardsim.engine import Game
from cardsim.report.preface import preface
from cardsim.runs.writer import settings_of


def about(game: Game, varied: Collection[str] = ()) -> dict[str, Any]:
    """The game's `name`, and those of its `seats` and `settings` that a study does not vary."""
    return {
        "name": preface(game.name, game.rules.source.text).title,
        "seats": None if "seats" in varied else game.seats,
        "settings": {name: value for name, value in settings_of(game).items() if name not in varied},
    }
