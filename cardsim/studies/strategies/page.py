"""The report on a game's strategies."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.files import Report, headed
from cardsim.studies.answer_page import answer_page
from cardsim.studies.recipes import words
from cardsim.studies.recipes.findings import SECTION, strategy_findings
from cardsim.studies.recipes.rows import rows_of
from cardsim.studies.strategies.study import Strategies, reopen


def _page(result: Strategies, folder: Path) -> str:
    return answer_page(
        result.game,
        "is there a dominant strategy?",
        verdict=words.verdict(result.found),
        findings=strategy_findings(result.game, result.found),
        section=(SECTION, "The matchups", result.found),
        facts={"Seed": result.seed, "Training": f"{result.found.experts.training:,}"},
        outcomes=result.outcomes,
        files=REPORT.tables,
    )


REPORT = Report[Strategies](
    tables={"matchups.csv": lambda result: headed(rows_of(result.found))}, page=_page, reopen=reopen
)
