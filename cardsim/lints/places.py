"""Piles, cells and maps that are read but never written, or written under a mistaken name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from cardsim.analysis import Analysis
from cardsim.analysis.places import CELL_KINDS, Place, Places
from cardsim.analysis.provenance import taken_from
from cardsim.language import tree as t
from cardsim.language.suggestions import closest, is_typo_of
from cardsim.lints.lint import Lint, written

_UNWRITTEN = {"sto": "0", "str": "empty", "points": "0 for every card"}
_MOST_COMPARED = 300


def never_written(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    places = analysis.places
    reads, writes = _reads(places), _first_uses(places, _targets(places))
    reported: set[Place] = set()
    for node in reads:
        meant = places.of(node)
        if not meant.isdisjoint(writes) or meant <= reported:
            continue
        reported |= meant
        place = max(meant)
        if place.kind in _UNWRITTEN:
            message = f"{written(place)} is read but never set, so it is always {_UNWRITTEN[place.kind]}"
        else:
            message = f"nothing ever puts a card in {written(place)}"
        yield Lint(
            node,
            message + (_likely_meant(rules, place, writes) or "; give it something, or correct its name"),
        )


def never_read(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """A place that is only written is fine, such as a discard pile, unless it is nearly another's name."""
    places = analysis.places
    reads, writes = _first_uses(places, _reads(places)), _first_uses(places, _targets(places))
    # A place that is read but never written has its own warning, which points here.
    used = [place for place in reads if place in writes][:_MOST_COMPARED]
    mentions = Counter(place for target in _targets(places) for place in places.of(target))
    turned_over = set(_turned_over(analysis))
    for place, node in islice(writes.items(), _MOST_COMPARED):
        if place in reads or place in turned_over or mentions[place] > 1 or len(places.of(node)) > 1:
            continue
        for other in used:
            misspelt = other[:2] == place[:2] and is_typo_of(place.name, other.name)
            mistaken = other.name == place.name and (place.kind in _UNWRITTEN) == (other.kind in _UNWRITTEN)
            if misspelt or mistaken:
                remedy = f"did you mean {written(other)} ({rules.bundle.line_of(reads[other].position)})?"
                yield Lint(node, f"{written(place)} is written here but never read; {remedy}")
                break


def _turned_over(analysis: Analysis) -> Iterator[Place]:
    """A move between two kinds of one pile is how cards are shown, and nothing need read them afterwards."""
    for node in analysis.places.nodes:
        for manner, cards, onto, _ in node.facts.handlings:
            if manner in ("move", "move all"):
                sources = {origin.name for origin in analysis.provenance.origin_places(cards)}
                yield from (place for place in analysis.places.of(onto) if place.name in sources)


def _targets(places: Places) -> list[t.Expr]:
    """The expressions that name what an action fills."""
    return [target for node in places.nodes for target in node.facts.filled]


def _reads(places: Places) -> list[t.Expr]:
    targets = set(_targets(places)).difference(*map(taken_from, places.nodes))  # a swapped pile is also read
    return [
        node for node in places.nodes if isinstance(node, t.Cell | t.Pile | t.Indexed) and node not in targets
    ]


def _first_uses(places: Places, nodes: list[t.Expr]) -> dict[Place, t.Expr]:
    first: dict[Place, t.Expr] = {}
    for node in nodes:
        for place in sorted(places.of(node)):
            first.setdefault(place, node)
    return first


def _likely_meant(rules: t.Rules, place: Place, writes: Mapping[Place, t.Expr]) -> str:
    is_cell = place.kind in CELL_KINDS.values()
    alike = [other for other in writes if (other.kind in CELL_KINDS.values()) == is_cell]
    alike.sort(key=lambda other: (other.owner != place.owner) + (other.kind != place.kind))
    for other in alike:
        if other.name == place.name:
            differs = "kind" if other.kind != place.kind else "owner"
            where = f"{written(other)} ({rules.bundle.line_of(writes[other].position)})"
            noun = "cell" if is_cell else "pile"
            return f"; another {differs} makes another {noun}, so did you mean {where}?"
    same_kind = [other for other in alike if other.kind == place.kind]
    for candidates in (same_kind, alike):
        if name := closest(place.name, (other.name for other in candidates)):
            other = next(other for other in candidates if other.name == name)
            words = name if other[:2] == place[:2] else written(other)
            return f"; did you mean {words} ({rules.bundle.line_of(writes[other].position)})?"
    return ""
