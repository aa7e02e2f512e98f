"""What every loop of the rules does alike: paying in steps, binding its variable, being unrolled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.values import Body, Chosen, Counted, Members
from cardsim.compiler.lower.variables import Variables
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_UNROLLED_WEIGHT = 700  # about the most instructions that unrolling one nest of loops may make


class Loops:
    def __init__(self, context: Context, variables: Variables) -> None:
        self._context, self._variables = context, variables
        self._copies = 1  # how many times the code being written is written

    def each(self, loop: t.Loop, members: Members, body: Body, like: t.Node | None = None) -> None:
        """Write `body` for the members, with the loop's variable bound: once for each if they are few.

        It is about as long as the loop's own body, or as the node that it is `like`.
        """

        def bound(member: Any, place: Value) -> None:
            self._variables.bind(loop, member)
            body(member, place)

        count = self.fixed_count(loop.collection)
        if count is None and isinstance(members, Counted):
            count = members.count().known
        if count is None or not self.unrolls(count, like or loop.body):
            members.each(bound)
            return
        with self.copied(count):
            for place in map(self._context.f.constant, range(count)):
                bound(members.at(place), place)

    def chosen(
        self, loop: t.Loop, members: Members, test: t.Expr, value: Callable[[t.Expr], Value]
    ) -> Chosen:
        """Those of a loop's members that pass a test. There can be at most `MOST_CHOSEN`."""
        most = self._context.facts.bounds.size(loop.collection)
        mask, so_far = self._context.f.variable(0), self._context.f.constant(-1)
        if isinstance(members, Chosen) and self._context.hazards.is_cheap(test):
            # Testing those that have dropped out costs less than a loop of unknown length.
            so_far, most = members.mask, members.most
            members = members.among
        self.each(loop, members, lambda _, place: mask.set(mask.get() | value(test).resized() << place), test)
        return Chosen(members, mask.get() & so_far, most)

    def pay(self, node: t.Node, count: Callable[[], Value]) -> None:
        """Use up the steps for so many of the node's rounds, unless those are free."""
        if price := self._context.facts.steps.price(node):
            steps = self._context.steps
            steps.set(steps.get() - count() * price)
            self._context.exits.stop_if(steps.get() < 0, Cause.STEPS, node)

    def fixed_count(self, collection: t.Expr) -> int | None:
        """How many members it has, if that never varies."""
        match collection:
            case t.Everyone() | t.SeatsAfter() | t.Names() | t.Range(low=t.Number(), high=t.Number()):
                return self._context.facts.bounds.size(collection)
            case t.Members() if len(set(map(len, self._context.rules.teams))) == 1:
                return len(self._context.rules.teams[0])
        return None

    def unrolls(self, count: int | None, body: t.Node) -> bool:
        weight = self._context.hazards.weight(body)
        return count is not None and count * self._copies * weight <= _UNROLLED_WEIGHT

    @contextmanager
    def copied(self, times: int) -> Iterator[None]:
        """Write code that is repeated so many times, which leaves less for unrolling within it."""
        before, self._copies = self._copies, self._copies * max(times, 1)
        yield
        self._copies = before
