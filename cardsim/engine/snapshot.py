"""What each engine provides: a game at one moment, which never changes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.strategy import Strategy
from cardsim.core.streams import Stream
from cardsim.engine.history import History, Standing
from cardsim.errors import Position
from cardsim.interpreter.sides import Goal
from cardsim.knowledge.belief import Memory
from cardsim.language.limits import Cause

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class Halt(NamedTuple):
    """An early end. Only the interpreter puts it in words."""

    cause: Cause
    position: Position
    message: str | None


@dataclass
class Estimate:
    """The rollouts after one option."""

    rollouts: int  # those that finished
    rank_sums: list[int]  # by seat
    score_sum: int  # the mover's

    def add(self, score: int, ranks: Sequence[int]) -> None:
        self.rollouts += 1
        self.score_sum += score
        self.rank_sums = [total + rank for total, rank in zip(self.rank_sums, ranks, strict=True)]


def goal_among(game: Game, estimates: Sequence[Estimate]) -> Goal:
    """With the cost of a rollout that does not finish set by these options' mean scores, in whole numbers."""
    goal = Goal.of(game.rules)
    sums = ((goal.sign * one.score_sum, one.rollouts) for one in estimates if one.rollouts)
    # Toward 0, as native code divides.
    means = [total // count if total > 0 else -(-total // count) for total, count in sums]
    return goal.within(min(means), max(means)) if means else goal


def mean_costs(game: Game, estimates: Sequence[Estimate], seat: int, tried: int) -> list[float]:
    """What `mc` keeps low: the mover's mean raw rank or, with one side, its score with lower better."""
    goal = goal_among(game, estimates)
    return [
        float(goal.cost(one.rank_sums[seat], one.score_sum, tried - one.rollouts)) / tried
        if one.rollouts
        else inf
        for one in estimates
    ]


class Search(NamedTuple):
    choice: int
    estimates: list[Estimate]
    iterations: int


class Snapshot(ABC):
    """A game at a decision, at its end (`scores`), or stopped early (`halt`)."""

    game: Game
    seat: int
    decisions: int
    chance: int  # the state of the stream for chance in the rules
    keys: list[OptionKey]
    scores: tuple[int, ...] | None
    halt: Halt | None

    @abstractmethod
    def table(self) -> GameState:
        """The piles, cells and turn. The caller must not change it."""

    @cached_property
    def history(self) -> History:
        """Unless one is given to it, a moment has none, and its seats know only what they see."""
        return History.at(self._standing())

    def after(self, key: OptionKey) -> Snapshot:
        """The next moment, once one of `keys` is carried out."""
        snapshot = self._after(key)
        snapshot.history = self.history.then(key)
        return snapshot

    def belief(self, seat: int, memory: Memory) -> Any:
        """What the seat knows, in the form that this engine's redeal takes; None without memory."""
        if memory is Memory.NONE:
            return None
        start, keys, watched = self.history
        done, latest = watched.get(memory, (0, start))
        if memory not in watched or done < len(keys):
            latest = self._standing()._replace(
                beliefs=dict(enumerate(self._watch(latest, keys[done:], memory)))
            )
            watched[memory] = len(keys), latest
        return latest.beliefs[seat]

    def redealt(self, seat: int, chance: Stream, memory: Memory) -> Snapshot:
        """A world that agrees with what the seat knows, going on with this stream for its chance.

        There the seat still knows that much. What the others really know would give their cards away, so
        they start from what they see and what the onlooker knows.
        """
        belief = self.belief(seat, memory)
        world = self._redealt(seat, chance, belief)
        kept = {} if belief is None else {seat: belief, self.game.seats: self.belief(self.game.seats, memory)}
        world.history = History.at(world._standing()._replace(beliefs=kept))
        return world

    @abstractmethod
    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        """The end, when every seat plays at random from its stream."""

    @abstractmethod
    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        """Random playouts after each option, each in a fresh world that agrees with what the mover knows."""

    @abstractmethod
    def search(self, stream: Stream, strategy: Strategy) -> Search:
        """Grow a tree over worlds that agree with what the mover knows."""

    @abstractmethod
    def _standing(self) -> Standing:
        """This moment, without minds."""

    @abstractmethod
    def _after(self, key: OptionKey) -> Snapshot: ...

    @abstractmethod
    def _redealt(self, seat: int, chance: Stream, belief: Any) -> Snapshot: ...

    @abstractmethod
    def _watch(self, start: Standing, keys: Sequence[OptionKey], memory: Memory) -> Sequence[Any]:
        """The minds of the seats and the onlooker, once these options have led here from the start."""
