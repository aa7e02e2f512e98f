"""The interpreter as an engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardsim.engine.moment import Estimate, Halt, Moment
from cardsim.interpreter import control
from cardsim.interpreter.actions import Actor
from cardsim.interpreter.explain import explain
from cardsim.interpreter.options import OptionKey, list_options
from cardsim.interpreter.redeal import SAMPLE_ATTEMPTS, redeal
from cardsim.interpreter.stop import Stop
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

    def table(self) -> Table:
        return self._table

    def after(self, key: OptionKey) -> Moment:
        return InterpretedMoment(self.game, self._table.copy(), Stream(self.chance), key)

    def redealt(self, seat: int, chance: Stream) -> Moment:
        return InterpretedMoment(self.game, redeal(self.game.rules, self._table, seat, chance), chance)

    def played_out(self, chance: int, streams: list[Stream]) -> Moment:
        moment: Moment = self
        if self.keys and chance != self.chance:
            moment = InterpretedMoment(self.game, self._table.copy(), Stream(chance))
        while moment.keys:
            moment = moment.after(moment.keys[streams[moment.seat].draw(len(moment.keys))])
        return moment

    def estimates(self, stream: Stream, rollouts: int) -> list[Estimate]:
        estimates = []
        for key in self.keys:
            estimate = Estimate(0, [0] * self.game.rules.seats, 0)
            for _ in range(rollouts):
                if scores := self._rollout(key, stream):
                    estimate.rollouts += 1
                    estimate.score_sum += scores[self.seat]
                    for seat, rank in enumerate(
                        control.ranks_of(scores, higher_wins=self.game.rules.higher_wins)
                    ):
                        estimate.rank_sums[seat] += rank
            estimates.append(estimate)
        return estimates

    def _rollout(self, key: OptionKey, stream: Stream) -> tuple[int, ...] | None:
        for _ in range(SAMPLE_ATTEMPTS):
            chance, streams = split(stream.next(), self.game.rules.seats)
            world = redeal(self.game.rules, self._table, self.seat, chance)
            moment = InterpretedMoment(self.game, world, chance, key)
            if not moment.lacks_option:
                return moment.played_out(moment.chance, streams).scores
        return None
