"""What every rule of thumb is."""

from __future__ import annotations

import copy
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from cardsim.engine import Option, Random, View
from cardsim.errors import UsageError
from cardsim.players.guard import indexes_of, place_of


class RuleOfThumb(ABC):
    """A simple habit, which proposes some of the legal options. Subclass this and define `propose`::

        class Small(cardsim.RuleOfThumb):
            thresholds = (3, 5, 7)

            def propose(self, view, rng):
                return [option for option in view.options if sum(option.values) <= self.threshold]

    Keep nothing on `self` between calls, and take any randomness from `rng`.
    """

    thresholds: Sequence[float] = ()  #: The thresholds that a search tries.
    threshold: float | None = None  #: The threshold in force, which is the first by default.

    @abstractmethod
    def propose(self, view: View, rng: Random) -> Iterable[Option | int]:
        """Some of `view.options`, or their indexes. With none, the next rule of a list is asked."""

    @property
    def name(self) -> str:
        """As it is written in a list's short name, less the threshold."""
        return f"{type(self).__module__}.{type(self).__name__}"

    def at(self, threshold: float | None) -> RuleOfThumb:
        """A copy with another threshold."""
        twin = copy.copy(self)
        object.__setattr__(twin, "threshold", threshold)  # a subclass may be a frozen dataclass
        return twin

    def __str__(self) -> str:
        return self.name if self.threshold is None else f"{self.name}@{self.threshold}"


def proposed(rule: RuleOfThumb, view: View, rng: Random) -> list[int]:
    """The indexes of the rule's options, in order and each once."""
    options = view.options
    view.options = list(options)  # the rule may sort it without misleading the next
    try:
        return sorted(_places(rule, view, rng, options))
    finally:
        view.options = options


def _places(rule: RuleOfThumb, view: View, rng: Random, options: Sequence[Option]) -> set[int]:
    found = set()
    answers: object = rule.propose(view, rng)
    if answers is not None and not isinstance(answers, Iterable):
        raise UsageError(f"the rule {rule} must give a list of options, not {reprlib.repr(answers)}")
    for answer in () if answers is None else answers:
        if (place := place_of(answer, view, options)) is None:
            raise UsageError(
                f"the rule {rule} proposed {reprlib.repr(answer)}, "
                f"not an option or {indexes_of(view, options)}"
            )
        found.add(place)
    return found
