"""A finding: what a study claims of a game, and all that a reader needs in order to check it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardsim.errors import Position

if TYPE_CHECKING:
    from cardsim.runs.archive import Recalled

# How much a finding should worry a designer. Within a grade, add the effect's size, from 0 to below 1.
REMARK, FLAW, GRAVE_FLAW, BROKEN = 0, 1, 2, 3


class Watch(NamedTuple):
    """A game that shows a finding: one of a study's experiments, or one that `recall` plays again."""

    what: str  # to look for, as in "Watch WHAT": "seat 0 win with three Witches"
    experiment: str = ""  # its name within the game, such as "trained-1"
    number: int = 0
    recall: Callable[[], Recalled] | None = None


class Finding(NamedTuple):
    claim: str
    evidence: str  # a number with its interval
    figure: str  # the figure or the section that shows it
    found: bool = True  # false if the claim is only that nothing was found
    severity: float = REMARK
    topic: str = ""  # the same in every variant of a game, such as "seats" or "card WITCH"
    measure: str = ""  # the one that a change of the rules would have to move
    lines: Sequence[Position] = ()  # the rules concerned
    watch: Watch | None = None
