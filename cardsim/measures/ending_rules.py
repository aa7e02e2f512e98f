"""The rules that can end a game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.surface import is_out_cell
from cardsim.measures.turn_order import Around, blocks_in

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

    def leaving(around: Around) -> list[str]:
        return ["end game", *["end stage"] * bool(main and t.innermost_stage(around) is main)]

    causes: dict[t.Node, tuple[tuple[t.Expr | None, int], ...]] = {}
    if main:
        causes[main] = tuple((part, number(part, _unasked(main, part))) for part in _parts(main.end))
    for block, around in blocks:
        ways = leaving(around)
        for node in () if isinstance(block, t.Compound) else t.walk(block):
            if isinstance(node, t.Guard) and isinstance(node.body, t.Pause) and node.body.purpose in ways:
                parts = list(_parts(node.test))
                if len(parts) > 1:
                    causes[node], causes[node.body] = tuple((part, number(part)) for part in parts), ()
            elif isinstance(node, t.Pause) and node.purpose in ways and node not in causes:
                causes[node] = ((None, number(node)),)
    # No event tells of a way out that stands under no test, nor of a main stage that is passed over.
    heard = {node.position for node in causes}
    has_others = any(
        any(isinstance(one, t.When) for one in around)
        if block is main
        else isinstance(block, t.Leave)
        and f"end {block.what}" in leaving(around)
        and block.position not in heard
        for block, around in blocks
    )
    return Endings(
        (*found.values(), EndingRule("play runs to the end of the rules", None, False)),
        causes,
        max((place for place, stage in enumerate(outermost) if stage is main), default=-1),
        0 if not found or (main and len(found) == 1 and not has_others) else None,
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
    """The form that begins there, on one line. One `(end game)` is like another, so it gets its context."""
    source = "\n".join(rules.bundle.files[position.file].text.split("\n")[position.line - 1 :])
    form = _form(source, position.column - 1)
    around = _form(source, source.find("(")) if form in ("(end game)", "(end stage)") else form
    return around if form in around else form


def _form(source: str, start: int) -> str:
    text, depth = "", 0
    for found in _TOKEN.finditer(source, start):
        token = found[0]
        if token[0] != ";" and not (token.isspace() and text.endswith(" ")):
            text += " " if token.isspace() else token
        depth += (token == "(") - (token == ")")
        if len(text) > _LONGEST:
            return text[:_LONGEST].rstrip() + " …"
        if depth <= 0:
            break
    return text
