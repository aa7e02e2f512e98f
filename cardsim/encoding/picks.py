"""Features of an option's statement and picks. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from enum import IntEnum
from itertools import accumulate

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.encoding.deck import SMALL_NUMBERS, numbers
from cardsim.encoding.features import VALUES, Features, size_axis, size_step, value_step
from cardsim.encoding.sight import Sight
from cardsim.encoding.situation import DEPTH_AXIS, DEPTHS, Situation
from cardsim.encoding.vocabulary import Axis, Vocabulary
from cardsim.jit.typed import Mask, each, has, single
from cardsim.knowledge.certainty import places_within
from cardsim.language import tree as t
from cardsim.language.limits import INT_MIN

_FURTHEST_PLACE = 32
_GUESSES = "none", "perhaps", "one", "two", "more"
_GUESS_COUNT = len(_GUESSES)


class Pick(IntEnum):
    NOTHING = 0  # a group of cards shows in what the option does
    CARD = 1
    NUMBER = 2
    NAME = 3
    SEAT = 4
    PILE = 5
    PLACE = 6


_BY_TYPE = {
    t.Type.CARD: Pick.CARD,
    t.Type.INT: Pick.NUMBER,
    t.Type.TEAM: Pick.NUMBER,
    t.Type.STR: Pick.NAME,
    t.Type.PLAYER: Pick.SEAT,
    t.Type.PILE: Pick.PILE,
}


class Picks:
    statement: int  # of the latest option, numbered through all the choices
    _sight: Sight
    _situation: Situation
    _firsts: memoryview  # by choice, its first statement
    _picks: memoryview  # by statement and place in the key
    _rows: memoryview  # likewise
    _statement_rows: int
    _naming_rows: int
    _naming_depth_rows: int
    _guess_rows: int

    def __init__(self, rules: t.Rules, sight: Sight, situation: Situation, vocabulary: Vocabulary) -> None:
        places, deck, piles = analyse(rules).places, sight.deck, sight.piles
        choices, self._sight, self._situation, self.statement = places.every(t.Choice), sight, situation, 0
        statements = [statement for choice in choices for statement in choice.statements]
        self._firsts = numbers(accumulate((len(choice.statements) for choice in choices), initial=0))
        labels = [_label(rules, statement) for statement in statements]
        self.statement_axis = Axis.of(labels, labels)
        self._statement_rows = vocabulary.add("statement", self.statement_axis)
        depths = range(len(sight.key) - 1)
        picks = [pick for statement in statements for pick in picks_of(rules, statement, depths)]
        forks = [(label, depth) for label in self.statement_axis.labels for depth in depths]
        axes = {
            Pick.CARD: deck.kind_axis,
            Pick.NUMBER: VALUES,
            Pick.NAME: Axis.of(places.all_names),
            Pick.SEAT: Axis.of(range(rules.seats)),
            Pick.PILE: piles.pile_axis,
            Pick.PLACE: size_axis(_FURTHEST_PLACE),
        }
        rows = [0] * len(picks)
        for pick, members in axes.items():
            found = [index for index, one in enumerate(picks) if one is pick]
            alike = [labels[index // len(depths)] for index in found]
            axis = Axis.of(("{}, pick {}".format(*forks[index]) for index in found), alike)
            first = vocabulary.add(f"picked {pick.name.lower()}", axis, members)
            for number, index in enumerate(found):
                rows[index] = first + number * len(members.labels)
        self._picks, self._rows = numbers(picks), numbers(rows)
        news = Axis.alike(["new", "told"] if Pick.NAME in picks or Pick.NUMBER in picks else [])
        self._naming_rows = vocabulary.add("names a value of", piles.holder_axis, news, deck.kind_axis)
        self._naming_depth_rows = vocabulary.add("names a value at", piles.stack_axis, news, DEPTH_AXIS)
        guesses = Axis.of(_GUESSES if news.labels else [])
        self._guess_rows = vocabulary.add("names a value unseen in", piles.region_axis, guesses)

    def describe(self, features: Features, option: int) -> Mask:
        """Give the cards that it picks."""
        sight, deck = self._sight, self._sight.deck
        length = sight.read_key(option)
        cards: Mask = 0
        self.statement = self._firsts[sight.choice] + sight.key[0]
        features.add(self._statement_rows + self.statement)
        first, target = self.statement * (len(sight.key) - 1) - 1, -1
        # Where an option's paths differ in their forks, a pick may be of another sort than was foreseen.
        for depth in range(1, length):
            pick, row, member = self._picks[first + depth], self._rows[first + depth], sight.key[depth]
            value = -1
            if pick == Pick.NUMBER:
                features.add(row + value_step(max(member, INT_MIN)))
                value = deck.value_numbered[member] if 0 <= member < SMALL_NUMBERS else -1
            elif member < 0:
                continue
            elif pick == Pick.CARD and member < len(deck.kind_of) and has(sight.seen, member):
                features.add(row + deck.kind_of[member])
                cards |= single(member)
            elif pick == Pick.NAME and member < len(deck.value_named):
                features.add(row + member)
                value = deck.value_named[member]
            elif pick == Pick.SEAT and member < sight.seats:
                features.add(row + (member + sight.seats - sight.seat) % sight.seats)
                target = member
            elif pick == Pick.PILE and member < sight.piles.count:
                features.add(row + sight.piles.pile[sight.first + member])
            elif pick == Pick.PLACE:
                features.add(row + size_step(min(member, _FURTHEST_PLACE)))
            if value >= 0:
                self._add_naming(features, value, target)
                self._add_guesses(features, value, target)
        return cards

    def _add_guesses(self, features: Features, value: int, target: int) -> None:
        """How many cards with this value the picked seat is known to hold out of sight."""
        sight, piles, cards = self._sight, self._sight.piles, self._sight.deck.with_value[value]
        for pile in range(piles.real_count if target >= 0 else 0):
            at = sight.first + pile
            if piles.owner[pile] == target and sight.dealt[pile] and not piles.is_seen[at]:
                guess = int(cards & sight.certainty.allowed[pile] != 0)
                if guess and sight.certainty.is_narrow[pile]:
                    guess += places_within(sight.observers.beliefs[sight.seat], pile, cards)
                features.add(
                    self._guess_rows + piles.region[at] * _GUESS_COUNT + min(guess, _GUESS_COUNT - 1)
                )

    def _add_naming(self, features: Features, value: int, target: int) -> None:
        """The cards with this value in the hands in sight; once a seat is picked, only its and the own."""
        sight, deck, piles = self._sight, self._sight.deck, self._sight.piles
        for pile in range(piles.real_count):
            at, cards = sight.first + pile, sight.known[pile] & deck.with_value[value]
            owner = piles.owner[pile]
            if not (cards and piles.is_private[at]) or (
                target >= 0 and owner != target and owner != sight.seat
            ):
                continue
            told: Mask = 0
            for attribute in range(deck.attributes):
                for card in each(cards & self._situation.told[attribute]):
                    told |= single(card) if deck.value(card, attribute) == value else 0
            for card in each(cards):
                news = 2 * piles.holder[at] + has(told, card)
                features.add(self._naming_rows + news * deck.kinds + deck.kind_of[card])
            size = sight.blind.read_pile(pile, sight.cards) if piles.stack[at] >= 0 else 0
            for depth in range(min(size, DEPTHS)):
                if has(cards, sight.cards[size - 1 - depth]):
                    news = 2 * piles.stack[at] + has(told, sight.cards[size - 1 - depth])
                    features.add(self._naming_depth_rows + news * DEPTHS + depth)


def _label(rules: t.Rules, statement: t.Stmt) -> str:
    parts = (node for node in t.walk(statement) if isinstance(node, t.Stmt))
    return next((rules.labels[part] for part in parts if part in rules.labels), "option")


def picks_of(rules: t.Rules, statement: t.Stmt, depths: range) -> list[Pick]:
    """The forks in written order. In a loop, the last comes again."""
    keys = analyse(rules).forks.keys
    picks = [
        Pick.PLACE if keys[node.binding] is Key.POSITION else _BY_TYPE.get(node.binding.type, Pick.NOTHING)
        for node in t.walk(statement)
        if isinstance(node, t.Fork)
    ]
    loops = (node for node in t.walk(statement) if isinstance(node, t.ForEach | t.Repeat | t.While))
    repeats = not analyse(rules).forks.forking.isdisjoint(loops)
    return [*picks, *(picks[-1] if repeats else Pick.NOTHING for _ in depths)][: len(depths)]
