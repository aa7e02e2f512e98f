"""Finding the options of a choice by trial, and carrying one out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cardsim.analysis.forks import Key
from cardsim.core.keys import OptionKey
from cardsim.errors import Cause
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Began, Listener
from cardsim.interpreter.stop import Stop
from cardsim.jit.typed import WORD
from cardsim.language import tree as t


class _Rounds(NamedTuple):
    """The part of a loop that is still to run."""

    loop: t.ForEach | t.Repeat
    members: Sequence[Any]
    done: int


class _Todo(NamedTuple):
    """What is left of a path, as a linked list that its branches share."""

    first: t.Stmt | _Rounds
    rest: _Todo | None


class _Path(NamedTuple):
    interpreter: Interpreter
    todo: _Todo | None
    key: OptionKey


def list_options(
    interpreter: Interpreter, choice: t.Choice, listener: Listener | None = None
) -> list[OptionKey]:
    """Try every path, depth first, on copies of the state and of the chance stream.

    None of this happens in the game, so the interpreter's own listener hears nothing of it.
    """
    options: list[OptionKey] = []
    for number, statement in enumerate(choice.statements):
        start = _branch(interpreter, listener)
        start.acted = False
        waiting: list[Iterator[_Path]] = [iter([_Path(start, _Todo(statement, None), (number,))])]
        while waiting:
            path = next(waiting[-1], None)
            if path is None:
                waiting.pop()
            elif fork := _run_to_fork(path.interpreter, path.todo, len(path.key) - 1):
                waiting.append(_branches(path, *fork))
            elif path.interpreter.acted:
                options.append(path.key)
                if len(options) > interpreter.rules.limits.options:
                    raise Stop(Cause.OPTIONS, choice)
    if not options:
        raise Stop(Cause.NO_OPTION, choice, "there is no legal option; add a fallback such as (turn pass)")
    return options


def carry_out(interpreter: Interpreter, choice: t.Choice, key: OptionKey) -> list[tuple[t.Fork, Any]] | None:
    """Run one path for real, and give the member that it took at each fork.

    None, with the state spoilt, if there is no option with this key.
    """
    interpreter.acted = False
    return follow(interpreter, choice.statements[key[0]], key[1:])


def follow(interpreter: Interpreter, statement: t.Stmt, keys: OptionKey) -> list[tuple[t.Fork, Any]] | None:
    """As `carry_out`, given a key for each fork."""
    picks: list[tuple[t.Fork, Any]] = []
    for fork, members in forks_met(interpreter, statement):
        if len(picks) == len(keys):
            return None
        offered = member_keys(interpreter, fork, members)
        place = next((place for place, key in enumerate(offered) if key == keys[len(picks)]), None)
        if place is None:
            return None
        interpreter.variables[fork.binding] = members[place]
        picks.append((fork, members[place]))
    return picks if interpreter.acted and len(picks) == len(keys) else None


def forks_met(interpreter: Interpreter, statement: t.Stmt) -> Iterator[tuple[t.Fork, Sequence[Any]]]:
    """Run a statement, pausing at each fork that has members for the caller to bind its variable to one."""
    todo, picks = _Todo(statement, None), 0
    while found := _run_to_fork(interpreter, todo, picks):
        fork, members, todo = found
        yield fork, members
        picks += 1


def _run_to_fork(
    interpreter: Interpreter, todo: _Todo | None, picks: int
) -> tuple[t.Fork, Sequence[Any], _Todo] | None:
    """Run until a fork that has members, and give what follows it; None at the path's end."""
    while todo:
        step, todo = todo
        if isinstance(step, _Rounds):
            loop, members, done = step
            if done < len(members):
                if isinstance(loop, t.ForEach):
                    interpreter.variables[loop.binding] = members[done]
                todo = _Todo(loop.body, _Todo(_Rounds(loop, members, done + 1), todo))
            continue
        if step not in interpreter.facts.forks.forking:
            interpreter.run(step)
            continue
        interpreter.emit(Began, step)
        match step:
            case t.Fork():
                if members := interpreter.rounds(step):
                    if picks >= interpreter.rules.limits.picks:
                        raise Stop(Cause.PICKS, step)
                    return step, members, _Todo(step.body, todo)
            case t.Do():
                for statement in reversed(step.body):
                    todo = _Todo(statement, todo)
            case t.Guard():
                todo = _Todo(step.body, todo) if interpreter.holds(step, step.test) else todo
            case t.While():
                if interpreter.holds(step, step.test):
                    interpreter.pay(step, 1)
                    todo = _Todo(step.body, _Todo(step, todo))
            case t.Let():
                interpreter.variables[step.binding] = interpreter.settled(step.value)
                todo = _Todo(step.body, todo)
            case t.ForEach():
                todo = _Todo(_Rounds(step, interpreter.rounds(step), 0), todo)
            case t.Repeat():
                todo = _Todo(_Rounds(step, range(interpreter.repeats(step)), 0), todo)
            case _:
                raise t.UnknownNode(step, "what the flow is")
    return None


def _branches(path: _Path, fork: t.Fork, members: Sequence[Any], todo: _Todo) -> Iterator[_Path]:
    for member, key in zip(members, member_keys(path.interpreter, fork, members), strict=True):
        interpreter = _branch(path.interpreter, path.interpreter.listener)
        interpreter.variables[fork.binding] = member
        yield _Path(interpreter, todo, (*path.key, key))


def _branch(interpreter: Interpreter, listener: Listener | None) -> Interpreter:
    twin = Interpreter(interpreter.rules, interpreter.state.copy(), interpreter.chance.copy(), listener)
    twin.variables = interpreter.variables.copy()
    twin.meter, twin.acted = interpreter.meter, interpreter.acted
    return twin


def member_keys(interpreter: Interpreter, fork: t.Fork, members: Sequence[Any]) -> Iterator[int]:
    """Each member's key, as a signed 64-bit number."""
    forks = interpreter.facts.forks
    if forks.keys[fork.binding] is Key.POSITION:
        return iter(range(len(members)))
    if forks.keys[fork.binding] is Key.CONTENT:
        sums = (sum(forks.signatures[card] for card in group) for group in members)
        return ((total + 2**63 & WORD) - 2**63 for total in sums)
    if fork.binding.type is t.Type.STR:
        return map(interpreter.facts.places.name_numbers.__getitem__, members)
    return iter(members)
