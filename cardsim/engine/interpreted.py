"""The interpreter as an engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardsim.engine import tree_search
from cardsim.engine.moment import Estimate, Halt, Moment, Search
from cardsim.engine.past import Past, Standing
from cardsim.interpreter import control
from cardsim.interpreter.actions import Actor
from cardsim.interpreter.explain import explain
from cardsim.interpreter.knowledge.mind import Memory, Mind
from cardsim.interpreter.knowledge.seating import fresh_mind
from cardsim.interpreter.knowledge.watching import watch
from cardsim.interpreter.options import OptionKey, list_options
from cardsim.interpreter.redeal import SAMPLE_ATTEMPTS, Redeal
from cardsim.interpreter.stop import Stop
from cardsim.interpreter.strategy import Strategy
from cardsim.interpreter.streams import Stream, split
from cardsim.interpreter.table import Table

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class InterpretedMoment(Moment):
    def __init__(self, game: Game, table: Table, chance: Stream, key: OptionKey | None = None) -> None:
        """Carry out the option, if one is given, and run on to the next decision. Takes over the table."""
        self.game, self._table, rules = game, table, game.rules
        self.keys, self.scores, self.halt = [], None, None
        self.lacks_option = False
        actor = Actor(rules, table, chance)
        try:
            if key is not None and not control.decide(actor, key):
                self.lacks_option = True
            elif choice := control.advance(actor):
                self.keys = list_options(actor, choice)
            else:
                self.scores = control.final_scores(actor)
        except Stop as stop:
            self.halt = Halt(stop.cause, stop.node.position, explain(rules, table, stop))
        self.seat, self.decisions, self.chance = table.seat, table.decisions, chance.state

    @classmethod
    def first(cls, game: Game, chance: Stream) -> Moment:
        past = Past.at(Standing(Table(), chance.state, {}))
        moment = cls(game, Table(), chance)
        moment.past = past
        return moment

    def table(self) -> Table:
        return self._table

    def _standing(self) -> Standing:
        return Standing(self._table, self.chance, {})

    def _after(self, key: OptionKey) -> Moment:
        return InterpretedMoment(self.game, self._table.copy(), Stream(self.chance), key)

    def _redealt(self, seat: int, chance: Stream, mind: Mind | None) -> Moment:
        return InterpretedMoment(
            self.game, Redeal(self.game.rules, self._table, seat, mind).deal(chance), chance
        )

    def _watch(self, start: Standing, keys: Sequence[OptionKey], memory: Memory) -> list[Mind]:
        rules, onlooker = self.game.rules, start.minds.get(self.game.seats)
        minds = [
            start.minds[seat].copy()
            if seat in start.minds
            else fresh_mind(rules, start.state, seat, onlooker)
            for seat in range(rules.seats + 1)
        ]
        watch(rules, start.state.copy(), Stream(start.chance), keys, minds, memory)
        return minds

    def played_out(self, chance: int, streams: list[Stream]) -> Moment:
        moment: Moment = self
        if self.keys and chance != self.chance:
            moment = InterpretedMoment(self.game, self._table.copy(), Stream(chance))
        while moment.keys:
            moment = moment._after(moment.keys[streams[moment.seat].draw(len(moment.keys))])
        return moment

    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        rules, opening = self.game.rules, self._opening(stream, memory)
        estimates = [Estimate(0, [0] * rules.seats, 0) for _ in self.keys]
        for key, estimate in zip(self.keys, estimates, strict=True):
            for _ in range(rollouts):
                if opened := opening(key):
                    world, streams = opened
                    if scores := world.played_out(world.chance, streams).scores:
                        estimate.add(
                            scores[self.seat], control.ranks_of(scores, higher_wins=rules.higher_wins)
                        )
        return estimates

    def search(self, stream: Stream, strategy: Strategy) -> Search:
        return tree_search.search(self, stream, strategy, self._opening(stream, Memory(strategy.memory)))

    def _opening(self, stream: Stream, memory: Memory) -> tree_search.Opening:
        redeal = Redeal(self.game.rules, self._table, self.seat, self.mind(self.seat, memory))

        def opening(key: OptionKey) -> tuple[Moment, list[Stream]] | None:
            for _ in range(SAMPLE_ATTEMPTS):
                chance, streams = split(stream.next(), self.game.rules.seats)
                moment = InterpretedMoment(self.game, redeal.deal(chance), chance, key)
                if not moment.lacks_option:
                    return moment, streams
            return None

        return opening
