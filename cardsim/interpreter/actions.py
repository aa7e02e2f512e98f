"""The effect of every statement that does not fork."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, ParamSpec

from cardsim.analysis.provenance import consumed_view
from cardsim.core.state import Cards, Frame, GameState, PointMap
from cardsim.core.streams import Chance
from cardsim.errors import Cause
from cardsim.interpreter import events as e
from cardsim.interpreter import slots
from cardsim.interpreter.dealer import Dealer
from cardsim.interpreter.expressions import Evaluator
from cardsim.interpreter.stop import Stop, checked
from cardsim.language import tree as t

_Fields = ParamSpec("_Fields")


class Interpreter(Evaluator):
    """One method for each kind of statement, named after it.

    A statement changes the game only through the methods under "Changes". They tell the listener.
    """

    def __init__(
        self,
        rules: t.Rules,
        state: GameState,
        chance: Chance,
        listener: e.Listener | None = None,
        dealer: Dealer | None = None,
    ) -> None:
        super().__init__(rules, state, chance, listener)
        self.dealer = dealer or Dealer()
        self.acted = False  # a path through a choice is an option only if it makes a change

    def run(self, statement: t.Stmt) -> None:
        if self.listener:
            self.listener(e.Began(statement))
        getattr(self, type(statement).__name__)(statement)

    def emit(self, event: Callable[_Fields, e.Event], *fields: _Fields.args, **named: _Fields.kwargs) -> None:
        """The event is made only if someone listens."""
        if self.listener:
            self.listener(event(*fields, **named))

    # What statements ask

    def holds(self, node: t.Stmt | t.Stage, test: t.Expr) -> bool:
        outcome: bool = self.value(test)
        self.emit(e.Tested, node, outcome, self.acted)
        return outcome

    def repeats(self, node: t.Repeat) -> int:
        count = max(0, int(self.value(node.count)))
        self.emit(e.Tested, node, count > 0, self.acted)
        self.pay(node, count)
        return count

    def rounds(self, loop: t.ForEach | t.Fork) -> Sequence[Any]:
        """The members of a loop or fork, paid for."""
        members = self.members(loop.collection)
        self.emit(e.Tested, loop, len(members) > 0, self.acted)
        self.pay(loop, len(members))
        return members if isinstance(loop, t.Fork) else self.dealer.in_turn(loop, loop.collection, members)

    def gather(self, node: t.Stmt, expr: t.Expr) -> Sequence[int]:
        """The cards that a statement is to move one by one."""
        cards = self.cards(expr, as_they_lie=True)
        self.emit(e.Gathered, expr, cards)
        return self.dealer.in_turn(node, expr, cards if expr in self.facts.order.cards else sorted(cards))

    def audience(self, expr: t.Expr) -> tuple[int, ...]:
        return (self.value(expr),) if expr.type is t.Type.PLAYER else tuple(sorted(self.members(expr)))

    # Changes

    def move(self, card: int, found_by: t.Expr, pile: int, slot: e.Slot, to: t.CardAt) -> None:
        home = self.home(card)
        left = tuple(other for other in self.contents(home) if other != card)
        # The place may be out of range, and that fault must find the card still at home.
        laid = self._inserted(card, left if pile == home else self.contents(pile), slot, to)
        self._put(home, left)
        self._put(pile, laid)
        self._made(e.Moved, e.Handled(card, home, found_by), pile, slot)

    def remember(self, card: int, found_by: t.Expr, pile: int, slot: e.Slot, to: t.CardAt) -> None:
        self._put(pile, self._inserted(card, self.contents(pile), slot, to))
        self._made(e.Remembered, e.Handled(card, self.home(card), found_by), pile)

    def forget(self, pile: int, places: range) -> None:
        cards = self.contents(pile)
        self._put(pile, cards[: places.start] + cards[places.stop :])
        self._made(e.Forgot, cards[places.start : places.stop], pile)

    def shuffle(self, pile: int) -> None:
        if self.facts.is_ordered(pile):
            self._put(pile, self.dealer.shuffle(self.contents(pile), self.chance))
        self._made(e.Shuffled, pile)

    def swap_cards(self, first: int, second: int, found_by: tuple[t.Expr, t.Expr]) -> None:
        here, there = self.home(first), self.home(second)
        exchange = {first: second, second: first}
        for pile in {here, there}:
            self._put(pile, tuple(exchange.get(card, card) for card in self.contents(pile)))
        self._made(e.SwappedCards, e.Handled(first, here, found_by[0]), e.Handled(second, there, found_by[1]))

    def swap_piles(self, first: int, second: int, found_by: tuple[t.Expr, t.Expr]) -> None:
        cards = self.contents(first)
        self._put(first, self.contents(second))
        self._put(second, cards)
        self._made(e.SwappedPiles, first, second, found_by)

    def store(self, cell: e.Address, value: int | str | PointMap) -> None:
        before = self.state.cells.get(cell, "" if isinstance(value, str) else 0)
        self.state.cells[cell] = value
        if isinstance(value, tuple) or isinstance(before, tuple):
            self._made(e.StoredMap, cell)
        else:
            self._made(e.Stored, cell, before, value)

    def add(self, cell: e.Address, amount: int, node: t.Node) -> None:
        before = self.state.cells.get(cell, 0)
        assert isinstance(before, int)
        self.state.cells[cell] = value = checked(before + amount, node)
        self._made(e.Added, cell, before, value)

    def give_turn(self, which: Literal["current", "next"], seat: int) -> None:
        current, queued = self.state.frames[-1]
        self.state.frames[-1] = Frame(seat, queued) if which == "current" else Frame(current, seat)
        self._made(e.GaveTurn, which, seat)

    # Statements

    def Create(self, node: t.Create) -> None:
        pile = self.value(node.pile)
        self._put(pile, self.contents(pile) + tuple(node.cards))
        if node.cards:
            self._made(e.Created, node.cards, pile)

    def Move(self, node: t.Move) -> None:
        card = self.card(node.card, node, "move")
        self.move(card, node.card, *self._destination(node.to), node.to)
        if view := consumed_view(node):
            assert isinstance(node.card, t.CardAt)
            cards = self.variables[view]
            self.variables[view] = cards[:-1] if node.card.at == "top" else cards[1:]

    def MoveAll(self, node: t.MoveAll) -> None:
        cards = self.gather(node, node.source.cards)
        pile, slot = self._destination(node.to)
        for card in reversed(cards) if node.source.at == "top" else cards:
            self.move(card, node.source.cards, pile, slot, node.to)
        if view := consumed_view(node):
            self.variables[view] = ()

    def Remember(self, node: t.Remember) -> None:
        card = self.card(node.card, node, "remember")
        pile, slot = self._destination(node.to)
        if len(self.contents(pile)) >= self.facts.bounds.memory_size:
            raise Stop(Cause.REMEMBERED, node)
        self.remember(card, node.card, pile, slot, node.to)

    def Forget(self, node: t.Forget) -> None:
        pile = self.value(node.place.cards)
        count = len(self.contents(pile))
        place = self.index(node.place.at, count, node.place)
        if not count:
            raise Stop(Cause.NO_CARD, node, f"there is no card to forget: {self.words.pile(pile)} is empty")
        self.forget(pile, range(place, place + 1))

    def ForgetAll(self, node: t.ForgetAll) -> None:
        pile = self.value(node.pile)
        if count := len(self.contents(pile)):
            self.forget(pile, range(count))

    def Shuffle(self, node: t.Shuffle) -> None:
        self.shuffle(self.value(node.pile))

    def SwapCards(self, node: t.SwapCards) -> None:
        first, second = self.card(node.first, node, "swap"), self.card(node.second, node, "swap")
        self.swap_cards(first, second, (node.first, node.second))

    def SwapPiles(self, node: t.SwapPiles) -> None:
        self.swap_piles(self.value(node.first), self.value(node.second), (node.first, node.second))

    def SetCell(self, node: t.SetCell) -> None:
        self.store(self.address(node.cell), self.value(node.value))

    def SetMap(self, node: t.SetMap) -> None:
        address = self.address(node.cell)
        scores = [0] * len(self.rules.cards)
        for entry in node.entries:
            tests = [(self.value(test.key), self.value(test.value)) for test in entry.tests]
            points = self.value(entry.points)
            for number, card in enumerate(self.rules.cards):
                if all(card.attributes.get(key, "") == value for key, value in tests):
                    scores[number] += points
        self.store(address, tuple(scores))

    def Increase(self, node: t.Increase) -> None:
        self.add(self.address(node.cell), node.sign * self.value(node.amount), node)

    def Cycle(self, node: t.Cycle) -> None:
        self.give_turn(node.which, self.value(node.player))

    def Pass(self, node: t.Pass) -> None:
        self._made(e.Passed)

    def Show(self, node: t.Show) -> None:
        cards = sorted(set(self._pointed_at(node.shown, node, "show")))
        self._made(e.Shown, tuple(cards), self.audience(node.audience))

    def Hint(self, node: t.Hint) -> None:
        key, value = self.value(node.key), self.value(node.value)
        cards = self._pointed_at(node.shown, node, "hint at")
        self._made(e.Hinted, tuple(cards), self.audience(node.audience), key, value)

    def Say(self, node: t.Say) -> None:
        values: list[object] = []
        said: dict[int, e.Handled] = {}
        for operand in node.values:
            if operand.type in t.CARD_OR_CARDS:
                found = self._pointed_at(operand, node, "name")
                cards = tuple(one.card for one in found)
                values.append(cards[0] if operand.type is t.Type.CARD else cards)
                said.update(zip(cards, found, strict=True))
            else:
                values.append(self.value(operand))
        self._made(e.Said, node, tuple(values), tuple(said[card] for card in sorted(said)))

    def Track(self, node: t.Track) -> None:
        # It is no part of play, so nobody hears which cards it looks at.
        listener, self.listener = self.listener, None
        try:
            total = self.state.tracked.get(node.name, 0) + self.value(node.amount)
        finally:
            self.listener = listener
        self.state.tracked[node.name] = max(-t.MOST_TRACKED, min(total, t.MOST_TRACKED))

    def Repeat(self, node: t.Repeat) -> None:
        count = self.repeats(node)
        for done in range(count):
            try:
                self.run(node.body)
            except Stop as stop:
                stop.circumstances.append(f"in round {done + 1} of {count}")
                raise

    def While(self, node: t.While) -> None:
        while self.holds(node, node.test):
            self.pay(node, 1)
            self.run(node.body)

    def Keep(self, node: t.Keep) -> None:
        slots.keep(self.facts, self.state, node.binding, self.settled(node.value))

    def Release(self, node: t.Release) -> None:
        cards = slots.kept(self.facts, self.state, node.binding) if node.end else None
        slots.keep(
            self.facts, self.state, node.binding, cards and (cards[:-1] if node.end == "top" else cards[1:])
        )

    def Pause(self, node: t.Pause) -> None:
        slots.keep(self.facts, self.state, node.binding, node.point)
        self.acted = True

    def Do(self, node: t.Do) -> None:
        for statement in node.body:
            self.run(statement)

    def Guard(self, node: t.Guard) -> None:
        if self.holds(node, node.test):
            self.run(node.body)

    def ForEach(self, node: t.ForEach) -> None:
        for member in self.rounds(node):
            self.variables[node.binding] = member
            try:
                self.run(node.body)
            except Stop as stop:
                stop.circumstances.append(
                    f"with '{node.binding.name} = {self.words.value(node.binding.type, member)}"
                )
                raise

    def Let(self, node: t.Let) -> None:
        self.variables[node.binding] = self.settled(node.value)
        self.run(node.body)

    def _made(
        self, change: Callable[_Fields, e.Change], *fields: _Fields.args, **named: _Fields.kwargs
    ) -> None:
        self.acted = True
        self.emit(change, *fields, **named)

    def _pointed_at(self, expr: t.Expr, user: t.Telling, verb: str) -> list[e.Handled]:
        cards = (self.card(expr, user, verb),) if expr.type is t.Type.CARD else self.cards(expr)
        return [e.Handled(card, self.home(card), expr) for card in cards]

    def _put(self, pile: int, cards: Cards) -> None:
        ordered = self.facts.is_ordered(pile)
        self.state.piles[pile] = cards if ordered else tuple(sorted(cards))

    def _destination(self, to: t.CardAt) -> tuple[int, e.Slot]:
        return self.value(to.cards), to.at if isinstance(to.at, str) else self.value(to.at)

    def _inserted(self, card: int, cards: Cards, slot: e.Slot, to: t.CardAt) -> Cards:
        if isinstance(slot, str):
            slot = len(cards) if slot == "top" else 0
        self.within(slot, 0, len(cards), to)
        return (*cards[:slot], card, *cards[slot:])
