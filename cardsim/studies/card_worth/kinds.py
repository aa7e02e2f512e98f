"""The kinds of card that are judged, each as a whole."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.analysis.habits import columns_of
from cardsim.core.naming import Naming
from cardsim.errors import UsageError
from cardsim.language import tree as t
from cardsim.language.habits import Part
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.table_names import name_of

MOST_KINDS = 500


class Kind(NamedTuple):
    name: str  # in JSON and in targets
    title: str  # as the rules or their table write it
    subject: tuple[Part, ...]  # by which a habit names it
    cards: tuple[int, ...]


def attribute_named(rules: t.Rules, by: str | None) -> str | None:
    if by is None:
        return None
    columns = columns_of(rules)
    if not isinstance(by, str) or name_of(by) not in columns:
        remedy = did_you_mean(str(by), columns) or f"; they have: {listed(columns)}"
        raise UsageError(f"the cards of {rules.name} have no attribute {by!r:.40}{remedy}")
    return name_of(by)


def kinds_of(rules: t.Rules, by: str | None = None) -> list[Kind]:
    """By one attribute. Without one, by NAME if every card has one, or else by the whole face."""
    columns, words = columns_of(rules), Naming(rules)
    if by is None and all(columns.get(t.NAME, [""])):
        by = t.NAME
    keys = [by] if by else [key for key, column in columns.items() if len(set(column)) > 1] or [*columns][:1]
    cards: dict[tuple[str, ...], list[int]] = {}
    for card in range(len(rules.cards)):
        cards.setdefault(tuple(columns[key][card] for key in keys), []).append(card)
    if len(cards) > MOST_KINDS:
        raise UsageError(
            f"{rules.name} has {len(cards):,} kinds of card, and at most {MOST_KINDS} can be judged; "
            "group them with --by ATTRIBUTE"
        )
    kinds = []
    for values, members in cards.items():
        name = title = words.card(members[0])
        if by:
            name, title = values[0] or f"no {by}", words.value(t.Type.STR, values[0]) or f"no {by}"
        is_plain = by == t.NAME and all(values)
        subject = tuple(Part(value, "" if is_plain else key) for key, value in zip(keys, values, strict=True))
        kinds.append(Kind(name, title, subject, tuple(members)))
    return kinds
