"""Making a choice at random on the spot, as a playout does, with as little listing as possible."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cardsim.compiler.hazards import outline
from cardsim.compiler.layout import CallFrame
from cardsim.compiler.legality import has_fork, leading_guards
from cardsim.compiler.lower.choices.forks import Forks, unfiltered
from cardsim.compiler.lower.choices.options import Options
from cardsim.compiler.lower.choices.picks import CardPicks
from cardsim.compiler.lower.choices.rows import Rows
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.draws import draw_from
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.variables import Variables
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value, Variable
from cardsim.language import tree as t

_MOST_DOUBLED_WEIGHT = 1500


@dataclass
class _Offer:
    """The options of one statement. `handle` is their mask of cards, or their first row of keys."""

    count: Value
    handle: Value
    kind: Hashable  # offers of one kind share their code; any stop in it has come in their trials already
    carry_out: Callable[[Value, Value], None]  # given the handle and the option's place in the offer


@dataclass
class RandomChoices(Writer):
    turns: Turns
    variables: Variables
    expressions: Expressions
    statements: Statements
    forks: Forks
    picks: CardPicks
    options: Options
    rows: Rows

    def choose(self, choice: t.Choice) -> Value:
        """Carry out an option drawn from the mover's stream, and give how many there were."""
        if not (test := self._dividing_test(choice)):
            return self._draw_and_carry_out(choice)
        # On each side of this branch LLVM drops the statements that the test rules out.
        total = self.f.variable(0)

        def side() -> None:
            total.set(self._draw_and_carry_out(choice))

        self.f.either(self.expressions.value(test), side, side)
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
                has_filter = any(isinstance(part, t.Filter) for part in t.walk(test))
                if self.hazards.is_cheap(test) and not has_filter:
                    users.setdefault(subject, []).append(test)
        most = max(users.values(), key=len, default=[])
        return most[0] if 2 * len(most) > len(choice.statements) else None

    def _draw_and_carry_out(self, choice: t.Choice) -> Value:
        f = self.f
        width = min(max(map(self.layout.picks, choice.statements), default=0), self.layout.most_picks)
        most = self.layout.paths(choice)
        rows, listed = self.context.buffer((min(most, self.rules.limits.options) + 2) * width), f.variable(0)
        offers = [
            (most <= self.rules.limits.options and self._direct_offer(statement))
            or self._listed_offer(choice, statement, rows, width, listed)
            for statement in choice.statements
        ]
        total = sum((offer.count for offer in offers), f.constant(0))
        self.exits.stop_if(total.eq(0), Cause.NO_OPTION, choice)
        streams = self.context.frame.viewed(64, tag="streams")
        place = draw_from(streams, self.turns.current("player") + CallFrame.STREAMS, total)
        self.storage.field("decisions")[0] += 1
        self.context.steps.set(self.rules.limits.steps)

        # Which offer was drawn is hard to predict, so those of one kind are told apart without a branch.
        kinds: dict[Hashable, tuple[_Offer, Value, Value, Value]] = {}
        for offer in offers:
            drawn = place.is_index_into(offer.count)
            first, any_drawn, handle, within = kinds.get(offer.kind, (offer, drawn, offer.handle, place))
            any_drawn |= drawn
            handle, within = drawn.choose(offer.handle, handle), drawn.choose(place, within)
            kinds[offer.kind] = first, any_drawn, handle, within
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
            self.options.each(statement, lambda _, is_option: count.add(is_option.resized()))
            return _Offer(
                count.get(), self.f.constant(0), outline(body), lambda *_: self.statements.perform(body)
            )
        if not (isinstance(body, t.Fork) and (pick := self.picks.find(body))):
            return None
        mask = self.picks.guarded_mask(tests, pick)

        def carry_out(cards: Value, place: Value) -> None:
            self.variables.bind(pick.fork, self.forks.named_by(pick.fork, bits.nth(cards, place)))
            self.statements.perform(pick.actions)

        kind = outline(unfiltered(pick.fork.collection)), outline(pick.actions, pick.fork.binding)
        return _Offer(bits.count(mask), mask, kind, carry_out)

    def _listed_offer(
        self, choice: t.Choice, statement: t.Stmt, rows: Array, width: int, listed: Variable
    ) -> _Offer:
        first = listed.get()
        self.rows.append(choice, statement, rows, width, listed, None)
        return _Offer(
            listed.get() - first,
            first,
            statement,
            lambda start, place: self.forks.follow(statement, rows.at((start + place) * width), None),
        )


def _conjuncts(test: t.Expr) -> list[t.Compare]:
    if isinstance(test, t.Logic) and test.operator == "and":
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test] if isinstance(test, t.Compare) else []
