"""How one game plays at the table: the distributions behind its measures, and how its games ended."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from cardsim.engine import Game
from cardsim.errors import Cause
from cardsim.language.tree import Rules
from cardsim.measures.definitions import table
from cardsim.measures.definitions.runaway import LEAD_SETTLED, PARTS, Runaways, searchers_at
from cardsim.measures.definitions.table import Rows, share_out
from cardsim.measures.distribution import Distribution
from cardsim.measures.ending_rules import EndingRule, endings_of
from cardsim.measures.estimate import Undefined
from cardsim.measures.footing import PLAYED_IN
from cardsim.measures.intervals import Value
from cardsim.measures.pace import MINUTE, SECOND, Pace
from cardsim.measures.sittings import LOST, OUTRIGHT, SHARED, SITTINGS, TIE_BREAK, Sittings, players_at
from cardsim.measures.sums import added
from cardsim.measures.turn_order import turn_order
from cardsim.records.rows import tracked_column
from cardsim.studies.measuring.results import Results

_FINELY = 10**6  # parts of a share


class Ending(NamedTuple):
    number: int
    rule: EndingRule
    games: int
    share: Value


class Example(NamedTuple):
    experiment: str
    row: Any  # of `Sittings`


@dataclass(frozen=True)
class AtTable:
    game: Game
    results: Results
    pace: Pace
    sittings: Sittings  # of all the runs

    @classmethod
    def of(cls, game: Game, results: Results, pace: Pace) -> AtTable | None:
        """None if the measures are undefined. `minutes` then says why."""
        if isinstance(results.estimate(table.MINUTES), str):
            return None
        played = PLAYED_IN[players_at(results.terms.footing)]
        return cls(game, results, pace, reduce(added, (results.sum_of(one, SITTINGS) for one in played)))

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def players(self) -> str:
        return players_at(self.results.terms.footing)

    @property
    def searchers(self) -> str:
        """The players whose estimates say who leads."""
        return searchers_at(self.results.terms.footing)

    @cached_property
    def finished(self) -> Rows:
        return self.sittings.finished

    @cached_property
    def stopped(self) -> dict[Cause, int]:
        """The games that did not end, which no distribution holds."""
        causes, counts = np.unique(self.sittings.rows["cause"], return_counts=True)
        return {
            Cause(cause): count
            for cause, count in zip(causes.tolist(), counts.tolist(), strict=True)
            if cause
        }

    @cached_property
    def runaways(self) -> dict[str, Runaways]:
        """By experiment, if the players said who led."""
        if isinstance(self.results.estimate(LEAD_SETTLED), str):
            return {}
        played = map(self.results.terms.played_as, PLAYED_IN[self.searchers])
        return {one: self.results.sum_of(one, Runaways.of) for one in played}

    @property
    def has_rounds(self) -> bool:
        """Whether they say anything that the turns do not."""
        return bool((self.finished["rounds"] != self.finished["turns"]).any())

    @property
    def tracked(self) -> list[str]:
        """The tracked numbers, less the stages whose passes are the rounds or the turns."""
        order = turn_order(self.rules)
        return [name for name in self.rules.tracked if name not in (order.round_name, order.turn_name)]

    @cached_property
    def distributions(self) -> dict[str, Distribution]:
        """By the name of the measure that is their mean, or else of the tracked number's column."""
        rows = self.finished
        found = {
            table.MINUTES.name: Distribution.of(rows["time"], MINUTE),
            table.ROUNDS.name: Distribution.of(rows["rounds"]),
            table.TURNS.name: Distribution.of(rows["turns"]),
        }
        if self.rules.seats > 1:
            found[table.LONGEST_WAIT.name] = Distribution.of(rows["wait"], SECOND)
            found[table.TIME_OUT.name] = Distribution.of(
                np.rint(share_out(rows) * _FINELY), _FINELY, is_share=True
            )
        if self.runaways:
            parts = reduce(added, self.runaways.values()).parts
            found[LEAD_SETTLED.name] = Distribution.of(
                parts.values.repeat(parts.counts), PARTS, is_share=True
            )
        for name, totals in zip(self.rules.tracked, rows["tracked"].T, strict=True):
            found[tracked_column(name)] = Distribution.of(totals)
        return found

    @cached_property
    def endings(self) -> list[Ending]:
        """The commonest first. One that nobody wrote is left out unless it happened."""
        with suppress(Undefined):
            rules = endings_of(self.rules).rules
            counts = np.bincount(self.sittings.heard.finished["ending"], minlength=len(rules)).tolist()
            found = [
                Ending(number, rule, games, self.results.value(table.ended_by(number)))
                for number, (rule, games) in enumerate(zip(rules, counts, strict=True))
                if games or rule.is_written
            ]
            return sorted((one for one in found if not one.share.reason), key=lambda one: -one.games)
        return []

    @cached_property
    def outcomes(self) -> dict[str, Value]:
        """The share of each kind of result that such a game can have."""
        terms = self.results.terms
        kinds = {"outright": OUTRIGHT, "tie_break": TIE_BREAK, "shared": SHARED}
        if terms.side_count == 1:
            kinds = {} if terms.winning_score is None else {"won": OUTRIGHT, "lost": LOST}
        return {name: self.results.value(table.with_result(kind)) for name, kind in kinds.items()}

    def example(self, values: Callable[[Rows], Rows], aim: float) -> Example:
        """The first game whose value is nearest to this."""
        found = []
        for experiment in map(self.results.terms.played_as, PLAYED_IN[self.players]):
            rows = self.results.sum_of(experiment, SITTINGS).finished
            gaps = np.abs(values(rows) - aim)
            found.append((gaps.min(), Example(experiment, rows[gaps.argmin()])))
        return min(found, key=lambda one: one[0])[1]

    def to_json(self) -> dict[str, Any]:
        def place(rule: EndingRule) -> dict[str, Any]:
            at = rule.position
            return {"line": at and at.line, **(self.rules.bundle.file_entry(at) if at else {})}

        return {
            "player": self.players,
            "lead_player": self.searchers if self.runaways else None,
            "pace": self.pace._asdict(),
            "games": len(self.sittings.rows),
            "unfinished": sum(count for cause, count in self.stopped.items() if cause.is_limit),
            "failed": sum(count for cause, count in self.stopped.items() if not cause.is_limit),
            "distributions": {name: one.to_json() for name, one in self.distributions.items()},
            "endings": [
                {"rule": one.rule.text, **place(one.rule), "games": one.games, "share": one.share.to_json()}
                for one in self.endings
            ],
            "results": {name: share.to_json() for name, share in self.outcomes.items()},
        }
