"""The fast path for the commonest option: a last fork that picks a card from a mask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from cardsim.analysis.forks import Key
from cardsim.compiler.hazards import uses
from cardsim.compiler.legality import as_checks, has_fork, leading_guards, surely_acts
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.masks import Masks
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.statements import Statements
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@dataclass(frozen=True)
class CardPick:
    """A last fork that gives one option for each card of a mask."""

    fork: t.Fork
    test: t.Expr | None
    checks: list[t.Stmt]  # the same for every card
    actions: t.Stmt


@dataclass
class CardPicks(Writer):
    sequences: Sequences
    expressions: Expressions
    loops: Loops
    masks: Masks
    statements: Statements

    def find(self, fork: t.Fork, rest: Sequence[t.Stmt] = (), *, acted: bool = False) -> CardPick | None:
        """The pick that a fork and the statements after it amount to, if they do."""
        collection = fork.collection
        by_number = fork.binding.type is t.Type.CARD and collection not in self.facts.order.cards
        if not (by_number and self.facts.provenance.is_distinct(collection)):
            return None
        if self.facts.forks.keys[fork.binding] is not Key.VALUE or self.facts.effects.draws(collection):
            return None
        tests, body = ([], fork.body) if rest or acted else leading_guards(fork.body)
        test = t.Logic(fork.position, t.Type.BOOL, "and", tuple(tests)) if tests else None
        if any(map(has_fork, [body, *rest])) or (test and not self.masks.is_maskable(test, fork.binding)):
            return None
        if not (acted or any(map(surely_acts, [body, *rest]))):
            return None
        checks = as_checks([body, *rest], self.facts, self.hazards, acted=True)
        if checks is None or any(self._varies_by_card(check, fork.binding) for check in checks):
            return None
        # A test and a check that can both stop would have to take turns, card by card.
        if checks and test and self.hazards.can_stop(test):
            return None
        return CardPick(fork, test, checks, body)

    def mask(self, pick: CardPick, if_none: Callable[[], None] | None = None) -> Value:
        """The cards that give an option. `if_none` writes what follows when the fork has no members."""
        fork, test = pick.fork, pick.test
        cards = self.expressions.cards(fork.collection)
        self.loops.pay(fork, cards.count)
        if if_none:
            with self.f.when(cards.is_empty()):
                if_none()
        mask = self.masks.passing(test, fork.binding, cards) if test else self.sequences.support(cards)
        if pick.checks:
            with self.f.when(mask.ne(0)):
                for check in pick.checks:
                    self.statements.perform(check)
        return mask

    def guarded_mask(self, tests: Sequence[t.Expr], pick: CardPick) -> Value:
        """The same for a pick that stands behind guards."""
        parts = [*tests, pick.fork.collection, *filter(None, [pick.test])]
        if all(map(self.hazards.is_cheap, parts)) and not pick.checks and not self.loops.is_priced(pick.fork):
            all_hold = reduce(and_, map(self.expressions.value, tests), self.f.constant(1, 1))
            return all_hold.choose(self.mask(pick), 0)
        mask = self.f.variable(self.context.mask(0))
        with self.f.block() as refused:
            for test in tests:
                self.f.goto_if(~self.expressions.value(test), refused)
            mask.set(self.mask(pick))
        return mask.get()

    def _varies_by_card(self, check: t.Stmt, binding: t.Binding) -> bool:
        """Whether a check must be made for each card: it looks at the card, draws, or costs steps."""
        return self.facts.effects.draws(check) or uses(check, binding) or self.loops.is_priced(check)
