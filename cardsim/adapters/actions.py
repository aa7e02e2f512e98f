"""A fixed numbering of everything that a game's choices can offer.

Most options are one action: a statement with the member taken at each `any`. Where those are too many to
number, as are the subsets of a hand, an option is spelt in several: the statement, then each member, a group
card by card and a large number digit by digit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.core.keys import OptionKey
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.errors import UsageError
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.control import current_choice
from cardsim.interpreter.options import carry_out
from cardsim.jit.typed import WORD
from cardsim.language import tree as t

MOST_ACTIONS = 20_000
_MOST_WHOLE = 3_000  # options of one statement that each get a number: two cards of a pack still do
_MOST_PATHS = 64
_DIGITS = 10

Spelling = tuple[int, ...]  # the actions that make one option
_Path = tuple[t.Fork, ...]


class Actions:
    def __init__(self, rules: t.Rules) -> None:
        self._rules, self._facts, self._words = rules, analyse(rules), Naming(rules)
        self.names: list[str] = []
        self.parts: list[int] = []  # the actions that can be only a part of an option
        self.longest = 1  # no option takes more actions than this
        self._uses: Counter[str] = Counter()
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._paths: dict[t.Stmt, list[_Path] | None] = {}
        self._spelt: set[t.Stmt] = set()
        for choice in self._facts.places.every(t.Choice):
            for statement in choice.statements:
                self._number(statement)

    def spellings(
        self, state: GameState, chance: int, keys: Sequence[OptionKey]
    ) -> dict[Spelling, OptionKey]:
        """Each option of a decision by its actions. None is the beginning of another."""
        choice = current_choice(self._rules, state)
        found = {}
        for key in keys:
            statement = choice.statements[key[0]]
            picks = self._picks(state, chance, choice, key)
            if statement in self._spelt:
                parts = [part for fork, member in picks for part in self._parts(fork, member)]
                spelling = [(statement, "begin"), *parts, (statement, "end")]
            else:
                spelling = [(statement, *picks)]
            found[tuple(self._numbers[part] for part in spelling)] = key
        return found

    def _number(self, statement: t.Stmt) -> None:
        where = f"line {self._rules.bundle.spot(statement.position)}"
        labels = dict.fromkeys(filter(None, map(self._rules.labels.get, t.walk(statement))))  # type: ignore[arg-type]
        where += f" {'/'.join(labels)}" * bool(labels)
        ways = self._ways(statement)
        paths = self._paths[statement] = (
            None if ways is None else list(dict.fromkeys(p for p, acts in ways if acts))
        )
        if paths is not None and sum(prod(map(self._breadth, path)) for path in paths) <= _MOST_WHOLE:
            for path in paths:
                for members in product(*map(self._members, path)):
                    picks = tuple(zip(path, members, strict=True))
                    words = ", ".join(self._name(fork, member) for fork, member in picks)
                    self._add((statement, *picks), f"{where}: {words}" if words else where, statement)
            return
        self._spelt.add(statement)
        first = len(self.names)
        self._add((statement, "begin"), f"{where}: begin", statement)
        self._add((statement, "end"), f"{where}: end", statement)
        for fork in t.walk(statement):
            if isinstance(fork, t.Fork):
                for part, words in self._alphabet(fork):
                    self._add((fork, part), f"{where}: '{fork.binding.name} {words}", statement)
        self.parts += range(first, len(self.names))
        rounds = self._rules.limits.picks if paths is None else 1  # a loop meets its forks again
        self.longest = max(self.longest, rounds * (len(self.names) - first))

    def _add(self, meaning: tuple[Any, ...], name: str, statement: t.Stmt) -> None:
        if len(self.names) == MOST_ACTIONS:
            raise UsageError(
                f"{self._rules.name} is too wide for a fixed action space: with the choice at "
                f"{self._rules.bundle.line_of(statement.position)} it needs more than "
                f"{MOST_ACTIONS:,} actions"
            )
        self._numbers[meaning] = len(self.names)
        self._uses[name] += 1  # copies of a card, or two ways through a statement, read alike
        self.names.append(name if self._uses[name] == 1 else f"{name} ({self._uses[name]})")

    def _ways(self, node: t.Stmt) -> list[tuple[_Path, bool]] | None:
        """Each series of forks that a path can meet, and whether it may act. None if they are too many."""
        if node not in self._facts.forks.forking:
            return [((), True)]
        if isinstance(node, t.ForEach | t.Repeat | t.While):
            return None
        if isinstance(node, t.Do) and node.is_exclusive:
            branches = [self._ways(branch) for branch in node.body]
            either = list(dict.fromkeys(way for branch in branches for way in branch or ()))
            return None if None in branches or len(either) > _MOST_PATHS else either
        if not isinstance(node, t.Do | t.Guard | t.Let | t.Fork):
            raise t.UnknownNode(node, "what the flow is")
        ways: list[tuple[_Path, bool]] = [((node,) if isinstance(node, t.Fork) else (), False)]
        for child in t.children(node):
            if isinstance(child, t.Stmt):
                if (more := self._ways(child)) is None or len(ways) * len(more) > _MOST_PATHS:
                    return None
                ways = list(
                    dict.fromkeys((a + b, acts or also) for (a, acts), (b, also) in product(ways, more))
                )
        return [((), False), *ways] if isinstance(node, t.Guard | t.Fork) else ways

    def _kind(self, fork: t.Fork) -> Key:
        return self._facts.forks.keys[fork.binding]

    def _members(self, fork: t.Fork) -> Sequence[int]:
        """Every key that a member can have, or for a group every card."""
        facts, collection = self._facts, fork.collection
        if self._kind(fork) is Key.POSITION:
            return range(facts.bounds.size(collection))
        match fork.binding.type:
            case t.Type.INT:
                low, high = facts.bounds.span(collection)
                return range(low, high + 1)
            case t.Type.STR:
                return sorted(facts.places.name_numbers[name] for name in facts.places.names(collection))
            case t.Type.PLAYER:
                return range(self._rules.seats)
            case t.Type.TEAM:
                return range(len(self._rules.teams))
            case t.Type.PILE:
                return sorted(
                    pile for place in facts.places.of(collection) for pile in facts.piles.numbers(place)
                )
        cards = range(len(self._rules.cards))
        return sorted(set(t.kinds_of(self._rules))) if self._by_kind(fork) else cards

    def _by_kind(self, fork: t.Fork) -> bool:
        """Whether it offers at most one of the cards that look alike, so that they can share an action."""
        cards = fork.collection
        while isinstance(cards, t.Filter | t.Var) and cards.type is t.Type.CARDS:
            [cards] = self._facts.places.sources(cards)
        return isinstance(cards, t.Distinct) and self._kind(fork) is Key.VALUE

    def _breadth(self, fork: t.Fork) -> int:
        return _MOST_WHOLE + 1 if self._kind(fork) is Key.CONTENT else len(self._members(fork))

    def _by_digits(self, fork: t.Fork) -> bool:
        is_number = self._kind(fork) is Key.POSITION or fork.binding.type is t.Type.INT
        return is_number and len(self._members(fork)) > _DIGITS**2

    def _alphabet(self, fork: t.Fork) -> Iterator[tuple[Any, str]]:
        if self._by_digits(fork):
            yield from ((sign, f"is {sign}") for sign in ("negative", "not negative"))
            for place, digit in product(range(self._places(fork)), range(_DIGITS)):
                yield (place, digit), f"has {digit} in the {_DIGITS**place}s"
        elif self._kind(fork) is Key.CONTENT:
            yield from ((card, f"has {self._words.card(card)}") for card in self._members(fork))
            yield "whole", "has no more"
        else:
            yield from ((member, f"is {self._name(fork, member)}") for member in self._members(fork))

    def _parts(self, fork: t.Fork, member: Any) -> list[tuple[Any, ...]]:
        parts: list[Any] = [member]
        if self._by_digits(fork):
            digits = [(place, abs(member) // _DIGITS**place % _DIGITS) for place in range(self._places(fork))]
            parts = ["negative" if member < 0 else "not negative", *reversed(digits)]
        elif self._kind(fork) is Key.CONTENT:
            parts = [*member, "whole"]
        return [(fork, part) for part in parts]

    def _places(self, fork: t.Fork) -> int:
        members = self._members(fork)
        return len(str(max(-members[0], members[-1])))

    def _name(self, fork: t.Fork, member: int) -> str:
        if self._kind(fork) is Key.POSITION:
            return f"number {member + 1}"
        if fork.binding.type is t.Type.STR:
            return self._facts.places.all_names[member] or "nothing"
        return self._words.value(fork.binding.type, member)

    def _named(self, fork: t.Fork, key: int) -> int:
        return t.kinds_of(self._rules)[key] if self._by_kind(fork) else key

    def _picks(
        self, state: GameState, chance: int, choice: t.Choice, key: OptionKey
    ) -> list[tuple[t.Fork, Any]]:
        """Each fork of an option with its key, or a group's cards. The option is run only if need be."""
        fitting = [path for path in self._paths[choice.statements[key[0]]] or () if len(path) == len(key) - 1]
        has_masks = len(self._rules.cards) <= 64
        if len(fitting) == 1 and (has_masks or Key.CONTENT not in map(self._kind, fitting[0])):
            taken = [
                (
                    fork,
                    [card for card in range(64) if (number & WORD) >> card & 1]
                    if self._kind(fork) is Key.CONTENT
                    else [],
                )
                for fork, number in zip(fitting[0], key[1:], strict=True)
            ]
        else:
            taken = carry_out(Interpreter(self._rules, state.copy(), Stream(chance)), choice, key) or []
        return [
            (fork, sorted(member) if self._kind(fork) is Key.CONTENT else self._named(fork, number))
            for (fork, member), number in zip(taken, key[1:], strict=True)
        ]


class Decision:
    """The options of one decision, narrowed by the actions taken so far. It never changes."""

    def __init__(self, options: dict[Spelling, OptionKey], taken: Spelling = ()) -> None:
        self._options = options
        self.taken = taken
        self.legal = sorted({spelling[len(taken)] for spelling in options})

    @property
    def summary(self) -> str:
        return " ".join("-".join(map(str, spelling)) for spelling in sorted(self._options))

    def after(self, action: int) -> Decision | OptionKey:
        """The option, once only one is left. An action without an alternative is not asked for."""
        if action not in self.legal:
            raise UsageError(f"action {action!r} is not legal here; the legal ones are {self.legal}")
        depth = len(self.taken)
        left = {spelling: key for spelling, key in self._options.items() if spelling[depth] == action}
        if len(left) == 1:
            return next(iter(left.values()))
        rest = Decision(left, (*self.taken, int(action)))
        while len(rest.legal) == 1:
            rest = Decision(left, (*rest.taken, rest.legal[0]))
        return rest
