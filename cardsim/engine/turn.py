"""What a built-in player is given at a decision. It sees sampled worlds, never the real one.

The methods of `Turn` and `Rollouts` are in typed Python (see `jit/typed.py`), and so is a policy's `choose`.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from cardsim.core.goal import Goal
from cardsim.core.streams import Stream
from cardsim.core.world import Status, World
from cardsim.encoding.encoder import Encoder
from cardsim.encoding.offers import Offers
from cardsim.encoding.recall import Recall
from cardsim.engine.imagined import Imagined
from cardsim.engine.sides import goal_of
from cardsim.jit.typed import buffer, look_again
from cardsim.knowledge.belief import Memory
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.redeal import Redeal
from cardsim.language.tree import Rules
from cardsim.records.rows import RANK_SUMS, ROLLOUTS, SCORE_SUM, estimate_width

SAMPLE_ATTEMPTS = 8  # worlds drawn in search of one that has the option, before a rollout fails


class Policy(Protocol):
    def choose(self) -> int:
        """The index of an option, at the turn that this policy was made for."""


class Thinker(Protocol):
    """A built-in player, as the engines know it."""

    @property
    def settings(self) -> Hashable:
        """Thinkers of one class with equal settings can share a policy."""

    @property
    def memory(self) -> Memory: ...

    def policy(self, turn: Turn) -> Policy | None:
        """A policy serves decision after decision. Without one, the player picks at random."""


class Supplies(Protocol):
    """What an engine makes for a turn, each only if a policy needs it."""

    def observers(self) -> Observers:
        """Of the real game."""

    def recall(self) -> Recall:
        """Of the real game."""

    def redeal(self, *, plays_out: bool) -> Redeal: ...

    def new_world(self, observers: Observers | None = None) -> World:
        """Given observers, it is played in front of them, and they infer."""


class Turn:
    seat: int
    options: int
    stream: Stream  # the seat's, from which all of a policy's chance must come
    tried: int  # the rollouts begun at this decision
    estimates: memoryview  # a row for each option, once a rollout has been begun
    width: int  # of a row
    is_interrupted: bool
    _real: World

    def __init__(self, rules: Rules, real: World, supplies: Supplies) -> None:
        self.rules, self._real, self._supplies = rules, real, supplies
        self.seat = self.options = self.tried = 0
        self.stream, self.is_interrupted, self.width = Stream(0), False, estimate_width(rules.seats)
        self.most_options, self.estimates = real.most_options, buffer(real.most_options * self.width)

    @cached_property
    def rollouts(self) -> Rollouts:
        """For a policy's `__init__`. Only a run in which some policy asks waits for this code to compile."""
        return Rollouts(self, self._real, self._supplies.redeal(plays_out=True), goal_of(self.rules))

    @cached_property
    def encoder(self) -> Encoder:
        """Likewise, for a player whose memory is INFER. So is `imagined`."""
        return Encoder(self.rules, self._real, self._supplies.observers(), self._supplies.new_world)

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.rules, self._real, self._supplies.observers(), self._supplies.new_world)

    @cached_property
    def imagined(self) -> Imagined:
        supplies = self._supplies
        redeal = supplies.redeal(plays_out=False)
        return Imagined(self.rules, self._real, redeal, supplies.observers(), supplies.new_world)

    @cached_property
    def recall(self) -> Recall:
        """For the `__init__` of a policy that is `Recalling`. It may read only what is the mover's."""
        return self._supplies.recall()

    def begin(self) -> None:
        self.seat, self.options, self.tried = self._real.seat, self._real.option_count, 0
        self.stream.state = self._real.streams[self.seat]

    def end(self) -> None:
        self._real.streams[self.seat] = self.stream.state

    def estimate(self, option: int, column: int) -> int:
        return self.estimates[option * self.width + column]

    def finished(self) -> int:
        """How many of the rollouts finished."""
        total = 0
        for option in range(self.options if self.tried else 0):
            total += self.estimate(option, ROLLOUTS)
        return total

    def stop_if_interrupted(self) -> None:
        """Native code cannot be interrupted from outside, so its long loops ask."""
        look_again()
        if self.is_interrupted:
            raise KeyboardInterrupt


class Rollouts:
    """Worlds that agree with what the mover knows, and the sums of their results."""

    world: World  # the latest sample
    goal: Goal  # the payoff of the rules
    _turn: Turn
    _real: World
    _redeal: Redeal

    def __init__(self, turn: Turn, real: World, redeal: Redeal, goal: Goal) -> None:
        self.world, self.goal, self._turn, self._real, self._redeal = redeal.sample, goal, turn, real, redeal

    def begin(self, option: int) -> bool:
        """Sample a world that has this option, and carry the option out there. False if that fails."""
        turn = self._turn
        turn.stop_if_interrupted()
        if not turn.tried:
            self._prepare()
        turn.tried += 1
        for _ in range(SAMPLE_ATTEMPTS):
            self.world.seed(turn.stream.next())
            self._redeal.deal()
            status = self.world.apply(self._real, option)
            if status != Status.NO_SUCH_OPTION:
                return status == Status.APPLIED
        return False

    def tally(self, option: int) -> None:
        """Rank the seats of the finished world, and add it to the option's estimate."""
        turn, world = self._turn, self.world
        row = turn.estimates[option * turn.width :]
        world.rank_seats()
        row[ROLLOUTS] += 1
        row[SCORE_SUM] += world.scores[turn.seat]
        for seat in range(len(world.scores)):
            row[RANK_SUMS + seat] += world.ranks[seat]

    def try_each_option(self, times: int) -> None:
        """Play on at random after each option, in a fresh world each time."""
        for option in range(self._turn.options):
            for _ in range(times):
                if self.begin(option) and self.world.play_out() == Status.FINISHED:
                    self.tally(option)

    def _prepare(self) -> None:
        turn = self._turn
        self._redeal.plan(turn.seat)
        for word in range(turn.options * turn.width):
            turn.estimates[word] = 0


class Estimator(NamedTuple):
    """A thinker that is asked only for its estimates."""

    times: int
    memory: Memory

    @property
    def settings(self) -> Hashable:
        return self

    def policy(self, turn: Turn) -> Policy:
        return _Estimating(turn.rollouts, self.times)


@dataclass
class _Estimating:
    rollouts: Rollouts
    times: int

    def choose(self) -> int:
        self.rollouts.try_each_option(self.times)
        return 0
