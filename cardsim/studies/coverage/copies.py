"""The written places of a game, each with the nodes that named rules and staging have made of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from cardsim.analysis.writing import is_counted, place_within, trail
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.bundle import SourceBundle
from cardsim.language.syntax import tokenise

Kind = Literal["choice", "option", "guard", "branch", "value", "loop", "while", "stage", "end", "rule"]


class Spot(NamedTuple):
    kind: Kind
    position: Position
    name: str = ""  # of a rule


def copies(rules: t.Rules) -> dict[Spot, list[t.Node]]:
    """Outer places come first. Of the standard library only the choices are here, at the game's own line."""
    bundle, found = rules.bundle, dict[Spot, list[t.Node]]()
    branches, options = _branches(rules), dict[t.Node, Position]()
    repeated = {guard for node in t.walk(rules) if isinstance(node, t.Choice) for guard in _repeated(node)}
    for node in t.walk(rules):
        spots = [Spot("option", options[node])] if node in options else []
        kind, is_own = _kind(node), not bundle.is_by_standard_rule(node.position)
        if isinstance(node, t.Choice) and is_own:
            options |= {rule: place_within(bundle, rule, node) for rule in node.statements}
        if node in repeated:
            pass
        elif node in branches:
            spots += [Spot("branch", place)] if (place := branches[node]) else []
        elif kind and (is_own or kind == "choice"):
            spots.append(Spot(kind, node.position._replace(also=())))
        for spot in spots:
            found.setdefault(spot, []).append(node)
        for value in node.values if isinstance(node, t.Select) and is_own else ():
            # An argument has the position of the call, and a value that cardsim adds has that of the form.
            if lies_in(bundle, place := place_within(bundle, value, node), node.position._replace(also=())):
                found.setdefault(Spot("value", place), []).append(value)
    return found


def rule_copies(rules: t.Rules) -> dict[Spot, list[t.Node]]:
    """For each named rule of the game, the statements and blocks in which some of it is run or worked out."""
    bundle, branches = rules.bundle, _branches(rules)
    holders: dict[tuple[int, int], list[Spot]] = {}  # by file and line
    for spot in _definitions(bundle):
        for line in range(spot.position.line, closers(bundle)[spot.position].line + 1):
            holders.setdefault((spot.position.file, line), []).append(spot)
    found: dict[Spot, dict[t.Node, None]] = {}
    for node in t.walk(rules) if holders else ():
        # These borrow the position of a part that they may never come to.
        is_added = isinstance(node, t.When | t.Release | t.Leave) or (
            isinstance(node, t.Guard) and not node.is_written
        )
        if is_added or (isinstance(node, t.Plain) and not isinstance(node, t.Stmt)):
            continue
        heads = (child for child in t.children(node) if not isinstance(child, t.Block))
        parts = [] if node in branches else [node, *(part for head in heads for part in t.walk(head))]
        is_frame = isinstance(node, t.Aside | t.Together)  # which is reached when its first block is
        owner = next(one for one in t.walk(node) if isinstance(one, t.Choice | t.Stage)) if is_frame else node
        for place in {place for part in parts for place in trail(bundle, part.position)}:
            for spot in holders.get((place.file, place.line), ()):
                if lies_in(bundle, place, spot.position):
                    found.setdefault(spot, {})[owner] = None
    return {spot: list(found[spot]) for spot in sorted(found)}


def lies_in(bundle: SourceBundle, place: Position, form: Position) -> bool:
    """Whether a place is inside the form that opens at another."""
    end = closers(bundle).get(form)
    return end is not None and form.packed < place.packed < end.packed


@lru_cache(maxsize=4)
def closers(bundle: SourceBundle) -> dict[Position, Position]:
    found = {}
    for file, source in enumerate(bundle.files):
        opened, text = [], source.text
        if file and any(first.type != "OPEN" for first in islice(tokenise(text), 1)):
            text = re.sub(r"[^()\n]", " ", text)  # a card table, whose quotes hold rules
        for token in tokenise(text, file):
            if token.text == "(":
                opened.append(token.position)
            elif token.text == ")" and opened:
                found[opened.pop()] = token.position
    return found


def _definitions(bundle: SourceBundle) -> Iterator[Spot]:
    for file, source in enumerate(bundle.files):
        tokens = [] if bundle.is_standard(Position(1, 1, file)) else list(tokenise(source.text, file))
        for opener, word, inner, name in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
            if (word.text, inner.text) == ("define", "(") and opener.position in closers(bundle):
                yield Spot("rule", opener.position, name.text)


def _kind(node: t.Node) -> Kind | None:
    match node:
        case t.Choice():
            return "choice"
        case t.Stage():
            return "stage"
        case t.Guard():
            return "guard" if node.is_written else None
        case t.While():
            return "loop" if is_counted(node) else "while"
        case t.ForEach() | t.Fork() | t.Repeat():
            return "loop"
        case t.Pause():
            return None if node.purpose == "decision" else "end"
        case t.Plain() | t.Rules() | t.Do() | t.Let() | t.Aside() | t.Together() | t.When() | t.Leave():
            return None
    raise t.UnknownNode(node, "what the flow is")


def _branches(rules: t.Rules) -> dict[t.Node, Position | None]:
    """The guards that stand for branches, each with its place if the game itself has written it."""
    found: dict[t.Node, Position | None] = {}

    def note(guard: t.Node, whole: t.Node, *, has_own_test: bool = False) -> None:
        assert isinstance(guard, t.Guard)
        place = trail(bundle, guard.position)[0] if has_own_test else place_within(bundle, guard.body, whole)
        found.setdefault(
            guard, None if bundle.is_by_standard_rule(whole.position) or _only_faults(guard.body) else place
        )

    bundle = rules.bundle
    for node in t.walk(rules):
        match node:
            case t.Let(value=value, body=t.Do(is_exclusive=True, body=guards)):
                tests = value.tests if isinstance(value, t.Select) and value.type is t.Type.INT else ()
                for number, guard in enumerate(guards):
                    note(guard, node, has_own_test=number < len(tests))
            case t.Guard(test=t.Not() as test, is_written=True) if test.position == node.position:
                note(node, test.operand)  # of an `if` that became two options
            case t.Guard(test=t.Compare(left=t.Kept(binding=t.Slot(is_counter=True))), is_written=True):
                note(node, node)  # for an `offer` that nobody takes
    return found


def _repeated(choice: t.Choice) -> Iterator[t.Guard]:
    """An `if` within an `if` becomes several options, and each makes the outer test again."""
    met = set[tuple[Position, Position]]()
    for guard in choice.statements:
        while isinstance(guard, t.Guard):
            yield from [guard] * ((guard.position, guard.test.position) in met)
            met.add((guard.position, guard.test.position))
            guard = guard.body


def _only_faults(node: t.Node) -> bool:
    return isinstance(node, t.Guard) and isinstance(node.test, t.TooDeep)
