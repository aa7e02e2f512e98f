"""Where a node was written, given that named rules are written out at each use."""

from __future__ import annotations

import re

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.bundle import SourceBundle

_USE = re.compile(r"this is the place in the standard rule (.+)|(.+?)(?: \([^()]*\))? is used here")


def trail(bundle: SourceBundle, position: Position) -> list[Position]:
    """A place and the uses that lead to it, nearest first. Those in the standard library are left out."""
    uses = (other.position for other in position.also if not bundle.is_standard(other.position))
    return [position._replace(also=()), *uses]


def place_within(bundle: SourceBundle, part: t.Node, whole: t.Node) -> Position:
    """Where the part stands in the text of the whole. If a named rule brought it, that is the rule's use."""
    places = trail(bundle, part.position)
    return places[max(0, len(places) - len(trail(bundle, whole.position)))]


def is_counted(loop: t.While) -> bool:
    """Whether staging made it of a `repeat` or an `all`."""
    tests = (node for node in t.walk(loop.test) if isinstance(node, t.Compare) and node.operator == "<")
    return any(isinstance(test.left, t.Kept) and test.left.binding.is_counter for test in tests)


def points_of(rest: t.When) -> range:
    """The pauses that these blocks go on from."""
    points = [node.value for node in t.walk(rest.test) if isinstance(node, t.Number)]
    return range(min(points), max(points) + 1)


def rule_names(position: Position) -> list[str]:
    """The named rules and the effects of cards that lead to a place, innermost first."""
    found = (_USE.fullmatch(other.words) for other in position.also)
    return [(match[1] or match[2]).replace("-", " ") for match in found if match]
