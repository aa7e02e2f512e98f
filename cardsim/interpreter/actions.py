"""The effect of every statement that does not fork."""

from __future__ import annotations

from cardsim.analysis.places import Place
from cardsim.analysis.provenance import consumed_view
from cardsim.core.state import Cards, Frame, PointMap
from cardsim.core.streams import shuffled
from cardsim.interpreter.arithmetic import checked
from cardsim.interpreter.expressions import Evaluator
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.language.limits import Cause

Slot = t.End | int  # where a card goes in a pile


class Interpreter(Evaluator):
    """One method for each kind of statement, named after it.

    Every change to the state passes through the methods under "Changes", which a subclass can watch.
    """

    acted = False

    def run(self, statement: t.Stmt) -> None:
        getattr(self, type(statement).__name__)(statement)
        if isinstance(statement, t.SINGLE_ACTIONS):
            self.acted = True

    def bound_value(self, let: t.Let) -> object:
        return (
            self.members(let.value)
            if let.value.type in (t.Type.CARDS, t.Type.GROUPS)
            else self.value(let.value)
        )

    def repeats(self, node: t.Repeat) -> int:
        count = max(0, int(self.value(node.count)))
        self.pay(node, count)
        return count

    # Changes

    def put(self, pile: int, cards: Cards) -> None:
        ordered = self.facts.piles.names[pile].place in self.facts.order.piles
        self.state.piles[pile] = cards if ordered else tuple(sorted(cards))

    def move(self, card: int, pile: int, slot: Slot, node: t.Move | t.MoveAll) -> None:
        home = self.home(card)
        self.put(home, tuple(other for other in self.contents(home) if other != card))
        self._insert(card, pile, slot, node.to)

    def remember(self, card: int, pile: int, slot: Slot, node: t.Remember) -> None:
        if len(self.contents(pile)) >= self.facts.bounds.memory_size:
            raise Stop(Cause.REMEMBERED, node)
        self._insert(card, pile, slot, node.to)

    def forget(self, pile: int, places: range) -> None:
        cards = self.contents(pile)
        self.put(pile, cards[: places.start] + cards[places.stop :])

    def shuffle(self, pile: int) -> None:
        if self.facts.piles.names[pile].place in self.facts.order.piles:
            self.put(pile, tuple(shuffled(self.contents(pile), self.chance)))

    def swap_cards(self, first: int, second: int) -> None:
        exchange = {first: second, second: first}
        for pile in {self.home(first), self.home(second)}:
            self.put(pile, tuple(exchange.get(card, card) for card in self.contents(pile)))

    def swap_piles(self, first: int, second: int) -> None:
        cards = self.contents(first)
        self.put(first, self.contents(second))
        self.put(second, cards)

    def write(self, address: tuple[Place, int], value: int | str | PointMap) -> None:
        self.state.cells[address] = value

    def cycle(self, which: str, seat: int) -> None:
        current, queued = self.state.frames[-1]
        self.state.frames[-1] = Frame(seat, queued) if which == "current" else Frame(current, seat)

    # Statements

    def Create(self, node: t.Create) -> None:
        pile = self.value(node.pile)
        self.put(pile, self.contents(pile) + tuple(node.cards))

    def Move(self, node: t.Move) -> None:
        card = self.card(node.card, node, "move")
        self.move(card, *self._destination(node.to), node)
        if view := consumed_view(node):
            assert isinstance(node.card, t.CardAt)
            cards = self.variables[view]
            self.variables[view] = cards[:-1] if node.card.at == "top" else cards[1:]

    def MoveAll(self, node: t.MoveAll) -> None:
        cards = self.cards(node.source.cards)
        pile, slot = self._destination(node.to)
        for card in reversed(cards) if node.source.at == "top" else cards:
            self.move(card, pile, slot, node)
            self.acted = True
        if view := consumed_view(node):
            self.variables[view] = ()

    def Remember(self, node: t.Remember) -> None:
        card = self.card(node.card, node, "remember")
        self.remember(card, *self._destination(node.to), node)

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
            self.acted = True

    def Shuffle(self, node: t.Shuffle) -> None:
        self.shuffle(self.value(node.pile))

    def SwapCards(self, node: t.SwapCards) -> None:
        self.swap_cards(self.card(node.first, node, "swap"), self.card(node.second, node, "swap"))

    def SwapPiles(self, node: t.SwapPiles) -> None:
        self.swap_piles(self.value(node.first), self.value(node.second))

    def SetCell(self, node: t.SetCell) -> None:
        self.write(self.address(node.cell), self.value(node.value))

    def SetMap(self, node: t.SetMap) -> None:
        address = self.address(node.cell)
        scores = [0] * len(self.rules.cards)
        for entry in node.entries:
            tests = [(self.value(test.key), self.value(test.value)) for test in entry.tests]
            points = self.value(entry.points)
            for number, card in enumerate(self.rules.cards):
                if all(card.attributes.get(key, "") == value for key, value in tests):
                    scores[number] += points
        self.write(address, tuple(scores))

    def Increase(self, node: t.Increase) -> None:
        address = self.address(node.cell)
        amount = node.sign * self.value(node.amount)
        self.write(address, checked(self.state.cells.get(address, 0) + amount, node))

    def Cycle(self, node: t.Cycle) -> None:
        self.cycle(node.which, self.value(node.player))

    def Pass(self, node: t.Pass) -> None:
        pass

    def Repeat(self, node: t.Repeat) -> None:
        count = self.repeats(node)
        for done in range(count):
            try:
                self.run(node.body)
            except Stop as stop:
                stop.circumstances.append(f"in round {done + 1} of {count}")
                raise

    def Do(self, node: t.Do) -> None:
        for statement in node.body:
            self.run(statement)

    def Guard(self, node: t.Guard) -> None:
        if self.value(node.test):
            self.run(node.body)

    def ForEach(self, node: t.ForEach) -> None:
        for member in self.each(node):
            try:
                self.run(node.body)
            except Stop as stop:
                stop.circumstances.append(
                    f"with '{node.binding.name} = {self.words.value(node.binding.type, member)}"
                )
                raise

    def Let(self, node: t.Let) -> None:
        self.variables[node.binding] = self.bound_value(node)
        self.run(node.body)

    def _destination(self, to: t.CardAt) -> tuple[int, Slot]:
        return self.value(to.cards), to.at if isinstance(to.at, str) else self.value(to.at)

    def _insert(self, card: int, pile: int, slot: Slot, to: t.CardAt) -> None:
        cards = self.contents(pile)
        if isinstance(slot, str):
            slot = len(cards) if slot == "top" else 0
        self.within(slot, 0, len(cards), to)
        self.put(pile, (*cards[:slot], card, *cards[slot:]))
