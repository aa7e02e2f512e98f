"""The ways through a statement of a choice, each as the series of forks that it meets."""

from __future__ import annotations

from itertools import product

from cardsim.analysis import Analysis
from cardsim.language import tree as t

_MOST_PATHS = 64

Path = tuple[t.Fork, ...]


def paths_of(facts: Analysis, statement: t.Stmt) -> list[Path] | None:
    """Those that may be an option. None if they are too many, as with a fork in a loop."""
    ways = _ways(facts, statement)
    return None if ways is None else list(dict.fromkeys(path for path, acts in ways if acts))


def _ways(facts: Analysis, node: t.Stmt) -> list[tuple[Path, bool]] | None:
    """Each path with whether it may act."""
    if node not in facts.forks.forking:
        return [((), True)]
    if isinstance(node, t.ForEach | t.Repeat | t.While):
        return None
    if isinstance(node, t.Do) and node.is_exclusive:
        branches = [_ways(facts, branch) for branch in node.body]
        either = list(dict.fromkeys(way for branch in branches for way in branch or ()))
        return None if None in branches or len(either) > _MOST_PATHS else either
    if not isinstance(node, t.Do | t.Guard | t.Let | t.Fork):
        raise t.UnknownNode(node, "what the flow is")
    ways: list[tuple[Path, bool]] = [((node,) if isinstance(node, t.Fork) else (), False)]
    for child in t.children(node):
        if isinstance(child, t.Stmt):
            if (more := _ways(facts, child)) is None or len(ways) * len(more) > _MOST_PATHS:
                return None
            ways = list(dict.fromkeys((a + b, acts or also) for (a, acts), (b, also) in product(ways, more)))
    return [((), False), *ways] if isinstance(node, t.Guard | t.Fork) else ways
