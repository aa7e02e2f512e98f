"""Changes to the table as one seat saw them, and their words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.engine.game import Game
from cardsim.engine.stacking import Stacks, stacked
from cardsim.engine.witness import MOST_CHANGES, Change, Kind
from cardsim.narration.pieces import Card, Cell, Pile, seen_cells, seen_pile, shown_piles

_MOST_NAMED = 20
_HANDS = ("iloc", "oloc")


class Laid(NamedTuple):
    """A pile as it is drawn."""

    pile: Pile  # from bottom to top, unless it is sorted
    is_sorted: bool  # it is face up and has no top, so its cards go by their numbers

    @property
    def caveat(self) -> str:
        """Nobody takes a hand for a stack."""
        return " (sorted)" * (self.is_sorted and self.pile.kind not in _HANDS)


class Scene:
    """The table as a seat sees it, or with all cards shown if the seat is None."""

    def __init__(self, game: Game, state: GameState, stacks: Stacks, seat: int | None) -> None:
        self._game, self._state, self._stacks, self._seat = game, state, stacks, seat

    @cached_property
    def piles(self) -> tuple[Pile, ...]:
        """As in a view: by card number, where the rules never read the order."""
        return tuple(map(self._pile, shown_piles(self._game.rules, self._state)))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return seen_cells(self._game.rules, self._state)

    def laid(self, earlier: Scene | None = None) -> list[Laid]:
        """The piles that differ from an earlier scene's, even unseen; by default all that hold a card."""
        now, then = self._state.piles, earlier._state.piles if earlier else {}
        stacks = earlier._stacks if earlier else self._stacks
        return [
            self._laid(pile)
            for pile in sorted({*now, *then})
            if now.get(pile, ()) != then.get(pile, ()) or self._stacks.get(pile) != stacks.get(pile)
        ]

    def _laid(self, number: int) -> Laid:
        pile, facts = self._pile(number), analyse(self._game.rules)
        if not pile.cards:
            return Laid(pile, False)
        order = stacked(facts, self._state, {} if pile.kind in _HANDS else self._stacks, number)
        if order is None:
            return Laid(pile, True)
        cards = tuple(self._game.cards[card] for card in order)
        return Laid(replace(pile, cards=cards, backs=tuple(card.back for card in cards)), False)

    def _pile(self, number: int) -> Pile:
        pile = seen_pile(self._game.rules, self._state, number, self._seat or 0)
        if self._seat is not None:
            return pile
        cards = tuple(self._game.cards[card] for card in self._state.piles.get(number, ()))
        return replace(pile, cards=cards, backs=tuple(card.back for card in cards))


@dataclass(frozen=True)
class Event:
    """One change, or a run of like ones. A card that the seat did not see is None."""

    kind: Kind
    text: str
    line: int  # of the rule, or of the first of several
    chosen: bool  # part of the mover's option, rather than a step that followed by itself
    minor: bool  # bookkeeping, which a short account can leave out
    cards: tuple[Card | None, ...]
    piles: tuple[str, ...]  # titles; a source comes before its destination
    cell: str | None  # a title
    value: int | str | None
    scene: Scene  # just after it, so that a card shown in passing is there to see


class Teller:
    """Tells the changes of one step to `seat`. The mover's own piles need no owner in its option."""

    def __init__(self, game: Game, seat: int | None, mover: int | None) -> None:
        self._game, self._seat, self._mover = game, seat, mover
        self._piles = analyse(game.rules).piles
        self._titles = Naming(game.rules)

    def events(self, changes: Sequence[Change]) -> tuple[Event, ...]:
        return tuple(self._event(run) for run in self._runs(changes))

    def decision(self, changes: Sequence[Change], events: Sequence[Event]) -> str:
        chosen = [event for event in events if event.chosen]
        text = ", ".join(event.text for event in [event for event in chosen if not event.minor] or chosen)
        labels = ", ".join(dict.fromkeys(change.label for change in changes if change.label))
        # The name of a move with unseen cards, such as BLUFF, could tell what they are.
        if not labels or (self._seat != self._mover and any(None in event.cards for event in chosen)):
            return text or "move"
        only_stores_it = [event.value for event in chosen] == [labels]
        return labels if text in ("", "pass") or only_stores_it else f"{labels}: {text}"

    def _runs(self, changes: Sequence[Change]) -> Iterator[list[Change]]:
        """Like changes together, and a deal round the table as one run for each pile dealt to."""
        for _, found in groupby(enumerate(changes), lambda item: self._likeness(*item)):
            by_target: dict[object, list[Change]] = {}
            run = [change for _, change in found]
            for change in run:
                by_target.setdefault((change.piles, change.cell), []).append(change)
            for part in by_target.values():
                yield [*part[:-1], part[-1]._replace(state=run[-1].state, stacks=run[-1].stacks)]

    def _likeness(self, number: int, change: Change) -> object:
        if change.kind == "move":
            source, target = change.piles
            return change.chosen, source, self._piles.names[target].place
        if change.kind in ("add", "note", "forget"):
            return change.chosen, change.kind, change.cell, change.piles
        return number

    def _event(self, run: list[Change]) -> Event:
        first, last = run[0], run[-1]
        cards = tuple(card for change in run for card in self._seen_cards(change))
        is_idle = first.cell is not None and first.before == last.value
        is_minor = first.kind in ("create", "note", "forget", "turn") or (
            is_idle and not (first.chosen and first.kind == "set" and last.value is not None)
        )
        return Event(
            first.kind,
            self._text(first._replace(value=last.value), cards),
            first.line,
            first.chosen,
            is_minor or (first.kind == "pass" and not first.chosen),
            cards,
            tuple(map(self._titles.pile, first.piles)),
            self._titles.cell(*first.cell) if first.cell else None,
            last.value,
            Scene(self._game, last.state, last.stacks, self._seat),
        )

    def _seen_cards(self, change: Change) -> Iterator[Card | None]:
        seat = self._seat
        shows = seat is None or any(self._piles.is_seen(pile, seat) for pile in change.piles)
        for card, face_up in zip(change.cards, change.face_up, strict=True):
            yield self._game.cards[card] if shows or face_up else None

    def _text(self, change: Change, cards: Sequence[Card | None]) -> str:
        words = Naming(self._game.rules, self._mover if change.chosen else None)
        piles, named = [words.pile(pile) for pile in change.piles], _named(cards)
        cell = words.cell(*change.cell) if change.cell else ""
        match change.kind:
            case "create":
                return f"create {len(cards)} card{'s' * (len(cards) > 1)} in {piles[0]}"
            case "move" if change.chosen and self._is_hand(change.piles[0]):
                return f"play {named} to {piles[1]}"
            case "move" if change.chosen and self._is_hand(change.piles[1]):
                return f"{'draw' if None in cards else 'take'} {named} from {piles[0]} to {piles[1]}"
            case "move":
                return f"move {named} from {piles[0]} to {piles[1]}"
            case "swap cards":
                return f"swap {_named(cards[:1])} of {piles[0]} with {_named(cards[1:])} of {piles[1]}"
            case "swap piles":
                return f"swap {piles[0]} with {piles[1]}"
            case "shuffle":
                return f"shuffle {piles[0]}"
            case "note" | "forget":
                return f"{change.kind} {named} in {piles[0]}"
            case "add":
                assert isinstance(change.value, int) and isinstance(change.before, int)
                amount = change.value - change.before
                what = f"add {amount} to" if amount >= 0 else f"take {-amount} from"
                return f"{what} {cell}" + (f" (now {change.value})" if change.before else "")
            case "set" if change.value is None:
                return f"set {cell}"
            case "set":
                return f"set {cell} to {'nothing' if change.value == '' else change.value}"
            case "turn":
                return f"seat {change.value} plays {'next' if change.before == 'next' else 'now'}"
            case "more":
                return f"and more, after these {MOST_CHANGES:,} changes"
        return "pass"

    def _is_hand(self, pile: int) -> bool:
        place, owner, _ = self._piles.names[pile]
        return (place.owner, place.kind, owner) == ("player", "iloc", self._mover)


def _named(cards: Sequence[Card | None]) -> str:
    names = [card.name for card in cards if card]
    if not names or len(names) > _MOST_NAMED:
        return "a card" if len(cards) == 1 else f"{len(cards)} cards"
    text = (", " if any(" " in name for name in names) else " ").join(names)
    return f"{text} and {len(cards) - len(names)} unseen" if len(names) < len(cards) else text
