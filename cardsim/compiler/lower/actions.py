"""Every statement that does not fork."""

from __future__ import annotations

from collections.abc import Callable

from cardsim.analysis.provenance import consumed_view
from cardsim.compiler import legality
from cardsim.compiler.layout import Shape, cell_field
from cardsim.compiler.lower.collections import Collections
from cardsim.compiler.lower.draws import shuffle_in
from cardsim.compiler.lower.values import Card, Cards
from cardsim.compiler.point_maps import computed_entries, is_literal, literal_matches, mask_of
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value, Variable
from cardsim.language import tree as t
from cardsim.language.limits import Cause

Slot = t.End | Value


class Actions(Collections):
    acted: Variable | None = None  # set by every action, while an option is being tried

    def perform(self, statement: t.Stmt) -> None:
        self.lower(statement)
        if isinstance(statement, t.SINGLE_ACTIONS):
            self._note_action(self.f.constant(1, 1))

    def bound_value(self, expr: t.Expr, *, lasting: bool) -> object:
        match expr.type:
            case t.Type.CARD:
                return self.card(expr)
            case t.Type.PILE:
                return self.pile(expr)
            case t.Type.CARDS:
                return self.cards(expr)
        return self.members(expr, lasting=lasting) if expr.type in t.MEMBER_TYPE else self.value(expr)

    def bind_let(self, node: t.Let) -> None:
        self.bind(node, self.bound_value(node.value, lasting=self._disturbs(node, node.value)))

    def Create(self, node: t.Create) -> None:
        pile, cards, storage = self.pile(node.pile), node.cards, self.storage
        storage.set_mask(pile, storage.mask(pile) | mask_of(cards))
        if storage.shape(pile) is Shape.SET or not cards:
            return
        first, last = self.f.constant(cards[0]), self.f.constant(cards[-1])
        storage.link_in(pile, first)
        if len(cards) > 1:
            storage.link_in(pile, last)
            storage.field("below").at(first + 1).copy_from(
                self.f.table(cards[:-1], self.layout.node_bits), len(cards) - 1
            )
            if storage.shape(pile) is Shape.LIST:
                storage.field("above").at(first).copy_from(
                    self.f.table(cards[1:], self.layout.node_bits), len(cards) - 1
                )

    def Move(self, node: t.Move) -> None:
        card = self.present_card(node.card, node)
        pile, slot = self._destination(node.to)
        self._take(card, node.card)
        self._insert(card.number, pile, slot, node.to)
        if view := consumed_view(node):
            assert isinstance(node.card, t.CardAt)
            self.variables[view].lose(card.number, from_top=node.card.at == "top")

    def MoveAll(self, node: t.MoveAll) -> None:
        source = node.source.cards
        cards = self.cards(source)
        pile, slot = self._destination(node.to)
        self._note_action(~cards.is_empty())
        if (
            cards.mask is not None
            and cards.homes
            and self.facts.provenance.is_fresh(source)
            and isinstance(slot, str)
        ):
            self._move_together(node, cards, cards.mask, pile, on_top=slot == "top")
        else:
            with self.listed(self.lasting(cards, source), source).each(
                downward=node.source.at == "top"
            ) as card:
                self._take_from_anywhere(Card(card, cards.homes))
                self._insert(card, pile, slot, node.to)
        if view := consumed_view(node):
            self.variables[view].lose_all()

    def Remember(self, node: t.Remember) -> None:
        card = self.present_card(node.card, node)
        pile, slot = self._destination(node.to)
        references, count = self._memory_with_room(pile, node)
        self._insert_listed(card.number, references, count[0], slot, node.to)
        count[0] += 1

    def Forget(self, node: t.Forget) -> None:
        (references, count), at = self.storage.memory(self.pile(node.place.cards)), node.place.at
        if isinstance(at, str):
            self.stop_if(count[0].eq(0), Cause.NO_CARD, node)
        place = (
            self.f.constant(0) if isinstance(at, str) else self.within(self.value(at), count[0], node.place)
        )
        count[0] -= 1
        if at != "top":
            with self.f.loop(count[0], place) as index:
                references[index] = references[index + 1]

    def ForgetAll(self, node: t.ForgetAll) -> None:
        _, count = self.storage.memory(self.pile(node.pile))
        self._note_action(count[0].ne(0))
        count[0] = 0

    def Shuffle(self, node: t.Shuffle) -> None:
        pile = self.pile(node.pile)
        shape = self.storage.shape(pile)
        if shape is Shape.MEMORY:
            references, count = self.storage.memory(pile)
            by_number = self.listed(self.normal(self.contents(pile), node.pile), node.pile)
            with self.f.loop(count[0]) as place:
                shuffle_in(references, place, by_number.cards[place], self.chance)
        elif shape is not Shape.SET:
            mask, shuffled, held = (
                self.storage.mask(pile),
                self.buffer(self.layout.deck, 32),
                self.f.variable(0),
            )
            with bits.each(mask) as card:
                shuffle_in(shuffled, held.get(), card, self.chance)
                held.add(1)
            self.storage.reload(pile, shuffled, held.get(), mask)

    def SwapCards(self, node: t.SwapCards) -> None:
        first, second = self.present_card(node.first, node), self.present_card(node.second, node)
        homes = [self.home(first, node.first), self.home(second, node.second)]
        # Both piles are read before either is written, as they share the links of the two cards.
        for home, (cards, count) in zip(homes, [self._unloaded(home) for home in homes], strict=True):
            with self.f.loop(count) as place:
                card = cards[place]
                cards[place] = card.eq(first.number).choose(
                    second.number, card.eq(second.number).choose(first.number, card)
                )
            self.storage.reload(home, cards, count)

    def SwapPiles(self, node: t.SwapPiles) -> None:
        piles = [self.pile(node.first), self.pile(node.second)]
        contents = [(*self._unloaded(pile), self.storage.mask(pile)) for pile in piles]
        for pile, (cards, count, mask) in zip(piles, reversed(contents), strict=True):
            self.storage.reload(pile, cards, count, mask)

    def SetCell(self, node: t.SetCell) -> None:
        family, index = self.address(node.cell)
        self.storage.field(cell_field(family))[index] = self.value(node.value)

    def SetMap(self, node: t.SetMap) -> None:
        family, index = self.address(node.cell)
        tables, name = self.layout.maps[family], cell_field(family)
        computed = [(self._matching(entry), self.value(entry.points)) for entry in computed_entries(node)]
        computed += [(self.mask(0), self.f.constant(0))] * (len(tables.values) - len(computed))
        self.storage.field(name)[index] = tables.versions[node]
        for slot, (cards, value) in enumerate(computed):
            self.storage.field(f"{name} cards {slot}")[index] = cards
            if tables.values[slot] is None:
                self.storage.field(f"{name} value {slot}")[index] = value

    def Increase(self, node: t.Increase) -> None:
        cell, value = self._increased(node)
        cell[0] = value

    def Cycle(self, node: t.Cycle) -> None:
        seat = self.value(node.player)
        name, value = ("seat", seat) if node.which == "current" else ("queued", seat + 1)
        self.storage.field(f"{name} {self.player_depth}")[0] = value

    def Pass(self, node: t.Pass) -> None:
        pass

    def Repeat(self, node: t.Repeat) -> None:
        count = self.value(node.count).at_least(0)
        self.pay(node, lambda: count)
        if count.known is not None and count.known <= 3 and self.unrolls(count.known, node.body):
            with self.copied(count.known):
                for _ in range(count.known):
                    self.perform(node.body)
        else:
            with self.f.loop(count):
                self.perform(node.body)

    def Do(self, node: t.Do) -> None:
        for statement in node.body:
            self.perform(statement)

    def Guard(self, node: t.Guard) -> None:
        with self.f.when(self.value(node.test)):
            self.perform(node.body)

    def ForEach(self, node: t.ForEach) -> None:
        members = self.rounds(node, lasting=self._disturbs(node, node.collection))
        self.each(node, members, lambda *_: self.perform(node.body))

    def Let(self, node: t.Let) -> None:
        self.bind_let(node)
        self.perform(node.body)

    def Evaluate(self, node: legality.Evaluate) -> None:
        if isinstance(node.expr, t.Cell):
            self.address(node.expr)
        else:
            self.bound_value(node.expr, lasting=False)

    def NeedCard(self, node: legality.NeedCard) -> None:
        self.present_card(node.card, node)

    def NeedRoom(self, node: legality.NeedRoom) -> None:
        self._memory_with_room(self.pile(node.pile), node)

    def NeedNoOverflow(self, node: legality.NeedNoOverflow) -> None:
        self._increased(node)

    def _disturbs(self, binder: t.ForEach | t.Let, value: t.Expr) -> bool:
        if value.type not in (*t.CARD_SEQUENCES, *t.GROUP_SEQUENCES):
            return False
        return not self.facts.provenance.origin_places(value).isdisjoint(
            self.facts.effects.writes(binder.body)
        )

    def _note_action(self, happens: Value) -> None:
        if self.acted:
            self.acted.set(self.acted.get() | happens)

    def _increased(self, node: t.Increase | legality.NeedNoOverflow) -> tuple[Array, Value]:
        family, index = self.address(node.cell)
        cell, amount = self.storage.field(cell_field(family)).at(index), self.value(node.amount)
        return cell, self.checked(cell[0] + amount if node.sign > 0 else cell[0] - amount, node)

    def _memory_with_room(self, pile: Pile, node: t.Node) -> tuple[Array, Array]:
        references, count = self.storage.memory(pile)
        self.stop_if(count[0] >= self.facts.bounds.memory_size, Cause.REMEMBERED, node)
        return references, count

    def _matching(self, entry: t.MapEntry) -> Value:
        cards = self.mask(mask_of(literal_matches(entry, self.rules.cards)))
        for test in entry.tests:
            if not is_literal(test):
                cards &= self.cards_with(test.key, self.value(test.key), self.value(test.value))
        return cards

    def _destination(self, to: t.CardAt) -> tuple[Pile, Slot]:
        return self.pile(to.cards), to.at if isinstance(to.at, str) else self.value(to.at)

    def _unloaded(self, pile: Pile) -> tuple[Array, Value]:
        cards = self.card_buffer(self.layout.deck)
        return cards, self.storage.unload(pile, cards)

    def _take(self, card: Card, expr: t.Expr) -> None:
        if card.homes and self.facts.provenance.is_fresh(expr) and (home := self.home(card, expr)).family:
            is_top = isinstance(expr, t.CardAt) and expr.cards.type is t.Type.PILE and expr.at == "top"
            self.storage.remove(home, card.number, is_top=is_top)
        else:
            self._take_from_anywhere(card)

    def _take_from_anywhere(self, card: Card) -> None:
        with self.f.block() as taken:
            for home in (card.homes or ())[:2]:
                with self.f.when(bits.has(self.storage.mask(home), card.number)):
                    self.storage.remove(home, card.number)
                    self.f.goto(taken)
            self.storage.remove_anywhere(card.number)

    def _insert(self, card: Value, pile: Pile, slot: Slot, to: t.CardAt) -> None:
        if isinstance(slot, str):
            self.storage.add(pile, card, on_top=slot == "top")
        else:
            cards, count = self._unloaded(pile)
            self._insert_listed(card, cards, count, slot, to)
            self.storage.reload(pile, cards, count + 1)

    def _insert_listed(self, card: Value, cards: Array, count: Value, slot: Slot, to: t.CardAt) -> None:
        if isinstance(slot, str) and slot == "top":
            cards[count] = card
            return
        place = self.f.constant(0) if isinstance(slot, str) else self.within(slot, count + 1, to)
        with self.f.loop(count - place) as shifted:
            cards[count - shifted] = cards[count - shifted - 1]
        cards[place] = card

    def _move_together(self, node: t.MoveAll, cards: Cards, mask: Value, pile: Pile, *, on_top: bool) -> None:
        """Take all the cards out of their known homes, then put them in."""
        storage, source = self.storage, node.source.cards
        whole = source.type is t.Type.PILE
        linked = storage.shape(pile) is not Shape.SET
        link_all = self._linker(node, cards, pile, on_top) if linked else None
        for home in cards.homes or ():
            if whole:
                storage.clear(home)
            elif storage.shape(home) is Shape.SET:
                storage.set_mask(home, storage.mask(home) & ~mask)
            else:
                with bits.each(storage.mask(home) & mask) as card:
                    storage.remove(home, card)
        storage.set_mask(pile, storage.mask(pile) | mask)
        if link_all:
            link_all()

    def _linker(self, node: t.MoveAll, cards: Cards, pile: Pile, on_top: bool) -> Callable[[], None]:
        """Read the cards' order now, and give the function that links them in once they have left home."""
        source, from_top, order = node.source.cards, node.source.at == "top", cards.order
        if isinstance(order, Pile) and source.type is t.Type.PILE and from_top:
            each = self.storage.downward(self.storage.top(order))
        elif order is None:
            each = bits.each(self.support(cards), downward=from_top)
        else:
            each = self.listed(cards, source).each(downward=from_top)

        def link_all() -> None:
            with each as card:
                self.storage.link_in(pile, card, on_top=on_top)

        return link_all
