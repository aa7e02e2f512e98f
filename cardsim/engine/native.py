"""The compiled code as an engine."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cardsim.compiler.codec import StateReader, empty_state
from cardsim.compiler.layout import Status, stop_parts
from cardsim.compiler.program import Step, program_for
from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.strategy import Strategy
from cardsim.core.streams import Stream
from cardsim.engine.history import History, Standing
from cardsim.engine.snapshot import Estimate, Halt, Search, Snapshot
from cardsim.errors import Position
from cardsim.knowledge.belief import Memory
from cardsim.language.limits import Cause

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class NativeSnapshot(Snapshot):
    def __init__(self, game: Game, step: Step) -> None:
        self.game, self.state, self.chance, self.keys = game, step.state, step.chance, step.keys
        self.scores = step.scores if step.outcome == Status.FINISHED else None
        self.halt = None
        if step.outcome < 0:
            cause, line, column = stop_parts(step.outcome)
            self.halt = Halt(Cause(cause), Position.unpacked(line, column), None)
        self._table: GameState | None = None

    # A search passes through most moments without asking for these two.
    @cached_property
    def seat(self) -> int:  # type: ignore[override]
        return self._reader().seat()

    @cached_property
    def decisions(self) -> int:  # type: ignore[override]
        return self._reader().read("decisions")

    @classmethod
    def first(cls, game: Game, chance: Stream) -> Snapshot:
        program = program_for(game.rules)
        snapshot = cls(game, program.start(chance.state))
        snapshot.history = History.at(Standing(empty_state(program.layout), chance.state, {}))
        return snapshot

    def table(self) -> GameState:
        self._table = self._table or self._reader().table()
        return self._table

    def _standing(self) -> Standing:
        return Standing(self.state, self.chance, {})

    def _after(self, key: OptionKey) -> Snapshot:
        return NativeSnapshot(
            self.game, program_for(self.game.rules).advance(self.state, self.chance, key=key)
        )

    def _redealt(self, seat: int, chance: Stream, belief: bytes | None) -> Snapshot:
        return NativeSnapshot(
            self.game,
            program_for(self.game.rules).advance(self.state, chance.state, redeal_for=seat, belief=belief),
        )

    def _watch(self, start: Standing, keys: Sequence[OptionKey], memory: Memory) -> list[bytes]:
        program, beliefs = program_for(self.game.rules), dict(start.beliefs)
        if unknown := [seat for seat in range(self.game.seats + 1) if seat not in beliefs]:
            table, onlooker = StateReader(program.layout, start.state).table(), beliefs.get(self.game.seats)
            for seat in unknown:
                beliefs[seat] = (
                    program.fresh_belief(table, seat, onlooker)
                    if table.piles
                    else program.first_beliefs[seat]
                )
        return program.watch(
            start.state, start.chance, keys, [beliefs[seat] for seat in sorted(beliefs)], memory
        )

    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        if not self.keys:
            return self
        states = [stream.state for stream in streams]
        return NativeSnapshot(self.game, program_for(self.game.rules).playout(self.state, chance, states))

    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        return self._think(stream, Strategy(rollouts=rollouts, memory=memory))[0]

    def search(self, stream: Stream, strategy: Strategy) -> Search:
        estimates, choice = self._think(stream, strategy)
        return Search(choice, estimates, strategy.iterations_for(len(self.keys)))

    def _think(self, stream: Stream, strategy: Strategy) -> tuple[list[Estimate], int]:
        program, belief = program_for(self.game.rules), self.belief(self.seat, Memory(strategy.memory))
        rows, stream.state, choice = program.think(
            self.state, self.keys, self.seat, stream.state, strategy, belief
        )
        return [Estimate(finished, ranks, score) for finished, score, *ranks in rows.tolist()], choice

    def _reader(self) -> StateReader:
        return StateReader(program_for(self.game.rules).layout, self.state)
