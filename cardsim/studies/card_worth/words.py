"""The cards' figures in words, alike for pages and for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardsim.language.suggestions import listed
from cardsim.measures.intervals import Value
from cardsim.report.text import counted
from cardsim.report.words import NOTHING, fixed, percent
from cardsim.studies.card_worth.result import (
    DEAD,
    DEALT,
    DENIED,
    GIVEN,
    PRIZE,
    STAPLE,
    TOO_STRONG,
    Appraisal,
    Judged,
    Usage,
)
from cardsim.studies.experts import MORE_TRAINING

_MOMENTS = ((0.35, "early"), (0.65, "midway"), (1, "late"))
_MOST_NAMED, _MOST_UNFOLDED, _AT_EACH_END = 6, 20, 4
REMARKS = {
    TOO_STRONG: "It stands apart from the others, and is worth far more than the usual card.",
    DEAD: "Good players shun it and lose nothing without it, or it is a burden to be dealt.",
    PRIZE: "It is the hardest card to get. It is meant to be strong, so it gets no verdict.",
    STAPLE: "It is plentiful, and the seats take it. They are meant to need it, so it gets no verdict.",
    "overlooked": "The networks shun it, yet a seat that is made to take it gains. Its worth is that gain.",
}


class Column(NamedTuple):
    title: str
    meaning: str
    cell: Callable[[Judged], str]


def signed(found: Appraisal, value: Value) -> tuple[str, str]:
    """A gain and its interval, in points of the win share or of the score."""
    if value.value is None:
        return NOTHING, ""
    factor, unit, decimals = (1, "", 2 if found.bar < 2 else 1) if found.by_points else (100, "%", 1)

    def number(amount: float) -> str:
        text = fixed(factor * amount, decimals)
        return "+" * (round(factor * amount, decimals) > 0) + text

    if value.low is None or value.high is None:
        return number(value.value) + unit, "no interval"
    return number(value.value) + unit, f"{number(value.low)} to {number(value.high)}{unit}"


def gain(found: Appraisal, value: Value) -> str:
    figure, bounds = signed(found, value)
    return f"{figure} ({bounds}) {'points' if found.by_points else 'of the wins'}"


def remark(one: Judged) -> str:
    return one.verdict or one.role or "overlooked" * (one.method == GIVEN)


def moment(usage: Usage) -> str:
    return next((word for end, word in _MOMENTS if usage.moment is not None and usage.moment <= end), NOTHING)


def rate(usage: Usage) -> str:
    return NOTHING if usage.rate is None else percent(usage.rate, int(0 < usage.rate < 0.1))


def outstanding(cards: Sequence[Judged]) -> list[Judged]:
    """All of a few. Of many, the strongest, the weakest and any with a remark."""
    ends = (*cards[:_AT_EACH_END], *cards[-_AT_EACH_END:]) if cards[_MOST_UNFOLDED:] else cards
    return [one for one in cards if one in ends or remark(one)]


def columns(items: Sequence[Judged]) -> list[Column]:
    """Of how they are used. Those that would be empty are left out."""
    chosen = "Taken" if any(one.played for one in items) else "Chosen"
    found = [
        Column("Dealt", "Copies in a game that the seats begin with.", lambda one: _amount(one.dealt)),
        *_columns_of("Offered", chosen, lambda one: one.taken),
        *_columns_of("Playable", "Played", lambda one: one.played, "played or discarded"),
    ]
    return [column for column in found if any(column.cell(one) != NOTHING for one in items)]


def verdict(found: Appraisal) -> Iterator[str]:
    """A few sentences on which cards are too strong, and which are dead."""
    if found.obstacle:
        yield f"No card is judged, as {found.obstacle}." + MORE_TRAINING * (not found.experts.is_sound)
        return
    judged = [one for one in found.cards if found.judged(one.worth).value is not None and not one.role]
    strong, dead = found.with_verdict(TOO_STRONG), found.with_verdict(DEAD)
    if not (judged or dead):
        yield "No experiment could give any card a worth of its own."
    else:
        yield f"{_are(strong)} too strong." if strong else "No card is clearly too strong."
        yield f"{_are(dead)} dead." if dead else "No card is clearly dead."
    if judged:
        worth = gain(found, found.judged(judged[0].worth))
        yield f"The strongest is {judged[0].title}, which is worth {worth}."
    if meant := [one for one in found.cards if one.role]:
        named = listed((f"{one.title} ({one.role})" for one in meant), most=_MOST_NAMED)
        yield f"That leaves aside {named}, which the seats are meant to need."
    for word in TOO_STRONG, DEAD:
        if options := [one for one in found.options if one.verdict == word]:
            yield f"Among the options, {_are(options)} {word}."
    denied = (one for one in (*found.cards, *found.options) if one.method == DENIED)
    if misused := [one for one in denied if (found.judged(one.worth).high or 0) < 0]:
        yield f"The networks do better without {_listed(misused)}, so they have more to learn.{MORE_TRAINING}"


def method(found: Appraisal) -> Iterator[str]:
    """How the figures were found."""
    items = (*found.cards, *found.options)
    yield f"The counts are from {counted(found.games, 'game')} between {found.experts.words}."
    if any(one.method == DEALT for one in items):
        yield (
            "The worth of a dealt card is what a seat gains when the shuffle gives it one more, and not "
            "some other card."
        )
    if any(one.rule for one in items):
        yield (
            "The worth of a card or an option that is chosen is what a seat loses when it alone may not "
            f"choose it, in {counted(found.paired, 'pair')} of games on the same deals."
            + " Those games are between trained networks."
            * found.experts.is_solved
        )
    if adapted := [one for one in items if one.unadapted]:
        yield f"The seat was first trained to do without {_listed(adapted)}."
    if found.comparisons > 1:
        yield f"The 95% intervals hold for all {found.comparisons} at once."


def _columns_of(
    offered: str, chosen: str, usage: Callable[[Judged], Usage | None], verb: str = ""
) -> list[Column]:
    def cell(show: Callable[[Usage], str]) -> Callable[[Judged], str]:
        return lambda one: show(found) if (found := usage(one)) else NOTHING

    verb = verb or chosen.lower()
    return [
        Column(
            offered,
            f"The decisions in a game at which it could be {verb}, and something else could be done instead.",
            cell(lambda one: _amount(one.offered)),
        ),
        Column(
            chosen, f"The share of the decisions in the column before at which it was {verb}.", cell(rate)
        ),
        Column(f"When {chosen.lower()}", f"How far into the game it is {verb}, on average.", cell(moment)),
    ]


def _amount(number: float) -> str:
    return fixed(number, 1 if number >= 1 else 2) if number else NOTHING


def _listed(items: Sequence[Judged]) -> str:
    return listed((one.title for one in items), most=_MOST_NAMED)


def _are(items: Sequence[Judged]) -> str:
    return f"{_listed(items)} {'is' if len(items) == 1 else 'are'}"
