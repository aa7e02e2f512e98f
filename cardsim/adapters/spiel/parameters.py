"""A game as the parameters of an OpenSpiel game string, in which `,`, `=`, `(` and `)` are syntax."""

from __future__ import annotations

import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, unquote_to_bytes

from cardsim.engine import Game, load
from cardsim.errors import UsageError
from cardsim.language import bundled_games
from cardsim.language.limits import Limits
from cardsim.runs.writer import settings_of

DEFAULTS = {"game": "kuhn-poker", "seats": 0, "settings": "", "limits": "", "digest": ""}
_FILE = "file:"  # begins a percent-encoded path


def parameters_of(game: Game) -> dict[str, Any]:
    path = os.path.abspath(game.rules.source.path)
    is_bundled = Path(path) == bundled_games().get(game.name)
    limits = dict(vars(game.rules.limits).items() - vars(Limits()).items())
    changes = {"settings": settings_of(game), "limits": limits}
    return {
        "game": game.name if is_bundled else _FILE + quote(os.fsencode(path)),
        "seats": game.asked_seats or 0,
        "digest": _digest(game),
        **{name: _packed(values) for name, values in changes.items() if values},
    }


def game_of(parameters: Mapping[str, Any]) -> Game:
    name = parameters["game"]
    if name.startswith(_FILE):
        name = os.fsdecode(unquote_to_bytes(name.removeprefix(_FILE)))
    try:
        limits = {limit: int(value) for limit, value in _unpacked(parameters["limits"]).items()}
    except ValueError:
        raise UsageError(f"limits are NAME:NUMBER;NAME:NUMBER, not {parameters['limits']!r}") from None
    game = load(name, parameters["seats"] or None, _unpacked(parameters["settings"]), limits=limits)
    if parameters["digest"] not in ("", _digest(game)):
        raise UsageError(
            f"the rules in {game.rules.source.path} have changed since this game was written down; "
            "restore them, or leave out `digest` to play the new ones"
        )
    return game


def _digest(game: Game) -> str:
    # The letter keeps OpenSpiel from reading it as a number.
    return (
        "x" + sha256("\0".join(source.text for source in game.rules.bundle.files).encode()).hexdigest()[:12]
    )


def _packed(values: Mapping[str, object]) -> str:
    return ";".join(f"{quote(name)}:{quote(str(value))}" for name, value in sorted(values.items()))


def _unpacked(text: str) -> dict[str, str]:
    pairs = (pair.partition(":") for pair in text.split(";") if pair)
    return {unquote(name): unquote(value) for name, _, value in pairs}
