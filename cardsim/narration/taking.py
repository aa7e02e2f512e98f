"""Following options as they run. A secret pick runs after its decision, and an option can stop halfway."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from cardsim.analysis import analyse
from cardsim.analysis.writing import points_of
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.interpreter import events as e
from cardsim.interpreter.actions import Interpreter
from cardsim.language import tree as t


@dataclass
class Taken:
    """An option that has begun to run."""

    seat: int
    choice: t.Choice
    statement: t.Stmt
    pause: t.Pause | None = None  # where it stopped, for a decision or an `end`
    state: GameState | None = None  # there
    members: list[tuple[t.Type, Any]] = field(default_factory=list)  # one for each `any` on the way

    @property
    def is_open(self) -> bool:
        """Whether everyone learns which option it was, and what it picked but for hidden cards."""
        return self.pause is not None and self.pause.purpose == "decision"

    def picks(self, rules: t.Rules, seat: int | None) -> list[str]:
        """What the seat learns that it picked."""
        if not (self.is_open and self.state):
            return []
        told = (visible(rules, self.state, kind, member, seat) for kind, member in self.members)
        return list(filter(None, told))


class Taking:
    """A listener. `now` is the option that is running, if one is."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.now: Taken | None = None
        self._interpreter, self._choices = interpreter, _choices_of(interpreter.rules)
        self._fork: t.Fork | None = None  # whose variable is about to be bound

    def hear(self, event: e.Event) -> None:
        match event:
            case e.Began(statement) if self.now or statement in self._choices:
                state, variables = self._interpreter.state, self._interpreter.variables
                self.now = self.now or Taken(state.seat, self._choices[statement], statement)
                if self._fork:
                    self.now.members.append((self._fork.binding.type, variables[self._fork.binding]))
                    self._fork = None
                if isinstance(statement, t.Pause):
                    self.now.pause, self.now.state = statement, state.copy()
            case e.Tested(t.Fork() as fork, True):
                self._fork = fork
            case e.Finished():
                self.now = self._fork = None


def visible(rules: t.Rules, state: GameState, kind: t.Type, value: Any, seat: int | None) -> str:
    """A value in words, less the cards that lie where the seat cannot see them."""
    words = Naming(rules)
    if kind in (t.Type.CARD, t.Type.CARDS):
        cards = value if kind is t.Type.CARDS else () if value is None else (value,)
        return " ".join(map(words.card, in_sight(rules, state, cards, seat)))
    if kind in t.MEMBER_TYPE and kind is not t.Type.PILE:
        return " ".join(words.value(t.MEMBER_TYPE[kind], member) for member in value)
    return words.value(kind, value)


def in_sight(rules: t.Rules, state: GameState, cards: tuple[int, ...], seat: int | None) -> list[int]:
    """By number, as their order could tell how they lay unseen."""
    piles = analyse(rules).piles
    return sorted(c for c in cards if seat is None or piles.is_seen(state.home(c, piles.real_count), seat))


def awaited(rules: t.Rules, pause: t.Pause) -> t.Block:
    """The block that runs after a pause."""
    return _blocks_of(rules)[pause.point]


def asked(block: t.Block) -> t.Expr | None:
    """The player, if the block is an `ask`."""
    return block.player if isinstance(block, t.Aside) and isinstance(block.blocks[0], t.Choice) else None


@t.once_per_game
def _choices_of(rules: t.Rules) -> dict[t.Stmt, t.Choice]:
    return {one: choice for choice in analyse(rules).places.every(t.Choice) for one in choice.statements}


@t.once_per_game
def _blocks_of(rules: t.Rules) -> dict[int, t.Block]:
    """Such a block follows the release of the point, and perhaps of other slots."""
    return {
        points_of(rest)[0]: next(block for block in rest.blocks if not isinstance(block, t.Release))
        for rest in analyse(rules).places.every(t.When)
        if isinstance(rest.blocks[0], t.Release)
    }
