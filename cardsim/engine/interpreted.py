"""The interpreter as an engine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.core.world import Status, World
from cardsim.encoding.recall import Recall
from cardsim.engine.history import History, Standing
from cardsim.engine.interpreted_world import InterpretedWorld
from cardsim.engine.recalled_world import recalled
from cardsim.engine.snapshot import Answer, Halt, Snapshot
from cardsim.engine.turn import Thinker, Turn
from cardsim.engine.watched_world import WatchedWorld
from cardsim.interpreter.control import current_choice
from cardsim.knowledge.belief import Action, Belief, Memory
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.redeal import Redeal
from cardsim.knowledge.seating import first_beliefs, fresh_belief
from cardsim.knowledge.watching import watch
from cardsim.language.tree import Rules
from cardsim.narration.stops import explain
from cardsim.spaces.presenter import Presenter, Spaces


class InterpretedSnapshot(Snapshot):
    def __init__(self, rules: Rules, state: GameState, chance: Stream, key: OptionKey | None = None) -> None:
        """Carry out the option, if one is given, and run on to the next decision. Takes over the state."""
        world = InterpretedWorld(rules, state, chance.state)
        status = Status.APPLIED if key is None else world.take(key)
        status = world.advance() if status == Status.APPLIED else status
        self.rules, self._state, self.keys, self.halt = rules, state, world.keys, None
        self.scores = tuple(world.scores) if status == Status.FINISHED else None
        self.ranks = self.scores and tuple(world.ranks)
        if stop := world.stop:
            self.halt = Halt(stop.cause, stop.node.position, explain(rules, state, stop))
        self.seat, self.decisions, self.chance = state.seat, state.decisions, world.chance
        self.option_count = len(self.keys)
        self.begin_history({})

    @classmethod
    def first(cls, rules: Rules, chance: int) -> Snapshot:
        history = History(Standing, GameState(), chance, {})
        snapshot = cls(rules, GameState(), Stream(chance))
        snapshot.history = history
        return snapshot

    def game_state(self) -> GameState:
        return self._state

    def _standing(self) -> Standing:
        return Standing(self._state, self.chance, {})

    def _readable(self, belief: Belief) -> Belief:
        return belief.copy()

    def take(self, option: int) -> Snapshot:
        snapshot = InterpretedSnapshot(self.rules, self._state.copy(), Stream(self.chance), self.keys[option])
        snapshot.history, snapshot.trail = self.history, (self.trail, self.keys[option])
        return snapshot

    def under(self, rules: Rules | None) -> Snapshot:
        twin = copy(self)
        vars(twin)["rules"] = rules
        return twin

    def offering(self, keys: Sequence[OptionKey]) -> Snapshot:
        twin = copy(self)
        twin.keys, twin.option_count = list(keys), len(keys)
        return twin

    def _redealt(self, seat: int, chance: Stream, belief: Belief | None) -> Snapshot:
        world = redealt(self.rules, self._state, seat, belief, chance.state)
        return InterpretedSnapshot(self.rules, world.state, Stream(world.chance))

    def _watch(self, start: Standing, moves: Sequence[OptionKey] | None, memory: Memory) -> list[Belief]:
        rules, onlooker = self.rules, start.beliefs.get(self.rules.seats)
        beliefs = [
            start.beliefs[seat].copy()
            if seat in start.beliefs
            else fresh_belief(rules, start.state, seat, onlooker)
            for seat in range(rules.seats + 1)
        ]
        if moves is not None:
            watch(rules, start.state.copy(), Stream(start.chance), moves, beliefs, memory)
        return beliefs

    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        snapshot: Snapshot = self
        if self.keys and chance != self.chance:
            snapshot = InterpretedSnapshot(self.rules, self._state.copy(), Stream(chance))
        while snapshot.keys:
            snapshot = snapshot.take(streams[snapshot.seat].draw(snapshot.option_count))
        if snapshot is not self:
            snapshot.begin_history({})  # as the native playout keeps no moves
        return snapshot

    def ask(self, thinker: Thinker, stream: Stream, read: Callable[[Turn, int, int], Answer]) -> Answer:
        real = self._world()
        turn = Turn(self.rules, real, _Supplies(real, self.beliefs_for(thinker.memory), self))
        turn.begin()
        turn.stream, policy = stream, thinker.policy(turn)
        choice = policy.choose() if policy else stream.draw(len(self.keys))
        return read(turn, choice, turn.tried)

    def presenter(self, spaces: Spaces, beliefs: Mapping[int, Any]) -> tuple[Presenter, Callable[[], int]]:
        real = self._world()
        presenter = Presenter(self.rules, spaces, real, _Supplies(real, dict(beliefs)).observers())
        return presenter, presenter.answer

    def _world(self) -> InterpretedWorld:
        real = InterpretedWorld(self.rules, self._state, self.chance)
        if self.keys:
            real.offer(self.seat, self.keys)
            real.note(current_choice(self.rules, self._state))
        return real


def redealt(
    rules: Rules, state: GameState, seat: int, belief: Belief | None, chance: int
) -> InterpretedWorld:
    """A world that agrees with the seat's belief, or without one with what it sees."""
    real = InterpretedWorld(rules, state)
    real.offer(state.seat, [])
    supplies = _Supplies(real, {seat: belief} if belief else {})
    supplies.sample.chance = chance
    supplies.redeal(plays_out=False).plan_and_deal(seat)
    return supplies.sample


def turn_without_game(rules: Rules) -> Turn:
    """For what a policy's parts can tell before any play, such as the names of features."""
    real = InterpretedWorld(rules, GameState())
    return Turn(rules, real, _Supplies(real, {}))


class _Supplies:
    def __init__(
        self, real: InterpretedWorld, beliefs: dict[int, Belief], snapshot: Snapshot | None = None
    ) -> None:
        self._real, self._beliefs, self.sample = real, beliefs, InterpretedWorld(real.rules, GameState())
        self._snapshot = snapshot

    def recall(self) -> Recall:
        rules = self._real.rules
        recall = Recall(rules, self._real, Action(Capacities.of(rules)))
        if self._snapshot:
            replayed = recalled(self._snapshot).recall
            recall.keys, recall.present = replayed.keys, replayed.present
        return recall

    def observers(self) -> Observers:
        rules = self._real.rules
        observers = Observers(Capacities.of(rules), [])
        observers.first = list(first_beliefs(rules))
        observers.beliefs = [self._beliefs.get(seat, first) for seat, first in enumerate(observers.first)]
        observers.memories = [Memory.SEEN] * len(observers.beliefs)
        return observers

    def redeal(self, *, plays_out: bool) -> Redeal:
        return Redeal(self._real.rules, self._real, self.sample, self.observers() if self._beliefs else None)

    def new_world(self, observers: Observers | None = None) -> World:
        rules = self._real.rules
        if observers:
            return WatchedWorld(rules, observers.beliefs[: observers.size])
        return InterpretedWorld(rules, GameState())
