"""Improving a recipe against one rival, by trying small changes to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import Stream
from cardsim.language.habits import TESTS, Habit, Step
from cardsim.players import Player
from cardsim.studies.recipes.arena import WIN, Arena
from cardsim.studies.recipes.imitation import Recipe, Stock

HEATS = ((28, 1), (7, 4), (3, 16))  # the recipes in each heat of a race, and their games in units
RACE = sum(recipes * games for recipes, games in HEATS)
_RULE_COST, _STEP_COST = WIN // 200, WIN // 400  # what each must earn
_PATIENCE = 3  # it gives up when one part in so many of its races, in a row, finds no better recipe
_MOST_TESTS = 2


@dataclass
class Climber:
    arena: Arena
    stock: Stock
    stream: Stream
    longest: int
    unit: int  # games in the first heat
    advance: Callable[[], None]  # is called after each race

    def best(self, starts: Sequence[Recipe], rivals: Sequence[Player], races: int) -> Recipe:
        """The rivals take turns, race by race."""
        singles = [(habit,) for habit in self.stock.habits]
        field = list(dict.fromkeys([*starts, *singles]))[: HEATS[0][0]]
        recipe, idle = self._race(field, rivals[0], has_holder=False), 0
        for race in range(1, races):
            if _PATIENCE * idle < races:
                changed = dict.fromkeys(self._changed(recipe) for _ in range(4 * HEATS[0][0]))
                field = list(dict.fromkeys([recipe, *filter(None, changed)]))[: HEATS[0][0]]
                winner = self._race(field, rivals[race % len(rivals)], has_holder=True)
                recipe, idle = winner, (idle + 1) * (winner == recipe)
            else:
                self.advance()
        return self._pruned(recipe, rivals[-1])

    def _race(self, field: list[Recipe], rival: Player, *, has_holder: bool) -> Recipe:
        """A holder comes first, runs in every heat, and stays unless it is beaten on fresh deals."""
        totals = np.zeros(len(field), np.int64)
        for most, units in HEATS:
            order = np.argsort(-totals, kind="stable").tolist()
            kept = list(dict.fromkeys([0] * has_holder + order))[:most]
            field, marks = [field[at] for at in kept], self._net([field[at] for at in kept], rival, units)
            totals = totals[kept] + marks.sum(axis=1)
        self.advance()
        best = int(totals.argmax())
        gaps = marks[best] - marks[0]
        return field[best] if not has_holder or gaps.sum() > isqrt(int(np.square(gaps).sum())) else field[0]

    def _pruned(self, recipe: Recipe, rival: Player) -> Recipe:
        """Less the rules and tests that do not earn their keep."""
        while True:
            shorter = [_with(recipe, at) for at in range(len(recipe)) if len(recipe) > 1]
            shorter += [_with(recipe, at, habit[:-1]) for at, habit in enumerate(recipe) if habit[1:]]
            totals = self._net([recipe, *shorter], rival, HEATS[1][1]).sum(axis=1)
            if not (best := int(totals.argmax())):
                return recipe
            if self._net([recipe, shorter[best - 1]], rival, HEATS[2][1]).sum(axis=1).argmax() == 0:
                return recipe
            recipe = shorter[best - 1]

    def _net(self, recipes: Sequence[Recipe], rival: Player, units: int) -> NDArray[np.int64]:
        costs = [sum(_RULE_COST + _STEP_COST * len(habit[1:]) for habit in one) for one in recipes]
        return self.arena.marks(recipes, rival, units * self.unit) - np.array(costs, np.int64)[:, None]

    def _changed(self, recipe: Recipe) -> Recipe:
        """With a rule added, replaced, moved or dropped, or with other tests on one. It may be empty."""
        draw, at = self.stream.draw, self.stream.draw(len(recipe))
        way = draw(12)
        if way < 4:
            if len(recipe) == self.longest or way == 0:
                recipe = _with(recipe, at)
            # The least of three draws favours what the experts do.
            habit = self.stock.habits[min(draw(len(self.stock.habits)) for _ in range(3))]
            return _inserted(recipe, draw(len(recipe) + 1), habit)
        if way < 6:
            return _inserted(_with(recipe, at), draw(len(recipe)), recipe[at])
        if way < 10:
            return _with(recipe, at) if way == 6 else _with(recipe, at, self._retested(recipe[at]))
        # The first copies of a card are often more urgent than the rest, and either step alone may lose.
        habit = recipe[at] if way == 10 else self.stock.habits[draw(len(self.stock.habits))]
        subject = "owned", habit[0].subject
        if not (caps := [one for one in self.stock.tests if one[:2] == subject and one.low is None]):
            return ()
        others = _with(recipe, at) if way == 10 or len(recipe) == self.longest else recipe
        return _inserted(others, draw(at + 1), (habit[0], caps[draw(len(caps))]))

    def _retested(self, habit: Habit) -> Habit:
        """With a bound moved, a test dropped, or a new test, which is often on the habit's own card."""
        draw, tests = self.stream.draw, self.stock.tests
        picks = tuple(step for step in habit if step.word not in TESTS)
        own: list[Step] = list(habit[len(picks) :])
        if own and draw(3):
            old = own.pop(draw(len(own)))
            tests = [
                one for one in tests if one[:2] == old[:2] and (one.low is None) == (old.low is None)
            ] * draw(3)
        elif draw(2):
            tests = [one for one in tests if one.subject == habit[0].subject] or tests
        if tests:
            new = tests[draw(len(tests))]
            own = [*(one for one in own if one[:2] != new[:2]), new][-_MOST_TESTS:]
        return (*picks, *own)


def _with(recipe: Recipe, at: int, *habits: Habit) -> Recipe:
    return (*recipe[:at], *habits, *recipe[at + 1 :])


def _inserted(recipe: Recipe, at: int, habit: Habit) -> Recipe:
    return tuple(dict.fromkeys((*recipe[:at], habit, *recipe[at:])))
