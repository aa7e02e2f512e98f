"""Counting the options of nested forks without listing them, and carrying one out by its place.

Where `symmetry` proves the members of each fork interchangeable, the count is a product, and an option's
place is a number with one digit for each fork.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from cardsim.compiler import symmetry
from cardsim.compiler.legality import has_fork, leading_guards
from cardsim.compiler.lower.choices import options, small
from cardsim.compiler.lower.values import MOST_CHOSEN, Card, Chosen, Counted, Members
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Value, Variable
from cardsim.language import tree as t


def find(writer: Writer, statement: t.Stmt) -> Product | None:
    """The product that a statement's forks amount to, if they do. Its leading guards must take no chance."""
    repeats = (node for node in t.walk(statement) if isinstance(node, t.Repeat))
    if not options.can_list(writer, statement) or any(map(has_fork, repeats)):
        return None
    body, sieve = leading_guards(statement)[1], []
    if isinstance(body, t.Fork) and 0 < (writer.loops.fixed_count(body.collection) or 0) <= MOST_CHOSEN:
        tests, inner = leading_guards(body.body)
        if tests and all(map(writer.hazards.is_total, tests)):
            body, sieve = replace(body, body=inner), tests
    cells = symmetry.must_be_small(body, writer.facts, writer.hazards)
    has_headroom = None if cells is None else small.are_small(writer, cells)
    return None if has_headroom is None else Product(writer, statement, body, sieve, has_headroom)


class Product:
    """`body` is the statement without its leading guards. A `sieve` tests the members of its first fork."""

    def __init__(
        self, writer: Writer, statement: t.Stmt, body: t.Stmt, sieve: list[t.Expr], has_headroom: Value
    ) -> None:
        self._writer, self._statement, self._body, self._sieve = writer, statement, body, sieve
        self._has_headroom, self._sieved = has_headroom, writer.f.variable(0)
        forks = [node for node in t.walk(body) if isinstance(node, t.Fork)]
        self._first, self._last = forks[0], forks[-1]
        # The options for each member. Only a fork that is met sets its own, so LLVM can see a constant.
        self._strides = {fork.binding: Variable(writer.f, 64) for fork in forks}

    def count(self, room: options.Room) -> Value:
        writer, count = self._writer, self._writer.f.variable(0)
        is_priced = writer.hazards.is_priced(self._body)

        def add(_: Sequence[Value], is_option: Value) -> None:
            count.add(is_option.resized())
            room.check(count.get())

        def visit(fork: t.Fork, go_on: Callable[[t.Stmt], None], if_none: Callable[[], None] | None) -> None:
            members, body = self._members(fork), fork.body
            writer.loops.pay(fork, members.count)
            if if_none:
                with writer.f.when(members.count().eq(0)):
                    if_none()
            if self._is_sieved(fork):
                members, body = self._sift(fork, members), self._first.body

            def try_member(member: object, place: Value) -> None:
                steps, before, others = writer.steps.get(), count.get(), members.count() - place - 1
                writer.variables.bind(fork, member)
                go_on(body)
                self._strides[fork.binding].set(each := count.get() - before)
                # The other members are tried only if one of them may stop the game.
                total = count.get() + each * others
                is_safe = self._has_headroom & room.holds(total)
                cost, is_vast = (steps - writer.steps.get()).checked("smul", others)
                if is_priced:
                    is_safe &= ~is_vast & (cost <= writer.steps.get())
                with writer.f.when(is_safe):
                    count.set(total)
                    writer.steps.set(writer.steps.get() - cost)
                    writer.f.goto(counted)

            with writer.f.block() as counted:
                members.each(try_member)

        options.each(writer, self._statement, add, visit)
        return count.get()

    def carry_out(self, place: Value) -> None:
        writer, rest = self._writer, self._writer.f.variable(place)

        def pick(fork: t.Fork) -> None:
            members = self._members(fork)
            if self._is_sieved(fork):
                members = Chosen(members, self._sieved.get(), writer.facts.bounds.size(fork.collection))
            with writer.f.when(members.count().ne(0)):
                digit = rest.get()
                if fork is not self._last:
                    stride = self._strides[fork.binding].get()
                    digit = digit.resized(32).apply("udiv", stride.resized(32)).resized()
                    rest.set(rest.get() - digit * stride)
                writer.variables.bind(fork, members.at(digit))
                writer.perform(fork.body)

        writer.pick_member = pick
        writer.perform(self._body)

    def _is_sieved(self, fork: t.Fork) -> bool:
        return bool(self._sieve) and fork.binding is self._first.binding

    def _sift(self, fork: t.Fork, members: Members) -> Members:
        writer = self._writer
        test = t.Logic(fork.position, t.Type.BOOL, "and", tuple(self._sieve))
        passing = writer.loops.chosen(fork, members, test, writer.value)
        self._sieved.set(passing.mask)
        return passing

    def _members(self, fork: t.Fork) -> Members:
        """Only one card of a pile is wanted, so its links are followed without listing it."""
        writer, collection = self._writer, fork.collection
        if collection.type is not t.Type.PILE or collection not in writer.facts.order.cards:
            return writer.members(collection)
        cards = writer.cards(collection)
        if not isinstance(pile := cards.order, Pile):
            return writer.members_of(cards, collection)
        count = cards.count()
        return Counted(
            count, lambda place: Card(writer.storage.at_depth(pile, count - 1 - place), cards.homes)
        )
