"""Who sits where in a `vector_env`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from cardsim.engine import Game, lookup
from cardsim.errors import UsageError
from cardsim.players import Player, parse_player
from cardsim.players.built_in_player import BuiltInPlayer
from cardsim.players.registry import is_native

_Named = str | Player | None
Opponents = _Named | Sequence[_Named] | Mapping[int, _Named]


def players_of(game: Game, opponents: Opponents) -> list[BuiltInPlayer | None]:
    """By seat, with None for each of the caller's."""
    names = _by_seat(game, opponents)
    if None not in names:
        raise UsageError("opponents must leave at least one seat to you; put None in that seat's place")
    players: dict[object, BuiltInPlayer] = {}
    for name in names:
        if name is None or _key(name) in players:
            continue
        if not is_native(player := parse_player(name)):
            raise UsageError(
                f"{player.name} is written in Python, and opponents must be built-in players; put None in "
                "its seat, and choose that seat's actions yourself"
            )
        player._check(game.rules)
        players[_key(name)] = player
    return [players.get(_key(name)) for name in names]


def _key(name: object) -> object:
    return name if isinstance(name, str) else (id(name),)


def _by_seat(game: Game, opponents: Opponents) -> list[_Named]:
    if isinstance(opponents, Mapping):
        for seat in opponents:
            lookup.check_seat(game.rules, seat)
        return [opponents.get(seat) for seat in range(game.seats)]
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return [None] + [opponents] * (game.seats - 1)
    if len(opponents) == game.seats - 1 and None not in opponents:
        return [None, *opponents]
    if len(opponents) != game.seats:
        raise UsageError(
            f"{game.name} has {game.seats} seats, but opponents lists {len(opponents)}; list every seat, "
            "with None for each of your own"
        )
    return list(opponents)
