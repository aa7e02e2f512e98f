"""The findings on a game's strategies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from cardsim.analysis.options import statements_of
from cardsim.engine import Game
from cardsim.engine.worth import side_name
from cardsim.errors import Position
from cardsim.report.finding import FLAW, REMARK, Finding, Watch
from cardsim.report.grading import graded
from cardsim.studies.recipes import words
from cardsim.studies.recipes.result import AS_GOOD, BEATEN, BETTER, NEARLY, Entrant, Matchups

SECTION, TOPIC = "recipes", "recipe"
_SEVERITIES = {BETTER: graded(FLAW, 0.7), AS_GOOD: graded(FLAW, 0.6), NEARLY: graded(REMARK, 0.8)}
_MOST_LINES = 4


def strategy_findings(game: Game, found: Matchups) -> Iterator[Finding]:
    if best := found.best_recipe:
        verdict, watch = found.verdict if found.experts.is_sound else None, None
        if example := found.example:
            what = f"{best.name} play in {side_name(game, [example.seat])}"
            watch = Watch(
                what, recall=partial(example.recall, game, f"{game.name}/{best.name} among experts")
            )
        yield Finding(
            words.claim(found),
            " ".join(words.evidence(found)),
            SECTION,
            verdict in (*_SEVERITIES, BEATEN),
            _SEVERITIES.get(verdict or "", graded(REMARK, 0.3)),
            TOPIC,
            lines=_lines(game, best),
            watch=watch,
        )
    if found.cycle:
        evidence = f"Each win is clear, with all the matchups allowed for: {words.circle(found)}."
        yield Finding(
            "The strategies beat each other in a circle",
            evidence,
            SECTION,
            True,
            graded(REMARK, 0.7),
            "circle",
        )


def _lines(game: Game, recipe: Entrant) -> list[Position]:
    """Where it is stated; or else the options that it names, or the first ones."""
    if stated := game.rules.strategies.get(recipe.name):
        return [stated.position]
    named = set(re.findall(r"(?<=:)\w+", recipe.player))
    statements = statements_of(game.rules)
    chosen = [one for one in statements if named & {*one.names}] or statements
    return list(dict.fromkeys(one.node.position._replace(also=()) for one in chosen))[:_MOST_LINES]
