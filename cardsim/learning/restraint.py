"""Networks that may not take some options. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from cardsim.encoding.proposer import Proposer
from cardsim.engine.turn import Turn
from cardsim.jit.typed import buffer
from cardsim.language.habits import Habit
from cardsim.learning.policy import LearnedPolicy, drawn
from cardsim.learning.trained import Trained


class Restraint:
    """It rules out the options that a habit proposes, or else all the others. It never leaves none."""

    allowed: memoryview
    count: int
    _proposer: Proposer
    _forbids: bool
    _is_left_out: memoryview

    def __init__(self, turn: Turn, habit: Habit | None, *, forbids: bool) -> None:
        self._proposer = Proposer(turn.rules, [habit] if habit else [], turn.offers, turn.most_options)
        self.allowed, self.count = buffer(turn.most_options), 0
        self._forbids, self._is_left_out = forbids, turn.encoder.is_left_out

    def impose(self) -> None:
        """Until `lift`, the encoder passes over the options that are ruled out."""
        proposer = self._proposer
        proposed, options = proposer.answer(), proposer.offers.options
        if 0 < proposed < options:
            for option in range(options):
                self._is_left_out[option] = not self._forbids
            for option in proposer.listed[:proposed]:
                self._is_left_out[option] = self._forbids
        self.count = 0
        for option in range(options):
            self.allowed[self.count] = option
            self.count += self.allows(option)

    def allows(self, option: int) -> bool:
        return self._is_left_out[option] == 0

    def lift(self) -> None:
        for option in range(self._proposer.offers.options):
            self._is_left_out[option] = 0


class RestrainedPolicy(LearnedPolicy):
    """It first draws as a free player would, so the two play alike until the restraint makes a difference."""

    _restraint: Restraint

    def __init__(self, turn: Turn, trained: Trained, restraint: Restraint) -> None:
        super().__init__(turn, trained)
        self._restraint = restraint

    def choose(self) -> int:
        turn, restraint = self._turn, self._restraint
        if turn.options == 1:
            return 0
        self.weigh()
        choice = drawn(self.chances[: turn.options], turn.stream)
        restraint.impose()
        if not restraint.allows(choice):
            self.weigh()
            choice = restraint.allowed[drawn(self.chances[: restraint.count], turn.stream)]
        restraint.lift()
        return choice
