"""Running a statement of a choice along one path, given by its keys or by an odometer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.analysis.effects import Resource
from cardsim.analysis.forks import Key
from cardsim.analysis.places import Place
from cardsim.compiler.layout import Shape, Status, cell_field
from cardsim.compiler.lower.actions import Actions
from cardsim.compiler.lower.values import Card, Cards, CardsByNumber, Members
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t
from cardsim.language.limits import Cause


class Forks(Actions):
    _pick: Callable[[t.Fork], None]

    def Fork(self, node: t.Fork) -> None:
        self._pick(node)

    def key(self, fork: t.Fork, member: Any, place: Value) -> Value:
        if self.facts.forks.keys[fork.binding] is Key.POSITION:
            return place
        if isinstance(member, Cards):
            if self.layout.mask_bits == 64:
                return self.support(member)
            total, signatures = self.f.variable(0), self.f.table(self.facts.forks.signatures)
            self.each_card(member, lambda card: total.add(signatures[card]))
            return total.get()
        key: Value = member.number if isinstance(member, Card | Pile) else member
        return key

    def follow(self, statement: t.Stmt, keys: Array, count: Value | None) -> None:
        """Carry out the path with these keys. Without their count, it is trusted to be an option."""
        f, depth = self.f, self.f.variable(0)

        def pick(fork: t.Fork) -> None:
            members = self.rounds(fork)
            with f.when(members.count().ne(0)):
                if count is not None:
                    self.leave_if(depth.get() >= count, Status.NO_SUCH_OPTION)
                self.bind(fork, self._with_key(fork, members, keys[depth.get()]))
                depth.add(1)
                self.perform(fork.body)

        self._pick = pick
        if count is None:
            statement, skipped = self._skip_to_first_action(statement, keys)
            depth.set(skipped)
            self.perform(statement)
            return
        with self.watching_actions() as acted:
            self.perform(statement)
            self.leave_if(~acted() | depth.get().ne(count), Status.NO_SUCH_OPTION)

    def try_every_path(self, statement: t.Stmt, add_option: Callable[[Array, Value], None]) -> None:
        """Run the statement again and again, turning its last fork fastest. This suits any statement."""
        f, most = self.f, self.layout.most_picks
        places, counts, keys = (self.buffer(most) for _ in range(3))
        known, depth = f.variable(0), f.variable(0)
        steps_at_start, steps_so_far = self.steps.get(), f.variable(self.steps.get())

        def pick(fork: t.Fork) -> None:
            members = self.rounds(fork)
            count = members.count()
            with f.when(count.ne(0)):
                here = depth.get()
                self.stop_if(here >= self.rules.limits.picks, Cause.PICKS, fork)
                place = (here < known.get()).choose(places[here], 0)
                member = members.at(place)
                places[here], counts[here], keys[here] = place, count, self.key(fork, member, place)
                depth.add(1)
                # The part of the path that was run before has been paid for.
                self.steps.set(depth.get().eq(known.get()).choose(steps_so_far.get(), self.steps.get()))
                self.bind(fork, member)
                self.perform(fork.body)

        self._pick = pick
        restore = self.saved(self.facts.effects.writes(statement))
        with f.forever() as done:
            with self.watching_actions() as acted:
                self.perform(statement)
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
            steps_so_far.set(self.steps.get())
            self.steps.set(steps_at_start)

    @contextmanager
    def watching_actions(self) -> Iterator[Callable[[], Value]]:
        before, self.acted = self.acted, self.f.variable(0, 1)
        yield self.acted.get
        self.acted = before

    def saved(self, resources: frozenset[Resource]) -> Callable[[], None]:
        """Put these parts of the game aside, and give the function that puts them back."""
        variables = [self.chance] * ("chance" in resources)
        for binding, value in self.variables.items():
            # A variable left over from a finished scope is never read again, so restoring it is harmless.
            variables += value.parts if binding in resources else []
        values = [variable.get() for variable in variables]
        restore_state = self.storage.saved(self._spans(resources), self.f.array("scratch"))

        def restore() -> None:
            restore_state()
            for variable, value in zip(variables, values, strict=True):
                variable.set(value)

        return restore

    def _spans(self, resources: frozenset[Resource]) -> Iterator[tuple[Array, int]]:
        layout, storage, piles = self.layout, self.storage, self.facts.piles
        turn = {"current": f"seat {self.player_depth}", "next": f"queued {self.player_depth}"}
        names = {name for resource, name in turn.items() if resource in resources}
        for place in sorted(resource for resource in resources if isinstance(resource, Place)):
            if place in layout.cell_families:
                cell = cell_field(layout.cell_families[place])
                names |= {name for name in layout.fields if name.split(" ")[0] == cell}
                continue
            numbers, shape = piles.numbers(place), layout.shape(place)
            if shape is Shape.MEMORY:
                references, sizes = storage.memory(
                    Pile(self.f.constant(numbers.start), piles.families[place])
                )
                yield sizes, len(numbers)
                yield references, len(numbers) * self.facts.bounds.memory_size
                continue
            yield storage.masks(piles.families[place]).at(numbers.start), len(numbers)
            names |= {"below", "above"} & set(layout.fields) if shape is not Shape.SET else set()
        for name in sorted(names):
            yield storage.field(name), layout.fields[name].length

    def _with_key(self, fork: t.Fork, members: Members, key: Value) -> Any:
        if self.facts.forks.keys[fork.binding] is Key.POSITION:
            self.leave_if(~key.is_index_into(members.count()), Status.NO_SUCH_OPTION)
            return members.at(key)
        if isinstance(members, CardsByNumber):
            self.leave_if(~key.is_index_into(self.layout.deck), Status.NO_SUCH_OPTION)
            self.leave_if(~bits.has(members.mask, key), Status.NO_SUCH_OPTION)
            return Card(key, members.homes)
        found = self.f.variable(0)
        with self.f.block() as matched:

            def match(member: Any, place: Value) -> None:
                found.set(place)
                self.f.goto_if(self.key(fork, member, place).eq(key), matched)

            members.each(match)
            self.leave(Status.NO_SUCH_OPTION)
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
                    self.bind(statement, member)
                    statement, depth = statement.body, depth + 1
                case _:
                    return statement, depth

    def named_by(self, fork: t.Fork, key: Value) -> Any:
        """The member with this key, if that can be had without listing the members."""
        kind, source = self.facts.forks.keys[fork.binding], fork.collection
        if kind is Key.POSITION or self.facts.effects.draws(source):
            return None
        source = unfiltered(source)
        if fork.binding.type is t.Type.CARD:
            return Card(key, self.unsorted(source).homes)
        if fork.binding.type is t.Type.PILE:
            return Pile(key, self.facts.piles.families[next(iter(self.facts.places.of(source)))])
        if kind is Key.VALUE:
            return key
        if isinstance(source, t.Partition | t.Subsets) and self.layout.mask_bits == 64:
            return self.normal(self.cards(source.cards).only(key), fork.collection)
        return None


def unfiltered(collection: t.Expr) -> t.Expr:
    """The collection that any filters around it take their members from."""
    while isinstance(collection, t.Filter):
        collection = collection.collection
    return collection
