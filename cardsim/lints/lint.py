"""A lint: something in the rules that is legal, but hardly meant."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.analysis.places import Place
from cardsim.language.tree import Node


class Lint(NamedTuple):
    node: Node
    message: str
    is_note: bool = False  # worth knowing, but often meant


def written(place: Place) -> str:
    """A place much as the rules write it."""
    return f"({'game' if place.owner == 'game' else place.owner.upper()} {place.kind} {place.name})"
