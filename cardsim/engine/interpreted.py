"""The interpreter as an engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.core.keys import OptionKey
from cardsim.core.ranks import ranks_of
from cardsim.core.state import GameState
from cardsim.core.strategy import Strategy
from cardsim.core.streams import Stream, split
from cardsim.engine import tree_search
from cardsim.engine.history import History, Standing
from cardsim.engine.snapshot import Estimate, Halt, Search, Snapshot
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.knowledge.belief import Belief, Memory
from cardsim.knowledge.redeal import SAMPLE_ATTEMPTS, Redeal
from cardsim.knowledge.seating import fresh_belief
from cardsim.knowledge.watching import watch
from cardsim.narration.stops import explain

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class InterpretedSnapshot(Snapshot):
    def __init__(self, game: Game, state: GameState, chance: Stream, key: OptionKey | None = None) -> None:
        """Carry out the option, if one is given, and run on to the next decision. Takes over the table."""
        self.game, self._state, rules = game, state, game.rules
        self.keys, self.scores, self.halt = [], None, None
        self.lacks_option = False
        interpreter = Interpreter(rules, state, chance)
        try:
            if key is not None and not control.decide(interpreter, key):
                self.lacks_option = True
            elif choice := control.advance(interpreter):
                self.keys = list_options(interpreter, choice)
            else:
                self.scores = control.final_scores(interpreter)
        except Stop as stop:
            self.halt = Halt(stop.cause, stop.node.position, explain(rules, state, stop))
        self.seat, self.decisions, self.chance = state.seat, state.decisions, chance.state

    @classmethod
    def first(cls, game: Game, chance: Stream) -> Snapshot:
        history = History.at(Standing(GameState(), chance.state, {}))
        snapshot = cls(game, GameState(), chance)
        snapshot.history = history
        return snapshot

    def table(self) -> GameState:
        return self._state

    def _standing(self) -> Standing:
        return Standing(self._state, self.chance, {})

    def _after(self, key: OptionKey) -> Snapshot:
        return InterpretedSnapshot(self.game, self._state.copy(), Stream(self.chance), key)

    def _redealt(self, seat: int, chance: Stream, belief: Belief | None) -> Snapshot:
        return InterpretedSnapshot(
            self.game, Redeal(self.game.rules, self._state, seat, belief).deal(chance), chance
        )

    def _watch(self, start: Standing, keys: Sequence[OptionKey], memory: Memory) -> list[Belief]:
        rules, onlooker = self.game.rules, start.beliefs.get(self.game.seats)
        beliefs = [
            start.beliefs[seat].copy()
            if seat in start.beliefs
            else fresh_belief(rules, start.state, seat, onlooker)
            for seat in range(rules.seats + 1)
        ]
        watch(rules, start.state.copy(), Stream(start.chance), keys, beliefs, memory)
        return beliefs

    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        snapshot: Snapshot = self
        if self.keys and chance != self.chance:
            snapshot = InterpretedSnapshot(self.game, self._state.copy(), Stream(chance))
        while snapshot.keys:
            snapshot = snapshot._after(snapshot.keys[streams[snapshot.seat].draw(len(snapshot.keys))])
        return snapshot

    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        rules, opening = self.game.rules, self._opening(stream, memory)
        estimates = [Estimate(0, [0] * rules.seats, 0) for _ in self.keys]
        for key, estimate in zip(self.keys, estimates, strict=True):
            for _ in range(rollouts):
                if opened := opening(key):
                    world, streams = opened
                    if scores := world.played_out(world.chance, streams).scores:
                        estimate.add(scores[self.seat], ranks_of(scores, higher_wins=rules.higher_wins))
        return estimates

    def search(self, stream: Stream, strategy: Strategy) -> Search:
        return tree_search.search(self, stream, strategy, self._opening(stream, Memory(strategy.memory)))

    def _opening(self, stream: Stream, memory: Memory) -> tree_search.Opening:
        redeal = Redeal(self.game.rules, self._state, self.seat, self.belief(self.seat, memory))

        def opening(key: OptionKey) -> tuple[Snapshot, list[Stream]] | None:
            for _ in range(SAMPLE_ATTEMPTS):
                chance, streams = split(stream.next(), self.game.rules.seats)
                snapshot = InterpretedSnapshot(self.game, redeal.deal(chance), chance, key)
                if not snapshot.lacks_option:
                    return snapshot, streams
            return None

        return opening
