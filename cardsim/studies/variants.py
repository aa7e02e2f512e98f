"""A game's variants: what may be varied, how its values are written, and the game that each choice makes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardsim.engine import Game, load
from cardsim.errors import RulesError, UsageError
from cardsim.language.checker.constants import named_settings, refuse_unknown, whole_number
from cardsim.loading import check_bundle
from cardsim.measures.conventions import Convention, convention_named
from cardsim.players import Player, parse_player
from cardsim.players.built_in_player import BuiltInPlayer
from cardsim.players.registry import budget_owners
from cardsim.runs.writer import settings_of
from cardsim.studies.level import UNTRAINED, Level

SEATS = "seats"
MOST_VALUES = 100_000

Setting = int | str
Axes = dict[str, list[Setting]]
Vary = Mapping[str, str | Iterable[Any]]

_SPAN = re.compile(r"([+-]?[0-9]{1,10})\s*\.\.\s*([+-]?[0-9]{1,10})(?::([0-9]{1,10}))?")
_OUTER_COMMA = re.compile(r",(?![^()]*\))")


@dataclass(frozen=True)
class Variant:
    label: str
    settings: Mapping[str, Setting]  # those that are varied
    game: Game
    convention: Convention  # which names the variant's own thinking player
    player: Player | None = None  # None if it is known only from records
    level: Level = UNTRAINED

    @property
    def sides(self) -> int:
        """How many the convention ranks."""
        return max(self.convention.sides(self.game.sides)) + 1


def thinking_player(convention: str, player: str | Player | None) -> tuple[Convention, Player]:
    """`player`, or else the convention's own; and the convention, which now names that player."""
    chosen = convention_named(convention)
    skilled = parse_player(chosen.player if player is None else player)
    return replace(chosen, player=skilled.name), skilled


def original(game: Game, convention: str, player: str | Player | None, level: Level = UNTRAINED) -> Variant:
    """The game as it stands."""
    return Variant(game.name, {}, game, *thinking_player(convention, player), level)


def variant_of(base: Variant, settings: Mapping[str, Setting]) -> Variant:
    label, game, player = label_of(settings), base.game, base.player
    constants = {name: value for name, value in settings.items() if name not in (SEATS, *budget_owners())}
    try:
        changed = load(game, int(settings[SEATS]) if SEATS in settings else None, constants)
    except RulesError as error:
        told = [replace(one, message=f"with {label}: {one.message}") for one in error.diagnostics]
        raise RulesError(told) from None
    for budget in settings.keys() & budget_owners():
        head, *given = base.convention.player.split(":")
        parts = [head, *(one for one in given if head not in budget_owners().get(one.partition("=")[0], ()))]
        player = parse_player(":".join([*parts, f"{budget}={settings[budget]}"]))
    convention = replace(base.convention, player=player.name) if player else base.convention
    return Variant(label, dict(settings), changed, convention, player, base.level)


def label_of(settings: Mapping[str, Setting]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items())


def standing(base: Variant, name: str) -> Setting:
    """The value that the game has as it stands."""
    if name in budget_owners():
        assert isinstance(base.player, BuiltInPlayer)
        return int(getattr(base.player, name))
    return base.game.seats if name == SEATS else _written(name, base.game.rules.settable[name])


def is_current(variant: Variant) -> bool:
    """Whether each varied value is the one that the rules give, or that the convention's player has."""
    game, varied = variant.game, variant.settings
    others = {name: value for name, value in settings_of(game).items() if name not in varied}
    seats = None if SEATS in varied else game.asked_seats
    try:
        rules = check_bundle(game.rules.bundle, seats, others, game.rules.limits)
    except RulesError:
        return False
    own = original(Game(rules, others, seats=seats), variant.convention.name, None)
    usual = own.convention.player.partition(":")[0]
    return all(
        usual in budget_owners().get(name, [usual]) and standing(own, name) == value
        for name, value in varied.items()
    )


def axes_of(base: Variant, vary: Vary) -> Axes:
    """The values to try, by name. Text such as `2..6` or `1,5,10..50:10` is spelt out."""
    if not isinstance(vary, Mapping) or not vary:
        raise UsageError("name something to vary: a declared constant, seats or rollouts, as in seats=2..4")
    axes: Axes = {}
    game, thinker = base.game, base.convention.player
    for given, values in vary.items():
        (name,) = named_settings({given: values})
        if name.lower() in (SEATS, *budget_owners()) and (
            given == name.lower() or name not in game.rules.settable
        ):
            name = name.lower()
        else:
            refuse_unknown({name: values}, game.rules.settable, game.rules.source.path)
        if name in budget_owners() and thinker.partition(":")[0] not in budget_owners()[name]:
            raise UsageError(
                f"{name} are the budget of {' or '.join(budget_owners()[name])}, but the player is {thinker}"
            )
        if name in budget_owners() and axes.keys() & budget_owners().keys() - {name}:
            raise UsageError("a player has one search budget; vary only one")
        if name in axes:
            raise UsageError(f"{name} is varied twice")
        axes[name] = values_of(name, values, numbers=isinstance(game.rules.settable.get(name, 0), int))
    return axes


def values_of(name: str, given: str | Iterable[Any], *, numbers: bool) -> list[Setting]:
    if not isinstance(given, Iterable):
        raise UsageError(f"{name} needs a list of values to vary over, not {given!r}")
    values: dict[Setting, None] = {}
    for part in _OUTER_COMMA.split(given) if isinstance(given, str) else given:
        for value in _numbers(name, part) if numbers else [_written(name, part)]:
            if value in values:
                raise UsageError(f"{name} is given the value {value} twice")
            if len(values) == MOST_VALUES:
                raise UsageError(f"{name} has over {MOST_VALUES:,} values; take steps, as in 0..1000:50")
            values[value] = None
    if not values:
        raise UsageError(f"{name} has no values to vary over")
    return list(values)


def _numbers(name: str, part: object) -> Sequence[int]:
    try:
        if not (isinstance(part, str) and (span := _SPAN.fullmatch(part.strip()))):
            return [whole_number(part)]
        if values := range(whole_number(span[1]), whole_number(span[2]) + 1, int(span[3] or 1)):
            return values
    except ValueError:
        pass
    raise UsageError(f"{name} takes whole numbers, as in 4,5,6 or 2..6 or 10..50:10, not {part!r:.60}")


def _written(name: str, value: Any) -> Setting:
    """As `--set` takes it."""
    if "." in name and isinstance(value, str):  # a cell of a table keeps its spaces
        return value.strip()
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return value if isinstance(value, int) else re.sub(r"[\s()]", "", str(value))
