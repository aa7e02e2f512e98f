"""`Game`, `State` and `View`: the rules, one play of them, and one seat's side of that play.

Each leads to the others, so they share this module. Their work is done by a `Snapshot`.
"""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis import analyse
from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine import lookup
from cardsim.engine.encoded import Encoded, encoded, features_of, information_key
from cardsim.engine.history import memory_named
from cardsim.engine.interpreted import InterpretedSnapshot
from cardsim.engine.option import Option, index_at, options_at
from cardsim.engine.prompt import Prompt
from cardsim.engine.random import Random, random_key
from cardsim.engine.searches import MOST_ROLLOUTS
from cardsim.engine.sides import payoff_of, sides_of
from cardsim.engine.snapshot import Estimate, Snapshot
from cardsim.errors import Diagnostic, UsageError
from cardsim.jit.typed import each
from cardsim.knowledge.certainty import certain_cards, possible_cards
from cardsim.language.bundle import SourceBundle
from cardsim.language.checker.constants import named_settings
from cardsim.language.limits import Limits
from cardsim.language.tree import Rules
from cardsim.loading import check_bundle, read_rules
from cardsim.narration.pieces import Card, Cell, Pile, cards_of, seen_cells, seen_pile, shown_piles
from cardsim.narration.questions import seen_variables
from cardsim.spaces.actions import compact_actions
from cardsim.spaces.presenter import compact_spaces

ENGINES = ("native", "interpreter")

_Deal = tuple[int, int]  # a seed, and the number of a game


class Game:
    """The rules of a game. Make one with `load`.

    `rules`, `asked_seats` and `first_snapshot` are for cardsim's own use, and may change in any release.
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
        """The name of its file, without the ending."""
        return self.rules.name

    @property
    def seats(self) -> int:
        """The number of players."""
        return self.rules.seats

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each team. Without partners, each seat is a team."""
        return self.rules.teams

    @property
    def sides(self) -> tuple[int, ...]:
        """The side of each seat, from 0. Seats that share their score and tie-breaks are on one side."""
        return sides_of(self.rules)

    @property
    def higher_wins(self) -> bool:
        """Whether the highest score wins, and not the lowest."""
        return self.rules.higher_wins

    @property
    def winning_score(self) -> int | None:
        """In a game with one side, the least good score that is a win, if the rules say."""
        return None if any(self.sides) else analyse(self.rules).scoring.winning

    @property
    def payoff(self) -> str:
        """What a player is after: "rank" or "score". With one side it is always the score."""
        return payoff_of(self.rules)

    @property
    def tracked(self) -> tuple[str, ...]:
        """The names of the numbers that `track` adds to, and of the stages whose passes are counted."""
        return self.rules.tracked

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """Every card of the game, in the order in which the setup makes them."""
        return cards_of(self.rules)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """What each number of `View.encoded` stands for. Those of a situation come first."""
        return features_of(self.rules).names

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each action of a view or of `vector_env` means."""
        return tuple(compact_actions(self.rules).names)

    @property
    def observation_layout(self) -> dict[str, slice]:
        """The slice of such an observation that holds each thing, by name."""
        return dict(compact_spaces(self.rules).blueprint.layout)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """The warnings that `cardsim check` gives."""
        return self.rules.warnings

    def new_state(self, seed: int | None = None, game: int = 0) -> State:
        """Deal, and run to the first decision. It starts as game number `game` of a run with this seed."""
        seed = secrets.randbits(63) if seed is None else seed
        if not (type(seed) is type(game) is int and 0 <= seed | game < 2**63):
            seed, game = deal_number("seed", seed), deal_number("game", game)
        snapshot = self._dealer(seed, game)
        if not snapshot.option_count:
            snapshot.raise_if_stopped()
        return State(self, snapshot, (seed, game))

    def first_snapshot(self, chance: Stream) -> Snapshot:
        if self.engine == "interpreter":
            return InterpretedSnapshot.first(self.rules, chance.state)
        from cardsim.engine.native.snapshot import NativeSnapshot

        return NativeSnapshot.first(self.rules, chance.state)

    @cached_property
    def _dealer(self) -> Callable[[int, int], Snapshot]:
        """It gives the first snapshot for a seed and a game's number."""
        if self.engine == "interpreter":
            return lambda *deal: self.first_snapshot(split(deal_key(*deal), 0)[0])
        from cardsim.engine.native.code import compiled
        from cardsim.engine.native.snapshot import dealt

        return partial(dealt, compiled(self.rules))

    def __repr__(self) -> str:
        return f"<Game {self.name}, {self.seats} seats>"

    def __reduce__(self) -> tuple[Any, ...]:
        settings = tuple((name, tuple(v) if isinstance(v, list) else v) for name, v in self.settings.items())
        return _rebuild, (self.rules.bundle, self.asked_seats, settings, self.rules.limits, self.engine)


class State:
    """A game in progress. It stands at a decision until `is_over`.

    `snapshot` and `streams` are for cardsim's own use, and may change in any release.
    """

    def __init__(
        self,
        game: Game,
        snapshot: Snapshot,
        streams: list[Stream] | _Deal,
        listed: Sequence[Option] = (),
    ) -> None:
        """In place of the streams, it may be given the deal that they come from."""
        self.game = game
        self.snapshot = snapshot
        self._streams = streams
        self._listed = listed  # the options last handed out, which their holder may have rearranged

    @property
    def streams(self) -> list[Stream]:
        """One for each seat."""
        if isinstance(self._streams, tuple):
            self._streams = split(deal_key(*self._streams), self.game.seats)[1]
        return self._streams

    @property
    def is_over(self) -> bool:
        """Whether no decision is left to make."""
        return not self.snapshot.option_count

    @property
    def seat(self) -> int:
        """The seat that is to decide."""
        return self.snapshot.seat

    @property
    def options(self) -> list[Option]:
        """What the seat that is to decide may do. It is a new list each time."""
        self._listed = options = options_at(self.snapshot)
        return options

    @property
    def scores(self) -> list[int]:
        """Each seat's final score. It is an error to ask before the game is over."""
        return list(self.snapshot.scores or self._no_scores())

    @property
    def ranks(self) -> list[int]:
        """Each seat's finishing place. 1 is best, and tied seats share the better rank.

        The tie-breaks of the rules count here, so equal scores can have different ranks.
        """
        return list(self.snapshot.ranks or self._no_scores())

    @property
    def tracked(self) -> dict[str, int]:
        """Each tracked number so far, by name. In a state that `View.sample` made, they start from 0."""
        self.snapshot.raise_if_stopped()
        names = self.game.tracked
        totals = self.snapshot.game_state().tracked if names else {}
        return {name: totals.get(name, 0) for name in names}

    def apply(self, option: int | Option) -> None:
        """Carry out an option, usually given by its index, and run on to the next decision.

        Raises GameStopped if the game then meets a fault or a limit.
        """
        self.snapshot = snapshot = self.snapshot.take(index_at(self.snapshot, option, self._listed))
        self._listed = ()
        if not snapshot.option_count:
            snapshot.raise_if_stopped()

    def playout(self, rng: Any = None) -> None:
        """Play at random to the end. Given a generator or a seed, all further chance comes from that."""
        chance = self.snapshot.chance
        if rng is not None:
            stream, self._streams = split(random_key(rng), self.game.seats)
            chance = stream.state
        self.snapshot, self._listed = self.snapshot.played_out(chance, self.streams), ()
        self.snapshot.raise_if_stopped()

    def view(self, seat: int) -> View:
        """What one seat can see."""
        lookup.check_seat(self.game.rules, seat)
        return View(self.game, self.snapshot, int(seat))

    def copy(self) -> State:
        """The same game, which can be played on without changing this one."""
        streams = self._streams if isinstance(self._streams, tuple) else [one.copy() for one in self._streams]
        return State(self.game, self.snapshot, streams, self._listed)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.game, self.snapshot.under(None), self.streams)

    def _no_scores(self) -> NoReturn:
        self.snapshot.raise_if_stopped()
        raise UsageError("the game is not over yet, so it has no scores or ranks")


class View:
    """A seat's side of the table. Players get this, never the true state."""

    _begun = 0, 0  # toward an option of several actions, as a `Prompt` has it

    def __init__(self, game: Game, snapshot: Snapshot, seat: int) -> None:
        self._snapshot = snapshot
        #: The `Game` that is being played.
        self.game = game
        #: The seat whose view this is.
        self.seat = seat
        self._is_mover = snapshot.seat == seat

    @cached_property
    def options(self) -> list[Option]:
        """The seat's options; none unless it is to decide.

        A player may sort or shorten this list. Its answer, `estimates` and `sample` then follow the list.
        """
        return options_at(self._snapshot) if self._is_mover else []

    @property
    def turn(self) -> int | None:
        """The seat that is to decide; None once the game is over."""
        return self._snapshot.seat if self._snapshot.option_count else None

    @cached_property
    def piles(self) -> tuple[Pile, ...]:
        """Every pile, with its cards if this seat sees them.

        Where a computed index could name over 64 piles, the empty ones are left out.
        """
        state = self._snapshot.game_state()
        return tuple(
            seen_pile(self.game.rules, state, pile, self.seat) for pile in shown_piles(self.game.rules, state)
        )

    @cached_property
    def storage(self) -> tuple[Cell, ...]:
        """Every stored number and name, each as a `Cell`. All seats see them all."""
        return seen_cells(self.game.rules, self._snapshot.game_state())

    @cached_property
    def variables(self) -> dict[str, Any]:
        """What an `ask` is about: the variables from before it that its options read, by name.

        A player or a team is given as its number, and a card that this seat cannot see as None.
        """
        if not self._snapshot.option_count:
            return {}
        return seen_variables(self.game.rules, self._snapshot.game_state(), self.seat)

    def pile(self, name: str, seat: int | None = None, *, kind: str | None = None, index: int = 0) -> Pile:
        """A pile of `seat` or its team. Without `seat`, this seat's own, or else the game's."""
        pile = lookup.pile(self.game.rules, self.seat, name, seat, kind, index)
        return seen_pile(self.game.rules, self._snapshot.game_state(), pile, self.seat)

    def stored(self, name: str, seat: int | None = None) -> int | str:
        """A stored number or name, whose owner is found as for `pile`."""
        place, owner = lookup.cell(self.game.rules, self.seat, name, seat)
        value = self._snapshot.game_state().cells.get((place, owner), 0 if place.kind == "sto" else "")
        assert not isinstance(value, tuple)
        return value

    def points(self, name: str, seat: int | None = None) -> dict[Card, int]:
        """What each card of the game scores in a point map, whose owner is found as for `pile`."""
        scores = self._snapshot.game_state().cells.get(
            lookup.point_map(self.game.rules, self.seat, name, seat)
        )
        return {card: scores[card.number] if isinstance(scores, tuple) else 0 for card in self.game.cards}

    def known(self, memory: str = "seen") -> dict[Card, Pile]:
        """The unseen cards whose pile this seat knows for certain, such as those that it was shown."""
        rules, state = self.game.rules, self._snapshot.game_state()
        certain = certain_cards(self._snapshot.readable_belief(self.seat, memory_named(memory)))
        piles = {pile: seen_pile(rules, state, pile, self.seat) for pile in certain}
        return {self.game.cards[card]: piles[pile] for pile, cards in certain.items() for card in each(cards)}

    def possible(
        self,
        name: str,
        seat: int | None = None,
        *,
        kind: str | None = None,
        index: int = 0,
        memory: str = "seen",
    ) -> list[set[Card]]:
        """For each place of a pile, from the bottom up, the cards that this seat has not ruled out there.

        The pile is found as for `pile`.
        """
        level, rules, state = memory_named(memory), self.game.rules, self._snapshot.game_state()
        pile = lookup.pile(rules, self.seat, name, seat, kind, index)
        if (cards := seen_pile(rules, state, pile, self.seat).cards) is not None:
            return [{card} for card in cards]
        masks = possible_cards(
            self._snapshot.readable_belief(self.seat, level), pile, state.piles.get(pile, ())
        )
        return [{self.game.cards[card] for card in each(mask)} for mask in masks]

    def sample(self, rng: Any, memory: str = "seen") -> State:
        """A state that agrees with all that this seat knows, the rest being dealt at random.

        `memory` is "none" for what it sees now, "seen" for what it has seen, or "infer" for that and what
        the others' moves prove. Where the rules let the options depend on unseen cards, a rare state may
        still lack some of `options`.
        """
        if not self._snapshot.option_count:
            raise UsageError("the game is over, so there is nothing to sample")
        world, streams = self._snapshot.sample(self.seat, memory_named(memory), random_key(rng))
        if not self._is_mover:
            return State(self.game, world, streams)
        # Its options come in the order of this view's.
        if (keys := [option.key for option in self.options]) != self._snapshot.keys:
            places = {key: place for place, key in enumerate(keys)}
            world = world.offering(sorted(world.keys, key=lambda key: places.get(key, len(keys))))
        return State(self.game, world, streams, self.options if world.keys[: len(keys)] == keys else ())

    def estimates(self, rng: Any, rollouts: int, memory: str = "seen") -> list[Estimate]:
        """For each option, the sums over so many random playouts, each from a fresh sample.

        Each result has `rollouts`, the number that finished; `rank_sums`, with a sum for each seat; and
        `score_sum`, the sum of this seat's scores.
        """
        if not (hasattr(rollouts, "__index__") and 1 <= rollouts <= MOST_ROLLOUTS):
            raise UsageError(f"rollouts must be a whole number from 1 to {MOST_ROLLOUTS:,}, not {rollouts!r}")
        if self.turn != self.seat:
            return []
        stream = rng.stream if isinstance(rng, Random) else Stream(random_key(rng))
        found = self._snapshot.estimates(stream, int(rollouts), memory_named(memory))
        by_key = dict(zip(self._snapshot.keys, found, strict=True))
        return [by_key[option.key] for option in self.options]

    def encoded(self) -> Encoded | None:
        """The features that `learned` would be given here, as `situation` and `options`.

        Each is a dict from the numbers of the active features to their weights, and `options` has one for
        each option. It is None unless the seat is to decide.
        """
        if self.turn != self.seat:
            return None
        situation, options = encoded(self._snapshot)
        by_key = dict(zip(self._snapshot.keys, options, strict=True))
        return Encoded(situation, [by_key[option.key] for option in self.options])

    @property
    def observation(self) -> NDArray[np.float32]:
        """What the seat knows, in the very numbers that `vector_env` would give it here."""
        return self._prompt().observe(self.seat)[0]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True for each of its legal actions, likewise."""
        return self._prompt().mask(self.seat)

    @property
    def actions(self) -> list[tuple[int, ...]]:
        """For each of `options`, the actions that make it. Nearly always there is just one."""
        prompt = self._prompt()
        return [prompt.spelling(index_at(self._snapshot, option, ())) for option in self.options]

    def take(self, action: int) -> Option | View:
        """The option that an action stands for. The game does not change.

        If more actions are needed, it is a view whose `observation`, `mask` and `take` go on from there.
        """
        if self.turn != self.seat:
            raise UsageError(f"seat {self.seat} is not to move, so it has no actions")
        if isinstance(result := self._prompt().after(action), int):
            return options_at(self._snapshot)[result]
        view = View(self.game, self._snapshot, self.seat)
        view._begun = result.example, result.depth
        return view

    def information_key(self) -> int | None:
        """A digest of all that the seat has seen and done, in 63 bits. It is None unless it is to decide.

        Cards that play alike count as the same, as they do for `cardsim.solve`.
        """
        return information_key(self._snapshot) if self.turn == self.seat else None

    def _prompt(self) -> Prompt:
        return Prompt(self._snapshot, compact_spaces(self.game.rules), *self._begun)

    def __str__(self) -> str:
        shown = [*(pile for pile in self.piles if pile.size), *(cell for cell in self.storage if cell.value)]
        return "\n".join(map(str, shown))

    def __repr__(self) -> str:
        return f"<View of {self.game.name} from seat {self.seat}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_snapshot": self._snapshot.under(None)}

    def __setstate__(self, parts: dict[str, Any]) -> None:
        vars(self).update(parts, _snapshot=parts["_snapshot"].under(parts["game"].rules))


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


def deal_number(name: str, number: int) -> int:
    """A seed, or the number of a game."""
    if not (hasattr(number, "__index__") and 0 <= number < 2**63):
        raise UsageError(f"{name} must be a whole number from 0 to 2**63 - 1, not {number!r}")
    return int(number)


def _restored(game: Game, snapshot: Snapshot, streams: list[Stream]) -> State:
    return State(game, snapshot.under(game.rules), streams)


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
