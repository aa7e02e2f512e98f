"""All that the interpreter reports to a listener, hidden cards included.

A `Change` is something that happened in the game, and is reported just after it. `Progress` says how
the rules were run, and leaves the game as it was. Cards and piles are given by number.

A listener matches on the event and ends with `assert_never`. It may pass over all `Progress` at once.
If it cares what happens in the game, it names every `Change`, so that mypy points to it when one is added.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardsim.analysis.places import Place
from cardsim.core.state import Cards
from cardsim.language import tree as t

Slot = t.End | int  # where a card goes in a pile
Address = tuple[Place, int]  # a cell, and the number of its owner


class Handled(NamedTuple):
    """A card that an action handles. How much that shows of it depends on the expression that found it."""

    card: int
    home: int  # where it lay before the change
    found_by: t.Expr


@dataclass(frozen=True)
class Created:
    cards: range
    pile: int


@dataclass(frozen=True)
class Moved:
    handled: Handled
    pile: int
    slot: Slot


@dataclass(frozen=True)
class Remembered:
    """The card stays at home, and is noted in a `mem` pile."""

    handled: Handled
    pile: int


@dataclass(frozen=True)
class Forgot:
    cards: Cards
    pile: int


@dataclass(frozen=True)
class Shuffled:
    pile: int


@dataclass(frozen=True)
class SwappedCards:
    first: Handled
    second: Handled


@dataclass(frozen=True)
class SwappedPiles:
    first: int
    second: int
    found_by: tuple[t.Expr, t.Expr]


@dataclass(frozen=True)
class Stored:
    cell: Address
    before: int | str
    value: int | str


@dataclass(frozen=True)
class Added:
    cell: Address
    before: int
    value: int


@dataclass(frozen=True)
class StoredMap:
    cell: Address


@dataclass(frozen=True)
class GaveTurn:
    which: Literal["current", "next"]
    seat: int


@dataclass(frozen=True)
class Passed:
    pass


@dataclass(frozen=True)
class Shown:
    """The audience sees the cards where they lie. Cards and seats are in the order of their numbers."""

    cards: tuple[Handled, ...]
    audience: tuple[int, ...]


@dataclass(frozen=True)
class Hinted:
    """The audience learns which of the cards, where they lie, have this value of the attribute."""

    cards: tuple[Handled, ...]
    audience: tuple[int, ...]
    key: str
    value: str


@dataclass(frozen=True)
class Said:
    statement: t.Say
    values: tuple[object, ...]  # a pile comes as its cards
    cards: tuple[Handled, ...]  # all that are among the values, which everyone is shown


Change = (
    Created
    | Moved
    | Remembered
    | Forgot
    | Shuffled
    | SwappedCards
    | SwappedPiles
    | Stored
    | Added
    | StoredMap
    | GaveTurn
    | Passed
    | Shown
    | Hinted
    | Said
)


class Progress:
    pass


@dataclass(frozen=True)
class Began(Progress):
    """A statement is about to run. A change belongs to the statement that began last."""

    statement: t.Stmt


@dataclass(frozen=True)
class Finished(Progress):
    """A block has run: a statement that no other holds, or the option taken at a choice."""

    block: t.Stmt | t.Choice


@dataclass(frozen=True)
class Tested(Progress):
    """Whether a guard or a stage's end test held, or a loop or fork found anything to run for."""

    node: t.Stmt | t.Stage
    outcome: bool
    acted: bool  # whether the option that is being run has changed anything yet


@dataclass(frozen=True)
class Selected(Progress):
    """An `if` or a `case` gives this one of its values."""

    node: t.Select
    value: t.Expr


@dataclass(frozen=True)
class Looked(Progress):
    """The value of the expression is about to depend on which cards these are."""

    expr: t.Expr
    cards: Cards


@dataclass(frozen=True)
class Gathered(Progress):
    """Cards that are about to be moved one by one. Here they have their own order, even if it is not read."""

    expr: t.Expr
    cards: Cards


Event = Change | Progress
Listener = Callable[[Event], None]
