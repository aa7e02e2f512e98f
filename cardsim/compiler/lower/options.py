"""Listing the options of a statement, running as little of it as possible."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from cardsim.analysis.effects import Resource
from cardsim.analysis.forks import Key
from cardsim.compiler.hazards import uses
from cardsim.compiler.legality import has_fork, rehearse, surely_acts
from cardsim.compiler.lower.forks import Forks
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MOST_COPIES = 24  # of the end of a statement, before an odometer takes less code
_MOST_SPLIT_GUARDS = 3


@dataclass(frozen=True)
class Path:
    """How far the listing of one statement has got."""

    add: Callable[[Sequence[Value], Value], None]  # takes an option's keys, and whether it is one
    acted: Value
    live: Value  # false on a path that is followed only to save a branch
    keys: tuple[Value, ...] = ()
    rehearsed: bool = False
    undo: Callable[[], None] | None = None  # back to the game as it is now, after any trial


@dataclass(frozen=True)
class CardPick:
    """A last fork that gives one option for each card of a mask."""

    fork: t.Fork
    test: t.Expr | None
    checks: list[t.Stmt]  # the same for every card
    actions: t.Stmt


class Options(Forks):
    def suits_nested_loops(self, statement: t.Stmt) -> bool:
        if any(isinstance(node, t.ForEach | t.Repeat) and has_fork(node) for node in t.walk(statement)):
            return False
        return self.layout.picks(statement) <= self.rules.limits.picks and _copies(statement) <= _MOST_COPIES

    def list_paths(self, statements: Sequence[t.Stmt], path: Path) -> None:
        """List the paths through these statements, and leave the game as it was."""
        statements = flattened(statements)
        if not any(map(has_fork, statements)):
            self._list_ending(statements, path)
            return
        first, *rest = statements
        if not has_fork(first):
            self._list_after_actions(statements, path)
            return
        assert isinstance(first, t.Guard | t.Let | t.Fork)
        restore = self.saved(self.facts.effects.writes(next(t.children(first))))
        if isinstance(first, t.Fork):
            self._list_fork(first, rest, path)
        elif isinstance(first, t.Let):
            self.bind_let(first)
            self.list_paths([first.body, *rest], path)
        else:
            self._list_guarded(first, rest, path)
        restore()

    def card_pick(self, fork: t.Fork, rest: Sequence[t.Stmt] = (), *, acted: bool = False) -> CardPick | None:
        collection = fork.collection
        by_number = fork.binding.type is t.Type.CARD and collection not in self.facts.order.cards
        if not (by_number and self.facts.provenance.is_distinct(collection)):
            return None
        if self.facts.forks.keys[fork.binding] is not Key.VALUE or self.facts.effects.draws(collection):
            return None
        tests, body = ([], fork.body) if rest or acted else leading_guards(fork.body)
        test = t.Logic(fork.position, t.Type.BOOL, "and", tuple(tests)) if tests else None
        if has_fork(body) or any(map(has_fork, rest)) or (test and not self.is_maskable(test, fork.binding)):
            return None
        if not (acted or any(map(surely_acts, [body, *rest]))):
            return None
        checks = rehearse([body, *rest], self.facts, self.hazards, acted=True)
        if checks is None or any(self._varies_by_card(check, fork.binding) for check in checks):
            return None
        # A test and a check that can both stop would have to take turns, card by card.
        if checks and test and self.hazards.can_stop(test):
            return None
        return CardPick(fork, test, checks, body)

    def picked_cards(self, pick: CardPick, if_none: Callable[[], None] | None = None) -> Value:
        cards = self.cards(pick.fork.collection)
        self.pay(pick.fork, cards.count)
        if if_none:
            with self.f.when(cards.is_empty()):
                if_none()
        mask = self.passing(pick.test, pick.fork.binding, cards) if pick.test else self.support(cards)
        if pick.checks:
            with self.f.when(mask.ne(0)):
                for check in pick.checks:
                    self.perform(check)
        return mask

    def _varies_by_card(self, check: t.Stmt, binding: t.Binding) -> bool:
        """Whether a check must be made for each card: it looks at the card, draws, or costs steps."""
        return self.facts.effects.draws(check) or uses(check, binding) or self.is_priced(check)

    def _rehearsal(self, statements: Sequence[t.Stmt], path: Path) -> list[t.Stmt] | None:
        if path.rehearsed:
            return list(statements)
        return rehearse(statements, self.facts, self.hazards, acted=bool(path.acted.known))

    def _tried(self, statements: Sequence[t.Stmt], path: Path) -> tuple[Path, Callable[[], None]]:
        """Run statements that do not fork; give the path after them and the way back."""
        written = self._written_by(statements)
        restore = path.undo if path.undo and written else self.saved(written)
        with self.watching_actions() as acted:
            for statement in statements:
                self.perform(statement)
            surely = any(map(surely_acts, statements))
            now_acted = self.f.constant(1, 1) if surely else path.acted | acted()
        return replace(path, acted=now_acted, undo=None), restore

    def _written_by(self, statements: Sequence[t.Stmt]) -> frozenset[Resource]:
        return frozenset().union(*map(self.facts.effects.writes, statements))

    def _list_ending(self, statements: Sequence[t.Stmt], path: Path) -> None:
        rehearsal = self._rehearsal(statements, path)
        if statements and isinstance(guard := statements[0], t.Guard):
            # A leading guard spares the trial, and the saving of the state, when it fails.
            alone = len(statements) == 1 and path.acted.known == 0
            guards = sum(isinstance(node, t.Guard) for one in statements for node in t.walk(one))
            if alone or (rehearsal is None and guards <= _MOST_SPLIT_GUARDS):
                restore = self.saved(self.facts.effects.writes(guard.test))
                self._list_guarded(guard, statements[1:], path)
                restore()
                return
        path, restore = self._tried(statements if rehearsal is None else rehearsal, path)
        path.add(path.keys, path.acted & path.live)
        restore()

    def _list_after_actions(self, statements: Sequence[t.Stmt], path: Path) -> None:
        if not path.rehearsed and (rehearsal := self._rehearsal(statements, path)) is not None:
            self.list_paths(rehearsal, replace(path, rehearsed=True))
            return
        count = next(place for place, statement in enumerate(statements) if has_fork(statement))
        path, restore = self._tried(statements[:count], path)
        self.list_paths(statements[count:], path)
        restore()

    def _list_guarded(self, guard: t.Guard, rest: Sequence[t.Stmt], path: Path) -> None:
        holds = self.value(guard.test)
        if rest or path.acted.known != 0:
            self.f.either(
                holds, lambda: self.list_paths([guard.body, *rest], path), lambda: self.list_paths(rest, path)
            )
        elif self._is_harmless(guard.body, path):
            self.list_paths([guard.body], replace(path, live=path.live & holds))
        else:
            with self.f.when(holds):
                self.list_paths([guard.body], path)

    def _is_harmless(self, statement: t.Stmt, path: Path) -> bool:
        """Whether listing it where its guard fails costs little and cannot stop the game."""
        rehearsal = self._rehearsal([statement], path)

        def is_plain(node: t.Node) -> bool:
            if isinstance(node, t.Fork):
                return self.fixed_count(node.collection) is not None and not self.is_priced(node)
            return (
                self.hazards.is_cheap(node)
                if isinstance(node, t.Expr)
                else isinstance(node, t.Do | t.Guard | t.Pass)
            )

        parts = [node for one in rehearsal or () for node in t.walk(one)]
        return (
            rehearsal is not None
            and all(map(is_plain, parts))
            and sum(map(self.hazards.weight, rehearsal)) < 60
        )

    def _list_fork(self, fork: t.Fork, rest: Sequence[t.Stmt], path: Path) -> None:
        goes_on = bool(rest) or path.acted.known != 0

        def skip() -> None:
            self.list_paths(rest, path)

        if path.acted.known is not None and (
            pick := self.card_pick(fork, rest, acted=bool(path.acted.known))
        ):
            with bits.each(self.picked_cards(pick, skip if goes_on else None)) as card:
                path.add((*path.keys, card), path.live)
            return
        members = self.rounds(fork)
        if goes_on:
            with self.f.when(members.count().eq(0)):
                skip()

        # When every member needs a trial, one copy of the state serves them all.
        written = self._written_by([fork, *rest])
        simple = "chance" not in written and written.isdisjoint(self.facts.provenance.consumed)
        unguarded = not any(isinstance(one, t.Guard) for one in flattened([_innermost(fork)])[:1])
        if not path.undo and simple and unguarded and self._rehearsal([fork, *rest], path) is None:
            path = replace(path, undo=self.saved(written))

        def branch(member: object, place: Value) -> None:
            self.list_paths(
                [fork.body, *rest], replace(path, keys=(*path.keys, self.key(fork, member, place)))
            )

        with self.copied(1 + sum(map(self.hazards.weight, rest))), self._inner_members_once(fork, goes_on):
            self.each(fork, members, branch)

    @contextmanager
    def _inner_members_once(self, fork: t.Fork, goes_on: bool) -> Iterator[None]:
        """Evaluate the collection of a fork directly inside this one once, and skip both if it is empty."""
        match flattened([fork.body]):
            case [t.Fork(collection=inner)] if (
                inner.type in (t.Type.PILES, t.Type.INTS, t.Type.STRS, t.Type.PLAYERS)
                and self.hazards.is_total(inner)
                and not uses(inner, fork.binding)
                and not goes_on
            ):
                self.evaluated[inner] = self.members(inner)
                with self.f.when(self.evaluated[inner].count().ne(0)):
                    yield
                del self.evaluated[inner]
            case _:
                yield

    def all_hold(self, tests: Sequence[t.Expr]) -> Value:
        return reduce(and_, map(self.value, tests), self.f.constant(1, 1))


def flattened(statements: Sequence[t.Stmt]) -> list[t.Stmt]:
    return [part for one in statements for part in (flattened(one.body) if isinstance(one, t.Do) else [one])]


def leading_guards(statement: t.Stmt) -> tuple[list[t.Expr], t.Stmt]:
    """The tests that must hold for a statement to do anything, and what it then does."""
    match flattened([statement]):
        case [t.Guard() as guard]:
            tests, body = leading_guards(guard.body)
            return [guard.test, *tests], body
        case [only]:
            return [], only
    return [], statement


def _innermost(statement: t.Stmt) -> t.Stmt:
    """What forks that directly hold one another finally do."""
    match flattened([statement]):
        case [t.Fork() as fork]:
            return _innermost(fork.body)
    return statement


def _copies(statement: t.Stmt) -> int:
    """How many times the code that follows a statement is written out by `list_paths`."""
    if not has_fork(statement):
        return 1
    copies = 1
    for child in t.children(statement):
        copies *= _copies(child) if isinstance(child, t.Stmt) else 1
    return copies + isinstance(statement, t.Guard | t.Fork)
