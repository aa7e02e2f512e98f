"""What the measures say of a game, in plain words. Nothing is claimed that chance could explain."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from cardsim.report.finding import Finding
from cardsim.studies.card_worth.findings import card_findings
from cardsim.studies.compare.course_findings import course_findings
from cardsim.studies.compare.fault_findings import fault_findings
from cardsim.studies.compare.seat_findings import seat_findings
from cardsim.studies.compare.skill_findings import skill_findings
from cardsim.studies.compare.table_findings import table_findings
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.recipes.findings import strategy_findings

SOURCES: tuple[Callable[[MeasuredGame], Iterable[Finding]], ...] = (
    fault_findings,
    seat_findings,
    skill_findings,
    course_findings,
    table_findings,
    lambda game: card_findings(game.game, game.answers.cards) if game.answers.cards else (),
    lambda game: strategy_findings(game.game, game.answers.strategies) if game.answers.strategies else (),
)


def findings(game: MeasuredGame) -> list[Finding]:
    """Worst first. Among equals, they keep the order of their sources."""
    found = (finding for source in SOURCES for finding in source(game))
    return sorted(found, key=lambda finding: -finding.severity)
