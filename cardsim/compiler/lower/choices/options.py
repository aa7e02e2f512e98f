"""Listing the options of a choice as rows of keys, running as little of each statement as possible."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cardsim.analysis.effects import Resource
from cardsim.compiler.legality import as_checks, flattened, has_fork, surely_acts, written_count
from cardsim.compiler.lower.choices import forks, picks, undo
from cardsim.compiler.lower.writer import Writer
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value, Variable
from cardsim.language import tree as t

_MOST_COPIES = 24  # of the end of a statement, before an odometer takes less code
_MOST_SPLIT_GUARDS = 3

AddOption = Callable[[Sequence[Value], Value], None]  # takes an option's keys, and whether it is one
# Stands in for the loop over a fork's members. It is given the fork, a function that goes on with a body
# once a member is bound, and one that goes on if there is no member, unless the path ends there.
Visit = Callable[[t.Fork, Callable[[t.Stmt], None], Callable[[], None] | None], None]


class Room:
    """What the limit on options leaves for a statement, after those `taken` by others."""

    def __init__(self, writer: Writer, choice: t.Choice, taken: Value | int = 0) -> None:
        self._writer, self._choice, self._taken = writer, choice, taken
        self._is_tight = writer.layout.paths(choice) > writer.rules.limits.options

    def holds(self, count: Value) -> Value:
        if not self._is_tight:
            return self._writer.f.constant(1, 1)
        return count + self._taken <= self._writer.rules.limits.options

    def check(self, count: Value) -> None:
        self._writer.exits.stop_if(~self.holds(count), Cause.OPTIONS, self._choice)


@dataclass(frozen=True)
class _Path:
    """How far the listing of one statement has got."""

    add: AddOption
    acted: Value
    live: Value  # false on a path that is followed only to save a branch
    visit: Visit | None
    keys: tuple[Value, ...] = ()
    only_checks: bool = False  # whether the actions to come have already been replaced by their checks
    undo: Callable[[], None] | None = None  # back to the game as it is now, after any trial


def list_options(writer: Writer, choice: t.Choice, rows: Array) -> Value:
    """Give the count of rows. Each holds an option's statement, its number of keys, and those keys."""
    count, room = writer.f.variable(0), Room(writer, choice)
    with writer.silenced():
        for number, statement in enumerate(choice.statements):
            append_rows(writer, room, statement, rows, writer.layout.key_width, count, number)
    writer.exits.stop_if(count.get().eq(0), Cause.NO_OPTION, choice)
    return count.get()


def append_rows(
    writer: Writer,
    room: Room,
    statement: t.Stmt,
    rows: Array,
    width: int,
    count: Variable,
    number: int | None,
) -> None:
    """Add the rows of one statement. Without its `number`, they hold only the keys."""

    def new_row(picks: Value | int, is_option: Value) -> Array:
        row = rows.at(count.get() * width)
        count.add(is_option.resized())
        room.check(count.get())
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
        row = new_row(picks, writer.f.constant(1, 1))
        with writer.f.loop(picks) as place:
            row[place] = keys[place]

    if can_list(writer, statement):
        each(writer, statement, add)
    else:
        forks.try_every_path(writer, statement, add_stored)


def can_list(writer: Writer, statement: t.Stmt) -> bool:
    """Only if each fork is reached by way of forms that the nested loops can follow."""

    def is_followed(node: t.Node) -> bool:
        if isinstance(node, t.Repeat):
            return written_count(node) in (1, 2) and not writer.facts.steps.price(node)
        return isinstance(node, t.Do | t.Guard | t.Let | t.Fork)

    if not all(map(is_followed, filter(has_fork, t.walk(statement)))):
        return False
    return writer.layout.picks(statement) <= writer.rules.limits.picks and _copies(statement) <= _MOST_COPIES


def each(writer: Writer, statement: t.Stmt, add: AddOption, visit: Visit | None = None) -> None:
    """Call `add` for each path through the statement, and leave the game as it was."""
    _list(writer, [statement], _Path(add, writer.f.constant(0, 1), writer.f.constant(1, 1), visit))


def _list(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> None:
    with writer.variables.restored():  # the second round of a `repeat` binds the same variables again
        _list_from_first(writer, statements, path)


def _list_from_first(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> None:
    statements = flattened(statements)
    if not any(map(has_fork, statements)):
        _list_ending(writer, statements, path)
        return
    first, *rest = statements
    if not has_fork(first):
        _list_after_actions(writer, statements, path)
        return
    if isinstance(first, t.Repeat):
        _list(writer, [first.body] * (written_count(first) or 0) + rest, path)
        return
    assert isinstance(first, t.Guard | t.Let | t.Fork)
    restore = undo.saved(writer, writer.facts.effects.writes(next(t.children(first))))
    if isinstance(first, t.Fork):
        _list_fork(writer, first, rest, path)
    elif isinstance(first, t.Let):
        writer.bind_let(first)
        _list(writer, [first.body, *rest], path)
    else:
        _list_guarded(writer, first, rest, path)
    restore()


def _checks(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> list[t.Stmt] | None:
    if path.only_checks:
        return list(statements)
    return as_checks(statements, writer.facts, writer.hazards, acted=bool(path.acted.known))


def _tried(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> tuple[_Path, Callable[[], None]]:
    """Run statements that do not fork; give the path after them and the way back."""
    written = _written_by(writer, statements)
    restore = path.undo if path.undo and written else undo.saved(writer, written)
    with writer.noting_actions() as acted:
        for statement in statements:
            writer.perform(statement)
        surely = any(map(surely_acts, statements))
        now_acted = writer.f.constant(1, 1) if surely else path.acted | acted()
    return replace(path, acted=now_acted, undo=None), restore


def _written_by(writer: Writer, statements: Sequence[t.Stmt]) -> frozenset[Resource]:
    return frozenset().union(*map(writer.facts.effects.writes, statements))


def _list_ending(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> None:
    checks = _checks(writer, statements, path)
    if statements and isinstance(guard := statements[0], t.Guard):
        # A leading guard spares the trial, and the saving of the state, when it fails.
        alone = len(statements) == 1 and path.acted.known == 0
        guards = sum(isinstance(node, t.Guard) for one in statements for node in t.walk(one))
        if alone or (checks is None and guards <= _MOST_SPLIT_GUARDS):
            restore = undo.saved(writer, writer.facts.effects.writes(guard.test))
            _list_guarded(writer, guard, statements[1:], path)
            restore()
            return
    path, restore = _tried(writer, statements if checks is None else checks, path)
    path.add(path.keys, path.acted & path.live)
    restore()


def _list_after_actions(writer: Writer, statements: Sequence[t.Stmt], path: _Path) -> None:
    if not path.only_checks and (checks := _checks(writer, statements, path)) is not None:
        _list(writer, checks, replace(path, only_checks=True))
        return
    count = next(place for place, statement in enumerate(statements) if has_fork(statement))
    path, restore = _tried(writer, statements[:count], path)
    _list(writer, statements[count:], path)
    restore()


def _list_guarded(writer: Writer, guard: t.Guard, rest: Sequence[t.Stmt], path: _Path) -> None:
    holds = writer.value(guard.test)
    if rest or path.acted.known != 0:
        writer.f.either(
            holds, lambda: _list(writer, [guard.body, *rest], path), lambda: _list(writer, rest, path)
        )
    elif not path.visit and _is_harmless(writer, guard.body, path):
        _list(writer, [guard.body], replace(path, live=path.live & holds))
    else:
        with writer.f.when(holds):
            _list(writer, [guard.body], path)


def _is_harmless(writer: Writer, statement: t.Stmt, path: _Path) -> bool:
    """Whether listing it where its guard fails costs little and cannot stop the game."""
    checks = _checks(writer, [statement], path)

    def is_plain(node: t.Node) -> bool:
        if isinstance(node, t.Fork):
            return writer.loops.fixed_count(node.collection) is not None and not writer.hazards.is_priced(
                node
            )
        if isinstance(node, t.Expr):
            return writer.hazards.is_cheap(node)
        return isinstance(node, t.Do | t.Guard | t.Pass)

    parts = [node for one in checks or () for node in t.walk(one)]
    return checks is not None and all(map(is_plain, parts)) and sum(map(writer.hazards.weight, checks)) < 60


def _list_fork(writer: Writer, fork: t.Fork, rest: Sequence[t.Stmt], path: _Path) -> None:
    goes_on = bool(rest) or path.acted.known != 0

    def skip() -> None:
        _list(writer, rest, path)

    if path.visit:
        path.visit(fork, lambda body: _list(writer, [body, *rest], path), skip if goes_on else None)
        return
    acted = path.acted.known
    if acted is not None and (pick := picks.find(writer, fork, rest, acted=bool(acted))):
        with bits.each(picks.option_mask(writer, pick, skip if goes_on else None)) as card:
            path.add((*path.keys, card), path.live)
        return
    members = writer.rounds(fork)
    if goes_on:
        with writer.f.when(members.count().eq(0)):
            skip()

    # When every member needs a trial, one copy of the state serves them all.
    written = _written_by(writer, [fork, *rest])
    simple = "chance" not in written and written.isdisjoint(writer.facts.provenance.consumed)
    unguarded = not any(isinstance(one, t.Guard) for one in flattened([_innermost(fork)])[:1])
    if not path.undo and simple and unguarded and _checks(writer, [fork, *rest], path) is None:
        path = replace(path, undo=undo.saved(writer, written))

    def branch(member: object, place: Value) -> None:
        keys = (*path.keys, forks.key_of(writer, fork, member, place))
        _list(writer, [fork.body, *rest], replace(path, keys=keys))

    copies = 1 + sum(map(writer.hazards.weight, rest))
    with writer.loops.copied(copies), _inner_members_once(writer, fork, goes_on):
        writer.loops.each(fork, members, branch)


@contextmanager
def _inner_members_once(writer: Writer, fork: t.Fork, goes_on: bool) -> Iterator[None]:
    """Evaluate the collection of a fork directly inside this one once, and skip both if it is empty."""
    match flattened([fork.body]):
        case [t.Fork(collection=inner)] if (
            inner.type in (t.Type.PILES, t.Type.INTS, t.Type.STRS, t.Type.PLAYERS)
            and writer.hazards.is_total(inner)
            and not t.uses(inner, fork.binding)
            and not goes_on
        ):
            with writer.hoisted(inner) as members, writer.f.when(members.count().ne(0)):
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
    """How many times the code that follows a statement is written out by `each`."""
    if not has_fork(statement):
        return 1
    copies = 1
    for child in t.children(statement):
        copies *= _copies(child) if isinstance(child, t.Stmt) else 1
    if isinstance(statement, t.Repeat):
        return copies * copies if written_count(statement) == 2 else copies
    return copies + isinstance(statement, t.Guard | t.Fork)
