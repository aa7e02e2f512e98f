"""A compiled game, and the calls into it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.codec import empty_state
from cardsim.compiler.knowledge.watch import Word
from cardsim.compiler.layout import BatchArgs, CallFrame, Status
from cardsim.compiler.libraries import Libraries
from cardsim.compiler.workspace import Workspace, address
from cardsim.core.keys import OptionKey
from cardsim.core.strategy import Strategy
from cardsim.jit.machine import Target, host
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.records.batch import Batch
from cardsim.records.rows import (
    DECISION_WIDTH,
    GAME_COLUMN_BITS,
    blank_games,
    decision_columns,
    estimate_columns,
    estimate_width,
)

_FIRST_ROOM = 1 << 16  # rows for decisions; estimates get four times as many


class Step(NamedTuple):
    """Where a native call left a game."""

    outcome: int
    state: bytes
    chance: int
    keys: list[OptionKey]
    scores: tuple[int, ...]


def program_for(rules: Rules) -> Program:
    return _program(rules, host())


@lru_cache(maxsize=64)
def _program(rules: Rules, target: Target) -> Program:
    return Program(rules, target)


class Program(Libraries):
    def __init__(self, rules: Rules, target: Target) -> None:
        super().__init__(rules, target)
        self._idle: list[Workspace] = []

    def start(self, chance: int) -> Step:
        return self.advance(empty_state(self.layout), chance)

    def advance(
        self,
        state: bytes,
        chance: int,
        *,
        key: OptionKey | None = None,
        redeal_for: int | None = None,
        belief: bytes | None = None,
    ) -> Step:
        """Run to the next decision, after a redeal for a seat or after carrying out a listed option."""
        with self._workspace(state, chance) as space:
            if redeal_for is not None:
                space.link_mind(redeal_for, belief)
                space.call(self.stepping, "sample", redeal_for)
            if key is not None:
                space.write_key(key)
                space.call(self.stepping, "apply", space.at_rows)
            return self._step(space, space.call(self.stepping, "advance", space.at_rows))

    def watch(
        self, state: bytes, chance: int, keys: Sequence[OptionKey], beliefs: Sequence[bytes], memory: Memory
    ) -> list[bytes]:
        """The seats' minds once they have watched the game run to a decision and on through these options."""
        with self._workspace(state, chance) as space:
            watch = space.link_watch(memory)
            watch.beliefs.reshape(-1)[:] = np.frombuffer(b"".join(beliefs), np.uint8)
            watch.words[Word.MEMORIES :] = memory
            space.call(self.stepping, "advance", space.at_rows)
            for key in keys:
                space.write_key(key)
                space.call(self.stepping, "take", space.at_rows)
                space.call(self.stepping, "advance", space.at_rows)
            return [belief.tobytes() for belief in watch.beliefs]

    def playout(self, state: bytes, chance: int, streams: Sequence[int]) -> Step:
        with self._workspace(state, chance) as space:
            space.run[CallFrame.STREAMS : CallFrame.STREAMS + len(streams)] = streams
            return self._step(space, space.call(self.playing, "playout"))

    def repeat_playouts(self, state: bytes, streams: Sequence[int], count: int) -> int:
        """Play a state out many times, for timing; give the sum of the games' decisions."""
        with self._workspace(state, streams[0]) as space:
            space.run[CallFrame.STREAMS : CallFrame.STREAMS + self.rules.seats] = streams[1:]
            return space.call(self.playing, "repeat_playouts", count)

    def think(
        self,
        state: bytes,
        keys: Sequence[OptionKey],
        seat: int,
        stream: int,
        strategy: Strategy,
        belief: bytes | None,
    ) -> tuple[NDArray[np.int64], int, int]:
        """A row of estimates for each option, the seat's stream afterwards, and a tree search's choice."""
        estimates = np.zeros((len(keys), estimate_width(self.rules.seats)), np.int64)
        library, name, budget = self.stepping, "estimate", [strategy.rollouts_for(len(keys))]
        if strategy.iterations:
            library, name = self.searching, "search"
            budget = [strategy.iterations_for(len(keys)), strategy.exploration]
        with self._workspace(state, 0) as space:
            for row, key in enumerate(keys):
                space.write_key(key, row)
            space.run[CallFrame.OPTION_COUNT], space.run[CallFrame.STREAMS + seat] = len(keys), stream
            space.link_rollouts(strategy.iterations)
            space.link_mind(seat, belief)
            memory = space.at_state, space.at_run, space.scratch(library), space.at_rows, address(estimates)
            choice = space.call_long(library, name, *memory, seat, *budget, using=estimates)
            return estimates, int(space.run[CallFrame.STREAMS + seat]), choice

    def play(
        self,
        strategies: Sequence[Strategy],
        seed: int,
        numbers: NDArray[np.int64],
        deals: NDArray[np.int64],
        seating: NDArray[np.int16],
        keep_decisions: bool,
    ) -> Batch:
        """Play a batch between built-in players."""
        most = Strategy(*map(max, zip(Strategy(), *strategies, strict=True)))
        stepping = keep_decisions or any(most)
        if len(deals) != len(numbers) or seating.shape != (len(numbers), self.rules.seats):
            raise ValueError("a batch needs a deal and a row of seats for each game")
        if stepping and seating.size and not 0 <= seating.min() <= seating.max() < len(strategies):
            raise ValueError("a seat is given to a player that is not there")
        numbers, deals = np.ascontiguousarray(numbers, np.int64), np.ascontiguousarray(deals, np.int64)
        games = blank_games(numbers, deals, np.ascontiguousarray(seating, np.int16))
        job, budgets = (
            np.zeros(BatchArgs.COLUMNS + len(GAME_COLUMN_BITS), np.int64),
            np.array(strategies, np.int64),
        )
        job[BatchArgs.COLUMNS :] = [address(getattr(games, name)) for name in GAME_COLUMN_BITS]
        job[[BatchArgs.SEED, BatchArgs.GAMES, BatchArgs.KEEPING]] = seed, len(numbers), keep_decisions
        job[BatchArgs.STRATEGIES] = address(budgets)
        decisions = estimates = np.empty(0, np.int64)
        with self._workspace(None, 0) as space:
            if stepping:
                space.link_rollouts(most.iterations)
                if most.memory:
                    space.link_watch(Memory(most.memory))
                decisions, estimates = self._step_through(space, job, using=(games, budgets))
            else:
                memory = address(job), space.at_run, space.scratch(self.playing)
                space.call_long(self.playing, "random_games", *memory, using=(games, job))
        return Batch(games, decision_columns(decisions), estimate_columns(estimates, self.rules.seats))

    def _step_through(
        self, space: Workspace, job: NDArray[np.int64], using: object
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Play a job decision by decision; give its rows of decisions and of estimates."""
        decisions, estimates = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        room, width = _FIRST_ROOM, estimate_width(self.rules.seats)
        while (played := job[BatchArgs.PLAYED]) < job[BatchArgs.GAMES]:
            rows = np.empty(room * DECISION_WIDTH, np.int64), np.empty(4 * room * width, np.int64)
            job[[BatchArgs.DECISION_ROWS, BatchArgs.DECISION_ROOM, BatchArgs.DECISIONS]] = (
                address(rows[0]),
                room,
                0,
            )
            job[[BatchArgs.ESTIMATE_ROWS, BatchArgs.ESTIMATE_ROOM, BatchArgs.ESTIMATES]] = (
                address(rows[1]),
                4 * room,
                0,
            )
            memory = address(job), space.at_run, space.scratch(self.stepping), space.at_rows
            space.call_long(self.stepping, "games", *memory, using=(using, job, rows))
            decisions.append(rows[0][: job[BatchArgs.DECISIONS] * DECISION_WIDTH])
            estimates.append(rows[1][: job[BatchArgs.ESTIMATES] * width])
            if job[BatchArgs.PLAYED] == played:  # one game alone needs more
                room *= 4
        return np.concatenate(decisions), np.concatenate(estimates)

    @contextmanager
    def _workspace(self, state: bytes | None, chance: int) -> Iterator[Workspace]:
        try:
            space = self._idle.pop()
        except IndexError:
            space = Workspace(self)
        if state is not None:
            space.state_bytes[:] = state
        space.run[CallFrame.CHANCE], space.run[CallFrame.WATCH] = chance, 0
        yield space
        self._idle.append(space)  # not after an interruption, when native code may still be using it

    def _step(self, space: Workspace, outcome: int) -> Step:
        keys: list[OptionKey] = []
        scores: tuple[int, ...] = ()
        if outcome == Status.DECIDING:
            rows = space.rows[: int(space.run[CallFrame.OPTION_COUNT])].tolist()
            keys = [(row[0], *row[2 : 2 + row[1]]) for row in rows]
        elif outcome == Status.FINISHED:
            scores = tuple(space.run[CallFrame.STREAMS + self.rules.seats :].view(np.int64).tolist())
        return Step(outcome, space.state.tobytes(), int(space.run[CallFrame.CHANCE]), keys, scores)
