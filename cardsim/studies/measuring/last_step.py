"""Which rule ended a game, from the interpreter's playing of its last step."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from cardsim.core.keys import OptionKey
from cardsim.core.streams import Stream
from cardsim.engine.retracing import Moment
from cardsim.interpreter import control
from cardsim.interpreter import events as e
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.expressions import Evaluator
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.measures.ending_rules import endings_of


class _Ended(Exception):
    def __init__(self, ending: int) -> None:
        self.ending = ending


def ending_after(rules: t.Rules, moment: Moment, choices: Sequence[int]) -> int:
    """Its place in `Endings.rules`. These choices finish the game, from a decision or from its very start."""
    endings = endings_of(rules)

    def hear(event: e.Event) -> None:
        match event:
            case e.Tested(node, True) | e.Began(t.Pause() as node) if endings.causes.get(node):
                raise _Ended(_first_true(interpreter, endings.causes[node]))

    interpreter = Interpreter(rules, moment.state, Stream(moment.chance), hear)
    try:
        keys = moment.keys or _next_options(interpreter)
        for choice in choices:
            control.decide(interpreter, keys[choice])
            keys = _next_options(interpreter)
    except _Ended as ended:
        return ended.ending
    return len(endings.rules) - 1


def _next_options(interpreter: Interpreter) -> list[OptionKey]:
    choice = control.advance(interpreter)
    return list_options(interpreter, choice) if choice else []


def _first_true(interpreter: Interpreter, parts: Sequence[tuple[t.Expr | None, int]]) -> int:
    """Of the parts of a test that has just held. It needs no look at the last."""
    onlooker = Evaluator(interpreter.rules, interpreter.state, interpreter.chance.copy())
    onlooker.variables = dict(interpreter.variables)
    for part, ending in parts[:-1]:
        with suppress(Stop):  # only a test that draws a random number can go otherwise the second time
            if part and onlooker.value(part):
                return ending
    return parts[-1][1]
