"""Asking rules of thumb at each decision of recorded games."""

from __future__ import annotations

from collections.abc import Sequence
from traceback import walk_tb

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import deal_key
from cardsim.engine import Random, View
from cardsim.errors import CardsimError, UsageError
from cardsim.language.habits import AT_MOST, Step
from cardsim.measures.habits import Proposals
from cardsim.players.guard import own_frames
from cardsim.players.habits.compiled import Compiled, Panel
from cardsim.players.habits.general import ByNumber
from cardsim.players.habits.rule import RuleOfThumb, proposed
from cardsim.runs.archive import Recalled

_MOST_THRESHOLDS = 16


class Reader:
    """Gathers, for one player, what each rule proposes at each of its thresholds, and what gauges read."""

    def __init__(self, rules: Sequence[RuleOfThumb], gauges: Sequence[Step] = ()) -> None:
        self.games: list[tuple[int, bool]] = []  # the deal of each, and whether it is unfinished
        self._rules = rules
        self._asked = [
            [rule, *(rule.at(other) for other in rule.thresholds if other != rule.threshold)]
            for rule in rules
        ]
        self._compiled = [at for at, rule in enumerate(rules) if isinstance(rule, Compiled)]
        habits = [rule.at_any_level for rule in rules if isinstance(rule, Compiled)]
        self._panel = Panel([*habits, *((gauge,) for gauge in gauges)])
        self._deals: list[int] = []
        self._options: list[int] = []
        # Each answer is how many options were proposed, whether one was the move, and the level.
        self._heard: list[NDArray[np.int64]] = []  # by decision, of the whole panel
        self._answers: dict[int, list[list[tuple[int, bool, int]]]] = {
            at: [] for at, rule in enumerate(rules) if not isinstance(rule, Compiled)
        }  # by rule, decision and threshold

    def __len__(self) -> int:
        return len(self._deals)

    def read(self, record: Recalled, decision: int, view: View) -> None:
        choice = record.moves[decision].choice
        # Not the seat's own stream, on which a Monte Carlo rule would repeat the very rollouts of the player.
        key = deal_key(~deal_key(record.seed, record.number) & (2**63 - 1), decision)
        self._deals.append(record.deal)
        self._options.append(len(view.options))
        options, levels = self._panel.ask(view)
        self._heard.append(np.stack([options.sum(axis=1), options[:, choice], levels]))
        for at, answers in self._answers.items():
            rule = self._rules[at]
            try:
                if isinstance(rule, ByNumber):
                    found: Sequence[tuple[list[int], int]] = [rule.grade(view)]
                else:
                    found = [(proposed(variant, view, Random(key)), 0) for variant in self._asked[at]]
            except (Exception, SystemExit) as error:  # a user's rule can fail in any way
                frames = own_frames(walk_tb(error.__traceback__))
                if isinstance(error, UsageError) and not frames:
                    raise
                raise CardsimError(
                    f"the rule {rule} raised {type(error).__name__}: {error}, "
                    f"at decision {decision} of game {record.number}{frames}"
                ) from error
            answers.append([(len(options), choice in options, level) for options, level in found])

    def readings(self) -> NDArray[np.int64]:
        """Gauges by decisions."""
        return np.array(self._heard)[:, 2, len(self._compiled) :].T

    def proposals(self, leading: int | None = None) -> tuple[list[tuple[int, RuleOfThumb]], Proposals]:
        """A row for each rule as given, then for each other threshold; each with its rule's index.

        All the rows of the `leading` rules come before the others, so that they win ties.
        """
        heard = dict(zip(self._compiled, np.array(self._heard).transpose(2, 1, 0), strict=False))
        rows = []
        for index, (rule, asked) in enumerate(zip(self._rules, self._asked, strict=True)):
            answers = heard[index][:, None] if index in heard else np.array(self._answers[index], np.int64).T
            counts, hits, levels = answers
            is_late = leading is not None and index >= leading
            if sign := _sign(rule):
                for place, threshold in enumerate([rule.threshold, *_thresholds(rule, levels[counts > 0])]):
                    met = True if threshold is None else sign * levels[0] >= sign * threshold
                    rows.append(
                        ((is_late, place > 0), index, rule.at(threshold), counts[0] * met, hits[0] * met)
                    )
            else:
                rows += [
                    ((is_late, at > 0), index, one, counts[at], hits[at]) for at, one in enumerate(asked)
                ]
        rows.sort(key=lambda row: row[0])
        return [(index, rule) for _, index, rule, _, _ in rows], Proposals(
            np.array(self._deals, np.int64),
            np.array(self._options, np.int64),
            np.array([row[3] for row in rows], np.int32),
            np.array([row[4] for row in rows], np.bool_),
        )


def spread_levels(levels: NDArray[np.int64], sign: int, most: int) -> list[int]:
    """The levels met with, less the one that every decision passes; if many, some evenly spread."""
    found = np.unique(levels)[::sign][1:]
    return list(found[np.unique(np.linspace(0, len(found) - 1, min(len(found), most)).astype(int))].tolist())


def _sign(rule: RuleOfThumb) -> int:
    """1 if its level must be at least its threshold, -1 if at most, and 0 if it has no level."""
    if isinstance(rule, Compiled) and rule.is_graded:
        return -1 if rule.habit[-1].word in AT_MOST else 1
    return rule.sign if isinstance(rule, ByNumber) else 0


def _thresholds(rule: RuleOfThumb, levels: NDArray[np.int64]) -> list[int]:
    return [one for one in spread_levels(levels, _sign(rule), _MOST_THRESHOLDS) if one != rule.threshold]
