"""Strategies that name what their game lacks."""

from __future__ import annotations

from cardsim.analysis.habits import lack_of_cards
from cardsim.errors import UsageError
from cardsim.language.findings import Findings
from cardsim.language.tree import Rules


def check_strategies(rules: Rules, findings: Findings) -> None:
    for strategy in rules.strategies.values():
        for habit, position in zip(strategy.habits, strategy.positions, strict=True):
            try:
                for step in habit:
                    if lack := lack_of_cards(rules, step):
                        findings.warn(position, lack)
            except UsageError as error:
                findings.error(position, str(error))
