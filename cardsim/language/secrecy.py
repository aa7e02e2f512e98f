"""Whether a value looks at cards that a player may not see, as far as its text alone can tell."""

from __future__ import annotations

from cardsim.language import tree as t
from cardsim.language.building import current_player


def hidden_from(value: t.Expr, player: t.Expr | None = None) -> t.Expr | None:
    """A pile whose faces it reads, and that the player may not see. By default that is the current player."""
    for node in t.walk(value):
        for shown in (one for one in node.facts.shows if isinstance(one, t.Faces)):
            for source in _sources(shown.cards, value):
                if isinstance(source, t.Pile | t.Indexed) and not _sees(source, player):
                    return source
    return None


def _sources(cards: t.Expr, within: t.Expr) -> list[t.Expr]:
    if isinstance(cards, t.Var):
        binders = (node for node in t.walk(within) if isinstance(node, t.Loop | t.LetValue))
        found = next((next(t.children(one)) for one in binders if one.binding is cards.binding), None)
        return _sources(found, within) if isinstance(found, t.Expr) else []
    inner = cards.facts.lineage.sources if cards.facts.lineage else ()
    return [one for part in inner if isinstance(part, t.Expr) for one in _sources(part, within)] or [cards]


def _sees(pile: t.Pile | t.Indexed, player: t.Expr | None) -> bool:
    owner = pile.owner.player if isinstance(pile.owner, t.TeamOf) else pile.owner
    player = player or current_player(pile.position)
    is_own = owner is not None and t.outline(owner) == t.outline(player)
    return {"iloc": is_own, "oloc": not is_own, "hloc": False}.get(pile.kind, True)
