"""Asking rules of thumb at each decision of recorded games."""

from __future__ import annotations

from collections.abc import Sequence
from traceback import walk_tb

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import deal_key
from cardsim.engine import Random, View
from cardsim.errors import CardsimError, UsageError
from cardsim.measures.habits import Proposals
from cardsim.players.guard import own_frames
from cardsim.players.habits.general import Graded
from cardsim.players.habits.rule import RuleOfThumb, proposed
from cardsim.runs.archive import Recalled

_MOST_THRESHOLDS = 16


class Reader:
    """Gathers, for one player, what each rule proposes at each of its thresholds."""

    def __init__(self, rules: Sequence[RuleOfThumb]) -> None:
        self.games: list[tuple[int, bool]] = []  # the deal of each, and whether it is unfinished
        self._rules = rules
        self._asked = [
            [rule, *(rule.at(other) for other in rule.thresholds if other != rule.threshold)]
            for rule in rules
        ]
        self._deals: list[int] = []
        self._options: list[int] = []
        # By rule, decision and threshold: how many options, whether one was the move, and the level.
        self._answers: list[list[list[tuple[int, bool, int]]]] = [[] for _ in rules]

    def __len__(self) -> int:
        return len(self._deals)

    def read(self, record: Recalled, decision: int, view: View) -> None:
        choice = record.moves[decision].choice
        # Not the seat's own stream, on which a Monte Carlo rule would repeat the very rollouts of the player.
        key = deal_key(~deal_key(record.seed, record.number) & (2**63 - 1), decision)
        self._deals.append(record.deal)
        self._options.append(len(view.options))
        for rule, asked, answers in zip(self._rules, self._asked, self._answers, strict=True):
            try:
                if isinstance(rule, Graded):
                    found: Sequence[tuple[list[int], int]] = [rule.grade(view)]
                else:
                    found = [(proposed(variant, view, Random(key)), 0) for variant in asked]
            except (Exception, SystemExit) as error:  # a user's rule can fail in any way
                frames = own_frames(walk_tb(error.__traceback__))
                if isinstance(error, UsageError) and not frames:
                    raise
                raise CardsimError(
                    f"the rule {rule} raised {type(error).__name__}: {error}, "
                    f"at decision {decision} of game {record.number}{frames}"
                ) from error
            answers.append([(len(options), choice in options, level) for options, level in found])

    def proposals(self) -> tuple[list[tuple[int, RuleOfThumb]], Proposals]:
        """A row for each rule as given, then for each other threshold; each with its rule's index."""
        rows = []
        for index, (rule, asked, answers) in enumerate(
            zip(self._rules, self._asked, self._answers, strict=True)
        ):
            counts, hits, levels = np.array(answers, np.int64).reshape(len(self), len(asked), 3).T
            if isinstance(rule, Graded):
                for place, threshold in enumerate([rule.threshold, *_thresholds(rule, levels[counts > 0])]):
                    met = True if threshold is None else rule.sign * levels[0] >= rule.sign * threshold
                    rows.append((place > 0, index, rule.at(threshold), counts[0] * met, hits[0] * met))
            else:
                rows += [(at > 0, index, each, counts[at], hits[at]) for at, each in enumerate(asked)]
        rows.sort(key=lambda row: row[0])
        return [(index, rule) for _, index, rule, _, _ in rows], Proposals(
            np.array(self._deals, np.int64),
            np.array(self._options, np.int64),
            np.array([row[3] for row in rows], np.int32),
            np.array([row[4] for row in rows], np.bool_),
        )


def _thresholds(rule: Graded, levels: NDArray[np.int64]) -> list[int]:
    """The levels met with, less the one that every decision passes; if many, some evenly spread."""
    found = np.unique(levels)[:: rule.sign][1:]
    spread = found[np.unique(np.linspace(0, len(found) - 1, min(len(found), _MOST_THRESHOLDS)).astype(int))]
    return [level for level in spread.tolist() if level != rule.threshold]
