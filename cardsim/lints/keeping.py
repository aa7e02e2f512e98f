"""Secrets that would be kept across a decision, where every player's samples would then know them."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.language import tree as t
from cardsim.lints.lint import Lint, written


def kept_secrets(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """Cards follow a redeal, but a number or a name that was worked out from them cannot."""
    for slot in analysis.slots.all:
        if slot.is_counter or slot in analysis.slots.with_cards:
            continue
        value = analysis.places.source(slot)
        while isinstance(value, t.Var) and isinstance(analysis.places.binders[value.binding], t.Let):
            value = analysis.places.source(value.binding)
        if pile := next(_unseen_piles(rules, analysis, value, set()), None):
            what = f"'{slot.name}" if slot.name else "this"
            yield Lint(
                value,
                f"{what} depends on cards in {pile}, which not everyone sees, and is still needed after a "
                "decision; work it out where it is used, or store it in a cell, which everyone sees",
            )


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
