"""What was found of a game's cards and options. A change to its fields needs a new `ANSWERS_VERSION`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from cardsim.measures.intervals import Value
from cardsim.studies.duels import Example
from cardsim.studies.experts import Experts

TOO_STRONG, DEAD = "too strong", "dead"
PRIZE, STAPLE = "the prize", "a staple"  # the cards that are meant to be strong
NO_VALUE = Value()
DENIED, GIVEN, DEALT = "denied", "given", "dealt"  # how a worth was found


@dataclass(frozen=True)
class Usage:
    """Of one way to use something. Counts are for a game, over all its seats."""

    offered: float  # the decisions at which it could be chosen, and so could something else
    rate: float | None  # the share of those at which it was chosen
    by_chance: float | None  # the share at which random play would have chosen it
    rates: tuple[float, ...]  # the first of those in each run of training
    times: float  # that it was chosen, forced or not
    when: tuple[float, ...]  # the share of those times in each fifth of the game

    @property
    def is_met(self) -> bool:
        return bool(self.offered or self.times)

    @property
    def liking(self) -> float | None:
        """1 if it is chosen as often as chance would have it."""
        return None if self.rate is None or not self.by_chance else self.rate / self.by_chance

    @property
    def moment(self) -> float | None:
        """How far into the game it is chosen on average, from 0 to 1."""
        fifths = len(self.when)
        return sum(share * (at + 0.5) / fifths for at, share in enumerate(self.when)) if self.times else None

    def to_json(self) -> dict[str, Any]:
        return {
            "offered": self.offered,
            "rate": self.rate,
            "by_chance": self.by_chance,
            "times": self.times,
            "when": list(self.when),
        }


@dataclass(frozen=True)
class Effect:
    """What a seat gains."""

    wins: Value  # in its share of the wins
    points: Value


@dataclass(frozen=True)
class Judged:
    """A kind of card, or a labelled option."""

    name: str
    title: str
    taken: Usage  # for an option, chosen
    played: Usage | None
    dealt: float  # copies in a game
    method: str | None  # None if no seat is dealt it or chooses it
    rule: str | None  # the habit whose options the denied seat did without
    worth: Effect
    unadapted: Effect | None = None  # if the denied seat was trained further: the worth before that
    given: Effect | None = None  # of being made to take it
    role: str | None = None  # with one, it gets no verdict
    verdict: str | None = None
    balance: Value = NO_VALUE  # from 0 to 1
    example: Example | None = None

    @property
    def choosing(self) -> Usage:
        """The use by which it is judged."""
        is_played = self.method == DEALT or (self.rule or "").startswith("play")
        return self.played if self.played and is_played else self.taken

    def to_json(self, noun: str, judged: Callable[[Effect], Value]) -> dict[str, Any]:
        uses = {"taken": self.taken, "played": self.played} if self.played else {"chosen": self.taken}
        further = {"unadapted": self.unadapted, "given": self.given}
        return {
            noun: self.name,
            "worth": self.worth.wins.to_json(),
            "verdict": self.verdict,
            "points": self.worth.points.to_json(),
            "method": self.method,
            **{name: effect and judged(effect).to_json() for name, effect in further.items()},
            **{name: usage.to_json() for name, usage in uses.items()},
            **(
                {"dealt": self.dealt, "role": self.role, "balance": self.balance.to_json()}
                if self.played
                else {}
            ),
        }


@dataclass(frozen=True)
class Appraisal:
    experts: Experts
    by: str | None  # the attribute that makes the kinds
    by_points: bool  # verdicts go by points, and not by wins
    bar: float  # how far above the usual card one must be to be too strong
    games: int  # that were counted
    finished: int  # of those
    paired: int  # games for each card that was denied
    comparisons: int  # that the intervals allow for
    cards: tuple[Judged, ...]  # the strongest first
    options: tuple[Judged, ...]

    @property
    def obstacle(self) -> str:
        """Why nothing gets a verdict, if that is so."""
        if 2 * self.finished < self.games:
            return "most games did not finish"
        return "" if self.experts.is_sound else "the networks lost to an untrained player"

    def judged(self, effect: Effect) -> Value:
        return effect.points if self.by_points else effect.wins

    @property
    def balance(self) -> Value:
        """The mean of those of the cards that have no role."""
        known = [one for card in self.cards if (one := card.balance).value is not None and not card.role]
        if not known:
            return NO_VALUE
        value, low, high = (fmean(getattr(one, end) for one in known) for end in ("value", "low", "high"))
        return Value.of(value, (low, high))

    def card(self, name: str) -> Judged | None:
        return next((card for card in self.cards if card.name == name), None)

    def with_verdict(self, verdict: str) -> list[Judged]:
        return [card for card in self.cards if card.verdict == verdict]

    def to_json(self) -> dict[str, Any]:
        return {
            "cards": [card.to_json("card", self.judged) for card in self.cards],
            "options": [option.to_json("option", self.judged) for option in self.options],
            "judged_by": "points" if self.by_points else "worth",
            "card_balance": self.balance.to_json(),
            "comparisons": self.comparisons,
            "players_are_sound": self.experts.is_sound,
        }
