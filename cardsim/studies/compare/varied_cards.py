"""How the cards that a sweep varies fare in each variant, and which variant gives each a fair price."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.language.suggestions import listed
from cardsim.report.words import NOTHING, measured
from cardsim.studies.card_worth import words
from cardsim.studies.card_worth.measures import BALANCE
from cardsim.studies.card_worth.result import DEAD, TOO_STRONG, Appraisal, Judged
from cardsim.studies.compare.baseline import Sweep

HEADINGS = ("Worth", "Chosen", "Balance", "Verdict")
_MOST_NAMED = 4


class Priced(NamedTuple):
    label: str
    found: Appraisal
    card: Judged

    @property
    def cells(self) -> list[tuple[str, str]]:
        balance = self.card.balance
        return [
            words.signed(self.found, self.found.judged(self.card.worth)),
            (words.rate(self.card.choosing), ""),
            (NOTHING, "") if balance.value is None else measured(balance),
            (words.remark(self.card) or NOTHING, ""),
        ]


def varied_cards(sweep: Sweep) -> dict[str, list[Priced]]:
    """By the card's title."""
    tables: dict[str, list[Priced]] = {}
    for label, game in zip(sweep.labels, sweep.games, strict=True):
        names = {measure.name for measure in game.card_measures}
        for card in found.cards if (found := game.answers.cards) else ():
            if found and BALANCE + card.name in names:
                tables.setdefault(card.title, []).append(Priced(label, found, card))
    return tables


def fair_prices(sweep: Sweep) -> Iterator[str]:
    for title, rows in varied_cards(sweep).items():
        for verdict in TOO_STRONG, DEAD:
            if labels := [row.label for row in rows if row.card.verdict == verdict]:
                where = (
                    "in every variant"
                    if len(labels) == len(rows) > 1
                    else f"with {listed(labels, most=_MOST_NAMED)}"
                )
                yield f"{title} is {verdict} {where}."
        sound = [
            row for row in rows if not row.card.verdict and row.card.balance.value and not row.found.obstacle
        ]
        if sound and len(rows) > 1:
            best = max(sound, key=lambda row: row.card.balance.value or 0)
            worth = words.gain(best.found, best.found.judged(best.card.worth))
            yield f"{title} is best balanced with {best.label}, where it is worth {worth}."
            least = best.card.balance.low or 0
            if close := [
                row.label for row in sound if row is not best and (row.card.balance.high or 0) >= least
            ]:
                yield f"It may be as well balanced with {listed(close, 'or', _MOST_NAMED)}."
