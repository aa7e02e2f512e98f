"""Why a game stopped early, in words."""

from __future__ import annotations

from cardsim.analysis import analyse
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.errors import Cause
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t

_MOST_PILES = 6


def limit_passed(rules: t.Rules, cause: Cause) -> str:
    hint = "; can the stage's end test ever hold?" if cause is Cause.DECISIONS else ""
    return rules.limits.passed(cause.name.lower()) + hint


def explain(rules: t.Rules, state: GameState, stop: Stop) -> str:
    """The cause, the seat whose turn it was, and the piles that the failing rule reads."""
    if stop.cause.is_limit:
        return limit_passed(rules, stop.cause)
    circumstances = ", ".join([*stop.circumstances, f"on seat {state.seat}'s turn"])
    return "; ".join([f"{stop.detail} ({circumstances})", *_piles_involved(rules, state, stop)])


def _piles_involved(rules: t.Rules, state: GameState, stop: Stop) -> list[str]:
    facts, words = analyse(rules), Naming(rules)
    read = facts.effects.reads(stop.node)
    lines = []
    for pile, (place, owner, index) in enumerate(facts.piles.names):
        cards = state.piles.get(pile, ())
        relevant = place in read and (place.owner != "player" or owner == state.seat)
        if relevant and (cards or index == 0) and words.pile(pile) not in stop.detail:
            lines.append(f"{words.pile(pile)} " + (f"holds {words.cards(cards)}" if cards else "is empty"))
    return lines[:_MOST_PILES]
