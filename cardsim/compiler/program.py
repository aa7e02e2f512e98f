"""A compiled game, and the calls into it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.cache import cached
from cardsim.compiler.codec import empty_state
from cardsim.compiler.knowledge.records import format_of
from cardsim.compiler.knowledge.watch import METHODS, WatchSpace, Word
from cardsim.compiler.layout import TREE_WORDS, Job, Layout, Outcome, Run
from cardsim.compiler.machine import Library, Target, host, machine_code
from cardsim.interpreter.knowledge.mind import Memory, Mind
from cardsim.interpreter.knowledge.portable import Room
from cardsim.interpreter.knowledge.watching import fresh_mind
from cardsim.interpreter.options import OptionKey
from cardsim.interpreter.strategy import Strategy
from cardsim.interpreter.table import Table
from cardsim.language.analysis.tells import tells_of
from cardsim.language.errors import UsageError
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


@lru_cache(maxsize=64)
def _knowledge(room: Room, target: Target) -> Library:
    def compile_module() -> bytes:
        from cardsim.compiler.modules import knowledge_text

        return machine_code(knowledge_text(room, has_pdep=target.has_pdep), target)

    return Library(cached(repr((room, target)), compile_module), target)


def _address(array: NDArray[np.generic]) -> int:
    return int(array.ctypes.data)


class _Workspace:
    """The memory of one native call at a time. The system provides only the pages that get used."""

    def __init__(self, layout: Layout) -> None:
        self.run = np.zeros(layout.run_size, np.uint64)
        self.state = np.zeros(layout.size, np.uint8)
        self.rows = self._reserve(8 * (layout.most_options + 2) * layout.key_width).view(np.int64)
        self.tree = np.zeros(0, np.uint8)
        self.watch: WatchSpace | None = None
        self._scratch: dict[Library, tuple[NDArray[np.uint8], int]] = {}
        # Asking NumPy for an address takes longer than most native calls.
        self.at_state, self.at_run, self.at_rows = map(_address, (self.state, self.run, self.rows))
        self.state_bytes = self.state.data

    def scratch(self, library: Library) -> int:
        if library not in self._scratch:
            memory = self._reserve(library.call("scratch_size") + 8)
            self._scratch[library] = memory, _address(memory)
        return self._scratch[library][1]

    def tree_for(self, iterations: int) -> int:
        if len(self.tree) < 8 * TREE_WORDS * iterations:
            self.tree = self._reserve(8 * TREE_WORDS * iterations)
        return _address(self.tree)

    def _reserve(self, size: int) -> NDArray[np.uint8]:
        try:
            return np.zeros(size, np.uint8)
        except MemoryError:
            raise UsageError(
                f"this game's limits call for {size:,} bytes of memory; lower --limit members or options"
            ) from None


class Program:
    def __init__(self, rules: Rules, target: Target) -> None:
        self.rules, self.layout, self._target = rules, Layout(rules), target
        self._idle: list[_Workspace] = []

    @cached_property
    def playing(self) -> Library:
        return self._load("playing")

    @cached_property
    def stepping(self) -> Library:
        return self._load("stepping")

    @cached_property
    def searching(self) -> Library:
        return self._load("searching")

    @cached_property
    def knowledge(self) -> Library:
        return _knowledge(Room.of(self.rules), self._target)

    @cached_property
    def deducing(self) -> Library | None:
        return self._load("deducing") if tells_of(self.rules) else None

    def prepare(self, *, stepping: bool, strategies: Sequence[Strategy] = ()) -> list[Library | None]:
        """Compile and cache the code that these players need."""
        memory = max((strategy.memory for strategy in strategies), default=Memory.NONE)
        return [
            self.playing,
            self.stepping if stepping else None,
            self.searching if any(strategy.iterations for strategy in strategies) else None,
            self.knowledge if memory else None,
            self.deducing if memory == Memory.INFER else None,
        ]

    def fresh_mind(self, table: Table, seat: int) -> bytes:
        """The mind of a seat that has only just come to the table."""
        return format_of(Mind, Room.of(self.rules)).packed(fresh_mind(self.rules, table, seat))

    @cached_property
    def first_minds(self) -> list[bytes]:
        return [self.fresh_mind(Table(), seat) for seat in range(self.rules.seats)]

    def start(self, chance: int) -> Step:
        return self.advance(empty_state(self.layout), chance)

    def advance(
        self,
        state: bytes,
        chance: int,
        *,
        key: OptionKey | None = None,
        redeal_for: int | None = None,
        mind: bytes | None = None,
    ) -> Step:
        """Run to the next decision, after a redeal for a seat or after carrying out a listed option."""
        library, width = self.stepping, self.layout.key_width
        with self._workspace(state, chance) as space:
            arguments = space.at_state, space.at_run, space.scratch(library)
            if redeal_for is not None:
                self._link_mind(space, redeal_for, mind)
                library.call("sample", *arguments, redeal_for)
            if key is not None:
                space.rows[: len(key) + 1] = key[0], len(key) - 1, *key[1:]
                library.call("apply", *arguments, space.at_rows)
            outcome = library.call("advance", *arguments, space.at_rows)
            count = int(space.run[Run.OPTION_COUNT]) if outcome == Outcome.DECIDING else 0
            rows = space.rows[: count * width].reshape(count, width).tolist()
            return self._step(space, outcome, [(row[0], *row[2 : 2 + row[1]]) for row in rows])

    def watch(
        self, state: bytes, chance: int, keys: Sequence[OptionKey], minds: Sequence[bytes], memory: Memory
    ) -> list[bytes]:
        """The seats' minds once they have watched the game run to a decision and on through these options."""
        library = self.stepping
        with self._workspace(state, chance) as space:
            watch = self._link_watch(space, memory)
            watch.minds.reshape(-1)[:] = np.frombuffer(b"".join(minds), np.uint8)
            watch.words[Word.MEMORIES :] = memory
            arguments = (
                space.at_state,
                space.at_run,
                space.scratch(library),
                space.at_rows,
            )
            library.call("advance", *arguments)
            for key in keys:
                space.rows[: len(key) + 1] = key[0], len(key) - 1, *key[1:]
                library.call("take", *arguments)
                library.call("advance", *arguments)
            return [mind.tobytes() for mind in watch.minds]

    def playout(self, state: bytes, chance: int, streams: Sequence[int]) -> Step:
        with self._workspace(state, chance) as space:
            space.run[Run.STREAMS : Run.STREAMS + len(streams)] = streams
            arguments = space.at_state, space.at_run, space.scratch(self.playing)
            return self._step(space, self.playing.call("playout", *arguments), [])

    def repeat_playouts(self, state: bytes, streams: Sequence[int], count: int) -> int:
        """Play a state out many times, for timing; give the sum of the games' decisions."""
        with self._workspace(state, streams[0]) as space:
            space.run[Run.STREAMS : Run.STREAMS + self.rules.seats] = streams[1:]
            arguments = space.at_state, space.at_run, space.scratch(self.playing)
            return self.playing.call("repeat_playouts", *arguments, count)

    def think(
        self,
        state: bytes,
        keys: Sequence[OptionKey],
        seat: int,
        stream: int,
        strategy: Strategy,
        mind: bytes | None,
    ) -> tuple[NDArray[np.int64], int, int]:
        """A row of estimates for each option, the seat's stream afterwards, and a tree search's choice."""
        estimates = np.zeros((len(keys), estimate_width(self.rules.seats)), np.int64)
        if strategy.iterations:
            library, name, budget = (
                self.searching,
                "search",
                [strategy.iterations_for(len(keys)), strategy.exploration],
            )
        else:
            library, name, budget = self.stepping, "estimate", [strategy.rollouts_for(len(keys))]
        with self._workspace(state, 0) as space:
            rows = space.rows.reshape(-1, self.layout.key_width)
            for row, key in zip(rows, keys, strict=False):
                row[: len(key) + 1] = key[0], len(key) - 1, *key[1:]
            space.run[Run.OPTION_COUNT], space.run[Run.STREAMS + seat] = len(keys), stream
            self._link_rollouts(space, strategy.iterations)
            self._link_mind(space, seat, mind)
            shared = _address(space.state), _address(space.run), space.scratch(library), _address(rows)
            call = partial(library.call, name, *shared, _address(estimates), seat, *budget)
            choice = _interruptibly(space, call, estimates)
            return estimates, int(space.run[Run.STREAMS + seat]), choice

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
        seats, width = self.rules.seats, estimate_width(self.rules.seats)
        numbers, deals = np.ascontiguousarray(numbers, np.int64), np.ascontiguousarray(deals, np.int64)
        games, budgets = (
            blank_games(numbers, deals, np.ascontiguousarray(seating, np.int16)),
            np.array(strategies, np.int64),
        )
        stepping = keep_decisions or any(most)
        if len(deals) != len(numbers) or seating.shape != (len(numbers), seats):
            raise ValueError("a batch needs a deal and a row of seats for each game")
        if stepping and seating.size and not 0 <= seating.min() <= seating.max() < len(strategies):
            raise ValueError("a seat is given to a player that is not there")
        job = np.zeros(Job.COLUMNS + len(GAME_COLUMN_BITS), np.int64)
        job[Job.COLUMNS :] = [_address(getattr(games, name)) for name in GAME_COLUMN_BITS]
        job[[Job.SEED, Job.GAMES, Job.KEEPING, Job.STRATEGIES]] = (
            seed,
            len(numbers),
            keep_decisions,
            _address(budgets),
        )
        decisions, estimates = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        room = 1 << 16
        with self._workspace(None, 0) as space:
            arguments = _address(job), space.at_run
            if most.memory:
                self._link_watch(space, Memory(most.memory))
            if not stepping:
                library, scratch = self.playing, space.scratch(self.playing)
                _interruptibly(space, lambda: library.call("random_games", *arguments, scratch), games, job)
            while job[Job.PLAYED] < len(numbers):
                library, scratch, played = self.stepping, space.scratch(self.stepping), job[Job.PLAYED]
                rows = np.empty(room * DECISION_WIDTH, np.int64), np.empty(4 * room * width, np.int64)
                job[[Job.DECISION_ROWS, Job.DECISION_ROOM, Job.DECISIONS]] = _address(rows[0]), room, 0
                job[[Job.ESTIMATE_ROWS, Job.ESTIMATE_ROOM, Job.ESTIMATES]] = _address(rows[1]), 4 * room, 0
                self._link_rollouts(space, most.iterations)
                call = partial(library.call, "games", *arguments, scratch, space.at_rows)
                _interruptibly(space, call, games, job, budgets, rows)
                decisions.append(rows[0][: job[Job.DECISIONS] * DECISION_WIDTH])
                estimates.append(rows[1][: job[Job.ESTIMATES] * width])
                room *= 4 if job[Job.PLAYED] == played else 1
        return Batch(
            games,
            decision_columns(np.concatenate(decisions)),
            estimate_columns(np.concatenate(estimates), seats),
        )

    def _load(self, name: str) -> Library:
        def compile_module() -> bytes:
            from cardsim.compiler.modules import module_text

            return machine_code(module_text(name, self.layout, has_pdep=self._target.has_pdep), self._target)

        rules = self.rules
        description = (
            name,
            self._target,
            rules.source.text,
            dict(rules.constants),
            rules.seats,
            rules.limits,
        )
        return Library(cached(repr(description), compile_module), self._target)

    def _link_rollouts(self, space: _Workspace, iterations: int) -> None:
        space.run[Run.PLAYOUT] = self.playing.address("playout")
        space.run[Run.PLAYOUT_SCRATCH] = space.scratch(self.playing)
        if iterations:
            space.run[Run.SEARCH] = self.searching.address("search")
            space.run[Run.SEARCH_SCRATCH] = space.scratch(self.searching)
            space.run[Run.TREE] = space.tree_for(iterations)

    def _link_watch(self, space: _Workspace, memory: Memory) -> WatchSpace:
        """Have the run watched by minds with at most this memory."""
        if space.watch is None:
            space.watch = WatchSpace(Room.of(self.rules), self.rules.seats)
            space.watch.fresh_minds.reshape(-1)[:] = np.frombuffer(b"".join(self.first_minds), np.uint8)
            for word, (_, method) in METHODS.items():
                space.watch.words[word] = self.knowledge.address(method)
        words, deducing = space.watch.words, self.deducing if memory is Memory.INFER else None
        words[Word.DEDUCE] = deducing.address("deduce") if deducing else 0
        words[Word.DEDUCE_SCRATCH] = space.scratch(deducing) if deducing else 0
        space.watch.drop_event()
        space.run[Run.WATCH] = space.watch.address
        return space.watch

    def _link_mind(self, space: _Workspace, seat: int, mind: bytes | None) -> None:
        """Have the seat's redeals agree with this mind, if there is one."""
        if mind is not None:
            watch = self._link_watch(space, Memory.SEEN)
            watch.minds[seat], watch.words[Word.MEMORIES + seat] = np.frombuffer(mind, np.uint8), Memory.SEEN

    @contextmanager
    def _workspace(self, state: bytes | None, chance: int) -> Iterator[_Workspace]:
        try:
            space = self._idle.pop()
        except IndexError:
            space = _Workspace(self.layout)
        if state is not None:
            space.state_bytes[:] = state
        space.run[Run.CHANCE], space.run[Run.WATCH] = chance, 0
        yield space
        self._idle.append(space)  # not after an interruption, when native code may still be using it

    def _step(self, space: _Workspace, outcome: int, keys: list[OptionKey]) -> Step:
        scores: tuple[int, ...] = ()
        if outcome == Outcome.FINISHED:
            scores = tuple(space.run[Run.STREAMS + self.rules.seats :].view(np.int64).tolist())
        return Step(outcome, space.state.tobytes(), int(space.run[Run.CHANCE]), keys, scores)


def _interruptibly(space: _Workspace, call: Callable[[], int], *buffers: object) -> int:
    """Make a long native call on a thread, as Python handles Ctrl-C only between its own instructions."""
    results: list[int] = []
    done = threading.Event()  # an interrupted `join` can take the thread for finished

    def work(*kept_alive: object) -> None:
        try:
            results.append(call())
        finally:
            done.set()

    thread = threading.Thread(target=work, args=(space, *buffers), daemon=True)
    thread.start()
    try:
        while not done.wait(0.1):  # an endless wait cannot be interrupted on Windows
            pass
        thread.join()
    except BaseException:
        space.run[Run.INTERRUPTED] = 1
        thread.join(1)
        raise
    return results[0]
