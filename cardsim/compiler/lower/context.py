"""What all the lowering of one function shares: its variables, its frames, and its ways out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from cardsim.compiler.hazards import Hazards
from cardsim.compiler.layout import CallFrame, Layout, stop_code
from cardsim.compiler.lower.values import Body, Card, Cards, Members
from cardsim.compiler.storage import Pile, Storage
from cardsim.jit.ir import Array, Function, Value
from cardsim.language import tree as t
from cardsim.language.limits import INT_MIN, Cause

_UNROLLED_WEIGHT = 700  # about the most instructions that unrolling one nest of loops may make


class Context(ABC):
    """Its function takes `state`, `run` and `scratch`, and returns an `Outcome` or a stop code."""

    def __init__(self, f: Function, layout: Layout) -> None:
        self.f, self.layout = f, layout
        self.rules, self.facts = layout.rules, layout.facts
        self.hazards = Hazards(layout.rules)
        self.storage = Storage(f, layout, f.array("state"))
        self.storage.keep_in_registers()
        self.run = f.array("run")
        self.chance = f.variable(self.run[CallFrame.CHANCE])
        self.steps = f.variable(layout.rules.limits.steps)
        self.outcome = f.variable(0)
        self.variables: dict[t.Binding, Any] = {}
        self.evaluated: dict[t.Expr, Members] = {}  # collections that were lifted out of a loop
        self.player_depth = self.team_depth = 0
        self.may_queue = False  # whether a `cycle next` can reach the innermost player frame
        self._exit = f.label()
        self._outcomes: dict[int, str] = {}
        self._copies = 1

    @abstractmethod
    def value(self, expr: t.Expr) -> Value:
        """A number, test, name, player or team."""

    @abstractmethod
    def card(self, expr: t.Expr) -> Card: ...

    @abstractmethod
    def cards(self, expr: t.Expr) -> Cards: ...

    @abstractmethod
    def pile(self, expr: t.Expr) -> Pile: ...

    @abstractmethod
    def members(self, expr: t.Expr, *, lasting: bool = False) -> Members:
        """Any collection. `lasting` members stay right while cards move."""

    def leave_if(self, test: Value, outcome: int) -> None:
        if test.known != 0:
            self.f.goto_if(test, self._outcomes.setdefault(outcome, self.f.label()), rarely=True)

    def leave(self, outcome: int) -> None:
        self.outcome.set(outcome)
        self.f.goto(self._exit)

    def stop_if(self, test: Value, cause: Cause, node: t.Node) -> None:
        self.leave_if(test, stop_code(cause, node.position))

    def finish(self, on_exit: Callable[[], None]) -> None:
        """End the function. Every way out passes through `on_exit`."""
        for outcome, label in self._outcomes.items():
            self.f.place(label)
            self.leave(outcome)
        self.f.place(self._exit)
        on_exit()
        self.f.give(self.outcome.get())

    def checked(self, number: Value, node: t.Node) -> Value:
        if not (isinstance(node, t.Expr) and self.facts.bounds.raw_span(node).fits):
            self.stop_if(~(number - INT_MIN).is_index_into(2**32), Cause.OVERFLOW, node)
        return number

    def within(self, number: Value, count: Value | int, node: t.Node) -> Value:
        self.stop_if(~number.is_index_into(count), Cause.OUT_OF_RANGE, node)
        return number

    def pay(self, node: t.Node, count: Callable[[], Value]) -> None:
        priced_by = node.binding if isinstance(node, t.Loop) else node
        if price := self.facts.steps.prices.get(priced_by):
            self.steps.set(self.steps.get() - count() * price)
            self.stop_if(self.steps.get() < 0, Cause.STEPS, node)

    def rounds(self, loop: t.Loop, *, lasting: bool = False) -> Members:
        """The members of a loop, paid for."""
        members = self.evaluated.get(loop.collection) or self.members(loop.collection, lasting=lasting)
        capped = isinstance(loop, t.GroupEach) or (isinstance(loop, t.Filter) and loop.type is t.Type.INTS)
        if capped and self.facts.bounds.size(loop.collection) > self.facts.bounds.members:
            self.stop_if(members.count() > self.facts.bounds.members, Cause.MEMBERS, loop)
        self.pay(loop, members.count)
        return members

    def fixed_count(self, collection: t.Expr) -> int | None:
        """How many members it has, if that never varies."""
        match collection:
            case t.Everyone() | t.Names() | t.Range(low=t.Number(), high=t.Number()):
                return self.facts.bounds.size(collection)
            case t.Members() if len(set(map(len, self.rules.teams))) == 1:
                return len(self.rules.teams[0])
        return None

    def unrolls(self, count: int | None, body: t.Node) -> bool:
        return count is not None and count * self._copies * self.hazards.weight(body) <= _UNROLLED_WEIGHT

    def each(self, loop: t.Loop, members: Members, body: Body) -> None:
        """Write `body` for the members, with the loop's variable bound: once for each if they are few."""

        def bound(member: Any, place: Value) -> None:
            self.bind(loop, member)
            body(member, place)

        count = self.fixed_count(loop.collection)
        if count is None or not self.unrolls(count, loop.body):
            members.each(bound)
            return
        with self.copied(count):
            for place in map(self.f.constant, range(count)):
                bound(members.at(place), place)

    @contextmanager
    def copied(self, times: int) -> Iterator[None]:
        before, self._copies = self._copies, self._copies * max(times, 1)
        yield
        self._copies = before

    def bind(self, binder: t.Loop | t.Let, member: Any) -> None:
        self.variables[binder.binding] = member

    def buffer(self, count: int, bits: int = 64, *, signed: bool = False) -> Array:
        return self.f.module.scratch(self.f.array("scratch"), count, bits, signed=signed)

    def card_buffer(self, count: int) -> Array:
        # One spare place lets a card be written before it is known to be kept.
        return self.buffer(count + 1, self.layout.node_bits)

    def mask(self, cards: int) -> Value:
        return self.f.constant(cards, self.layout.mask_bits)

    def by_name(self, name: t.Expr, value: Value, results: Callable[[str], int]) -> Value:
        """Look up one of the values that a name expression can have."""
        possible = self.facts.places.names(name)
        if len(possible) == 1:
            return self.f.constant(results(next(iter(possible))))
        return self.f.table([results(one) if one in possible else 0 for one in self.facts.places.all_names])[
            value
        ]

    def by_attribute(
        self, key: t.Expr, value: Value, row: Callable[[str], Sequence[int]], bits: int | None = None
    ) -> Array:
        """The row of a table that has one for each attribute that `key` can name."""
        keys = sorted(self.facts.places.names(key))
        rows = [row(one) for one in keys]
        table = self.f.table([item for one in rows for item in one], bits)
        return table.at(self.by_name(key, value, keys.index) * len(rows[0]))
