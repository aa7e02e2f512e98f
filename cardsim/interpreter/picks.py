"""Noting the secret picks of a `together`, and running them."""

from __future__ import annotations

from typing import Any

from cardsim.analysis.picks import guards_supply, look_alikes, opening_of, stock_of
from cardsim.core.keys import OptionKey
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Began, Tested
from cardsim.interpreter.options import follow, member_keys
from cardsim.language import tree as t


def noted(interpreter: Interpreter, choice: t.Choice, key: OptionKey) -> OptionKey | None:
    """The key with each card that is picked by its place turned into that card. None if it is no option."""
    steps, _, blind = opening_of(interpreter.facts, choice.statements[key[0]])
    reader, numbers, depth = Interpreter(interpreter.rules, interpreter.state, interpreter.chance), [*key], 1
    for step in steps[: steps.index(blind[-1]) + 1] if blind else ():
        if isinstance(step, t.Let):
            reader.variables[step.binding] = reader.settled(step.value)
        elif isinstance(step, t.Fork):
            member = _listed(reader, step, key[depth]) if step in blind else _member(reader, step, key[depth])
            if member is None:
                return None
            reader.variables[step.binding], numbers[depth] = member, member if step in blind else key[depth]
            depth += 1
    return tuple(numbers)


def run(interpreter: Interpreter, choice: t.Choice, key: OptionKey) -> None:
    """Its opening stands, unless a card that it needs is gone. Then it lapses."""
    (steps, rest, _), depth = opening_of(interpreter.facts, choice.statements[key[0]]), 1
    interpreter.acted = False
    for step in steps:
        interpreter.emit(Began, step)
        if (
            isinstance(step, t.Guard)
            and guards_supply(interpreter.facts, step)
            and not interpreter.value(step.test)
        ):
            return
        if isinstance(step, t.Guard | t.Fork):
            member = _member(interpreter, step, key[depth]) if isinstance(step, t.Fork) else True
            if member is None:
                return
            interpreter.emit(Tested, step, True, False)
        if isinstance(step, t.Let):
            interpreter.variables[step.binding] = interpreter.settled(step.value)
        elif isinstance(step, t.Fork):
            interpreter.variables[step.binding], depth = member, depth + 1
    follow(interpreter, rest, key[depth:])


def _member(interpreter: Interpreter, fork: t.Fork, key: int) -> Any:
    if fork.binding.type is t.Type.CARD:
        source, is_of_a_kind = stock_of(fork)
        cards = interpreter.cards(source)
        alike = (card for card in cards if is_of_a_kind and look_alikes(interpreter.rules)[key] >> card & 1)
        return key if key in cards else min(alike, default=None)
    if fork.binding.type is t.Type.CARDS:
        return _listed(interpreter, fork, key)
    return interpreter.facts.places.all_names[key] if fork.binding.type is t.Type.STR else key


def _listed(interpreter: Interpreter, fork: t.Fork, key: int) -> Any:
    members = interpreter.members(fork.collection)
    keys = member_keys(interpreter, fork, members)
    return next((member for member, its_key in zip(members, keys, strict=True) if its_key == key), None)
