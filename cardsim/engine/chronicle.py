"""All that happened in one game, as events and in words, from one seat's view or with all cards shown.

chronicle = Chronicle(game, seed, deal, choices)
for step in chronicle.steps(seat):      # seat None shows all cards
    print(step.seat, step.text, [event.text for event in step.events], step.scene.piles)
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine.events import Event, Scene, Teller
from cardsim.engine.game import Game
from cardsim.engine.interpreted import InterpretedSnapshot
from cardsim.engine.option import options_at
from cardsim.engine.snapshot import Snapshot
from cardsim.engine.stacking import Stacks
from cardsim.engine.state import GameStopped, State
from cardsim.engine.witness import Change, witness
from cardsim.errors import UsageError
from cardsim.interpreter.control import current_choice


class _Entry(NamedTuple):
    before: Snapshot | None  # None for the deal
    choice: int | None
    line: int | None
    changes: list[Change]
    state: GameState
    stacks: Stacks
    turn: int | None


@dataclass(frozen=True)
class Step:
    """The deal (number 0), or one decision, with all that followed by itself up to the next decision.

    `choice` and `options` would tell of the mover's hand, so another seat gets None and no options. The
    lines are given to every seat, and can tell apart two rules that look alike from there.
    """

    number: int
    seat: int | None  # the mover
    line: int | None  # of the statement chosen
    choice: int | None
    text: str  # what the mover did, such as "play Q♠ to TRICK"; "" for the deal
    events: tuple[Event, ...]
    scene: Scene  # the table at the next decision, at the end, or at the fault
    turn: int | None  # who decides next
    _before: Snapshot | None

    @property
    def option_count(self) -> int | None:
        return len(self._before.keys) if self._before else None

    @cached_property
    def options(self) -> tuple[str, ...]:
        """What the mover chose from, in the words that it was given."""
        return tuple(map(str, options_at(self._before))) if self._before else ()


class Chronicle:
    """A game played from its deal. `state` is where it stands, and `stopped` its fault or limit, if any."""

    def __init__(self, game: Game, seed: int, deal: int = 0, choices: Iterable[int] = ()) -> None:
        self.game, self.seed, self.deal = game, seed, deal
        self._chance, streams = split(deal_key(int(seed), int(deal)), game.seats)
        self.state = State(game.first_snapshot(self._chance.copy()), streams)
        self.stopped: GameStopped | None = None
        self._game_state = GameState()
        self._stacks: Stacks = {}
        self._entries: list[_Entry] = []
        self._enter(None, None, None)
        for choice in choices:
            self.apply(int(choice))

    def __len__(self) -> int:
        """The number of steps: one for the deal and one for each decision."""
        return len(self._entries)

    def apply(self, choice: int) -> None:
        """Make the next decision. A fault of the rules is not raised, but kept in `stopped`."""
        before = self.state.snapshot
        if not 0 <= choice < len(before.keys):
            raise UsageError(
                f"decision {len(self) - 1} has {len(before.keys)} options, and none has index {choice}"
            )
        with suppress(GameStopped):
            self.state.apply(choice)
        self._enter(before, choice, before.keys[choice])

    def steps(self, seat: int | None = None) -> list[Step]:
        return [self.step(number, seat) for number in range(len(self))]

    def step(self, number: int, seat: int | None = None) -> Step:
        if seat is not None and seat not in range(self.game.seats):
            raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {self.game.seats - 1}")
        before, choice, line, changes, state, stacks, turn = self._entries[number]
        mover = before.seat if before else None
        teller = Teller(self.game, seat, mover)
        events = teller.events(changes)
        is_open = seat in (None, mover)
        return Step(
            number % len(self),
            mover,
            line,
            choice if is_open else None,
            teller.decision(changes, events) if before else "",
            events,
            Scene(self.game, state, stacks, seat),
            turn,
            before if is_open else None,
        )

    def _enter(self, before: Snapshot | None, choice: int | None, key: OptionKey | None) -> None:
        rules, state = self.game.rules, self.state
        line = current_choice(rules, self._game_state).statements[key[0]].position.line if key else None
        if state.snapshot.halt:
            # Only the interpreter puts a fault in words.
            snapshot = InterpretedSnapshot(
                self.game, self._game_state.copy(), Stream(self._chance.state), key
            )
            try:
                State(snapshot if snapshot.halt else state.snapshot, []).raise_if_stopped()
            except GameStopped as stopped:
                self.stopped = stopped
        changes, self._stacks = witness(rules, self._game_state, self._chance, key, self._stacks)
        turn = None if state.is_over else state.seat
        self._entries.append(
            _Entry(before, choice, line, changes, self._game_state.copy(), self._stacks, turn)
        )
