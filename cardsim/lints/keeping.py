"""Secrets that would be kept across a decision, where every player's samples would then know them."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.language import tree as t
from cardsim.lints.lint import Lint, written


def kept_secrets(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """Cards follow a redeal, but a number or a name that was worked out from them cannot."""
    for slot in analysis.slots.all:
        if slot.is_counter or slot.is_of_loop or slot in analysis.slots.with_cards:
            continue
        value = _origin(analysis, slot)
        if pile := next(_unseen_piles(rules, analysis, value, set()), None):
            what = f"'{slot.name}" if slot.name else "this"
            yield Lint(
                value,
                f"{what} depends on cards in {pile}, which not everyone sees, and is still needed after a "
                "decision; work it out where it is used, or store it in a cell, which everyone sees",
            )


def open_secrets(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """What everyone learns because it is kept, where the designer may think it a secret."""
    for slot in (one for one in analysis.slots.all if one.is_for_others and not one.is_of_loop):
        value, what = _origin(analysis, slot), f"'{slot.name}" if slot.name else "this"
        if slot not in analysis.slots.with_cards:
            if any(isinstance(node, t.Random) for node in t.walk(value)) and not _is_told(analysis, slot):
                yield Lint(
                    value,
                    f"{what} is drawn before another player decides, and is then known to all; if that is "
                    "meant, say it, and if not, draw it after the decision or use a face-down card",
                )
        elif isinstance(value, t.Filter | t.Select) and (
            pile := next(_unseen_piles(rules, analysis, value, set()), None)
        ):
            yield Lint(
                value,
                f"{what} is chosen by the cards in {pile} before another player decides, who then knows how "
                "many it holds and where; if that is a secret, choose them after the decision",
            )


def _origin(analysis: Analysis, slot: t.Slot) -> t.Expr:
    value = analysis.places.source(slot)
    while isinstance(value, t.Var) and isinstance(analysis.places.binders[value.binding], t.Let):
        value = analysis.places.source(value.binding)
    return value


def _is_told(analysis: Analysis, slot: t.Slot) -> bool:
    """Whether its variable is said or stored before the decision."""
    kept = analysis.places.source(slot)
    tellers = (node for node in analysis.places.nodes if isinstance(node, t.Say | t.SetCell | t.Increase))
    return isinstance(kept, t.Var) and any(t.uses(node, kept.binding) for node in tellers)


def _unseen_piles(rules: t.Rules, analysis: Analysis, value: t.Expr, met: set[t.Binding]) -> Iterator[str]:
    places, piles = analysis.places, analysis.piles
    for node in t.walk(value):
        if isinstance(node, t.Var) and node.binding not in met and node.type is not t.Type.CARD:
            met.add(node.binding)
            if not isinstance(places.binders[node.binding], t.Fork):  # a pick is made openly
                yield from _unseen_piles(rules, analysis, places.source(node.binding), met)
        for shown in node.facts.shows:
            for place in sorted(
                analysis.provenance.origin_places(shown.cards) if isinstance(shown, t.Faces) else ()
            ):
                if not all(piles.is_seen(piles.first[place], seat) for seat in range(rules.seats)):
                    yield written(place)
