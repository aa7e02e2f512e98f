"""Branches that would tell a player a secret merely by which of two like questions is asked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from cardsim.language import tree as t
from cardsim.language.building import current_player
from cardsim.language.copying import copied
from cardsim.language.findings import Findings
from cardsim.language.secrecy import hidden_from
from cardsim.language.surface import Nested

_REMEDY = "ask first and make the test within the options, or else say which way it went"


def refuse_giveaways(rules: t.Rules, findings: Findings) -> None:
    """Everyone knows where in the rules a game stands, and so does every sampled world."""
    nodes = list(t.walk(rules))
    if not any(isinstance(node, Nested) for node in nodes):
        return
    binders = {node.binding: node for node in nodes if isinstance(node, t.Let | t.Fork | t.ForEach)}
    for holder in nodes:
        parts = holder.body if isinstance(holder, t.Do) else getattr(holder, "blocks", ())
        for player, guards in _alike(parts):
            tests = [value for guard in guards for value in _behind(guard.test, binders)]
            branches = "and its branches begin alike, by asking a player who would know which branch it is"
            if hidden := next((test for test in tests if hidden_from(test, player)), None):
                message = f"this looks at cards that a player cannot see, {branches}; {_REMEDY}"
                findings.error(hidden.position, message)
            elif drawn := next((n for test in tests for n in t.walk(test) if isinstance(n, t.Random)), None):
                findings.warn(drawn.position, f"this is drawn unseen, {branches}; {_REMEDY}")


def _alike(statements: Sequence[t.Node]) -> Iterator[tuple[t.Expr, list[t.Guard]]]:
    """The guards among them that do the same things and then ask the same player."""
    found: dict[Hashable, list[tuple[t.Expr, t.Guard]]] = defaultdict(list)
    for guard in (one for one in statements if isinstance(one, t.Guard)):
        before: list[t.Node] = []
        if player := _first_asked(guard.body, before):
            found[t.outline((player, *before))].append((player, guard))
    return ((group[0][0], [guard for _, guard in group]) for group in found.values() if group[1:])


def _first_asked(statement: t.Stmt, before: list[t.Node]) -> t.Expr | None:
    match statement:
        case t.Do(is_exclusive=False):
            return next(filter(None, (_first_asked(part, before) for part in statement.body)), None)
        case t.Let():
            return _first_asked(statement.body, before)
        case Nested(block=t.Aside(player=player)):
            return player
        case Nested(block=t.Choice()):
            return current_player(statement.position)
    before.append(statement)
    return None


def _behind(test: t.Expr, binders: dict[t.Binding, t.Let | t.Fork | t.ForEach]) -> list[t.Expr]:
    """The test and the values of its variables. A card that stays as it lay is written as its source."""
    values, met = [test], set[t.Binding]()
    for place, value in enumerate(values):
        for binding in {node.binding for node in t.walk(value) if isinstance(node, t.Var)} & binders.keys():
            source = next(t.children(binders[binding]))
            assert isinstance(source, t.Expr)
            if binding.type is t.Type.CARD and not _is_handled(binders[binding]):
                values[place] = copied(values[place], {binding: lambda _, source=source: source})
            elif binding.type in t.SCALARS and isinstance(binders[binding], t.Let) and binding not in met:
                met.add(binding)
                values.append(source)
    return values


def _is_handled(binder: t.Let | t.Fork | t.ForEach) -> bool:
    """Whether anything in its body may bring the variable's card to light."""
    actions = (node for node in t.walk(binder.body) if isinstance(node, t.Action))
    return any(
        action.facts.handlings or isinstance(action, t.Telling)
        for action in actions
        if t.uses(action, binder.binding)
    )
