"""Listing the options of a statement by nested loops, running as little of it as possible."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cardsim.analysis.effects import Resource
from cardsim.compiler.hazards import uses
from cardsim.compiler.legality import as_checks, flattened, has_fork, surely_acts
from cardsim.compiler.lower.choices.forks import Forks
from cardsim.compiler.lower.choices.picks import CardPicks
from cardsim.compiler.lower.choices.undo import Undo
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.statements import Statements
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MOST_COPIES = 24  # of the end of a statement, before an odometer takes less code
_MOST_SPLIT_GUARDS = 3

AddOption = Callable[[Sequence[Value], Value], None]  # takes an option's keys, and whether it is one


@dataclass(frozen=True)
class _Path:
    """How far the listing of one statement has got."""

    add: AddOption
    acted: Value
    live: Value  # false on a path that is followed only to save a branch
    keys: tuple[Value, ...] = ()
    only_checks: bool = False  # whether the actions to come have already been replaced by their checks
    undo: Callable[[], None] | None = None  # back to the game as it is now, after any trial


@dataclass
class Options(Writer):
    expressions: Expressions
    loops: Loops
    statements: Statements
    undo: Undo
    forks: Forks
    picks: CardPicks

    def can_list(self, statement: t.Stmt) -> bool:
        """Only if each fork is met at most once, by way of forms that the nested loops can follow."""
        forking = filter(has_fork, t.walk(statement))
        if not all(isinstance(node, t.Do | t.Guard | t.Let | t.Fork) for node in forking):
            return False
        return self.layout.picks(statement) <= self.rules.limits.picks and _copies(statement) <= _MOST_COPIES

    def each(self, statement: t.Stmt, add: AddOption) -> None:
        """Call `add` for each path through the statement, and leave the game as it was."""
        self._list([statement], _Path(add, acted=self.f.constant(0, 1), live=self.f.constant(1, 1)))

    def _list(self, statements: Sequence[t.Stmt], path: _Path) -> None:
        statements = flattened(statements)
        if not any(map(has_fork, statements)):
            self._list_ending(statements, path)
            return
        first, *rest = statements
        if not has_fork(first):
            self._list_after_actions(statements, path)
            return
        assert isinstance(first, t.Guard | t.Let | t.Fork)
        restore = self.undo.saved(self.facts.effects.writes(next(t.children(first))))
        if isinstance(first, t.Fork):
            self._list_fork(first, rest, path)
        elif isinstance(first, t.Let):
            self.expressions.bind_let(first)
            self._list([first.body, *rest], path)
        else:
            self._list_guarded(first, rest, path)
        restore()

    def _checks(self, statements: Sequence[t.Stmt], path: _Path) -> list[t.Stmt] | None:
        if path.only_checks:
            return list(statements)
        return as_checks(statements, self.facts, self.hazards, acted=bool(path.acted.known))

    def _tried(self, statements: Sequence[t.Stmt], path: _Path) -> tuple[_Path, Callable[[], None]]:
        """Run statements that do not fork; give the path after them and the way back."""
        written = self._written_by(statements)
        restore = path.undo if path.undo and written else self.undo.saved(written)
        with self.statements.noting_actions() as acted:
            for statement in statements:
                self.statements.perform(statement)
            surely = any(map(surely_acts, statements))
            now_acted = self.f.constant(1, 1) if surely else path.acted | acted()
        return replace(path, acted=now_acted, undo=None), restore

    def _written_by(self, statements: Sequence[t.Stmt]) -> frozenset[Resource]:
        return frozenset().union(*map(self.facts.effects.writes, statements))

    def _list_ending(self, statements: Sequence[t.Stmt], path: _Path) -> None:
        checks = self._checks(statements, path)
        if statements and isinstance(guard := statements[0], t.Guard):
            # A leading guard spares the trial, and the saving of the state, when it fails.
            alone = len(statements) == 1 and path.acted.known == 0
            guards = sum(isinstance(node, t.Guard) for one in statements for node in t.walk(one))
            if alone or (checks is None and guards <= _MOST_SPLIT_GUARDS):
                restore = self.undo.saved(self.facts.effects.writes(guard.test))
                self._list_guarded(guard, statements[1:], path)
                restore()
                return
        path, restore = self._tried(statements if checks is None else checks, path)
        path.add(path.keys, path.acted & path.live)
        restore()

    def _list_after_actions(self, statements: Sequence[t.Stmt], path: _Path) -> None:
        if not path.only_checks and (checks := self._checks(statements, path)) is not None:
            self._list(checks, replace(path, only_checks=True))
            return
        count = next(place for place, statement in enumerate(statements) if has_fork(statement))
        path, restore = self._tried(statements[:count], path)
        self._list(statements[count:], path)
        restore()

    def _list_guarded(self, guard: t.Guard, rest: Sequence[t.Stmt], path: _Path) -> None:
        holds = self.expressions.value(guard.test)
        if rest or path.acted.known != 0:
            self.f.either(
                holds, lambda: self._list([guard.body, *rest], path), lambda: self._list(rest, path)
            )
        elif self._is_harmless(guard.body, path):
            self._list([guard.body], replace(path, live=path.live & holds))
        else:
            with self.f.when(holds):
                self._list([guard.body], path)

    def _is_harmless(self, statement: t.Stmt, path: _Path) -> bool:
        """Whether listing it where its guard fails costs little and cannot stop the game."""
        checks = self._checks([statement], path)

        def is_plain(node: t.Node) -> bool:
            if isinstance(node, t.Fork):
                return self.loops.fixed_count(node.collection) is not None and not self.loops.is_priced(node)
            if isinstance(node, t.Expr):
                return self.hazards.is_cheap(node)
            return isinstance(node, t.Do | t.Guard | t.Pass)

        parts = [node for one in checks or () for node in t.walk(one)]
        return checks is not None and all(map(is_plain, parts)) and sum(map(self.hazards.weight, checks)) < 60

    def _list_fork(self, fork: t.Fork, rest: Sequence[t.Stmt], path: _Path) -> None:
        goes_on = bool(rest) or path.acted.known != 0

        def skip() -> None:
            self._list(rest, path)

        acted = path.acted.known
        if acted is not None and (pick := self.picks.find(fork, rest, acted=bool(acted))):
            with bits.each(self.picks.mask(pick, skip if goes_on else None)) as card:
                path.add((*path.keys, card), path.live)
            return
        members = self.loops.rounds(fork)
        if goes_on:
            with self.f.when(members.count().eq(0)):
                skip()

        # When every member needs a trial, one copy of the state serves them all.
        written = self._written_by([fork, *rest])
        simple = "chance" not in written and written.isdisjoint(self.facts.provenance.consumed)
        unguarded = not any(isinstance(one, t.Guard) for one in flattened([_innermost(fork)])[:1])
        if not path.undo and simple and unguarded and self._checks([fork, *rest], path) is None:
            path = replace(path, undo=self.undo.saved(written))

        def branch(member: object, place: Value) -> None:
            keys = (*path.keys, self.forks.key(fork, member, place))
            self._list([fork.body, *rest], replace(path, keys=keys))

        copies = 1 + sum(map(self.hazards.weight, rest))
        with self.loops.copied(copies), self._inner_members_once(fork, goes_on):
            self.loops.each(fork, members, branch)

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
                with self.loops.hoisted(inner) as members, self.f.when(members.count().ne(0)):
                    yield
            case _:
                yield


def _innermost(statement: t.Stmt) -> t.Stmt:
    """What forks that directly hold one another finally do."""
    match flattened([statement]):
        case [t.Fork() as fork]:
            return _innermost(fork.body)
    return statement


def _copies(statement: t.Stmt) -> int:
    """How many times the code that follows a statement is written out by `Options`."""
    if not has_fork(statement):
        return 1
    copies = 1
    for child in t.children(statement):
        copies *= _copies(child) if isinstance(child, t.Stmt) else 1
    return copies + isinstance(statement, t.Guard | t.Fork)
