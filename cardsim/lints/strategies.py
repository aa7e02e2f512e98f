"""Strategies that name what their game lacks."""

from __future__ import annotations

from cardsim.analysis.habits import meaning_of
from cardsim.errors import UsageError
from cardsim.language.findings import Findings
from cardsim.language.tree import Rules


def check_strategies(rules: Rules, findings: Findings) -> None:
    for strategy in rules.strategies.values():
        for habit, position in zip(strategy.habits, strategy.positions, strict=True):
            try:
                for step in habit:
                    meaning_of(rules, step)
            except UsageError as error:
                findings.error(position, str(error))
