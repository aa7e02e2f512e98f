"""The compiled code as an engine."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cardsim.compiler.codec import StateReader, empty_state
from cardsim.compiler.layout import Outcome, stop_parts
from cardsim.compiler.program import Step, program_for
from cardsim.engine.moment import Estimate, Halt, Moment, Search
from cardsim.engine.past import Past, Standing
from cardsim.interpreter.knowledge.mind import Memory
from cardsim.interpreter.options import OptionKey
from cardsim.interpreter.strategy import Strategy
from cardsim.interpreter.streams import Stream
from cardsim.interpreter.table import Table
from cardsim.language.errors import Position
from cardsim.language.limits import Cause

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class NativeMoment(Moment):
    def __init__(self, game: Game, step: Step) -> None:
        self.game, self.state, self.chance, self.keys = game, step.state, step.chance, step.keys
        self.scores = step.scores if step.outcome == Outcome.FINISHED else None
        self.halt = None
        if step.outcome < 0:
            cause, line, column = stop_parts(step.outcome)
            self.halt = Halt(Cause(cause), Position(line, column), None)
        self._table: Table | None = None

    # A search passes through most moments without asking for these two.
    @cached_property
    def seat(self) -> int:  # type: ignore[override]
        return self._reader().seat()

    @cached_property
    def decisions(self) -> int:  # type: ignore[override]
        return self._reader().read("decisions")

    @classmethod
    def first(cls, game: Game, chance: Stream) -> Moment:
        program = program_for(game.rules)
        moment = cls(game, program.start(chance.state))
        moment.past = Past.at(Standing(empty_state(program.layout), chance.state, {}))
        return moment

    def table(self) -> Table:
        self._table = self._table or self._reader().table()
        return self._table

    def _standing(self) -> Standing:
        return Standing(self.state, self.chance, {})

    def _after(self, key: OptionKey) -> Moment:
        return NativeMoment(self.game, program_for(self.game.rules).advance(self.state, self.chance, key=key))

    def _redealt(self, seat: int, chance: Stream, mind: bytes | None) -> Moment:
        return NativeMoment(
            self.game,
            program_for(self.game.rules).advance(self.state, chance.state, redeal_for=seat, mind=mind),
        )

    def _watch(self, start: Standing, keys: Sequence[OptionKey], memory: Memory) -> list[bytes]:
        program, minds = program_for(self.game.rules), dict(start.minds)
        if unknown := [seat for seat in range(self.game.seats + 1) if seat not in minds]:
            table, onlooker = StateReader(program.layout, start.state).table(), minds.get(self.game.seats)
            for seat in unknown:
                minds[seat] = (
                    program.fresh_mind(table, seat, onlooker) if table.piles else program.first_minds[seat]
                )
        return program.watch(start.state, start.chance, keys, [minds[seat] for seat in sorted(minds)], memory)

    def played_out(self, chance: int, streams: list[Stream]) -> Moment:
        if not self.keys:
            return self
        states = [stream.state for stream in streams]
        return NativeMoment(self.game, program_for(self.game.rules).playout(self.state, chance, states))

    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        return self._think(stream, Strategy(rollouts=rollouts, memory=memory))[0]

    def search(self, stream: Stream, strategy: Strategy) -> Search:
        estimates, choice = self._think(stream, strategy)
        return Search(choice, estimates, strategy.iterations_for(len(self.keys)))

    def _think(self, stream: Stream, strategy: Strategy) -> tuple[list[Estimate], int]:
        program, mind = program_for(self.game.rules), self.mind(self.seat, Memory(strategy.memory))
        rows, stream.state, choice = program.think(
            self.state, self.keys, self.seat, stream.state, strategy, mind
        )
        return [Estimate(finished, ranks, score) for finished, score, *ranks in rows.tolist()], choice

    def _reader(self) -> StateReader:
        return StateReader(program_for(self.game.rules).layout, self.state)
