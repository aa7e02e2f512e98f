"""Stocks: face-down piles whose cards nothing looks at until they are drawn.

It makes no difference whether chance settles such a card when the pile is shuffled, or only when it is drawn.
"""

from __future__ import annotations

from cardsim.analysis import Analysis, analyse
from cardsim.analysis.likeness import follows_copies, uses_in
from cardsim.analysis.places import Place
from cardsim.language import tree as t


@t.once_per_game
def stocks_of(rules: t.Rules) -> frozenset[Place]:
    facts = analyse(rules)
    stocks = {place for place in facts.order.piles if place.kind == "hloc"}
    plain: set[t.Node] = {move.card for move in facts.places.every(t.Move) if drawn_from(facts, move)}
    plain |= {target for node in facts.places.nodes for target in node.facts.targets}
    for user, pile in uses_in(rules):
        is_blind = user in plain or isinstance(user, t.Size | t.Shuffle | t.Create)
        if isinstance(pile, t.Expr) and pile.type in (t.Type.PILE, t.Type.PILES) and not is_blind:
            stocks -= facts.places.of(pile)
    for choice in facts.places.every(t.Choice):
        for statement in choice.statements:
            stocks -= _drawn_before_a_pick(facts, statement)
    return frozenset(stocks - fed_places(facts) if follows_copies(rules) else stocks)


def drawn_from(facts: Analysis, node: t.Node) -> frozenset[Place]:
    """The piles from which a statement may move a card by a fixed place, as `(move (top STOCK) ...)` does."""
    match node:
        case t.Move(card=t.CardAt(cards=t.Expr(type=t.Type.PILE) as pile, at=str() | t.Number())):
            return frozenset() if facts.effects.draws(pile) else facts.places.of(pile)
    return frozenset()


def fed_places(facts: Analysis) -> set[Place]:
    """The piles that cards are moved or swapped into."""
    moves: list[t.Move | t.MoveAll] = [*facts.places.every(t.Move), *facts.places.every(t.MoveAll)]
    swaps: list[t.SwapCards | t.SwapPiles] = [
        *facts.places.every(t.SwapCards),
        *facts.places.every(t.SwapPiles),
    ]
    swapped = (facts.provenance.homes(side) for swap in swaps for side in (swap.first, swap.second))
    return {place for move in moves for place in facts.places.of(move.to.cards)}.union(*swapped)


def _drawn_before_a_pick(facts: Analysis, statement: t.Stmt) -> set[Place]:
    """Which options there are may depend on such a card, so it must be settled before they are listed."""
    drawn: set[Place] = set()
    found: set[Place] = set()
    for node in t.walk(statement):
        drawn |= drawn_from(facts, node)
        if isinstance(node, t.ForEach | t.Repeat | t.While) and node in facts.forks.forking:
            drawn.update(*(drawn_from(facts, inner) for inner in t.walk(node)))
        if isinstance(node, t.Fork):
            found |= drawn
    return found
