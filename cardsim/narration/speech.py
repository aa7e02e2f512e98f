"""What is shown, hinted at and said, in words."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardsim.analysis import analyse
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.interpreter import events as e
from cardsim.language import tree as t


def filled(text: str, words: Iterable[str]) -> str:
    first, *rest = text.split(t.BLANK)
    return first + "".join(word + part for word, part in zip(words, rest, strict=True))


def spoken(kind: t.Type, value: Any, words: Naming) -> str:
    """A value of a `say`. A pile comes as its cards."""
    if kind is t.Type.BOOL:
        return "yes" if value else "no"
    if kind in t.CARD_SEQUENCES:
        return words.cards(value) or "no cards"
    return words.value(kind, value) or "nothing"


def said_words(said: e.Said, words: Naming) -> str:
    pairs = zip(said.statement.values, said.values, strict=True)
    return filled(said.statement.text, (spoken(operand.type, value, words) for operand, value in pairs))


def audience_words(rules: t.Rules, audience: Sequence[int]) -> str:
    if len(audience) < 2:
        return f"seat {audience[0]}" if audience else "nobody"
    return "everyone" if len(audience) == rules.seats else f"seats {_and(map(str, audience))}"


def by_pile(cards: Iterable[e.Handled]) -> dict[int, list[e.Handled]]:
    piles: dict[int, list[e.Handled]] = {}
    for handled in sorted(dict.fromkeys(cards), key=lambda handled: handled.home):
        piles.setdefault(handled.home, []).append(handled)
    return piles


def cards_words(cards: Iterable[e.Handled], name: Callable[[e.Handled], str | None], words: Naming) -> str:
    """Each pile's cards: by name if `name` has one for them all, and otherwise by their count."""
    parts = []
    for pile, held in by_pile(cards).items():
        names = [found for handled in held if (found := name(handled))]
        count = "a card" if len(held) == 1 else f"{len(held)} cards"
        parts.append(f"{', '.join(names) if len(names) == len(held) else count} of {words.pile(pile)}")
    return " and ".join(parts) or "no cards"


def hint_words(rules: t.Rules, state: GameState, hint: e.Hinted, words: Naming) -> str:
    """The answer, as the audience hears it. Cards are counted from the bottom, as blind picks are."""
    parts, quality = [], f"{hint.key} {hint.value or 'blank'}"
    for pile, held in by_pile(hint.cards).items():
        found = [one for one in held if rules.cards[one.card].attributes.get(hint.key, "") == hint.value]
        title, is_whole = words.pile(pile), len(held) == len(state.piles[pile])
        if not analyse(rules).is_ordered(pile):
            parts.append(f"{len(found)} of {len(held)} in {title} {_have(found)} {quality}")
        elif found:
            among = "" if is_whole or found == held else f", of {_places(state, held)},"
            parts.append(f"{_places(state, found)} of {title}{among} {_have(found)} {quality}")
        elif is_whole:
            parts.append(f"no card of {title} has {quality}")
        else:
            parts.append(
                f"{_places(state, held)} of {title} {'does' if len(held) == 1 else 'do'} not have {quality}"
            )
    return "; ".join(parts) or f"no card has {quality}"


def _places(state: GameState, cards: Sequence[e.Handled]) -> str:
    places = sorted(state.piles[one.home].index(one.card) + 1 for one in cards)
    return f"card{'s' * (len(places) > 1)} {_and(map(str, places))}"


def _have(cards: Sequence[object]) -> str:
    return "has" if len(cards) == 1 else "have"


def _and(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def told_words(
    rules: t.Rules, state: GameState, told: e.Shown | e.Hinted, seat: int | None, words: Naming
) -> str:
    """As a seat saw it, or with all cards shown if the seat is None."""
    whom, hears = audience_words(rules, told.audience), seat is None or seat in told.audience
    if isinstance(told, e.Shown):
        names = {one: words.card(one.card) for one in faces(rules, told, seat)}
        return f"show {cards_words(told.cards, names.get, words)} to {whom}"
    if hears:
        return f"tell {whom} that {hint_words(rules, state, told, words)}"
    return f"give {whom} a hint about {cards_words(told.cards, lambda _: None, words)}"


def faces(rules: t.Rules, told: e.Shown | e.Hinted | e.Said, seat: int | None) -> list[e.Handled]:
    """The cards that the seat sees being shown. One who sees a pile sees which of its cards those are."""
    if isinstance(told, e.Hinted):
        return []
    if seat is None or isinstance(told, e.Said) or seat in told.audience:
        return list(told.cards)
    return [one for one in told.cards if analyse(rules).piles.is_seen(one.home, seat)]


class Reasons:
    """Follows the changes of a game. A `say` is the reason for points until anything else happens."""

    def __init__(self, rules: t.Rules) -> None:
        self._rules = rules
        self._said: e.Said | None = None

    def of(self, change: e.Change, statement: t.Node) -> str | None:
        if self._said and statement in _explained_points(self._rules).get(self._said.statement, ()):
            return said_words(self._said, Naming(self._rules))
        self._said = change if isinstance(change, e.Said) else None
        return None


@t.once_per_game
def _explained_points(rules: t.Rules) -> dict[t.Node, set[t.Increase]]:
    """For each `say`, the points that it can be the reason for: those that come after it in its `do`."""
    found: dict[t.Node, set[t.Increase]] = {}
    for block in analyse(rules).places.every(t.Do):
        latest: set[t.Increase] = set()
        for statement in block.body:
            latest.update(node for node in t.walk(statement) if isinstance(node, t.Increase))
            if say := _last_word(statement):
                latest = found[say] = set()
    return found


def _last_word(statement: t.Stmt) -> t.Say | None:
    """The `say` that a statement is sure to end with."""
    match statement:
        case t.Let(body=last) | t.Do(body=(*_, last)):
            return _last_word(last)
    return statement if isinstance(statement, t.Say) else None
