"""A choice: listing its options for a caller, or making it at random on the spot."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from cardsim.compiler.hazards import outline
from cardsim.compiler.layout import CallFrame
from cardsim.compiler.legality import has_fork
from cardsim.compiler.lower.draws import draw_from
from cardsim.compiler.lower.forks import unfiltered
from cardsim.compiler.lower.options import CardPick, Options, Path, leading_guards
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value, Variable
from cardsim.language import tree as t
from cardsim.language.limits import Cause

_MOST_DOUBLED_WEIGHT = 1500


@dataclass
class _Offer:
    """The options of one statement. `handle` is their mask of cards, or their first row of keys."""

    count: Value
    handle: Value
    kind: Hashable  # offers of one kind share their code; any stop in it has come in their trials already
    carry_out: Callable[[Value, Value], None]  # given the handle and the option's place in the offer


class Choices(Options):
    def list_options(self, choice: t.Choice, rows: Array) -> Value:
        """Write a row for each option: its statement, its number of keys, and those keys."""
        count = self.f.variable(0)
        for number, statement in enumerate(choice.statements):
            self._list_rows(choice, statement, rows, self.layout.key_width, count, number)
        self.stop_if(count.get().eq(0), Cause.NO_OPTION, choice)
        return count.get()

    def choose_at_random(self, choice: t.Choice) -> Value:
        """Carry out an option drawn from the mover's stream, and give how many there were."""
        if not (test := self._dividing_test(choice)):
            return self._draw_and_carry_out(choice)
        # On each side of this branch LLVM drops the statements that the test rules out.
        total = self.f.variable(0)

        def side() -> None:
            total.set(self._draw_and_carry_out(choice))

        self.f.either(self.value(test), side, side)
        return total.get()

    def _dividing_test(self, choice: t.Choice) -> t.Expr | None:
        """A comparison with a constant on which most statements turn, such as "has a card been led?"."""
        if len(choice.statements) < 3 or self.hazards.weight(choice) > _MOST_DOUBLED_WEIGHT:
            return None
        users: dict[Hashable, list[t.Compare]] = {}
        for statement in choice.statements:
            tests = [part for test in leading_guards(statement)[0] for part in _conjuncts(test)]
            constant = [test for test in tests if isinstance(test.right, t.Number | t.Name)]
            for subject, test in {outline(test.left): test for test in constant}.items():
                if self.hazards.is_cheap(test) and not any(
                    isinstance(part, t.Filter) for part in t.walk(test)
                ):
                    users.setdefault(subject, []).append(test)
        most = max(users.values(), key=len, default=[])
        return most[0] if 2 * len(most) > len(choice.statements) else None

    def _draw_and_carry_out(self, choice: t.Choice) -> Value:
        f = self.f
        width = min(max(map(self.layout.picks, choice.statements), default=0), self.layout.most_picks)
        most = self.layout.paths(choice)
        rows, listed = self.buffer((min(most, self.rules.limits.options) + 2) * width), f.variable(0)
        offers = [
            (most <= self.rules.limits.options and self._direct_offer(statement))
            or self._listed_offer(choice, statement, rows, width, listed)
            for statement in choice.statements
        ]
        total = sum((offer.count for offer in offers), f.constant(0))
        self.stop_if(total.eq(0), Cause.NO_OPTION, choice)
        place = draw_from(self.run.viewed(64, tag="streams"), self.seat() + CallFrame.STREAMS, total)
        self.storage.field("decisions")[0] += 1
        self.steps.set(self.rules.limits.steps)

        # Which offer was drawn is hard to predict, so those of one kind are told apart without a branch.
        kinds: dict[Hashable, tuple[_Offer, Value, Value, Value]] = {}
        for offer in offers:
            drawn = place.is_index_into(offer.count)
            first, any_drawn, handle, within = kinds.get(offer.kind, (offer, drawn, offer.handle, place))
            kinds[offer.kind] = (
                first,
                any_drawn | drawn,
                drawn.choose(offer.handle, handle),
                drawn.choose(place, within),
            )
            place -= offer.count
        with f.block() as done:
            for number, (offer, drawn, handle, within) in enumerate(kinds.values(), start=1):
                with f.when(drawn | (number == len(kinds))):
                    offer.carry_out(handle, within)
                    f.goto(done)
        return total

    def _direct_offer(self, statement: t.Stmt) -> _Offer | None:
        """For a statement without forks, or with one that picks a card from a mask."""
        tests, body = leading_guards(statement)
        if any(self.facts.effects.draws(test) for test in tests):
            return None
        if not has_fork(body):
            count = self.f.variable(0)
            self.list_paths([statement], self._start(lambda _, is_option: count.add(is_option.resized())))
            return _Offer(count.get(), self.f.constant(0), outline(body), lambda *_: self.perform(body))
        if not (isinstance(body, t.Fork) and (pick := self.card_pick(body))):
            return None
        mask = self._guarded_cards(tests, pick)

        def carry_out(cards: Value, place: Value) -> None:
            self.bind(pick.fork, self.named_by(pick.fork, bits.nth(cards, place)))
            self.perform(pick.actions)

        source = unfiltered(pick.fork.collection)
        return _Offer(
            bits.count(mask), mask, (outline(source), outline(pick.actions, pick.fork.binding)), carry_out
        )

    def _guarded_cards(self, tests: Sequence[t.Expr], pick: CardPick) -> Value:
        parts = [*tests, pick.fork.collection, *filter(None, [pick.test])]
        if all(map(self.hazards.is_cheap, parts)) and not pick.checks and not self.is_priced(pick.fork):
            return self.all_hold(tests).choose(self.picked_cards(pick), 0)
        mask = self.f.variable(self.mask(0))
        with self.f.block() as refused:
            for test in tests:
                self.f.goto_if(~self.value(test), refused)
            mask.set(self.picked_cards(pick))
        return mask.get()

    def _listed_offer(
        self, choice: t.Choice, statement: t.Stmt, rows: Array, width: int, listed: Variable
    ) -> _Offer:
        first = listed.get()
        self._list_rows(choice, statement, rows, width, listed, None)
        return _Offer(
            listed.get() - first,
            first,
            statement,
            lambda start, place: self.follow(statement, rows.at((start + place) * width), None),
        )

    def _list_rows(
        self,
        choice: t.Choice,
        statement: t.Stmt,
        rows: Array,
        width: int,
        count: Variable,
        number: int | None,
    ) -> None:
        def new_row(picks: Value | int, is_option: Value) -> Array:
            row = rows.at(count.get() * width)
            count.add(is_option.resized())
            if self.layout.paths(choice) > self.rules.limits.options:
                self.stop_if(count.get() > self.rules.limits.options, Cause.OPTIONS, choice)
            if number is None:
                return row
            row[0], row[1] = number, picks
            return row.at(2)

        def add(keys: Sequence[Value], is_option: Value) -> None:
            if is_option.known != 0:
                row = new_row(len(keys), is_option)
                for place, key in enumerate(keys):
                    row[place] = key

        def add_stored(keys: Array, picks: Value) -> None:
            row = new_row(picks, self.f.constant(1, 1))
            with self.f.loop(picks) as place:
                row[place] = keys[place]

        if self.suits_nested_loops(statement):
            self.list_paths([statement], self._start(add))
        else:
            self.try_every_path(statement, add_stored)

    def _start(self, add: Callable[[Sequence[Value], Value], None]) -> Path:
        return Path(add, acted=self.f.constant(0, 1), live=self.f.constant(1, 1))


def _conjuncts(test: t.Expr) -> list[t.Compare]:
    if isinstance(test, t.Logic) and test.operator == "and":
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test] if isinstance(test, t.Compare) else []
