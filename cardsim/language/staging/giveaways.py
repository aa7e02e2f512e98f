"""Branches that would tell a player a secret merely by which of two like questions is asked."""

from __future__ import annotations

from cardsim.language import tree as t
from cardsim.language.findings import Findings
from cardsim.language.secrecy import hidden_from
from cardsim.language.surface import Nested


def refuse_giveaways(rules: t.Rules, findings: Findings) -> None:
    """Everyone knows where in the rules a game stands, and so does every sampled world."""
    for node in t.walk(rules):
        match node:
            case t.Let(value=test, body=t.Do(is_exclusive=True, body=guards)):
                asked = [_asked_at_once(guard.body) for guard in guards if isinstance(guard, t.Guard)]
                named = [t.outline(player) for player in asked if player]
                twice = (player for player in asked if player and named.count(t.outline(player)) > 1)
                if any(hidden_from(test, player) for player in twice):
                    findings.error(
                        test.position,
                        "this looks at cards that a player cannot see, and its branches all begin by asking "
                        "that player, who would know which branch it is; ask first, and make the test within "
                        "the options",
                    )


def _asked_at_once(statement: t.Stmt) -> t.Expr | None:
    match statement:
        case t.Do(body=(first, *_), is_exclusive=False) | t.Let(body=first):
            return _asked_at_once(first)
        case Nested(block=t.Aside(player=player)):
            return player
        case Nested(block=t.Choice()):
            return t.Turn(statement.position, t.Type.PLAYER, "current")
    return None
