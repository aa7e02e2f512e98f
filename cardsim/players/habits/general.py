"""The rules of thumb that suit any game."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cardsim.core.naming import Naming
from cardsim.engine import Card, Game, Option, Random, View, worth
from cardsim.engine.searches import MOST_ROLLOUTS
from cardsim.errors import UsageError
from cardsim.players.habits.rule import RuleOfThumb

_SUITS = ("SUIT", "COLOR", "COLOUR")  # the first that the cards have is what the rules on suits count


class General(RuleOfThumb):
    """Written `word`, or `word=SUBJECT`."""

    def __init__(self, word: str, subject: str = "") -> None:
        self.word, self.subject = word, subject

    @property
    def name(self) -> str:
        return f"{self.word}={self.subject}" if self.subject else self.word


class Grade(NamedTuple):
    options: list[int]
    level: int  # what a threshold is compared with


class Graded(General):
    """It picks options whatever its threshold, and keeps silent if their level falls short of that."""

    @abstractmethod
    def grade(self, view: View) -> Grade: ...

    @property
    def sign(self) -> int:
        """1 if the level must be at least the threshold, and -1 if at most."""
        return -1 if self.word.startswith(("lowest", "shortest")) else 1

    def propose(self, view: View, rng: Random) -> list[int]:
        options, level = self.grade(view)
        return options if self.threshold is None or self.sign * level >= self.sign * self.threshold else []

    def _extreme(self, levels: Mapping[int, int]) -> Grade:
        best = (max if self.sign > 0 else min)(levels.values(), default=0)
        return Grade([option for option, level in levels.items() if level == best], best)


class ByPoints(Graded):
    def grade(self, view: View) -> Grade:
        game, name = view.game, self.subject or "RANK"
        if name in point_maps(game):
            points = view.points(name)
        elif not (points := _places(game, name)):
            known = ", ".join([*point_maps(game), *_attributes(game)]) or "none"
            raise UsageError(f"{game.name} has no point map or attribute {name}; it has: {known}")
        options = enumerate(view.options)
        return self._extreme(
            {at: sum(map(points.__getitem__, one.cards)) for at, one in options if one.cards}
        )


class ByNumber(Graded):
    def grade(self, view: View) -> Grade:
        numbers = ([value for value in option.values if isinstance(value, int)] for option in view.options)
        return self._extreme({at: found[0] for at, found in enumerate(numbers) if found})


class BySuit(Graded):
    def grade(self, view: View) -> Grade:
        suit, hand = self.subject or "SUIT", _hand(view)
        if suit not in (known := _attributes(view.game)):
            raise UsageError(
                f"{view.game.name} has no attribute {suit}; it has: {', '.join(known) or 'none'}"
            )
        counts = Counter(card[suit] for card in hand)
        spent = ([counts[card[suit]] for card in one.cards if card in hand] for one in view.options)
        lengths = {at: max(found) for at, found in enumerate(spent) if found}
        if self.word != "keep-longest":
            return self._extreme(lengths)
        longest = max(counts.values(), default=0)
        return Grade([at for at, length in lengths.items() if length < longest], longest)


class Plain(General):
    """It has neither a subject nor a threshold."""

    def propose(self, view: View, rng: Random) -> list[int]:
        options = view.options

        def where(test: Callable[[Option], object]) -> list[int]:
            return [at for at, option in enumerate(options) if test(option)]

        if self.word == "play":
            hand = _hand(view)
            return where(lambda option: hand.intersection(option.cards))
        if self.word == "draw":
            return where(lambda option: option.piles and not option.cards)
        if self.word == "pass":
            idle = where(lambda option: not (option.piles or option.cards))
            named = where(lambda option: (option.label or str(option)).lower() == "pass")
            return named or (idle if len(idle) < len(options) else [])
        return [0 if self.word == "first" else len(options) - 1]


class NearBest(General):
    """Within a margin, in scaled rank, of the best Monte Carlo estimate. Its subject is the rollouts."""

    thresholds = (0.1, 0, 0.05, 0.2, 0.3)

    def __init__(self, word: str, subject: str = "") -> None:
        super().__init__(word, subject)
        if subject and not (subject.isdecimal() and len(subject) < 9 and 1 <= int(subject) <= MOST_ROLLOUTS):
            raise UsageError(
                f"{word}= takes a number of rollouts from 1 to {MOST_ROLLOUTS:,}, not {subject!r}"
            )

    def propose(self, view: View, rng: Random) -> list[int]:
        rollouts, known = int(self.subject or 10), _shortfalls.setdefault(view, {})
        if rollouts not in known:
            known[rollouts] = _shortfall(view, rng, rollouts)
        return [at for at, gap in known[rollouts].items() if gap <= (self.threshold or 0) + 1e-9]


# Every margin is tried on the same estimates.
_shortfalls: WeakKeyDictionary[View, dict[int, dict[int, float]]] = WeakKeyDictionary()

GENERAL: dict[str, Callable[[str], General]] = {
    word: partial(kind, word)
    for kind, words in (
        (ByPoints, "lowest highest"),
        (BySuit, "keep-longest longest shortest"),
        (Plain, "pass play draw"),
        (ByNumber, "lowest-number highest-number"),
        (Plain, "first last"),
        (NearBest, "near-best"),
    )
    for word in words.split()
}


def general_rules(game: Game) -> list[RuleOfThumb]:
    """Each general rule, once for each subject that the game offers it."""
    attributes = _attributes(game)
    orders = list(dict.fromkeys(point_maps(game) + [name for name in attributes if name == "RANK"]))
    suits = [name for name in _SUITS if name in attributes][:1]
    subjects: dict[type, list[str]] = {ByPoints: orders, BySuit: ["" if s == "SUIT" else s for s in suits]}
    return [make(subject) for make in GENERAL.values() for subject in subjects.get(type(make("")), [""])]


def point_maps(game: Game) -> list[str]:
    return sorted({place.name for place in Naming(game.rules).cells if place.kind == "points"})


@lru_cache(maxsize=16)
def _attributes(game: Game) -> list[str]:
    return list(dict.fromkeys(name for card in game.cards for name in card.attributes))


@lru_cache(maxsize=16)
def _places(game: Game, attribute: str) -> dict[Card, int]:
    """Each card's value of an attribute, counted from 1 in the order that the decks list them."""
    values = list(dict.fromkeys(card[attribute] for card in game.cards if card[attribute]))
    places = {value: place for place, value in enumerate(values, 1)}
    return {card: places.get(card[attribute], 0) for card in game.cards} if values else {}


def _hand(view: View) -> set[Card]:
    """The cards that this seat holds in private."""
    own = (pile for pile in view.piles if pile.seat == view.seat and pile.kind == "iloc")
    return {card for pile in own for card in pile.cards or ()}


def _shortfall(view: View, rng: Random, rollouts: int) -> dict[int, float]:
    """How far each option is behind the best. If the payoff is the score, the worst mean is 1 behind."""
    game, estimates = view.game, view.estimates(rng, rollouts)
    costs = {
        at: worth.cost(game, one, view.seat, rollouts - one.rollouts, among=estimates)
        for at, one in enumerate(estimates)
        if one.rollouts
    }
    best = min(costs.values(), default=0)
    scale = max(game.sides) if game.payoff == "rank" else max(costs.values(), default=best) - best or 1
    return {at: (cost - best) / scale for at, cost in costs.items()}
