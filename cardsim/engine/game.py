"""A game's rules, ready to play."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from cardsim.analysis import analyse
from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine.interpreted import InterpretedSnapshot
from cardsim.engine.sides import sides_of
from cardsim.engine.snapshot import Snapshot
from cardsim.engine.state import State
from cardsim.errors import Diagnostic, UsageError
from cardsim.language.bundle import SourceBundle
from cardsim.language.checker.constants import named_settings
from cardsim.language.limits import Limits
from cardsim.language.tree import Rules
from cardsim.loading import check_bundle, read_rules
from cardsim.narration.pieces import Card, cards_of

ENGINES = ("native", "interpreter")


class Game:
    """The rules of a game. Make one with `load`.

    `rules`, `asked_seats` and `first_moment` are for cardsim's own use, and may change in any release.
    """

    def __init__(
        self,
        rules: Rules,
        settings: Mapping[str, object] | None = None,
        engine: str = "native",
        *,
        seats: int | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise UsageError(f"there is no engine {engine!r}; the engines are {' and '.join(ENGINES)}")
        self.rules = rules
        self.settings = dict(settings or {})
        self.engine = engine
        self.asked_seats = seats  # None when the file or its settings give the player count

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def seats(self) -> int:
        return self.rules.seats

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each team. Without partners, each seat is a team."""
        return self.rules.teams

    @property
    def sides(self) -> tuple[int, ...]:
        """The side of each seat, from 0. Seats that share their score are on one side."""
        return sides_of(self.rules)

    @property
    def higher_wins(self) -> bool:
        return self.rules.higher_wins

    @property
    def winning_score(self) -> int | None:
        """In a game with one side, the least good score that is a win, if the rules say."""
        return None if any(self.sides) else analyse(self.rules).scoring.winning

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return cards_of(self.rules)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.rules.warnings

    def new_state(self, seed: int | None = None, game: int = 0) -> State:
        """Deal, and run to the first decision. It starts as game number `game` of a run with this seed."""
        seed = secrets.randbits(63) if seed is None else seed
        for name, number in (("seed", seed), ("game", game)):
            if not (hasattr(number, "__index__") and 0 <= number < 2**63):
                raise UsageError(f"{name} must be a whole number from 0 to 2**63 - 1, not {number!r}")
        chance, streams = split(deal_key(int(seed), int(game)), self.seats)
        state = State(self.first_snapshot(chance), streams)
        state.raise_if_stopped()
        return state

    def first_snapshot(self, chance: Stream) -> Snapshot:
        if self.engine == "interpreter":
            return InterpretedSnapshot.first(self, chance)
        from cardsim.engine.native.snapshot import NativeSnapshot

        return NativeSnapshot.first(self, chance)

    def __repr__(self) -> str:
        return f"<Game {self.name}, {self.seats} seats>"

    def __reduce__(self) -> tuple[Any, ...]:
        settings = tuple((name, tuple(v) if isinstance(v, list) else v) for name, v in self.settings.items())
        return _rebuild, (self.rules.bundle, self.asked_seats, settings, self.rules.limits, self.engine)


def load(
    game: str | os.PathLike[str] | Game,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    engine: str | None = None,
    limits: Limits | Mapping[str, int] | None = None,
) -> Game:
    """Read and check a game, given by its path or a bundled game's name.

    `settings` replace declared constants, and `limits` change limits by name. Given a `Game`,
    whatever is not named here is kept.
    """
    if not isinstance(game, Game):
        rules = read_rules(game, seats=seats, settings=settings, limits=limits)
        return Game(rules, settings, engine or "native", seats=seats)
    named_settings(settings)  # refuses what is no mapping
    rules, merged = game.rules, {**game.settings, **(settings or {})}
    if seats not in (None, game.seats) or settings or limits:
        if isinstance(limits, Mapping):
            limits = {**vars(rules.limits), **limits}
        asked = game.asked_seats if seats is None else seats
        rules = check_bundle(rules.bundle, asked, merged, Limits.of(limits or rules.limits))
    return Game(rules, merged, engine or game.engine, seats=game.asked_seats if seats is None else seats)


@lru_cache(maxsize=256)
def _rebuild(
    bundle: SourceBundle,
    seats: int | None,
    settings: tuple[tuple[str, object], ...],
    limits: Limits,
    engine: str,
) -> Game:
    rules = check_bundle(bundle, seats, dict(settings), limits)
    return Game(rules, dict(settings), engine, seats=seats)
