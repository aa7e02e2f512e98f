"""The headings that named stages give to a game, such as "Round 2"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cardsim.language import tree as t


@dataclass(frozen=True)
class Heading:
    """A pass of a named stage has begun. It is told to every seat."""

    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.name.replace('_', ' ').capitalize()} {self.number}"


class Headings:
    """Numbers the passes of one game. Those of a stage start again with each pass of a named one round it."""

    def __init__(self, rules: t.Rules) -> None:
        self._numbers: Counter[str] = Counter()
        self._inner: dict[t.Node, set[str]] = {}  # by a stage's count: the names of the stages within it
        self._outer: dict[t.Node, list[str]] = {}  # by choice: those of the stages round it, outermost first
        for stage in t.walk(rules) if rules.tracked else ():
            for count in _counts(t.children(stage)):
                within = list(t.walk(stage))
                self._inner[count] = {one.name for one in _counts(within)} - {count.name}
                for choice in (one for one in within if isinstance(one, t.Choice)):
                    self._outer.setdefault(choice, []).append(count.name)

    def after(self, statement: t.Stmt) -> Heading | None:
        """The heading, if running this statement begins a pass."""
        if not (isinstance(statement, t.Track) and statement.is_pass):
            return None
        for name in self._inner[statement]:
            self._numbers[name] = 0
        self._numbers[statement.name] += 1
        return Heading(statement.name, self._numbers[statement.name])

    def at(self, choice: t.Choice | None) -> str:
        """Where a game that waits at this choice stands, as in "Round 2 · Trick 5"."""
        names = dict.fromkeys(self._outer.get(choice, ())) if choice else ()
        return " · ".join(str(Heading(name, self._numbers[name])) for name in names)


def _counts(nodes: Iterable[t.Node]) -> list[t.Track]:
    return [node for node in nodes if isinstance(node, t.Track) and node.is_pass]
