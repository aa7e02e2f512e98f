"""A deal that takes more cards than there are, or that takes them from an unshuffled deck."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.places import Place
from cardsim.language import tree as t
from cardsim.lints.lint import Lint, written


def short_decks(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """Count the cards certainly drawn from each deck, until something else may have touched it."""
    sizes: Counter[Place] = Counter()
    drawn: Counter[Place] = Counter()
    unknown: set[object] = {*_refilled_in_loops(rules, analysis)}
    for action, times in _certain_actions(rules, rules.blocks, 1):
        if isinstance(action, t.Create) and (deck := _game_pile(action.pile)):
            sizes[deck] += len(action.cards)
        elif isinstance(action, t.Move) and (deck := _dealt_from(action)) and deck in sizes:
            unknown |= analysis.places.of(action.to.cards)
            drawn[deck] += times
            if deck not in unknown and drawn[deck] > sizes[deck]:
                unknown.add(deck)
                counts = f"needs {drawn[deck]:,} cards, but {written(deck)} has only {sizes[deck]:,}"
                yield Lint(action, f"by here the deal {counts}; deal fewer cards, or create more")
        elif not isinstance(action, t.Shuffle):
            unknown |= analysis.effects.writes(action)


def _certain_actions(rules: t.Rules, blocks: tuple[t.Block, ...], times: int) -> Iterator[tuple[t.Node, int]]:
    """The blocks in order, with the fixed loops opened up, each with the number of times it runs."""
    for block in blocks:
        match block:
            case t.Do():
                yield from _certain_actions(rules, block.body, times)
            case t.Let():
                yield from _certain_actions(rules, (block.body,), times)
            case t.Repeat(count=t.Number(value=count)):
                yield from _certain_actions(rules, (block.body,), times * max(count, 0))
            case t.ForEach(collection=t.Everyone(others=False, type=t.Type.PLAYERS)):
                yield from _certain_actions(rules, (block.body,), times * rules.seats)
            case t.ForEach(collection=t.Range(low=t.Number(value=low), high=t.Number(value=high))):
                yield from _certain_actions(rules, (block.body,), times * max(high - low + 1, 0))
            case _:
                yield block, times  # whole, to be judged by all that it can write


def _refilled_in_loops(rules: t.Rules, analysis: Analysis) -> set[Place]:
    """Piles that a loop puts cards on, perhaps later in its body than it draws from them."""
    return {
        place
        for action, times in _certain_actions(rules, rules.blocks, 1)
        if times > 1
        for node in t.walk(action)
        for pile in node.facts.filled
        for place in analysis.places.of(pile)
    }


def unshuffled_decks(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    places = analysis.places
    shuffled = {place for node in places.every(t.Shuffle) for place in places.of(node.pile)}
    faces: dict[Place, set[frozenset[tuple[str, str]]]] = {}  # in each deck that is still in its first order
    # Staging copies what may come after a decision. Only the last copy follows all that is written before it.
    last = {node.position: node for node in places.every(t.Move)}
    for node in places.nodes:
        match node:
            case t.Create() if (deck := _game_pile(node.pile)) and deck.kind != "vloc":
                cards = (rules.cards[number] for number in node.cards)
                faces.setdefault(deck, set()).update(frozenset(card.face.items()) for card in cards)
            case t.Shuffle():
                for place in places.of(node.pile):
                    faces.pop(place, None)
            case t.Move() if (deck := _dealt_from(node)) and len(faces.get(deck, ())) > 1:
                if last[node.position] is node and shuffled.isdisjoint(places.of(node.to.cards)):
                    del faces[deck]
                    message = f"{written(deck)} is dealt unshuffled, so every deal is the same"
                    yield Lint(node, f"{message}; add (shuffle {written(deck)}) before this", is_note=True)


def _dealt_from(move: t.Move) -> Place | None:
    card = move.card
    return _game_pile(card.cards) if isinstance(card, t.CardAt) and isinstance(card.at, str) else None


def _game_pile(pile: t.Expr) -> Place | None:
    match pile:
        case t.Pile(owner=None, name=t.Name(value=name), index=None):
            return Place("game", pile.kind, name)
    return None
