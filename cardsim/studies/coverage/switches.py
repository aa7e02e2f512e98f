"""The rules that a game's declared constants switch off or on, directly or by way of storage and piles.

The rules are followed once for all games together, with a span of values in place of each value. A rule
that the spans decide without the help of a constant is no switch: it is for coverage to find.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, zip_longest
from math import inf
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.analysis.writing import points_of
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.bundle import SourceBundle
from cardsim.language.syntax import tokenise

_LITERAL = (t.Number, t.Name, t.Arithmetic, t.Compare, t.Logic, t.Not, t.Select)


class Known(NamedTuple):
    """The values of a number, of a name by its number, of a test as 0 or 1, or of a collection's size."""

    low: float = -inf
    high: float = inf
    is_set: bool = False  # a declared constant has a hand in it

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def __or__(self, other: Known) -> Known:
        return Known(min(self.low, other.low), max(self.high, other.high), self.is_set or other.is_set)


Store = dict[Place, Known]  # a missing place is as it was before the deal


class Switches:
    def __init__(self, rules: t.Rules) -> None:
        self.off: set[t.Node] = set()
        self.on: set[t.Node] = set()
        self.single: set[t.Node] = set()  # the loops that a constant leaves one member
        self.acting: set[t.Node] = set()  # the actions that play can reach
        self._facts = analyse(rules)
        self._declared = _declared(rules.bundle)
        self._variables: dict[t.Binding, Known] = {}
        self._looped: dict[t.Node, Store] = {}  # what a loop's rounds can leave for the next
        self._paused: set[int] = set()  # the pauses that play can reach
        self._left: list[Store] = []  # at each `end` within the stages that are being followed
        self._settle(rules)
        # The early passes took rules for switched off that the later ones reached.
        for store in self._looped.values():
            store.update({place: known._replace(is_set=False) for place, known in store.items()})
        self._settle(rules)

    def _settle(self, rules: t.Rules) -> None:
        before = None
        while before != (self._looped, self._paused):
            before = dict(self._looped), set(self._paused)
            self.off, self.on, self.single, self.acting = set(), set(), set(), set()
            store = self._run(rules.blocks, {})
            for select in (node for node in t.walk(rules.scoring) if isinstance(node, t.Select)):
                self._selected(select, store)

    def _run(self, blocks: Sequence[t.Block], store: Store) -> Store:
        for node in blocks:
            match node:
                case t.Do():
                    store = self._run(node.body, store)
                case t.Let():
                    self._bind(node, store)
                    store = self._run([node.body], store)
                case t.Aside():
                    store = self._run(node.blocks, store)
                case t.Leave():
                    self._left += [store] * (node.what != "game")
                case t.Choice():
                    store = reduce(_either, [self._run([rule], store) for rule in node.statements], store)
                case t.Guard() | t.While() | t.Compound() | t.Repeat() | t.ForEach() | t.Fork():
                    times = self._times(node, store)
                    body = node.blocks if isinstance(node, t.Compound) else [node.body]
                    if times.high <= 0:
                        store = self._skipped(node, store) if times.is_set else store
                    elif isinstance(node, t.Guard) or (isinstance(node, t.When) and not node.repeats):
                        self.on.update([node] * (times.low > 0 and times.is_set))
                        after = self._run(body, store)
                        store = after if times.low else _either(store, after)
                    else:
                        self.single.update([node] * (times.high == 1 and times.is_set))
                        earlier, outside = self._looped.get(node, store), len(self._left)
                        after = self._run(body, _either(store, earlier))
                        while isinstance(node, t.Stage) and len(self._left) > outside:
                            after = _either(after, self._left.pop())
                        self._looped[node] = _widened(earlier, after)
                        store = _either(store, after)
                case t.Track() | t.Keep() | t.Release():
                    pass
                case t.Pause():
                    self._paused.add(node.point)
                    self.acting.add(node)
                case t.Action():
                    store = self._acted(node, store)
                case _:
                    raise t.UnknownNode(node, "what the flow is")
        return store

    def _bind(self, let: t.Let | t.LetValue, store: Store) -> None:
        known = self._known(let.value, store)
        is_branching = not let.binding.name and _is_literal(let.value)
        self._variables[let.binding] = known._replace(is_set=known.is_set or is_branching)

    def _times(self, node: t.Node, store: Store) -> Known:
        """How often the body runs."""
        if isinstance(node, t.ForEach | t.Fork):
            return self._members(node, store)
        if isinstance(node, t.Together):
            return Known(0)
        if isinstance(node, t.When):
            if not self._paused.isdisjoint(points := points_of(node)):
                return Known(0)
            pauses = (one for off in self.off for one in t.walk(off) if isinstance(one, t.Pause))
            return Known(0, 0, any(pause.point in points for pause in pauses))
        expr = next(t.children(node))
        assert isinstance(expr, t.Expr)
        known = self._known(expr, store)
        is_set = known.is_set or _is_literal(expr)
        if isinstance(node, t.Stage):
            return Known(0, 0 if known.low else inf, is_set)
        if isinstance(node, t.While):
            return Known(0, inf if known.high else 0, is_set)
        return known._replace(is_set=is_set)

    def _skipped(self, node: t.Node, store: Store) -> Store:
        """A place that only this rule would have changed keeps its value by the constant's doing."""
        self.off.add(node)
        held = {place: _held([place], store) for inner in t.walk(node) for place in self._targets(inner)}
        return store | {place: known._replace(is_set=True) for place, known in held.items() if known.is_exact}

    def _acted(self, node: t.Node, store: Store) -> Store:
        match node:
            case t.SetCell():
                written = self._known(node.value, store)
            case t.Increase():
                amount = self._known(node.amount, store)
                written = _sum([self._known(node.cell, store), amount if node.sign > 0 else _minus(amount)])
            case t.MoveAll() if not (cards := self._known(node.source.cards, store)).high:
                return self._skipped(node, store) if cards.is_set else store
            case _:  # any size of a pile, or any number
                written = Known() if any(one.type is t.Type.INT for one in node.facts.filled) else Known(0)
        self.acting.add(node)
        places = self._targets(node)
        if len(places) == 1 and places[0].owner == "game":
            return store | {places[0]: written}
        return store | {place: written | _held([place], store) for place in places}

    def _targets(self, node: t.Node) -> list[Place]:
        """The storage that an action writes, or the piles that it fills."""
        filled = (target for target in node.facts.filled if target.type is not t.Type.MAP)
        return [place for target in filled for place in self._facts.places.of(target)]

    def _members(self, loop: t.Loop, store: Store) -> Known:
        """How many there are."""
        numbers = loop.collection
        if isinstance(numbers, t.Range):
            self._variables[loop.binding] = self._known(numbers.low, store) | self._known(numbers.high, store)
        return self._known(numbers, store)

    def _known(self, expr: t.Expr, store: Store) -> Known:
        places, is_set = self._facts.places, expr.position._replace(also=()) in self._declared
        match expr:
            case t.Number():
                return Known(expr.value, expr.value, is_set)
            case t.Name():
                return Known(places.name_numbers[expr.value], places.name_numbers[expr.value], is_set)
            case t.Cell() | t.Pile() | t.Indexed() | t.Var(type=t.Type.PILE):
                return _held(places.of(expr), store)
            case t.Var() if expr.binding in self._variables:
                known = self._variables[expr.binding]
                return known._replace(low=0) if expr.type is t.Type.CARDS else known  # a view can be used up
            case t.LetValue():
                self._bind(expr, store)
                return self._known(expr.body, store)
            case t.Select():
                return self._selected(expr, store)
            case t.Size():
                return self._known(expr.collection, store)
            case t.Range():
                low, high = self._known(expr.low, store), self._known(expr.high, store)
                return _count(_sum([high, _minus(low), Known(1, 1)]))
            case t.Filter():
                size, test = self._members(expr, store), self._known(expr.body, store)
                return size._replace(low=0) if test.high else test
            case t.Arithmetic():
                return _arithmetic(expr.operator, [self._known(one, store) for one in expr.operands])
            case t.Not():
                return _not(self._known(expr.operand, store))
            case t.Logic():
                parts = [self._known(operand, store) for operand in expr.operands]
                return _all(parts) if expr.operator == "and" else _not(_all(list(map(_not, parts))))
            case t.Quantifier():
                size, test = self._members(expr, store), self._known(expr.body, store)
                some = Known(min(size.low, 1), min(size.high, 1), size.is_set)
                return _all([some, test]) if expr.operator == "any" else _not(_all([some, _not(test)]))
            case t.Compare() if expr.left.type in (t.Type.INT, t.Type.STR):
                return self._compared(expr, self._known(expr.left, store), self._known(expr.right, store))
            case t.Everyone() | t.Names():
                count = self._facts.bounds.size(expr)
                return Known(count, count, is_set)
            case t.Random():
                return self._known(expr.low, store) | self._known(expr.high, store)
            case t.Slice():
                return _count(self._known(expr.count, store))
        return (
            Known(0, 1) if expr.type is t.Type.BOOL else Known(0) if expr.type in t.MEMBER_TYPE else Known()
        )

    def _selected(self, select: t.Select, store: Store) -> Known:
        possible, is_set = [], False
        for test, value in zip_longest(select.tests, select.values):
            holds = self._known(test, store) if test else Known(1, 1)
            is_set |= holds.is_exact and holds.is_set
            possible += [value] * bool(holds.high)
            if holds.low:
                break
        self.off.update(value for value in select.values if is_set and value not in possible)
        known = reduce(Known.__or__, (self._known(value, store) for value in possible))
        return known._replace(is_set=known.is_set or is_set)

    def _compared(self, expr: t.Compare, left: Known, right: Known) -> Known:
        low, high, is_set = _sum([left, _minus(right)])
        # A score that stays 0 against a target of 100 is a mistake in the rules, not a setting.
        for side, known in (expr.left, left), (expr.right, right):
            if known.is_exact and not (known.is_set or _is_literal(side)):
                is_set = is_set and side.type is t.Type.INT and low <= 1 and high >= -1
        below, equal, above = low < 0, low <= 0 <= high, high > 0
        can_hold, can_fail = {
            "==": (equal, below or above),
            "!=": (below or above, equal),
            "<": (below, equal or above),
            "<=": (below or equal, above),
            ">": (above, below or equal),
            ">=": (above or equal, below),
        }[expr.operator]
        return Known(not can_fail, can_hold, is_set)


def _held(places: Iterable[Place], store: Store) -> Known:
    # The empty name sorts first, so it too is 0.
    return reduce(Known.__or__, (store.get(place, Known(0, 0)) for place in places))


def _either(one: Store, other: Store) -> Store:
    differing = {place for place, _ in one.items() ^ other.items()}
    return one | {place: _held([place], one) | _held([place], other) for place in differing}


def _widened(earlier: Store, later: Store) -> Store:
    """A span that grows from one pass to the next grows without end, so that the passes are few."""
    wide = {}
    for place, (low, high, is_set) in _either(earlier, later).items():
        old = _held([place], earlier)
        wide[place] = Known(low if low == old.low else -inf, high if high == old.high else inf, is_set)
    return wide


def _arithmetic(operator: str, operands: Sequence[Known]) -> Known:
    if operator in ("+", "-"):
        return _sum(operands if operator == "+" else [operands[0], _minus(operands[1])])
    if operator == "*" and (zeros := [one for one in operands if one.low == one.high == 0]):
        return reduce(Known.__or__, zeros)
    if all(one.is_exact for one in operands):
        with suppress(ArithmeticError):
            value = calculate(operator, [int(one.low) for one in operands])
            return Known(value, value, any(one.is_set for one in operands))
    return Known()


def _sum(terms: Sequence[Known]) -> Known:
    lows, highs, are_set = zip(*terms, strict=True)
    return Known(sum(lows), sum(highs), any(are_set))


def _count(known: Known) -> Known:
    return Known(max(known.low, 0), max(known.high, 0), known.is_set)


def _minus(known: Known) -> Known:
    return Known(-known.high, -known.low, known.is_set)


def _not(test: Known) -> Known:
    return Known(1 - test.high, 1 - test.low, test.is_set)


def _all(tests: Sequence[Known]) -> Known:
    """A false one is a constant's doing only if a test that makes it so is."""
    deciding = [test for test in tests if not test.high] or tests
    low, high = min(test.low for test in tests), min(test.high for test in tests)
    return Known(low, high, any(test.is_set for test in deciding))


def _is_literal(expr: t.Expr) -> bool:
    return all(isinstance(node, _LITERAL) for node in t.walk(expr))


def _declared(bundle: SourceBundle) -> set[Position]:
    """Where a variable, or a form that holds one, begins. A literal in the tree there was a constant."""
    found, opened = set[Position](), list[Position]()
    for token in chain(*(tokenise(source.text, file) for file, source in enumerate(bundle.files))):
        if token.text == "(":
            opened.append(token.position)
        elif token.text == ")":
            del opened[-1:]
        elif token.type == "VARIABLE":
            found.update([token.position, *opened])
    return found
