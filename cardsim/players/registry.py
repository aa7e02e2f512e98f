"""The built-in players by name. A file in `builtin/` is all that it takes to add one."""

from __future__ import annotations

import pkgutil
from functools import cache
from importlib import import_module
from typing import TypeGuard

from cardsim.players.built_in_player import BuiltInPlayer
from cardsim.players.habits.player import HabitPlayer, StatedPlayer
from cardsim.players.player import Player

_PACKAGE = "cardsim.players.builtin"


@cache
def built_in_players() -> dict[str, type[BuiltInPlayer]]:
    """The weakest first."""
    files = pkgutil.iter_modules(import_module(_PACKAGE).__path__)
    modules = [import_module(f"{_PACKAGE}.{file.name}") for file in files]
    kinds = [one for module in modules for one in vars(module).values() if isinstance(one, type)]
    players = [kind for kind in kinds if issubclass(kind, BuiltInPlayer)]
    return {kind._name: kind for kind in sorted(players, key=lambda kind: kind.level) if kind._name}


def is_native(player: Player) -> TypeGuard[BuiltInPlayer]:
    """False for a player that only Python can play, which includes a user's subclass of a built-in one."""
    is_ours = type(player) in (HabitPlayer, StatedPlayer, *built_in_players().values())
    return is_ours and not player._is_guarded


def kind_named(spec: str) -> type[BuiltInPlayer] | None:
    """The built-in player that a name such as `mc:rollouts=5` begins with."""
    return built_in_players().get(spec.partition(":")[0].strip())


def budget_owners() -> dict[str, list[str]]:
    """The names of the players that have each budget."""
    kinds = built_in_players()
    budgets = dict.fromkeys(budget for kind in kinds.values() for budget in kind.budgets)
    return {budget: [name for name, kind in kinds.items() if budget in kind.budgets] for budget in budgets}
