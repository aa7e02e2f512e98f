"""The balance and the worth of cards as measures, which a sweep compares and a search can aim at."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.games import Terms
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading
from cardsim.studies.card_worth.result import Appraisal

CARD_BALANCE, BALANCE, WORTH = "card_balance", "balance_", "worth_"
_SCALE = (
    "1 if it is often chosen and a seat can do without it, and 0 if it is never chosen or decides the game."
)


def card_measures(names: Iterable[str] | None) -> list[Measure]:
    """Those of all the cards, and of each that is named. Without a list, the cards are not judged."""
    if names is None:
        return []
    words = {CARD_BALANCE: ("Card balance", f"The mean of the cards' balance, each being {_SCALE}")}
    for name in names:
        words[BALANCE + name] = f"Balance of {name}", f"It is {_SCALE}"
        words[WORTH + name] = (
            f"Worth of {name}",
            "What the card adds to the result of a seat that may have it.",
        )
    return [Measure(name, *told, Formula(partial(_estimate, name), [Terms])) for name, told in words.items()]


def is_balance(measure: str) -> bool:
    return measure == CARD_BALANCE or measure.startswith(BALANCE)


def card_values(found: Appraisal | None) -> Iterator[tuple[str, Value]]:
    if found:
        yield CARD_BALANCE, found.balance
        for card in found.cards:
            yield BALANCE + card.name, card.balance
            yield WORTH + card.name, found.judged(card.worth)


def _estimate(name: str, terms: Terms) -> Estimate:
    found = dict(terms.cards).get(name, Value())
    if found.value is None or found.low is None or found.high is None:
        raise Undefined("no experiment could judge it")
    bounds = found.low, found.high
    return Estimate(Reading.exact(found.value, (found.high - found.low) / 2), lambda: bounds)
