"""The report of coverage: the findings, the cards, and the rules with their counts."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.files import Report, headed
from cardsim.report.page import about, templates
from cardsim.studies.coverage import source
from cardsim.studies.coverage.study import Coverage, reopen


def _page(result: Coverage, folder: Path) -> str:
    template = templates("cardsim.studies.coverage").get_template("coverage.html")
    return template.render(
        about(result.game),
        outcomes=result.outcomes,
        files=REPORT.tables,
        coverage=result,
        listings=source.listings(result),
        bundle=result.game.rules.bundle,
        left_open=source.left_open(result),
        findings=[note for note in source.notes(result) if note.is_finding],
        holdings=[
            (when, source.HOLDINGS[when], source.telling(effects), source.no_effect(effects))
            for when, effects in result.holdings.items()
        ],
    )


REPORT = Report[Coverage](
    tables={
        "sites.csv": lambda result: headed(result.site_rows()),
        "cards.csv": lambda result: headed(result.card_rows()),
    },
    page=_page,
    reopen=reopen,
)
