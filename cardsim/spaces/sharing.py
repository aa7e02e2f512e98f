"""When two options can have one action number: if they are never offered together, or are the same move."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.analysis.likeness import follows_copies
from cardsim.compiler.legality import leading_guards
from cardsim.language import tree as t
from cardsim.spaces.paths import Path

# The signs of left - right for which each comparison holds.
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class _Condition(NamedTuple):
    """It holds of every option of a statement. The card that it picks is called "it"."""

    left: Hashable
    right: Hashable
    signs: set[int]


def offers_one_of_a_kind(rules: t.Rules, fork: t.Fork) -> bool:
    facts, cards = analyse(rules), fork.collection
    while isinstance(cards, t.Filter | t.Var) and cards.type is t.Type.CARDS:
        [cards] = facts.places.sources(cards)
    return isinstance(cards, t.Distinct) and facts.forks.keys[fork.binding] is Key.VALUE


def any_copy_will_do(rules: t.Rules, fork: t.Fork, paths: Sequence[Path]) -> bool:
    """Whether cards that look alike make the same move here."""
    facts, pile = analyse(rules), t.unfiltered(fork.collection)
    if not _picks_a_seen_card(rules, fork) or pile.type is not t.Type.PILE or follows_copies(rules):
        return False
    others = (other for path in paths if fork in path for other in path if other is not fork)
    if any(other.binding.type in (t.Type.CARD, t.Type.CARDS) for other in others):
        return False
    return facts.places.of(pile).isdisjoint(facts.order.piles)


def is_dead(statement: t.Stmt) -> bool:
    """Whether the settings rule it out."""
    return any(
        isinstance(test.left, t.Number)
        and isinstance(test.right, t.Number)
        and _sign(test.left.value - test.right.value) not in signs
        for guard in leading_guards(statement)[0]
        for test, signs in _comparisons(guard)
    )


def can_share(rules: t.Rules, one: t.Stmt, other: t.Stmt) -> bool:
    """Of two statements of one choice, for the options in which they pick the same members."""
    if one is other or _effect(rules, one) == _effect(rules, other) or _pick_apart(rules, one, other):
        return True
    return any(_contradict(a, b) for a, b in product(_conditions(rules, one), _conditions(rules, other)))


def _picks_a_seen_card(rules: t.Rules, fork: t.Fork) -> bool:
    return fork.binding.type is t.Type.CARD and analyse(rules).forks.keys[fork.binding] is Key.VALUE


def _has_copies(rules: t.Rules) -> bool:
    return len(set(t.kinds_of(rules))) < len(rules.cards)


def _card_fork(rules: t.Rules, statement: t.Stmt) -> t.Fork | None:
    """If the statement begins by picking a card."""
    body = leading_guards(statement)[1]
    return body if isinstance(body, t.Fork) and _picks_a_seen_card(rules, body) else None


def _effect(rules: t.Rules, statement: t.Stmt) -> Hashable:
    """Equal only for statements that do the same with the same picks."""
    facts, (guards, body) = analyse(rules), leading_guards(statement)
    if not (fork := _card_fork(rules, statement)):
        return statement if any(map(facts.effects.draws, guards)) else t.outline(body)
    tests, actions = leading_guards(fork.body)
    if any(map(facts.effects.draws, [*guards, fork.collection, *tests])):
        return statement
    # Two copies of a card may lie in different piles.
    source = t.outline(t.unfiltered(fork.collection)) if _has_copies(rules) else None
    return source, t.outline(actions, fork.binding)


def _pick_apart(rules: t.Rules, one: t.Stmt, other: t.Stmt) -> bool:
    """A card cannot lie in two piles."""
    first, second, homes = _card_fork(rules, one), _card_fork(rules, other), analyse(rules).provenance.homes
    if not (first and second) or _has_copies(rules):
        return False
    return homes(first.collection).isdisjoint(homes(second.collection))


def _conditions(rules: t.Rules, statement: t.Stmt) -> Iterator[_Condition]:
    tests: list[tuple[t.Expr, t.Binding | None]] = [(test, None) for test in leading_guards(statement)[0]]
    if fork := _card_fork(rules, statement):
        tests += [(test, fork.binding) for test in leading_guards(fork.body)[0]]
        cards = fork.collection
        while isinstance(cards, t.Filter):
            tests.append((cards.body, cards.binding))
            cards = cards.collection
    for whole, card in tests:
        for test, signs in () if analyse(rules).effects.draws(whole) else _comparisons(whole):
            if not (card and _has_copies(rules) and _tells_copies_apart(test, card)):
                right = (
                    test.right if isinstance(test.right, t.Number | t.Name) else t.outline(test.right, card)
                )
                yield _Condition(t.outline(test.left, card), right, signs)


def _tells_copies_apart(test: t.Expr, card: t.Binding) -> bool:
    """Then it may hold of one copy and not of another, which the same action stands for."""
    return any(
        isinstance(operand, t.Var) and operand.binding is card
        for user in t.walk(test)
        if not isinstance(user, t.Attribute | t.Printed | t.Score)
        for operand in t.children(user)
    )


def _comparisons(test: t.Expr, holds: bool = True) -> Iterator[tuple[t.Compare, set[int]]]:
    """Those that the test's result settles, each with the signs that are left."""
    if isinstance(test, t.Not):
        yield from _comparisons(test.operand, not holds)
    elif isinstance(test, t.Logic) and (test.operator == "and") == holds:
        for operand in test.operands:
            yield from _comparisons(operand, holds)
    elif isinstance(test, t.Compare):
        yield test, _SIGNS[test.operator] if holds else {-1, 0, 1} - _SIGNS[test.operator]


def _contradict(one: _Condition, other: _Condition) -> bool:
    if one.left != other.left:
        return False
    match one.right, other.right:
        case t.Number(value=a), t.Number(value=b):
            values = (bound + step for bound in (a, b) for step in (-1, 0, 1))
            return not any(_sign(n - a) in one.signs and _sign(n - b) in other.signs for n in values)
        case t.Name(value=first), t.Name(value=second):
            return one.signs.isdisjoint(other.signs) if first == second else one.signs == other.signs == {0}
    return one.right == other.right and one.signs.isdisjoint(other.signs)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
