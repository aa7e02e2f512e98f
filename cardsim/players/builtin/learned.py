"""The player that moves as its trained network says, without a search."""

from __future__ import annotations

from collections.abc import Hashable
from os import PathLike
from typing import ClassVar

from cardsim.analysis.habits import require_meaning
from cardsim.engine.turn import Policy, Turn
from cardsim.errors import UsageError
from cardsim.language.habits import parse_habit
from cardsim.language.tree import Rules
from cardsim.learning.policy import LearnedPolicy
from cardsim.learning.restraint import RestrainedPolicy, Restraint
from cardsim.players.built_in_player import whole_setting
from cardsim.players.trained.dice import with_own_dice
from cardsim.players.trained.player import Basis, TrainedPlayer
from cardsim.players.trained.trainer import MOST_DECISIONS, Trainer


class LearnedPlayer(TrainedPlayer):
    """`without` and `prefer` each take a rule of thumb, whose options it shuns or keeps to where it can.

    With `adapt`, it first trains for so many decisions more, under `without`, against its former self.
    """

    _name = "learned"
    level = 3
    about = "is a small neural network that learned the game by playing against itself. It does not search."
    budgets: ClassVar = {"decisions": 10_000}

    def __init__(
        self,
        from_: str | PathLike[str] | None = None,
        decisions: int | None = None,
        seed: int = 0,
        without: str | None = None,
        prefer: str | None = None,
        adapt: int = 0,
    ) -> None:
        super().__init__(from_, decisions, seed)
        self.adapt = whole_setting("adapt", adapt, 0, MOST_DECISIONS)
        if prefer is not None and (without is not None or adapt):
            raise UsageError("learned takes prefer=RULE by itself, with neither without nor adapt")
        rule = without if prefer is None else prefer
        self._habit, self._forbids = None if rule is None else parse_habit(str(rule)), prefer is None

    @property
    def settings(self) -> Hashable:
        return super().settings, self._habit, self._forbids, self.adapt

    def policy(self, turn: Turn) -> Policy:
        trained = self.trained_for(turn.rules)
        if not self._habit:
            return with_own_dice(LearnedPolicy(turn, trained), turn, self.seed)
        restraint = Restraint(turn, self._habit, forbids=self._forbids)
        return with_own_dice(RestrainedPolicy(turn, trained, restraint), turn, self.seed)

    def _check(self, rules: Rules) -> None:
        require_meaning(rules, self._habit or ())

    def _learn(self, rules: Rules, trainer: Trainer) -> Basis:
        free = self._train(rules, trainer)
        return trainer.restrained(free, rules, self._habit, self.adapt, self.seed) if self.adapt else free
