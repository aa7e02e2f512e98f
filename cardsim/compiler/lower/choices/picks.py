"""The fast path for the commonest option: a last fork that picks a card from a mask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from cardsim.analysis.forks import Key
from cardsim.compiler.legality import as_checks, has_fork, leading_guards, surely_acts
from cardsim.compiler.lower import masks, sequences
from cardsim.compiler.lower.writer import Writer
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@dataclass(frozen=True)
class CardPick:
    """A last fork that gives one option for each card of a mask."""

    fork: t.Fork
    test: t.Expr | None
    checks: list[t.Stmt]  # the same for every card
    actions: t.Stmt


def find(
    writer: Writer, fork: t.Fork, rest: Sequence[t.Stmt] = (), *, acted: bool = False
) -> CardPick | None:
    """The pick that a fork and the statements after it amount to, if they do."""
    collection = fork.collection
    by_number = fork.binding.type is t.Type.CARD and collection not in writer.facts.order.cards
    if not (by_number and writer.facts.provenance.is_distinct(collection)):
        return None
    if writer.facts.forks.keys[fork.binding] is not Key.VALUE or writer.facts.effects.draws(collection):
        return None
    tests, body = ([], fork.body) if rest or acted else leading_guards(fork.body)
    test = t.Logic(fork.position, t.Type.BOOL, "and", tuple(tests)) if tests else None
    if any(map(has_fork, [body, *rest])) or (test and not masks.is_maskable(writer, test, fork.binding)):
        return None
    if not (acted or any(map(surely_acts, [body, *rest]))):
        return None
    checks = as_checks([body, *rest], writer.facts, writer.hazards, acted=True)
    if checks is None or any(_varies_by_card(writer, check, fork.binding) for check in checks):
        return None
    # A test and a check that can both stop would have to take turns, card by card.
    if checks and test and writer.hazards.can_stop(test):
        return None
    return CardPick(fork, test, checks, body)


def option_mask(writer: Writer, pick: CardPick, if_none: Callable[[], None] | None = None) -> Value:
    """The cards that give an option. `if_none` writes what follows when the fork has no members."""
    fork, test = pick.fork, pick.test
    cards = writer.cards(fork.collection)
    writer.loops.pay(fork, cards.count)
    if if_none:
        with writer.f.when(cards.is_empty()):
            if_none()
    mask = masks.passing(writer, test, fork.binding, cards) if test else sequences.support(writer, cards)
    if pick.checks:
        with writer.f.when(mask.ne(0)):
            for check in pick.checks:
                writer.perform(check)
    return mask


def guarded_mask(writer: Writer, tests: Sequence[t.Expr], pick: CardPick) -> Value:
    """The same for a pick that stands behind guards."""
    parts = [*tests, pick.fork.collection, *filter(None, [pick.test])]
    if (
        all(map(writer.hazards.is_cheap, parts))
        and not pick.checks
        and not writer.hazards.is_priced(pick.fork)
    ):
        all_hold = reduce(and_, map(writer.value, tests), writer.f.constant(1, 1))
        return all_hold.choose(option_mask(writer, pick), 0)
    mask = writer.f.variable(writer.mask(0))
    with writer.f.block() as refused:
        for test in tests:
            writer.f.goto_if(~writer.value(test), refused)
        mask.set(option_mask(writer, pick))
    return mask.get()


def _varies_by_card(writer: Writer, check: t.Stmt, binding: t.Binding) -> bool:
    """Whether a check must be made for each card: it looks at the card, draws, or costs steps."""
    return writer.facts.effects.draws(check) or t.uses(check, binding) or writer.hazards.is_priced(check)
