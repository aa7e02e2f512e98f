"""Playing stored moves again, to learn more of each decision than the records hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.numbers import numbers_of
from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import INCREMENT, word_at
from cardsim.core.world import Status, World
from cardsim.engine.interpreted_world import InterpretedWorld
from cardsim.jit.typed import WORD, Mask, Word, buffer
from cardsim.knowledge.capacities import Capacities
from cardsim.language.surface import OUT
from cardsim.language.tree import Rules
from cardsim.measures.table_time import Course
from cardsim.measures.turn_order import turn_order
from cardsim.records.batch import DecisionColumns

_PER_DRAW = pow(INCREMENT, -1, WORD + 1)  # turns the distance that a stream has moved into its draws
_CHOICE, _STATEMENT, _NOTED = range(3)  # in a decision's row


class Retracer:
    """The methods are in typed Python (see `jit/typed.py`), and run over either engine."""

    world: World
    rows: memoryview
    moved: memoryview  # for each game, how far the rules' stream went
    fits: memoryview  # and whether its moves are those of a whole game
    _key: Word
    _deals: memoryview
    _starts: memoryview  # each game's first decision, and the end of the last
    _movers: memoryview
    _options: memoryview
    _choices: memoryview
    _masks: list[Mask]
    _numbers: memoryview  # those of `read_table`, and then the tracked ones
    _table_size: int
    _wanted: memoryview  # the places among them of those to note
    _option_key: list[int]

    def __init__(
        self,
        world: World,
        rules: Rules,
        seed: int,
        deals: NDArray[np.int64],
        lengths: NDArray[Any],
        decisions: DecisionColumns,
    ) -> None:
        listed = numbers_of(rules)
        frames = range(listed.size - listed.turns, listed.size)
        passes = [listed.size + rules.tracked.index(name) for name in turn_order(rules).stages]
        outs = [place for place, (cell, _) in enumerate(listed.cells) if cell.name == OUT]
        self.world, self._key, self._table_size = world, word_at(seed, 0), listed.size
        self._deals, self._starts, self._movers, self._options, self._choices, self._wanted = (
            np.array(column, np.int64).data
            for column in (
                *(deals, np.append(0, np.cumsum(lengths))),
                *(decisions.mover, decisions.options, decisions.choice, [*frames, *passes, *outs]),
            )
        )
        self._masks, self._option_key = [0] * Capacities.of(rules).all_piles, [0]
        self._numbers = buffer(listed.size + len(rules.tracked))
        self.rows = buffer(len(decisions.mover) * (_NOTED + len(self._wanted)))
        self.moved, self.fits = buffer(len(deals), "uint64"), buffer(len(deals))

    def follow(self, first: int, stop: int, most: int) -> None:
        """Play these games, each for at most so many of its decisions."""
        world = self.world
        for game in range(first, stop):
            world.start(word_at(self._key, self._deals[game]))
            before, status = world.chance, world.advance()
            decision, end = self._starts[game], self._starts[game + 1]
            while status == Status.DECIDING and decision < min(end, self._starts[game] + most):
                if world.seat != self._movers[decision] or world.option_count != self._options[decision]:
                    break
                if not 0 <= self._choices[decision] < world.option_count:
                    break
                self._note(decision)
                world.apply(world, self._choices[decision])
                status, decision = world.advance(), decision + 1
            self.moved[game] = world.chance + (before ^ WORD) + 1 & WORD
            self.fits[game] = status == Status.FINISHED and decision == end

    def _note(self, decision: int) -> None:
        world, row = self.world, self.rows[decision * (_NOTED + len(self._wanted)) :]
        world.read_key(self._choices[decision], self._option_key)
        world.read_table(self._masks, self._numbers)
        world.read_tracked(self._numbers[self._table_size :])
        row[_CHOICE], row[_STATEMENT] = world.choice, self._option_key[0]
        for place in range(len(self._wanted)):
            row[_NOTED + place] = self._numbers[self._wanted[place]]


class Moment(NamedTuple):
    """A game at a decision, as the interpreter would hold it."""

    state: GameState
    chance: int
    keys: list[OptionKey]


class Retraced(NamedTuple):
    course: Course | None  # None if some game's moves do not fit the rules
    moment: Callable[[int, int], Moment]  # of a game, after so many of its decisions


@contextmanager
def retraced(
    rules: Rules,
    engine: str,
    seed: int,
    deals: NDArray[np.int64],
    lengths: NDArray[Any],
    decisions: DecisionColumns,
) -> Iterator[Retraced]:
    """Finished games, given each one's deal and its number of decisions."""
    make = partial(Retracer, rules=rules, seed=seed, deals=deals, lengths=lengths, decisions=decisions)
    with (_compiled if engine == "native" else _interpreted)(rules, make) as (retracer, follow, standing):

        def moment(game: int, after: int) -> Moment:
            follow(game, game + 1, after)
            return standing()

        follow(0, len(deals), len(decisions.mover))
        yield Retraced(_course(rules, retracer, lengths, decisions) if all(retracer.fits) else None, moment)


_Driven = tuple[Retracer, Callable[[int, int, int], None], Callable[[], Moment]]


@contextmanager
def _interpreted(rules: Rules, make: Callable[[World], Retracer]) -> Iterator[_Driven]:
    world = InterpretedWorld(rules, GameState())
    retracer = make(world)
    yield retracer, retracer.follow, lambda: Moment(world.state, world.chance, world.keys)


@contextmanager
def _compiled(rules: Rules, make: Callable[[World], Retracer]) -> Iterator[_Driven]:
    from cardsim.engine.native.code import compiled, workspace_for
    from cardsim.engine.native.snapshot import NativeSnapshot

    with workspace_for(rules) as space:

        def standing() -> Moment:
            snapshot = NativeSnapshot.of(compiled(rules), space.real.packet(Status.DECIDING))
            return Moment(snapshot.game_state(), snapshot.chance, snapshot.keys)

        space.real.link_steps()
        retracer = make(space.real.world)
        yield retracer, partial(space.heap.child().place(retracer).call, "follow"), standing


def _course(rules: Rules, retracer: Retracer, lengths: NDArray[Any], decisions: DecisionColumns) -> Course:
    count, depths, stages = len(decisions.mover), numbers_of(rules).turns, len(turn_order(rules).stages)
    rows = np.array(retracer.rows).reshape(count, -1 if count else _NOTED + depths + stages)
    frames, passes, outs = np.split(rows[:, _NOTED:], [depths, depths + stages], axis=1)
    return Course(
        lengths.astype(np.int64),
        (np.array(retracer.moved) * np.uint64(_PER_DRAW)).astype(np.int64),
        decisions.mover.astype(np.int64),
        decisions.options.astype(np.int64),
        np.abs(rows[:, _CHOICE]) // 2,
        rows[:, _STATEMENT],
        rows[:, _CHOICE] < 0,
        frames,
        passes,
        outs != 0 if outs.size else np.zeros((count, rules.seats), bool),
    )
