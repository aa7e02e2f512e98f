"""Every change to the table as it happens, hidden cards included. `chronicle.py` decides who may know it."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal, NamedTuple

from cardsim.analysis.places import Place
from cardsim.analysis.visibility import Visibility
from cardsim.core.keys import OptionKey
from cardsim.core.state import Cards, GameState, PointMap
from cardsim.core.streams import Chance
from cardsim.engine.stacking import Stacker, Stacks
from cardsim.interpreter import control
from cardsim.interpreter.actions import Slot
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t

Kind = Literal[
    "create",
    "move",
    "swap cards",
    "swap piles",
    "shuffle",
    "note",
    "forget",
    "set",
    "add",
    "turn",
    "pass",
    "more",
]
MOST_CHANGES = 3_000  # between two decisions; rules that loop can make a million


class Change(NamedTuple):
    kind: Kind
    line: int
    chosen: bool  # part of the option, rather than a step that followed by itself
    label: str | None
    state: GameState  # just after it
    stacks: Stacks
    cards: Cards = ()
    piles: tuple[int, ...] = ()  # a source comes before its destination
    face_up: tuple[bool, ...] = ()  # for each card, whether everyone sees it whatever the piles
    cell: tuple[Place, int] | None = None
    before: int | str | None = None
    value: int | str | None = None  # a cell's new value (None for a point map), or the seat given the turn


def witness(
    rules: t.Rules, state: GameState, chance: Chance, key: OptionKey | None, stacks: Stacks
) -> tuple[list[Change], Stacks]:
    """Carry out the option, if any, and run on to the next decision or a fault, changing the table."""
    watcher = _Witness(rules, state, chance, stacks)
    with suppress(Stop):
        if key is not None:
            watcher.chosen = True
            control.decide(watcher, key)
            watcher.chosen = False
        control.advance(watcher)
    return watcher.changes, watcher.stacks


class _Witness(Stacker):
    def __init__(self, rules: t.Rules, state: GameState, chance: Chance, stacks: Stacks) -> None:
        super().__init__(rules, state, chance, stacks)
        self.changes: list[Change] = []
        self.chosen = False
        self._visibility = Visibility(rules)
        self._statement: t.Stmt | None = None
        # Statements around a fork are not run through `run`, so a label is looked up from the inside.
        self._labels = {inner: label for outer, label in rules.labels.items() for inner in t.walk(outer)}

    def run(self, statement: t.Stmt) -> None:
        self._statement = statement
        super().run(statement)

    def Create(self, node: t.Create) -> None:
        super().Create(node)
        if node.cards:
            self._note("create", tuple(node.cards), (self.home(node.cards[0]),))

    def Pass(self, node: t.Pass) -> None:
        self._note("pass")

    def move(self, card: int, pile: int, slot: Slot, node: t.Move | t.MoveAll) -> None:
        home = self.home(card)
        super().move(card, pile, slot, node)
        self._note("move", (card,), (home, pile))

    def remember(self, card: int, pile: int, slot: Slot, node: t.Remember) -> None:
        super().remember(card, pile, slot, node)
        self._note("note", (card,), (pile,))

    def forget(self, pile: int, places: range) -> None:
        cards = self.contents(pile)[places.start : places.stop]
        super().forget(pile, places)
        self._note("forget", cards, (pile,))

    def shuffle(self, pile: int) -> None:
        super().shuffle(pile)
        self._note("shuffle", (), (pile,))

    def swap_cards(self, first: int, second: int) -> None:
        homes = self.home(first), self.home(second)
        super().swap_cards(first, second)
        self._note("swap cards", (first, second), homes)

    def swap_piles(self, first: int, second: int) -> None:
        super().swap_piles(first, second)
        self._note("swap piles", (), (first, second))

    def write(self, address: tuple[Place, int], value: int | str | PointMap) -> None:
        before = self.state.cells.get(address, "" if isinstance(value, str) else 0)
        super().write(address, value)
        if isinstance(value, tuple) or isinstance(before, tuple):
            self._note("set", cell=address)
        else:
            kind: Kind = "add" if isinstance(self._statement, t.Increase) else "set"
            self._note(kind, cell=address, before=before, value=value)

    def cycle(self, which: str, seat: int) -> None:
        super().cycle(which, seat)
        self._note("turn", before=which, value=seat)

    def _note(
        self,
        kind: Kind,
        cards: Cards = (),
        piles: tuple[int, ...] = (),
        cell: tuple[Place, int] | None = None,
        before: int | str | None = None,
        value: int | str | None = None,
    ) -> None:
        statement = self._statement
        assert statement
        if len(self.changes) > MOST_CHANGES:
            return
        if len(self.changes) == MOST_CHANGES:
            self.changes.append(
                Change("more", statement.position.line, False, None, self.state.copy(), self.stacks)
            )
            return
        lifts = self._visibility.transfers(statement) if kind in ("move", "swap cards") else []
        self.changes.append(
            Change(
                kind,
                statement.position.line,
                self.chosen,
                self._labels.get(statement) if self.chosen else None,
                self.state.copy(),
                self.stacks,
                cards,
                piles,
                tuple(lift.face_up for lift in lifts) or (False,) * len(cards),
                cell,
                before,
                value,
            )
        )
