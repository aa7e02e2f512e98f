"""An option in words, giving away nothing that its chooser cannot see."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardsim.interpreter.actions import Actor, Slot
from cardsim.interpreter.control import current_choice
from cardsim.interpreter.options import OptionKey, carry_out
from cardsim.interpreter.streams import Chance
from cardsim.interpreter.table import PointMap, Table
from cardsim.interpreter.words import Words
from cardsim.language import tree as t
from cardsim.language.analysis.places import Place

_MOST_PHRASES = 6


def describe(rules: t.Rules, table: Table, chance: Chance, key: OptionKey) -> str:
    """What the option does, as far as that is settled by what the chooser sees."""
    narrator = _Narrator(rules, table.copy(), chance.copy())
    choice = current_choice(rules, table)
    carry_out(narrator, choice, key, narrator.note_pick)
    phrases = [str(phrase) for phrase in narrator.phrases]
    if len(phrases) > _MOST_PHRASES:
        phrases[_MOST_PHRASES:] = ["and more"]
    if narrator.untold:
        phrases.append("…" if phrases else f"the option at line {choice.statements[key[0]].position.line}")
    return ", ".join(phrases + narrator.picks)


@dataclass
class _Transfer:
    """Cards going one after another to one pile. An unseen card is told by the pile it comes from."""

    cards: list[str]
    source: str | None
    destination: str

    def __str__(self) -> str:
        if self.source is None:
            return f"move {' '.join(self.cards)} to {self.destination}"
        cards = self.cards[0] if len(self.cards) == 1 else f"{len(self.cards)} cards"
        return f"move {cards} from {self.source} to {self.destination}"


class _Narrator(Actor):
    """Tells each change until the path depends on a secret or on chance; later changes go untold."""

    def __init__(self, rules: t.Rules, table: Table, chance: Chance) -> None:
        super().__init__(rules, table, chance)
        self.words = Words(rules, reader=table.seat)
        piles = self.facts.piles
        self._seen = {
            card
            for pile, cards in table.piles.items()
            if pile < piles.real_count and piles.is_seen(pile, table.seat)
            for card in cards
        }
        self._secret = False
        self.untold = False
        self.phrases: list[str | _Transfer] = []
        self.picks: list[str] = []  # those that no phrase can show

    def note_pick(self, fork: t.Fork, member: Any) -> None:
        if fork.binding in self.facts.forks.blind:
            place = self.members(fork.collection).index(member) + 1
            self.picks.append(f"taking number {place}")
        elif self._secret and fork.binding.type is not t.Type.CARDS:
            self.picks.append(f"taking {self.words.value(fork.binding.type, member)}")

    def run(self, statement: t.Stmt) -> None:
        if self._secret:
            self.untold = True  # whether or not it acts, which may itself be a secret
        super().run(statement)
        if isinstance(statement, t.Pass):
            self._tell("pass")

    def Guard(self, node: t.Guard) -> None:
        holds = self.value(node.test)
        self.untold |= self._secret
        if holds:
            self.run(node.body)

    def face(self, card: int) -> int:
        self._secret |= card not in self._seen
        return card

    def Random(self, node: t.Random) -> int:
        self._secret = True
        return super().Random(node)

    def BestCard(self, node: t.BestCard) -> int:
        cards, points = self._scored(node.cards, node.points)
        scores = sorted((points[card] for card in set(cards)), reverse=node.operator == "max")
        self._secret |= len(scores) > 1 and scores[0] == scores[1]
        return super().BestCard(node)

    def OwnerOf(self, node: t.OwnerOf) -> int:
        if not self.facts.provenance.is_fresh(node.card):
            self.face(self.card(node.card, node, "find the owner of"))
        return super().OwnerOf(node)

    def move(self, card: int, pile: int, slot: Slot, node: t.Move | t.MoveAll) -> None:
        seen = card in self._seen
        source = None if seen else self.words.pile(self.home(card))
        destination = "" if slot == "top" else "the bottom of " if slot == "bottom" else f"place {slot} of "
        transfer = _Transfer(
            [self.words.card(card) if seen else "a card"], source, destination + self.words.pile(pile)
        )
        last = self.phrases[-1] if self.phrases and not self._secret else None
        if isinstance(last, _Transfer) and (last.source, last.destination) == (source, transfer.destination):
            last.cards += transfer.cards
        else:
            self._tell(transfer)
        super().move(card, pile, slot, node)

    def remember(self, card: int, pile: int, slot: Slot, node: t.Remember) -> None:
        self._tell(f"note {self._card(card)} in {self.words.pile(pile)}")
        super().remember(card, pile, slot, node)

    def forget(self, pile: int, places: range) -> None:
        self._tell(f"forget {'a card of ' if len(places) == 1 else ''}{self.words.pile(pile)}")
        super().forget(pile, places)

    def shuffle(self, pile: int) -> None:
        self._tell(f"shuffle {self.words.pile(pile)}")
        self._seen.difference_update(self.contents(pile))
        super().shuffle(pile)

    def swap_cards(self, first: int, second: int) -> None:
        self._tell(f"swap {self._card(first)} with {self._card(second)}")
        super().swap_cards(first, second)

    def swap_piles(self, first: int, second: int) -> None:
        self._tell(f"swap {self.words.pile(first)} with {self.words.pile(second)}")
        super().swap_piles(first, second)

    def write(self, address: tuple[Place, int], value: int | str | PointMap) -> None:
        to = "" if isinstance(value, tuple) else f" to {value if value != '' else 'nothing'}"
        self._tell(f"set {self.words.cell(*address)}{to}")
        super().write(address, value)

    def cycle(self, which: str, seat: int) -> None:
        self._tell(f"seat {seat} plays {'next' if which == 'next' else 'now'}")
        super().cycle(which, seat)

    def _card(self, card: int) -> str:
        return (
            self.words.card(card) if card in self._seen else f"a card of {self.words.pile(self.home(card))}"
        )

    def _tell(self, phrase: str | _Transfer) -> None:
        if self._secret:
            self.untold = True
        else:
            self.phrases.append(phrase)
