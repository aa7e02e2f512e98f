"""What a seat sees, and all that it has seen, as OpenSpiel's strings."""

from __future__ import annotations

from collections import Counter

from cardsim.adapters.spiel.tree import Node
from cardsim.analysis import analyse
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.interpreter import slots
from cardsim.interpreter.control import current_choice
from cardsim.language import tree as t
from cardsim.narration.taking import visible
from cardsim.spaces.drafting import slot_name

_MOST_KEPT = 50_000_000  # characters


class Words:
    def __init__(self, rules: t.Rules) -> None:
        self._rules, self._facts, self._words = rules, analyse(rules), Naming(rules)
        self._has_backs = len({card.back for card in rules.cards}) > 1
        self._spots: dict[t.Choice, str] = {}
        copies = Counter[str]()
        for choice in self._facts.places.every(t.Choice):
            copies[spot := rules.bundle.spot(choice.position)] += 1
            self._spots[choice] = spot + f" ({copies[spot]})" * (copies[spot] > 1)
        self._known: dict[int, str] = {}  # by the key of an information state
        self._size = 0

    def present(self, node: Node, seat: int) -> str:
        snapshot = node.prompt.snapshot
        lines = [f"seat {seat}", *self._changes(GameState(), snapshot.game_state(), seat)]
        if node.draw and not node.before:
            return lines[0]
        return "\n".join([*lines, *self._standing(node, seat), *self._begun(node, seat)])

    def recalled(self, node: Node, seat: int) -> str:
        """A line for each thing that the seat has done, and for the table at each decision."""
        if node.draw:
            return self.recalled(node.before, seat) + self._own(node, seat) if node.before else f"seat {seat}"
        if node.prompt.depth:
            return "\n".join([self._whole(node.opening(), seat), *self._begun(node, seat)])
        return self._whole(node, seat)

    def _whole(self, node: Node, seat: int) -> str:
        """Of a node at which no option has been begun."""
        unknown, text = [], None
        while (before := node.past(seat)) and (text := self._recall(node, seat)) is None:
            unknown.append(node)
            node = before.opening()
        if text is None:
            text = self._recall(node, seat) or self._keep(node, seat, f"seat {seat}", GameState())
        for later in reversed(unknown):
            begun = "".join(f"\n{line}" for line in self._begun(later.before or later, seat))
            text = self._keep(
                later, seat, text + begun + self._own(later, seat), node.prompt.snapshot.game_state()
            )
            node = later
        return text

    def _recall(self, node: Node, seat: int) -> str | None:
        """An end adds the scores, which the key knows nothing of."""
        return self._known.get(node.moment.keys[seat]) if node.player >= 0 else None

    def _keep(self, node: Node, seat: int, earlier: str, before: GameState) -> str:
        """The key stands for whatever the seat has seen that left no trace on the table."""
        key, changes = node.moment.keys[seat], self._changes(before, node.prompt.snapshot.game_state(), seat)
        text = (
            "\n".join([earlier, *filter(None, ["; ".join(changes)]), *self._standing(node, seat)])
            + f" #{key:016x}"
        )
        if node.player >= 0:
            if self._size > _MOST_KEPT:
                self._known, self._size = {}, 0
            self._known[key], self._size = text, self._size + len(text)
        return text

    def _own(self, node: Node, seat: int) -> str:
        return f"\ntook action {node.action}" if node.before and node.before.player == seat else ""

    def _begun(self, node: Node, seat: int) -> list[str]:
        begun = node.prompt.begun() if node.player == seat else ()
        return [f"begun {' '.join(map(str, begun))}"] if begun else []

    def _standing(self, node: Node, seat: int) -> list[str]:
        snapshot = node.prompt.snapshot
        if snapshot.option_count:
            spot = self._spots[current_choice(self._rules, snapshot.game_state())]
            return [
                *self._kept_values(snapshot.game_state(), seat),
                f"seat {snapshot.seat} to choose at {spot}",
            ]
        if snapshot.scores is None:
            return ["stopped at a limit"]
        ranks = f"; ranks {' '.join(map(str, snapshot.ranks or ()))}" if self._rules.tie_breaks else ""
        return [f"scores {' '.join(map(str, snapshot.scores))}{ranks}"]

    def _kept_values(self, state: GameState, seat: int) -> list[str]:
        """The variables that wait for a decision. A slot that is not listed holds 0, or nothing in sight."""
        lines = []
        for number in sorted(state.slots):
            slot = self._facts.slots.all[number]
            if words := visible(self._rules, state, slot.type, slots.kept(self._facts, state, slot), seat):
                lines.append(f"{slot_name(number, slot)} = {words}")
        return lines

    def _changes(self, before: GameState, after: GameState, seat: int) -> list[str]:
        """The piles and cells that look different to the seat."""
        lines = []
        for pile in sorted({*before.piles, *after.piles}):
            if after.piles.get(pile, ()) != before.piles.get(pile, ()):
                old, new = (self._pile(state, pile, seat) for state in (before, after))
                lines += [f"{self._words.pile(pile)}: {new}"] * (old != new)
        for address in sorted({*before.cells, *after.cells}):
            if (value := after.cells.get(address)) != before.cells.get(address):
                lines.append(f"{self._words.cell(*address)} = {value or 0}")
        return lines

    def _pile(self, state: GameState, pile: int, seat: int) -> str:
        seen, cards = self._facts.piles.is_seen(pile, seat), state.piles.get(pile, ())
        if not (seen or self._has_backs):
            return f"{len(cards)} face down"
        names = [self._card(card, seen) for card in cards]
        return ", ".join(names if self._facts.is_ordered(pile) else sorted(names))

    def _card(self, card: int, seen: bool) -> str:
        back = f" ({self._rules.cards[card].back})" * self._has_backs
        return (self._words.card(card) if seen else "a card") + back
