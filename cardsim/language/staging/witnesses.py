"""What the players learn of a kept variable's cards, by what is done with them before the decision."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.language import tree as t
from cardsim.language.building import is_current_player
from cardsim.language.staging.pauses import holds_decision
from cardsim.language.surface import Nested


def witnesses(binder: t.Let | t.Fork) -> t.Witnesses:
    """It counts only those of whom this is sure."""
    found = t.Witnesses.NOBODY
    for action in _opening(binder.body):
        is_told = isinstance(action, t.Say | t.Show) and any(
            isinstance(cards, t.Var) and cards.binding is binder.binding for cards in action.revealed
        )
        if is_told and (not isinstance(action, t.Show) or _is_everyone(action.audience, binder)):
            return t.Witnesses.EVERYONE
        if is_told and isinstance(action, t.Show) and _is_asked(action.audience, binder):
            found = t.Witnesses.THE_ASKED
    return found


def is_laid_down(binder: t.Let | t.Fork) -> bool:
    """Whether the variable's card is sure to be moved before any decision, so that all know its place."""
    moved = (action.card for action in _opening(binder.body) if isinstance(action, t.Move))
    return any(isinstance(card, t.Var) and card.binding is binder.binding for card in moved)


def _opening(statement: t.Stmt) -> Iterator[t.Stmt]:
    """The statements that are sure to begin before any decision."""
    if isinstance(statement, t.Do | t.Let):
        for part in statement.body if isinstance(statement, t.Do) else [statement.body]:
            yield from _opening(part)
            if holds_decision(part):
                break
    else:
        yield statement


def _is_everyone(audience: t.Expr, binder: t.Let | t.Fork) -> bool:
    """The others are as good as everyone, if the card is picked from the current player's own hand."""
    source = t.unfiltered(binder.collection) if isinstance(binder, t.Fork) else None
    owner = source.owner if isinstance(source, t.Pile) and source.kind == "iloc" else None
    is_own = is_current_player(owner)
    return isinstance(audience, t.Everyone) and (not audience.others or (is_own and _keeps_turn(binder)))


def _is_asked(audience: t.Expr, binder: t.Let | t.Fork) -> bool:
    """Whether this player makes every decision while the variable is kept."""
    is_steady = all(isinstance(node, t.Var | t.Number | t.Numbered | t.Turn) for node in t.walk(audience))
    asks = [node for node in t.walk(binder.body) if isinstance(node, Nested) and holds_decision(node)]
    is_flat = not any(other in asks for ask in asks for other in t.walk(ask.block))
    return (is_steady and is_flat and _keeps_turn(binder)) and all(
        isinstance(ask.block, t.Aside) and t.outline(ask.block.player) == t.outline(audience) for ask in asks
    )


def _keeps_turn(binder: t.Let | t.Fork) -> bool:
    return not any(isinstance(node, t.Cycle) for node in t.walk(binder.body))
