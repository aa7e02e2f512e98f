"""Following one option for as long as its chooser can tell what it does."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardsim.analysis.forks import Key
from cardsim.analysis.places import Place
from cardsim.core.keys import OptionKey
from cardsim.core.naming import Naming
from cardsim.core.state import Cards, GameState, PointMap
from cardsim.interpreter.actions import Interpreter, Slot
from cardsim.interpreter.options import member_keys
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t


class Pick(NamedTuple):
    """The member taken at one `any`."""

    text: str
    detail: str  # enough to tell it from any other member but an equal card
    blind: bool = False


@dataclass
class Phrase:
    """`before`, the cards, then `after`. A card that the chooser cannot name is None."""

    before: str
    cards: list[str | None] = field(default_factory=list)
    after: str = ""
    minor: bool = False  # bookkeeping, left out if there is more to tell
    label: str | None = None

    def __str__(self) -> str:
        cards = " ".join(card or "a card" for card in self.cards)
        if self.cards[1:] and not self.cards[0]:
            cards = f"{len(self.cards)} cards"
        return " ".join(filter(None, [self.before, cards, self.after]))


@dataclass
class Account:
    """What the chooser knows of an option. Cards and piles are given by number."""

    phrases: list[Phrase] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    cards: list[int] = field(default_factory=list)
    piles: list[int] = field(default_factory=list)
    places: list[tuple[int, int]] = field(default_factory=list)  # pile and position of each blind pick
    values: list[int | str] = field(default_factory=list)
    complete: bool = True  # False if the rest depends on an unseen card or on chance


class _Unknown(Exception):
    """What happens next is not settled by what the chooser sees."""


class _NoChance:
    def draw(self, count: int) -> int:
        raise _Unknown

    def copy(self) -> _NoChance:
        return self


class Narrator(Interpreter):
    """Runs on a table whose unseen cards are stand-ins, and stops before it would look at one.

    The stand-ins make sure that it tells no secret, and the stop that it tells nothing false.
    """

    def __init__(
        self, rules: t.Rules, masked: GameState, key: OptionKey, forks: dict[OptionKey, dict[int, Any]]
    ) -> None:
        """`forks` keeps the members of leading forks for the other options of the same decision."""
        super().__init__(rules, masked.copy(), _NoChance())
        self.words = Naming(rules, reader=masked.seat)
        self.account = Account()
        self._start, self._key, self._forks = masked, key, forks
        piles = self.facts.piles
        self._seen = {
            card
            for pile, cards in masked.piles.items()
            if pile < piles.real_count and piles.is_seen(pile, masked.seat)
            for card in cards
        }
        self._label: str | None = None
        self._leading = True  # nothing has stood beside the statements run so far
        self._lost = False  # the last action left the table in a state that the chooser cannot foresee

    def follow(self, statement: t.Stmt) -> Account:
        try:
            self.run(statement)
        except (_Unknown, Stop):
            self.account.complete = False
        return self.account

    def run(self, statement: t.Stmt) -> None:
        if self._lost:
            raise _Unknown
        if not isinstance(statement, t.Guard | t.Fork | t.Let):
            self._leading &= isinstance(statement, t.Do) and len(statement.body) == 1
        outer = self._label
        self._label = outer or self.rules.labels.get(statement)
        try:
            super().run(statement)
        except (_Unknown, Stop):
            if self._label and not outer and all(one.label != self._label for one in self.account.phrases):
                self._tell("")
            raise
        finally:
            self._label = outer

    # Choosing

    def Guard(self, node: t.Guard) -> None:
        # A leading test must hold, or there would be no such option.
        if self._leading or self.value(node.test):
            self.run(node.body)

    def Fork(self, node: t.Fork) -> None:
        done = len(self.account.picks) + 1
        kind = self.facts.forks.keys[node.binding]
        if self._leading and kind is Key.VALUE:
            member: Any = self._key[done]
            if node.binding.type is t.Type.STR:
                member = self.facts.places.all_names[member]
        else:
            members = self._forks.get(self._key[:done]) if self._leading else None
            if members is None:
                listed = self.rounds(node)
                members = dict(zip(member_keys(self, node, listed), listed, strict=True))
            if self._leading:
                self._forks[self._key[:done]] = members
            if not members:
                return
            if done == len(self._key) or self._key[done] not in members:
                raise _Unknown
            member = members[self._key[done]]
        self.variables[node.binding] = member
        self.note_pick(node, member, self._key[done])
        self.run(node.body)

    def note_pick(self, fork: t.Fork, member: Any, key: int) -> None:
        account, kind = self.account, fork.binding.type
        by_position = self.facts.forks.keys[fork.binding] is Key.POSITION
        cards = (member,) if kind is t.Type.CARD else member if kind is t.Type.CARDS else ()
        if by_position and not (account.complete and self._seen.issuperset(cards)):
            text = f"{'card' if kind is t.Type.CARD else 'group'} {key + 1}"
            account.picks.append(Pick(text, text, blind=True))
            if account.complete and not self._through_memory(fork.collection):
                account.places += self._places(cards)
            return
        text = detail = self.words.value(kind, member) if not cards else " ".join(map(self.words.card, cards))
        account.cards += cards
        if kind is t.Type.PILE:
            account.piles.append(member)
        elif kind in (t.Type.INT, t.Type.STR, t.Type.PLAYER, t.Type.TEAM):
            account.values.append(member)
        elif shown := [pile for pile, _ in self._places(cards) if self._shows(pile)]:
            detail += " from " + " and ".join(map(self.words.pile, dict.fromkeys(shown)))
        account.picks.append(Pick(text or "no cards", f"group {key + 1}" if by_position else detail))

    # Looking

    def face(self, card: int) -> int:
        if card not in self._seen:
            raise _Unknown
        return card

    def Attribute(self, node: t.Attribute) -> str:
        if not self._names_its_card(node.card):
            return super().Attribute(node)
        key, card = self.value(node.key), self.value(node.card)
        return "" if card is None else self.rules.cards[card].attributes.get(key, "")

    def OwnerOf(self, node: t.OwnerOf) -> int:
        if not self.facts.provenance.is_fresh(node.card):
            self.face(self.card(node.card, node, "find the owner of"))
        return super().OwnerOf(node)

    def Combine(self, node: t.Combine) -> Cards:
        if node.operator != "union" and self._through_memory(node):
            for group in self.groups(node.groups):
                for card in group:
                    self.face(card)
        return super().Combine(node)

    # Changing

    def Move(self, node: t.Move) -> None:
        with self._at_least("move a card to", node.to.cards):
            super().Move(node)

    def MoveAll(self, node: t.MoveAll) -> None:
        with self._at_least("move any cards to", node.to.cards):
            super().MoveAll(node)

    def SetCell(self, node: t.SetCell) -> None:
        with self._at_least("set", node.cell):
            address, value = self.address(node.cell), self.value(node.value)
            self._tell(f"set {self.words.cell(*address)} to {value if value != '' else 'nothing'}")
            self.account.values.append(value)
            self.write(address, value)

    def Increase(self, node: t.Increase) -> None:
        with self._at_least("change", node.cell):
            cell, amount = self.words.cell(*self.address(node.cell)), node.sign * self.value(node.amount)
            words = f"add {amount} to {cell}" if amount >= 0 else f"take {-amount} from {cell}"
            self._tell(words, minor=amount == 0)
            self.account.values.append(amount)
            super().Increase(node)

    def Pass(self, node: t.Pass) -> None:
        self._tell("pass")

    def SwapCards(self, node: t.SwapCards) -> None:
        cards = [self.card(expr, node, "swap") for expr in (node.first, node.second)]
        self._tell(f"swap {self._card(cards[0], node.first)} with {self._card(cards[1], node.second)}")
        self.account.piles += [self._source(cards[0], node.first), self._source(cards[1], node.second)]
        self.swap_cards(*cards)

    def move(self, card: int, pile: int, slot: Slot, node: t.Move | t.MoveAll) -> None:
        expr = node.card if isinstance(node, t.Move) else node.source
        home, name = self._source(card, expr), self._name(card, expr)
        end = "" if slot == "top" else "the bottom of " if slot == "bottom" else f"place {slot} of "
        where = f"from {self.words.pile(home)} to {end}{self.words.pile(pile)}"
        if self._owns(home, "iloc") and name:
            verb, where = "play", f"to {end}{self.words.pile(pile)}"
        elif self._owns(pile, "iloc") and not self._owns(home):
            verb = "take" if name else "draw"
        else:
            verb = "move"
        last = self.account.phrases[-1] if self.account.phrases else Phrase("")
        alike = (last.before, last.after, last.label) == (verb, where, self._label)
        if alike and bool(last.cards[0]) == bool(name):
            last.cards.append(name)
        else:
            self.account.phrases.append(Phrase(verb, [name], where, label=self._label))
        self.account.piles += [home, pile]
        super().move(card, pile, slot, node)

    def remember(self, card: int, pile: int, slot: Slot, node: t.Remember) -> None:
        self._tell(f"note {self._card(card, node.card)} in {self.words.pile(pile)}", minor=True)
        self._lost |= card not in self._seen and not self._names_its_card(node.card)
        super().remember(card, pile, slot, node)

    def forget(self, pile: int, places: range) -> None:
        self._tell(f"forget {'a card of ' if len(places) == 1 else ''}{self.words.pile(pile)}", minor=True)
        super().forget(pile, places)

    def shuffle(self, pile: int) -> None:
        self._tell(f"shuffle {self.words.pile(pile)}")
        self.account.piles.append(pile)
        if pile >= self.facts.piles.real_count:
            self._lost = True
        elif self.facts.piles.names[pile].place in self.facts.order.piles:
            self._seen.difference_update(self.contents(pile))

    def swap_piles(self, first: int, second: int) -> None:
        self._tell(f"swap {self.words.pile(first)} with {self.words.pile(second)}")
        self.account.piles += [first, second]
        super().swap_piles(first, second)

    def write(self, address: tuple[Place, int], value: int | str | PointMap) -> None:
        if isinstance(value, tuple):
            self._tell(f"set {self.words.cell(*address)}", minor=True)
        super().write(address, value)

    def cycle(self, which: str, seat: int) -> None:
        self._tell(f"seat {seat} plays {'next' if which == 'next' else 'now'}", minor=True)
        super().cycle(which, seat)

    @contextmanager
    def _at_least(self, words: str, target: t.Expr) -> Iterator[None]:
        """If an action turns on a secret, still tell which pile or cell it changes."""
        try:
            yield
        except _Unknown:
            with suppress(_Unknown, Stop):
                if isinstance(target, t.Cell):
                    self._tell(f"{words} {self.words.cell(*self.address(target))}")
                else:
                    self.account.piles.append(self.value(target))
                    self._tell(f"{words} {self.words.pile(self.account.piles[-1])}")
            raise

    def _through_memory(self, expr: t.Expr) -> bool:
        return any(origin.kind == "mem" for origin in self.facts.provenance.origins(expr))

    def _names_its_card(self, expr: t.Expr) -> bool:
        """Whether the chooser knows the card's face, even if not where it lies."""
        if isinstance(expr, t.Var) and self.facts.forks.keys.get(expr.binding) is Key.VALUE:
            return True
        return all(origin.kind == "mem" for origin in self.facts.provenance.origins(expr))

    def _name(self, card: int, expr: t.Expr) -> str | None:
        if card not in self._seen and not self._names_its_card(expr):
            return None
        self.account.cards.append(card)
        return self.words.card(card)

    def _source(self, card: int, expr: t.Expr) -> int:
        if card not in self._seen and (self._through_memory(expr) or self._names_its_card(expr)):
            raise _Unknown
        return self.home(card)

    def _card(self, card: int, expr: t.Expr) -> str:
        return self._name(card, expr) or f"a card of {self.words.pile(self._source(card, expr))}"

    def _places(self, cards: Cards) -> list[tuple[int, int]]:
        """Where the cards lay before the option began."""
        real = self.facts.piles.real_count
        return [
            (pile, held.index(card))
            for card in cards
            for pile, held in self._start.piles.items()
            if pile < real and card in held
        ]

    def _shows(self, pile: int) -> bool:
        return self.facts.piles.is_seen(pile, self._start.seat)

    def _owns(self, pile: int, kind: str | None = None) -> bool:
        place, owner, _ = self.facts.piles.names[pile]
        return (place.owner, owner) == ("player", self._start.seat) and kind in (None, place.kind)

    def _tell(self, words: str, *, minor: bool = False) -> None:
        self.account.phrases.append(Phrase(words, minor=minor, label=self._label))
