"""Lookups by a name, or by a card's attribute. At run time a name is its number in `Places.all_names`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from cardsim.compiler.layout import Layout
from cardsim.compiler.lower import shifts
from cardsim.compiler.point_maps import bit_planes
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.jit.typed import each
from cardsim.language import tree as t

_WIDEST_TABLE = 256  # of masks, one for each number from the lowest on a card to the highest
_MOST_PLANES = 6


def by_name(layout: Layout, name: t.Expr, value: Value, results: Callable[[str], int]) -> Value:
    """The result for whichever name the expression has. `value` is that name."""
    f, places = value.f, layout.facts.places
    possible = places.names(name)
    if len(possible) == 1:
        return f.constant(results(next(iter(possible))))
    return f.table([results(one) if one in possible else 0 for one in places.all_names])[value]


def attribute(layout: Layout, key: t.Expr, key_value: Value, card: Value) -> Value:
    """The value of a card's attribute. It is the empty name if there is no card."""
    numbers, blanks = layout.facts.places.name_numbers, [0] * (layout.nodes - layout.deck)
    return _row(layout, key, key_value, lambda values: [numbers[one] for one in values] + blanks)[card]


def printed(layout: Layout, key: t.Expr, key_value: Value, card: Value) -> Value:
    """The number that a card's attribute is. It is 0 if there is no card."""
    blanks = [0] * (layout.nodes - layout.deck)
    return _row(layout, key, key_value, lambda values: [int(one or 0) for one in values] + blanks)[card]


def cards_from(layout: Layout, key: t.Expr, least: Value) -> Value:
    """The mask of all cards on which this attribute is a number of at least `least`."""
    [name], f = layout.facts.places.names(key), least.f
    numbers = [int(card.attributes.get(name, 0)) for card in layout.rules.cards]
    low, high, levels = min(numbers), max(numbers), sorted(set(numbers))

    def reaching(level: int) -> int:
        return sum(1 << card for card, number in enumerate(numbers) if number >= level)

    if high - low < _WIDEST_TABLE:
        table = f.table([reaching(level) for level in range(low, high + 2)], layout.mask_bits)
        return table[least.at_least(low).at_most(high + 1) - low]
    below = sum(((least > level).resized() for level in levels), f.constant(0))
    return f.table([*map(reaching, levels), 0], layout.mask_bits)[below]


def cards_with(layout: Layout, key: t.Expr, key_value: Value, value: Value) -> Value:
    """The mask of all cards whose attribute has this value."""

    def by_value(values: list[str]) -> list[int]:
        masks = _masks(values)
        return [masks.get(name, 0) for name in layout.facts.places.all_names]

    return _row(layout, key, key_value, by_value, layout.mask_bits)[value]


def cards_alike(layout: Layout, key: t.Expr, key_value: Value) -> Array:
    """For each card, the mask of all cards that share its value of the attribute."""

    def by_card(values: list[str]) -> list[int]:
        masks = _masks(values)
        return [masks[value] for value in values]

    return _row(layout, key, key_value, by_card, layout.mask_bits)


def later_alike(layout: Layout, key: t.Expr) -> shifts.Shifts | None:
    """From each card to the higher ones that share its value of the attribute, if that is quick."""
    name, *others = layout.facts.places.names(key)
    groups = _masks([card.attributes.get(name, "") for card in layout.rules.cards]).values()
    return (
        None if others else shifts.of_pairs(pair for mask in groups for pair in combinations(each(mask), 2))
    )


def printed_total(layout: Layout, key: t.Expr, cards: Value) -> Value | None:
    """The sum of the numbers that an attribute is on a mask's cards, if a few counts give it."""
    name, *others = layout.facts.places.names(key)
    numbers = [int(card.attributes.get(name) or 0) for card in layout.rules.cards] if not others else []
    low = min([0, *numbers])
    planes = bit_planes([[number - low for number in numbers]])
    if others or len(planes) > _MOST_PLANES:
        return None
    counts = (bits.count(cards & plane) << bit for bit, [plane] in enumerate(planes))
    return sum(counts, bits.count(cards) * low)


def _row(
    layout: Layout,
    key: t.Expr,
    key_value: Value,
    row: Callable[[list[str]], list[int]],
    bits: int | None = None,
) -> Array:
    """One row of a table that has one for each attribute that `key` can name, made from the cards' values."""
    keys = sorted(layout.facts.places.names(key))
    rows = [row([card.attributes.get(one, "") for card in layout.rules.cards]) for one in keys]
    table = key_value.f.table([item for one in rows for item in one], bits)
    return table.at(by_name(layout, key, key_value, keys.index) * len(rows[0]))


def _masks(values: list[str]) -> dict[str, int]:
    masks = dict.fromkeys(values, 0)
    for card, value in enumerate(values):
        masks[value] |= 1 << card
    return masks
