"""Where a search for recipes begins: the lists that best describe the experts, as `habits` finds them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game
from cardsim.language.habits import TESTS, Habit, Step
from cardsim.measures.habits import Proposals
from cardsim.players.habits.candidates import gauges, general_rules, particular_habits
from cardsim.players.habits.compiled import Compiled
from cardsim.runs.archive import Recalled
from cardsim.studies.habits.reading import Reader, spread_levels

Recipe = tuple[Habit, ...]

_BOUNDS = 6  # on each side of a gauge
_TESTS_EACH, _MOST_TESTED, _MOST_PLAIN = 3, 150, 250
_BEAM = 6
_CREDIT = 2520  # it splits evenly among up to ten options


class Stock(NamedTuple):
    """What recipes are made of."""

    seeds: list[Recipe]
    habits: list[Habit]  # those that the experts follow most come first
    tests: list[Step]


def stock_from(game: Game, games: Iterable[Recalled], decisions: int, longest: int) -> Stock:
    """From about so many decisions of these games."""
    general = [rule for rule in general_rules(game) if isinstance(rule, Compiled)]
    steps = gauges(game.rules)
    reader = Reader([*map(Compiled, particular_habits(game.rules)), *general], steps)
    for record in games:
        for decision, (state, move) in enumerate(record.walk()):
            if move.options > 1 and len(reader) < decisions:
                reader.read(record, decision, state.view(move.seat))
        if len(reader) >= decisions:
            break
    if not len(reader):
        return Stock([], [], [])
    rows, proposals = reader.proposals()
    kept = _distinct(proposals)
    habits = [rule.habit for _, rule in map(rows.__getitem__, kept) if isinstance(rule, Compiled)]
    proposed, hits = proposals.proposed[kept], proposals.hits[kept]

    tests, passes = [], []
    for step, levels in zip(steps, reader.readings(), strict=True):
        for low in spread_levels(levels, 1, _BOUNDS):
            tests.append(step._replace(low=low))
            passes.append(levels >= low)
        for high in spread_levels(levels, -1, _BOUNDS):
            tests.append(step._replace(high=high))
            passes.append(levels <= high)
    met = np.array(passes, bool).reshape(len(tests), len(reader))
    # A test is worth having if it keeps a habit silent where the experts do otherwise.
    agreement = np.where(proposed > 0, 2.0 * hits - 1, 0)
    gains = agreement @ met.T.astype(float) - np.maximum(agreement.sum(axis=1, keepdims=True), 0)
    pairs = [
        (row, test)
        for row in range(len(kept))
        for test in np.argsort(-gains[row], kind="stable")[:_TESTS_EACH]
    ]
    pairs = sorted((pair for pair in pairs if gains[pair] > 0), key=lambda pair: -gains[pair])[:_MOST_TESTED]
    habits += [(*habits[row], tests[test]) for row, test in pairs]
    proposals = Proposals(
        proposals.deals,
        proposals.options,
        np.vstack([proposed, *(proposed[row] * met[test] for row, test in pairs)]),
        np.vstack([hits, *(hits[row] & met[test] for row, test in pairs)]),
    )
    # A rule such as "the dearest card" describes much at once, and so crowds out the cards' own rules.
    named = [row for row, habit in enumerate(habits) if _is_named(habit)]
    seeds = [
        tuple(habits[rows[at]] for at in rules)
        for rows in (named, list(range(len(habits))))
        for rules in proposals.of_rules(rows).best_lists(longest, _BEAM)[1:]
    ]
    return Stock(seeds, [habits[row] for row in np.argsort(-_following(proposals), kind="stable")], tests)


def _following(proposals: Proposals) -> NDArray[np.int64]:
    """By rule. Each decision's credit is shared out among the options that it proposed."""
    credit: NDArray[np.int64] = (proposals.hits * (_CREDIT // np.maximum(proposals.proposed, 1))).sum(axis=1)
    return credit


def _distinct(proposals: Proposals) -> list[int]:
    """The rows that ever narrow the options, less those that did the same as an earlier one."""
    first: dict[bytes, int] = {}
    for row, (proposed, hits) in enumerate(zip(proposals.proposed, proposals.hits, strict=True)):
        if ((proposed > 0) & (proposed < proposals.options)).any():
            first.setdefault(proposed.tobytes() + hits.tobytes(), row)
    telling = _following(proposals)
    return sorted(sorted(first.values(), key=lambda row: -telling[row])[:_MOST_PLAIN])


def _is_named(habit: Habit) -> bool:
    """Whether it speaks only of an option's label and of a card, as the rule book does."""
    return habit[0].word.isupper() and all(step.word in TESTS for step in habit[1:])
