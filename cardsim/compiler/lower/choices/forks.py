"""Running a statement of a choice along one path, given by its keys or by an odometer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cardsim.analysis.forks import Key
from cardsim.compiler.lower.choices.undo import Undo
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.values import Card, Cards, CardsByNumber, Members
from cardsim.compiler.lower.variables import Variables
from cardsim.compiler.storage import Pile
from cardsim.core.world import Status
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@dataclass
class Forks(Writer):
    sequences: Sequences
    variables: Variables
    expressions: Expressions
    loops: Loops
    statements: Statements
    undo: Undo
    _pick: Callable[[t.Fork], None] = field(init=False)  # set by whichever method is running the path

    @lowers(t.Fork)
    def fork(self, node: t.Fork) -> None:
        self._pick(node)

    def follow(self, statement: t.Stmt, keys: Array, count: Value | None) -> None:
        """Carry out the path with these keys. Without their count, it is trusted to be an option."""
        f, depth = self.f, self.f.variable(0)

        def pick(fork: t.Fork) -> None:
            members = self.loops.rounds(fork)
            with f.when(members.count().ne(0)):
                if count is not None:
                    self.exits.leave_if(depth.get() >= count, Status.NO_SUCH_OPTION)
                self.variables.bind(fork, self._with_key(fork, members, keys[depth.get()]))
                depth.add(1)
                self.statements.perform(fork.body)

        self._pick = pick
        if count is None:
            statement, skipped = self._skip_to_first_action(statement, keys)
            depth.set(skipped)
            self.statements.perform(statement)
            return
        with self.statements.noting_actions() as acted:
            self.statements.perform(statement)
            self.exits.leave_if(~acted() | depth.get().ne(count), Status.NO_SUCH_OPTION)

    def try_every_path(self, statement: t.Stmt, add_option: Callable[[Array, Value], None]) -> None:
        """Run the statement again and again, turning its last fork fastest. This suits any statement."""
        f, most, steps = self.f, self.layout.most_picks, self.context.steps
        places, counts, keys = (self.context.buffer(most) for _ in range(3))
        known, depth = f.variable(0), f.variable(0)
        steps_at_start, steps_so_far = steps.get(), f.variable(steps.get())

        def pick(fork: t.Fork) -> None:
            members = self.loops.rounds(fork)
            count = members.count()
            with f.when(count.ne(0)):
                here = depth.get()
                self.exits.stop_if(here >= self.rules.limits.picks, Cause.PICKS, fork)
                place = (here < known.get()).choose(places[here], 0)
                member = members.at(place)
                places[here], counts[here], keys[here] = place, count, self.key(fork, member, place)
                depth.add(1)
                # The part of the path that was run before has been paid for.
                steps.set(depth.get().eq(known.get()).choose(steps_so_far.get(), steps.get()))
                self.variables.bind(fork, member)
                self.statements.perform(fork.body)

        self._pick = pick
        restore = self.undo.saved(self.facts.effects.writes(statement))
        with f.forever() as done:
            with self.statements.noting_actions() as acted:
                self.statements.perform(statement)
                with f.when(acted()):
                    add_option(keys, depth.get())
            restore()
            with f.forever() as turned:
                f.goto_if(depth.get().eq(0), done)
                last = depth.get() - 1
                places[last] += 1
                f.goto_if(places[last] < counts[last], turned)
                depth.set(last)
            known.set(depth.get())
            depth.set(0)
            steps_so_far.set(steps.get())
            steps.set(steps_at_start)

    def key(self, fork: t.Fork, member: Any, place: Value) -> Value:
        """What names this member of the fork in an option's key."""
        if self.facts.forks.keys[fork.binding] is Key.POSITION:
            return place
        if isinstance(member, Cards):
            if self.layout.mask_bits == 64:
                return self.sequences.support(member)
            total, signatures = self.f.variable(0), self.f.table(self.facts.forks.signatures)
            self.sequences.each_card(member, lambda card: total.add(signatures[card]))
            return total.get()
        key: Value = member.number if isinstance(member, Card | Pile) else member
        return key

    def named_by(self, fork: t.Fork, key: Value) -> Any:
        """The member with this key, if that can be had without listing the members."""
        kind, source = self.facts.forks.keys[fork.binding], fork.collection
        if kind is Key.POSITION or self.facts.effects.draws(source):
            return None
        source = unfiltered(source)
        if fork.binding.type is t.Type.CARD:
            return Card(key, self.expressions.unsorted(source).homes)
        if fork.binding.type is t.Type.PILE:
            return Pile(key, self.layout.family(source))
        if kind is Key.VALUE:
            return key
        if isinstance(source, t.Partition | t.Subsets) and self.layout.mask_bits == 64:
            return self.sequences.normal(self.expressions.cards(source.cards).only(key), fork.collection)
        return None

    def _with_key(self, fork: t.Fork, members: Members, key: Value) -> Any:
        if self.facts.forks.keys[fork.binding] is Key.POSITION:
            self.exits.leave_if(~key.is_index_into(members.count()), Status.NO_SUCH_OPTION)
            return members.at(key)
        if isinstance(members, CardsByNumber):
            self.exits.leave_if(~key.is_index_into(self.layout.deck), Status.NO_SUCH_OPTION)
            self.exits.leave_if(~bits.has(members.mask, key), Status.NO_SUCH_OPTION)
            return Card(key, members.homes)
        found = self.f.variable(0)
        with self.f.block() as matched:

            def match(member: Any, place: Value) -> None:
                found.set(place)
                self.f.goto_if(self.key(fork, member, place).eq(key), matched)

            members.each(match)
            self.exits.leave(Status.NO_SUCH_OPTION)
        return members.at(found.get())

    def _skip_to_first_action(self, statement: t.Stmt, keys: Array) -> tuple[t.Stmt, int]:
        """Bind the leading forks of a trusted path straight from their keys, and pass over its guards."""
        depth = 0
        while True:
            match statement:
                case t.Do(body=(only,)):
                    statement = only
                case t.Guard() if not self.facts.effects.draws(statement.test):
                    statement = statement.body
                case t.Fork() if (member := self.named_by(statement, keys[depth])) is not None:
                    self.variables.bind(statement, member)
                    statement, depth = statement.body, depth + 1
                case _:
                    return statement, depth


def unfiltered(collection: t.Expr) -> t.Expr:
    """The collection that any filters around it take their members from."""
    while isinstance(collection, t.Filter):
        collection = collection.collection
    return collection
