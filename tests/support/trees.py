"""Small games to read, and an independent statement of what a checked tree promises."""

from dataclasses import fields

import pytest

from cardsim.errors import RulesError
from cardsim.language import tree as t
from cardsim.loading import parse_rules
from support.paths import MISTAKES

BASE = (MISTAKES / "00_base.rcy").read_text(encoding="utf-8")
DECK = "(create deck (game vloc S) (deck (RANK (A, B, 7)) (SUIT (RED, BLUE))))"
KINDS_OF_NODE = {one for one in vars(t).values() if isinstance(one, type) and issubclass(one, t.Node)}
KINDS_OF_NODE -= {t.Node, t.Compound, t.Plain, t.Loop, t.Expr, t.Stmt, t.Action, t.Telling}


def game(actions="(turn pass)", *, declare="", players="3", setup=DECK, blocks=""):
    return (
        f"(game {declare}\n (setup (create players {players}) {setup})\n (do ({actions}))\n {blocks}\n"
        " (scoring max (size (filter player 'P (== 'P (current player))))))"
    )


def action(text, **parts):
    return parse_rules(game(text, **parts)).blocks[1].body[0]


def value(text, **parts):
    return action(f"(let {text} 'V (turn pass))", **parts).value


def errors(text, **options):
    with pytest.raises(RulesError) as raised:
        parse_rules(text, **options)
    return [found for found in raised.value.diagnostics if found.severity == "error"]


def changed(old, new):
    assert old in BASE
    return BASE.replace(old, new, 1)


def shown(node):
    """A tree as text, without positions or types."""
    if isinstance(node, t.Number | t.Name):
        return str(node.value)
    if isinstance(node, t.Var):
        return shown(node.binding)
    if isinstance(node, t.Binding):
        return f"'{node.name}"
    if isinstance(node, t.Node):
        changed = (one.name for one in fields(node)[1:] if getattr(node, one.name) is not one.default)
        parts = (shown(getattr(node, name)) for name in changed if name != "type")
        return f"{type(node).__name__}({' '.join(parts)})"
    return f"[{' '.join(map(shown, node))}]" if isinstance(node, tuple) else str(node)


def meaning(rules):
    return shown(rules.blocks), shown(rules.scoring), rules.cards, rules.teams


T = t.Type
CARDS, GROUPS, OWNERS = t.CARD_SEQUENCES, t.GROUP_SEQUENCES, (T.PLAYER, T.TEAM)
FIELD_TYPES = {
    **dict.fromkeys(["low", "high", "count", "length", "index", "amount", "number", "at"], (T.INT,)),
    **dict.fromkeys(["test", "end", "operand"], (T.BOOL,)),
    **dict.fromkeys(["key", "name"], (T.STR,)),
    **dict.fromkeys(["card", "to", "source", "place"], (T.CARD,)),
    **{"cards": CARDS, "owner": OWNERS, "who": OWNERS, "player": (T.PLAYER,), "team": (T.TEAM,)},
    **{"pile": (T.PILE,), "collection": tuple(t.MEMBER_TYPE), "scoring": (T.INT,), "groups": GROUPS},
    (t.GroupAt, "groups"): tuple(t.MEMBER_TYPE),
    "points": (T.MAP,),
    (t.GroupList, "groups"): CARDS,
    (t.MapEntry, "points"): (T.INT,),
    (t.MapTest, "value"): (T.STR,),
    (t.Arithmetic, "operands"): (T.INT,),
    (t.Logic, "operands"): (T.BOOL,),
    (t.Filter, "body"): (T.BOOL,),
    (t.Quantifier, "body"): (T.BOOL,),
    (t.SumOver, "body"): (T.INT,),
    (t.GroupEach, "body"): CARDS,
    (t.SetMap, "cell"): (T.MAP,),
    (t.Increase, "cell"): (T.INT,),
    (t.SetCell, "cell"): (T.INT, T.STR),
}


def assert_well_typed(rules):
    nodes = list(t.walk(rules))
    assert len(set(nodes)) == len(nodes), "a node stands in two places"
    for node in nodes:
        assert type(node) not in (t.Expr, t.Stmt), "a gap left by an error"
        for name in t.field_names(type(node)):
            field = getattr(node, name)
            allowed = FIELD_TYPES.get((type(node), name), FIELD_TYPES.get(name))
            for child in field if isinstance(field, tuple) else [field]:
                assert not (allowed and isinstance(child, t.Expr)) or child.type in allowed, shown(node)
        match node:
            case t.Compare(left=one, right=other) | t.SetCell(cell=one, value=other):
                assert one.type is other.type
            case t.SwapCards() | t.SwapPiles():
                assert node.first.type is node.second.type
            case t.Move() | t.MoveAll() | t.Remember():
                assert node.to.cards.type is T.PILE
            case t.Var():
                assert node.type is node.binding.type
            case t.Number():
                assert -(2**31) <= node.value < 2**31
        if isinstance(node, t.Loop):
            assert node.binding.type is t.MEMBER_TYPE[node.collection.type]
        if isinstance(node, t.Stmt):
            assert not any(isinstance(child, t.Compound | t.Choice | t.Leave) for child in t.children(node))
