"""A stronger player against a weaker one, and the one setting that is turned between them."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from cardsim.engine import Game, load
from cardsim.engine.worth import side_name
from cardsim.errors import UsageError
from cardsim.language.checker.constants import named_settings
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.measures.sides import members
from cardsim.players import Player, parse_player
from cardsim.runs.plan import Plan, whole_number
from cardsim.studies.arguments import each_player
from cardsim.studies.variants import Vary, values_of

OWNERS = ("stronger", "weaker")
MOST_RATIO = 1000


@dataclass(frozen=True)
class Terms:
    """What a handicap study asks. They are stored with its run, and its report needs nothing else."""

    players: list[str]  # the stronger, then the weaker
    owner: str  # of the setting: "game", or one of OWNERS
    name: str
    span: str  # its values, as `--vary` takes them
    ratio: float
    seats: list[int]  # the stronger side's, before any rotation
    rotate: bool
    sides: int

    @property
    def values(self) -> list[int]:
        return _numbers(self.name, self.span)

    @property
    def setting(self) -> str:
        return self.name if self.owner == "game" else f"{self.owner}.{self.name}"

    def seating(self, game: Game) -> str:
        if self.rotate:
            return f"each {'team' if len(self.seats) > 1 else 'seat'} in turn"
        return side_name(game, self.seats)

    @property
    def target(self) -> float:
        """The stronger side's share of the wins, when it wins `ratio` games to each other side's one."""
        return self.ratio / (self.ratio + self.sides - 1)

    def ratio_at(self, share: float | None) -> float | None:
        return None if share is None or share >= 1 else share / (1 - share) * (self.sides - 1)


class Match:
    def __init__(
        self,
        game: Game,
        players: str | Iterable[str | Player],
        vary: Vary,
        ratio: float | str,
        seat: int | str | None,
        move_timeout: float | None,
    ) -> None:
        self._given = each_player(players)
        if len(self._given) != 2:
            raise UsageError("a handicap takes two players, the stronger first, as in mc,random")
        if not any(game.sides):
            raise UsageError(f"{game.name} has only one side, so there is nobody to handicap")
        if not isinstance(vary, Mapping) or len(vary) != 1:
            raise UsageError("a handicap varies one setting, as in HANDICAP=0..100 or rollouts=1..100")
        self._game, self._move_timeout = game, move_timeout
        self._players = [parse_player(player) for player in self._given]
        ((given, values),) = vary.items()
        owner, name = self._setting(str(given).strip())
        seats, rotate = _seats(game, seat, by_default_rotate=owner != "game")
        names, span = [player.name for player in self._players], _span(_numbers(name, values))
        self.terms = Terms(names, owner, name, span, _ratio(ratio), seats, rotate, max(game.sides) + 1)

    def plan(self, name: str, value: int, games: int, seed: int) -> Plan:
        game, terms, players = self._game, self.terms, list(self._players)
        if terms.owner == "game":
            game = load(game, settings={terms.name: value})
            if game.sides != self._game.sides:
                raise UsageError(
                    f"{terms.name} changes the number of players or the sides, so it cannot be a handicap"
                )
        else:
            index = OWNERS.index(terms.owner)
            players[index] = _with_setting(self._given[index], terms.name, value)
        seated = tuple(players[seat not in terms.seats] for seat in range(game.seats))
        return Plan(name, game, seated, games, seed, terms.rotate, move_timeout=self._move_timeout)

    def _setting(self, given: str) -> tuple[str, str]:
        """Whose setting a name means, and its proper spelling."""
        owner, _, name = given.rpartition(".")
        constants = [name for name, value in self._game.rules.settable.items() if isinstance(value, int)]
        sides = zip(OWNERS, self._given, self._players, strict=True)
        budgets = [(who, name) for who, given, player in sides for name in _budgets(given, player)]
        if budget := next((each for each in budgets if each[1] == name and owner in ("", each[0])), None):
            return budget
        (constant,) = named_settings({given: None})
        if constant not in constants:
            known = [*constants, *(f"{who}.{name}" for who, name in budgets)]
            raise UsageError(
                f"{given} is neither a number that {self._game.name} declares nor a player's setting; "
                + (
                    f"there are {listed(known)}{did_you_mean(constant, constants)}"
                    if known
                    else "there are none"
                )
            )
        if constant in named_settings(self._game.settings):
            raise UsageError(f"{constant} is both set and varied")
        return "game", constant


def _budgets(given: str | Player, player: Player) -> list[str]:
    """What could be a whole-number setting: an argument of a named player, or an attribute of an instance."""
    if isinstance(given, str):
        arguments = inspect.signature(type(player)).parameters.values()
        return [one.name for one in arguments if one.default in (None, one.empty) or type(one.default) is int]
    held = getattr(player, "__dict__", {})
    return [name for name, value in held.items() if type(value) is int and not name.startswith("_")]


def _with_setting(player: str | Player, name: str, value: int) -> Player:
    def renamed(spec: str) -> str:
        return re.sub(rf":\s*{re.escape(name)}\s*=[^:]*", "", spec) + f":{name}={value}"

    if isinstance(player, str):
        return parse_player(renamed(player))
    changed = copy(player)
    object.__setattr__(changed, name, value)  # it may be a frozen dataclass
    object.__setattr__(changed, "name", renamed(player.name))
    return changed


def _seats(game: Game, seat: int | str | None, *, by_default_rotate: bool) -> tuple[list[int], bool]:
    """The stronger player takes every seat of its team."""
    teams = {frozenset(team) for team in members(game.sides)}
    can_rotate = teams == {frozenset((member + 1) % game.seats for member in team) for team in teams}
    if seat == "all" and not can_rotate:
        raise UsageError(f"the teams of {game.name} cannot rotate through the seats; name one seat")
    number = int(seat) if isinstance(seat, str) and re.fullmatch("[0-9]{1,9}", seat) else seat
    chosen = 0 if seat in (None, "all") else whole_number("the seat, unless all,", number, 0, game.seats - 1)
    rotate = seat == "all" or (seat is None and by_default_rotate and can_rotate)
    return sorted(next(team for team in teams if chosen in team)), rotate


def _ratio(given: float | str) -> float:
    try:
        wins, colon, losses = str(given).partition(":")
        ratio = float(wins) / float(losses if colon else 1)
    except (ValueError, ZeroDivisionError):
        ratio = 0
    if not 1 / MOST_RATIO <= ratio <= MOST_RATIO:
        raise UsageError(
            f"the ratio is written as in 2, 2:1 or 3:2, and at most {MOST_RATIO}:1, not {given!r}"
        )
    return ratio


def _numbers(name: str, given: str | Iterable[Any]) -> list[int]:
    return sorted(map(int, values_of(name, given, numbers=True)))


def _span(values: list[int]) -> str:
    step = values[1] - values[0] if len(values) > 2 else 0
    if (
        step
        and len(evenly := range(values[0], values[-1] + 1, step)) == len(values)
        and values == list(evenly)
    ):
        return f"{values[0]}..{values[-1]}" + (f":{step}" if step > 1 else "")
    return ",".join(map(str, values))
