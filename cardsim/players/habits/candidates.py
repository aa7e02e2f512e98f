"""The rules of thumb, and the tests, that are worth trying in a game."""

from __future__ import annotations

from itertools import islice

from cardsim.analysis import analyse
from cardsim.analysis.habits import RANK, SUIT, columns_of, open_piles, own_piles, point_maps
from cardsim.analysis.numbers import numbers_of
from cardsim.analysis.options import statements_of
from cardsim.engine import Game
from cardsim.language import tree as t
from cardsim.language.habits import Habit, Part, Step
from cardsim.language.surface import OUT
from cardsim.players.habits.player import parse_rule
from cardsim.players.habits.rule import RuleOfThumb

_SUITS = (SUIT, "COLOR", "COLOUR")  # the first that the cards have is what the rules on suits count
_MOST_HABITS, _MOST_TESTS, _MOST_VALUES = 1500, 300, 200
_NUMBERS = range(14)  # that an option may pick, such as a bid


def general_rules(game: Game) -> list[RuleOfThumb]:
    """Each rule that names no option and no card, once for each subject that the game offers it."""
    suits = ["" if name == SUIT else f"={name}" for name in _SUITS if name in columns_of(game.rules)][:1]
    names = [
        *(f"{word}={order}" for word in ("lowest", "highest") for order in _orders(game.rules)),
        *(word + suit for word in ("keep-longest", "longest", "shortest") for suit in suits),
        *("pass", "play", "draw", "lowest-number", "highest-number", "first", "last", "near-best"),
    ]
    return list(map(parse_rule, names))


def particular_habits(rules: t.Rules) -> list[Habit]:
    """Each kind of option: alone, with its highest or lowest card, and with each card, name or number."""
    habits: dict[Habit, None] = {}
    places, values = analyse(rules).places, _card_values(rules)
    for node, _, names, _ in statements_of(rules):
        forks = [one for one in t.walk(node) if isinstance(one, t.Fork)]
        told = (one for one in forks if one.binding.type in (t.Type.CARD, t.Type.STR, t.Type.INT))
        fork, subjects = next(told, None), values
        if fork and fork.binding.type is t.Type.STR:
            subjects = [Part(name) for name in sorted(places.names(fork.collection)) if name]
        elif fork and fork.binding.type is t.Type.INT:
            subjects = [Part(str(number)) for number in _NUMBERS]
        has_cards = any(part.facts.handlings for part in t.walk(node)) or subjects is not values
        orders = [Step(word, (Part(order),)) for word in ("lowest", "highest") for order in _orders(rules)]
        for name in names:
            habits[(Step(name),)] = None
            habits |= {(Step(name), order): None for order in orders if has_cards}
            habits |= {(Step(name, (subject,)),): None for subject in subjects if has_cards}
    return sorted(habits, key=lambda habit: bool(habit[0].subject))[:_MOST_HABITS]


def gauges(rules: t.Rules) -> list[Step]:
    """Tests without their bounds."""
    piles, values = analyse(rules).piles, _card_values(rules)
    own = dict.fromkeys(piles.names[pile].place.name for pile in own_piles(rules)[0])
    shared = dict.fromkeys(
        place.name for place in piles.first if place.owner == "game" and place.kind != "mem"
    )
    cells = dict.fromkeys(place.name for place, _ in numbers_of(rules).cells if place.kind == "sto")
    in_sight = dict.fromkeys(piles.names[pile].place.name for pile in open_piles(rules)[0])
    steps = [
        *(Step("cell", (Part(name),)) for name in cells if name != OUT and not name.islower()),
        *(Step("size", (Part(name),)) for name in own | shared),
        *(Step("total", (Part(order),)) for order in _orders(rules)),
        *(Step("total", (Part(order), Part(pile))) for order in point_maps(rules) for pile in own | in_sight),
        *(Step(word, (value,)) for value in values for word in ("owned", "left")),
    ]
    return steps[:_MOST_TESTS]


def _orders(rules: t.Rules) -> list[str]:
    """What cards can be ranked by: the point maps, their rank, and the numbers in their table."""
    columns = columns_of(rules)
    numeric = [
        key
        for key, column in columns.items()
        if key != t.COPIES
        and len(set(column)) > 2
        and any(key in card.written for card in rules.cards)
        and all(t.is_number(value) for value in set(column) if value)
    ]
    return list(dict.fromkeys([*point_maps(rules), *[RANK] * (RANK in columns), *numeric]))


def _card_values(rules: t.Rules) -> list[Part]:
    """The cards' names if they have any, and else their other values."""
    columns, parts = columns_of(rules), dict[Part, None]()
    for key in [t.NAME] if t.NAME in columns else columns:
        values = dict.fromkeys(columns[key])
        for value in filter(None, values if len(values) > 1 else ()):
            parts[Part(value, key * (Part(value) in parts))] = None
    return list(islice(parts, _MOST_VALUES))
