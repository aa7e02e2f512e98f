"""The parts of the rules that are there only to track numbers."""

from __future__ import annotations

from cardsim.language import tree as t


@t.once_per_game
def only_tracking(rules: t.Rules) -> frozenset[t.Node]:
    """Each statement that can do nothing but track, with all in it. No player can tell how one ran."""
    idle: set[t.Node] = set()
    for node in reversed(list(t.walk(rules))) if rules.tracked else ():
        inner = [child for child in t.children(node) if not isinstance(child, t.Expr)]
        is_wrapper = isinstance(node, t.Do | t.Guard | t.Let | t.ForEach | t.Repeat) and bool(inner)
        if isinstance(node, t.Track) or (is_wrapper and idle.issuperset(inner)):
            idle.add(node)
            idle.update(part for child in t.children(node) if child not in inner for part in t.walk(child))
    return frozenset(idle)
