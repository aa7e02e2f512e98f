"""The places in a game's rules that bear on each kind of finding: where to look, and no proof."""

from __future__ import annotations

from collections.abc import Iterable

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.errors import Position
from cardsim.language import tree as t

_MOST = 3  # of one kind of statement


def scoring(rules: t.Rules) -> list[Position]:
    """The score and its tie-breaks, and the last statements that write a number which the score reads."""
    analysis = analyse(rules)
    read = {one for one in analysis.effects.reads(rules.scoring) if isinstance(one, Place)}
    counting = [
        node
        for node in analysis.places.nodes
        if isinstance(node, t.SetCell | t.Increase | t.SetMap) and read & analysis.places.of(node.cell)
    ]
    return [*_places([rules.scoring, *rules.tie_breaks]), *_places(reversed(counting), _MOST - 1)]


def turn_order(rules: t.Rules) -> list[Position]:
    """The first decision, the stage that passes it round, and the first statements that change the turn."""
    first = _every(rules, t.Choice)[:1]
    around = [stage for stage in _stages(rules) if any(node in first for node in t.walk(stage))]
    return [*_places([*around[-1:], *first]), *_places(_every(rules, t.Cycle), _MOST - 1)]


def chance(rules: t.Rules) -> list[Position]:
    """The first shuffles and random numbers, and the deal that follows the first of them."""
    places = analyse(rules).places
    draws = [node for node in places.nodes if isinstance(node, t.Shuffle | t.Random)]
    after = places.nodes[places.nodes.index(draws[0]) :] if draws else []
    moves = [node for node in after if isinstance(node, t.Move | t.MoveAll)]
    deals = [move for move in moves if any(pile.owner != "game" for pile in places.of(move.to.cards))]
    return [*_places(draws, _MOST), *_places(deals or moves, 1)]


def decisions(rules: t.Rules) -> list[Position]:
    return _places(_every(rules, t.Choice), _MOST)


def ending(rules: t.Rules) -> list[Position]:
    """What ends the last of the outermost stages, and the statements that end the whole game."""
    stages = _stages(rules)
    inner = {node for stage in stages for node in t.walk(stage) if node is not stage}
    ends = [stage.end for stage in stages if stage not in inner][-1:]
    leaves = [node for node in analyse(rules).places.every(t.Leave) if node.what == "game"]
    return _places([*ends, *leaves], _MOST)


def _stages(rules: t.Rules) -> list[t.Stage]:
    """Those that hold a decision."""
    stages = analyse(rules).places.every(t.Stage)
    return [stage for stage in stages if any(isinstance(node, t.Choice) for node in t.walk(stage))]


def _every(rules: t.Rules, kind: type[t.Node]) -> list[t.Node]:
    return analyse(rules).places.every(kind)


def _places(nodes: Iterable[t.Node], most: int | None = None) -> list[Position]:
    """Each once, since the tree holds a copy of a named rule for each use."""
    return list(dict.fromkeys(node.position._replace(also=()) for node in nodes))[:most]
