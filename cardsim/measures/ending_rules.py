"""The rules that can end a game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.surface import is_out_cell
from cardsim.measures.turn_order import blocks_in

_TOKEN = re.compile(r';[^\n]*|"[^"\n]*"|[()]|[^\s()";]+|\s+')
_LONGEST = 110  # characters of a rule that are quoted


class EndingRule(NamedTuple):
    text: str  # as it is written, or words for what the language does unasked
    position: Position | None = None
    is_written: bool = True


class Endings(NamedTuple):
    """A rule that is written once and used in several places is one ending."""

    rules: tuple[EndingRule, ...]  # the last is that play simply runs to the end of the rules
    # The tests that end the game when they hold, and the statements that do: each one's parts and endings.
    causes: Mapping[t.Node, tuple[tuple[t.Expr | None, int], ...]]
    last_choice: int  # the number of the last one before the main stage has ended
    certain: int | None  # the only way in which a game can end, if so


@t.once_per_game
def endings_of(rules: t.Rules) -> Endings:
    """The main stage is the last outermost one that has a decision. Whatever follows it is the reckoning."""
    blocks = list(blocks_in(rules.blocks))
    outermost = [
        next((one for one in around if isinstance(one, t.Stage)), None)
        for block, around in blocks
        if isinstance(block, t.Choice)
    ]
    main = next(filter(None, reversed(outermost)), None)
    found: dict[tuple[int, ...], EndingRule] = {}

    def number(node: t.Node, words: str = "") -> int:
        key = (*node.position[:3], bool(words))
        found.setdefault(key, EndingRule(words or _quoted(rules, node.position), node.position, not words))
        return list(found).index(key)

    causes: dict[t.Node, tuple[tuple[t.Expr | None, int], ...]] = {}
    if main:
        causes[main] = tuple((part, number(part, _unasked(main, part))) for part in _parts(main.end))
    for block, around in blocks:
        leaving = ["end game", *["end stage"] * bool(main and t.innermost_stage(around) is main)]
        for node in () if isinstance(block, t.Compound) else t.walk(block):
            if isinstance(node, t.Guard) and isinstance(node.body, t.Pause) and node.body.purpose in leaving:
                parts = list(_parts(node.test))
                if len(parts) > 1:
                    causes[node], causes[node.body] = tuple((part, number(part)) for part in parts), ()
            elif isinstance(node, t.Pause) and node.purpose in leaving and node not in causes:
                causes[node] = ((None, number(node)),)
    # One that stands under no test has no pause before it, and is taken for the end of the rules.
    pauses = {node.position for node in causes if isinstance(node, t.Pause)}
    is_plain = main and not any(
        isinstance(block, t.Leave) and block.what != "turn" and block.position not in pauses
        and (block.what == "game" or t.innermost_stage(around) is main)
        for block, around in blocks
    )  # fmt: skip
    is_reached = any(
        block is main and not any(isinstance(one, t.When) for one in around) for block, around in blocks
    )
    return Endings(
        (*found.values(), EndingRule("play runs to the end of the rules", None, False)),
        causes,
        max((place for place, stage in enumerate(outermost) if stage is main), default=-1),
        0 if not found or (len(found) == 1 and is_plain and is_reached) else None,
    )


def _parts(test: t.Expr) -> Iterator[t.Expr]:
    if isinstance(test, t.Logic) and test.operator == "or":
        for operand in test.operands:
            yield from _parts(operand)
    else:
        yield test


def _unasked(stage: t.Stage, part: t.Expr) -> str:
    """Staging ends a stage that has nobody left to play it."""
    is_added = part.position == stage.position and any(map(is_out_cell, t.walk(part)))
    return "every player is out" * is_added


def _quoted(rules: t.Rules, position: Position) -> str:
    """The form that begins there, on one line."""
    lines = rules.bundle.files[position.file].text.split("\n")[position.line - 1 :]
    text, depth = "", 0
    for found in _TOKEN.finditer("\n".join(lines), position.column - 1):
        token = found[0]
        if token[0] != ";" and not (token.isspace() and text.endswith(" ")):
            text += " " if token.isspace() else token
        depth += (token == "(") - (token == ")")
        if len(text) > _LONGEST:
            return text[:_LONGEST].rstrip() + " …"
        if depth <= 0:
            break
    return text
