"""Attributes and values that no card has, and names that can never be equal."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.places import Places
from cardsim.language import tree as t
from cardsim.language.suggestions import closest, listed
from cardsim.lints.lint import Lint, written


def unknown_attributes(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    places = analysis.places
    reported = set()
    for node in places.nodes:
        if isinstance(node, t.Attribute | t.Partition | t.MapTest | t.Hint) and isinstance(node.key, t.Name):
            key = node.key.value
            if key not in places.values and key not in reported:
                reported.add(key)
                holder = _attribute_with(key, places)
                remedy = f"{key} is a value of {holder}" if holder else _choices(key, set(places.values))
                yield Lint(node.key, f"no card has the attribute {key}; {remedy}")


def idle_entries(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """Entries of a point map that no card can match."""
    places = analysis.places
    holders: dict[tuple[str, str], set[int]] = {}
    for number, card in enumerate(rules.cards):
        for pair in card.attributes.items():
            holders.setdefault(pair, set()).add(number)
    for entry in places.every(t.MapEntry):
        fixed = []
        for test in entry.tests:
            if isinstance(test.key, t.Name) and test.key.value in places.values:
                yield from _absent_value(test.key.value, test.value, places)
                if isinstance(test.value, t.Name):
                    fixed.append((test.key.value, test.value.value))
        matches = [holders[pair] for pair in fixed if pair in holders]
        if len(matches) == len(fixed) > 1 and not set.intersection(*matches):
            both = listed(f"the {key} {value}" for key, value in fixed)
            yield Lint(entry, f"no card has {both} at once; every test of an entry must hold, so split it")


def settled_comparisons(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    places = analysis.places
    for hint in places.every(t.Hint):
        if isinstance(hint.key, t.Name) and hint.key.value in places.values:
            yield from _absent_value(hint.key.value, hint.value, places)
    for node in places.every(t.Compare):
        if node.left.type is not t.Type.STR:
            continue
        for one, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(one, t.Attribute) and isinstance(one.key, t.Name):
                if one.key.value in places.values and (
                    node.left is one or not isinstance(other, t.Attribute)
                ):
                    yield from _absent_value(one.key.value, other, places)
            elif isinstance(one, t.Cell) and isinstance(other, t.Name):
                stored = set(places.names(one)) - {""}
                if stored and other.value not in stored:
                    cell = written(max(places.of(one)))
                    message = f"{cell} is never set to {other.value}; {_choices(other.value, stored)}"
                    # A name that some card has is no misspelling, and may be tested just in case.
                    yield Lint(other, message, is_note=bool(_attribute_with(other.value, places)))


def _absent_value(key: str, value: t.Expr, places: Places) -> Iterator[Lint]:
    """A value that is matched against an attribute, but that the attribute never has."""
    possible, present = places.names(value) - {""}, places.values[key]
    if isinstance(value, t.Name) and value.value not in present:
        holder = _attribute_with(value.value, places)
        remedy = f"that is a value of {holder}" if holder else _choices(value.value, present)
        yield Lint(value, f"no card has the {key} {value.value}; {remedy}")
    elif possible and possible.isdisjoint(present):
        message = f"this is only ever {listed(sorted(possible), 'or', 6)}, and no card has that as its {key}"
        yield Lint(value, message)
    elif isinstance(value, t.Var) and isinstance(source := places.source(value.binding), t.Names):
        for name in sorted(possible - present):
            if match := closest(name, sorted(present - possible)):
                yield Lint(source, f"no card has the {key} {name}; did you mean {match}?")


def _attribute_with(value: str, places: Places) -> str | None:
    return next((key for key, values in places.values.items() if value in values), None)


def _choices(word: str, names: set[str]) -> str:
    known = sorted(names)
    abbreviated = [name for name in known if name.startswith(word) or word.startswith(name)]
    match = closest(word, known) or (abbreviated[0] if len(abbreviated) == 1 else None)
    return f"did you mean {match}?" if match else f"it can be {listed(known, 'or')}"
