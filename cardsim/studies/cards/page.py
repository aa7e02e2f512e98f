"""The report on a game's cards."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.files import Report, headed
from cardsim.studies.answer_page import answer_page
from cardsim.studies.card_worth import words
from cardsim.studies.card_worth.findings import SECTION, card_findings
from cardsim.studies.card_worth.rows import rows_of
from cardsim.studies.cards.study import Cards, reopen


def _page(result: Cards, folder: Path) -> str:
    return answer_page(
        result.game,
        "which cards are too strong, and which are dead?",
        verdict=words.verdict(result.found),
        findings=card_findings(result.game, result.found),
        section=(SECTION, "Card by card", result.found),
        facts={"Seed": result.seed, "Training": f"{result.found.experts.training:,}"},
        outcomes=result.outcomes,
        files=REPORT.tables,
    )


REPORT = Report[Cards](
    tables={"cards.csv": lambda result: headed(rows_of(result.found))}, page=_page, reopen=reopen
)
