"""Games in which one seat learns to do without some options, among players that stay as they are.

The methods are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from typing import NamedTuple

from cardsim.core.world import Status, choice_number
from cardsim.language.habits import Habit
from cardsim.learning.episode import Episode
from cardsim.learning.policy import Judge, drawn
from cardsim.learning.restraint import Restraint
from cardsim.learning.rewards import Rewards
from cardsim.learning.selfplay import SelfPlay, Table
from cardsim.learning.trained import Trained


class Adaptation(NamedTuple):
    field: Trained
    without: Habit | None  # None shows what the further training is worth by itself


class Adapting(SelfPlay):
    _field: Judge
    _restraint: Restraint

    def __init__(
        self,
        table: Table,
        judge: Judge,
        episode: Episode,
        rewards: Rewards,
        tallies: memoryview[float],
        field: Judge,
        restraint: Restraint,
    ) -> None:
        super().__init__(table, judge, episode, rewards, tallies)
        self._field, self._restraint = field, restraint

    def _play_one(self, game: int, tally: memoryview[float]) -> None:
        table, world, episode, restraint = self._table, self._table.world, self._episode, self._restraint
        status, network, learner = table.start(game), self._judge.network, game % len(world.scores)
        episode.begin()
        while status == Status.DECIDING:
            groups, is_kept = network.features.groups, episode.has_room and world.seat == learner
            if world.seat == learner:
                restraint.impose()
                self._judge.consider(True)
                restraint.lift()
                place = drawn(network.chances[: restraint.count], table.stream)
                choice, is_kept = restraint.allowed[place], is_kept and restraint.count > 1
                if is_kept:
                    episode.keep(learner, choice_number(world), restraint.count, place)
            else:
                self._field.consider(True)
                choice = drawn(self._field.network.chances[: world.option_count], table.stream)
            if not is_kept:
                network.features.keep_only(groups)
            status = table.take(choice)
        self._learn(status, tally)
