"""What every loop of the rules does alike: paying in steps, binding its variable, being unrolled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.values import Body, Members
from cardsim.compiler.lower.variables import Variables
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_UNROLLED_WEIGHT = 700  # about the most instructions that unrolling one nest of loops may make


@dataclass
class Loops(Writer):
    variables: Variables
    expressions: Expressions
    _hoisted: dict[t.Expr, Members] = field(default_factory=dict)
    _copies = 1  # how many times the code being written is written

    def rounds(self, loop: t.Loop, *, lasting: bool = False) -> Members:
        """The members of a loop, paid for."""
        collection, bounds = loop.collection, self.facts.bounds
        members = self._hoisted.get(collection) or self.expressions.members(collection, lasting=lasting)
        capped = isinstance(loop, t.GroupEach) or (isinstance(loop, t.Filter) and loop.type is t.Type.INTS)
        if capped and bounds.size(collection) > bounds.members:
            self.exits.stop_if(members.count() > bounds.members, Cause.MEMBERS, loop)
        self.pay(loop, members.count)
        return members

    def each(self, loop: t.Loop, members: Members, body: Body) -> None:
        """Write `body` for the members, with the loop's variable bound: once for each if they are few."""

        def bound(member: Any, place: Value) -> None:
            self.variables.bind(loop, member)
            body(member, place)

        count = self.fixed_count(loop.collection)
        if count is None or not self.unrolls(count, loop.body):
            members.each(bound)
            return
        with self.copied(count):
            for place in map(self.f.constant, range(count)):
                bound(members.at(place), place)

    def pay(self, node: t.Node, count: Callable[[], Value]) -> None:
        """Use up the steps for so many of the node's rounds, unless those are free."""
        if price := self.facts.steps.price(node):
            steps = self.context.steps
            steps.set(steps.get() - count() * price)
            self.exits.stop_if(steps.get() < 0, Cause.STEPS, node)

    def is_priced(self, root: t.Node) -> bool:
        """Whether anything in it costs steps."""
        return any(map(self.facts.steps.price, t.walk(root)))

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

    @contextmanager
    def copied(self, times: int) -> Iterator[None]:
        """Write code that is repeated so many times, which leaves less for unrolling within it."""
        before, self._copies = self._copies, self._copies * max(times, 1)
        yield
        self._copies = before

    @contextmanager
    def hoisted(self, collection: t.Expr) -> Iterator[Members]:
        """Evaluate a collection now, for the loop over it that the block will write."""
        self._hoisted[collection] = self.expressions.members(collection)
        yield self._hoisted[collection]
        del self._hoisted[collection]
