"""Actions: the statements that change the state."""

from __future__ import annotations

from typing import Literal

from cardsim.errors import Cause
from cardsim.language.tree.base import (
    Action,
    Binding,
    Expr,
    Facts,
    Handling,
    Homes,
    Plain,
    Reordered,
    Thinned,
    node,
    scan,
)
from cardsim.language.tree.cards import CardAt
from cardsim.language.tree.faults import Missing, always
from cardsim.language.tree.types import Type
from cardsim.language.tree.values import Cell, Var


@node
class Create(Action):
    """Put new cards, by their numbers in `Rules.cards`, on a pile that is not `mem`."""

    cards: range
    pile: Expr
    always_acts = False

    def declare(self) -> Facts:
        return Facts(writes=[self.pile])


@node
class Move(Action):
    """The destination's `cards` is a PILE that is not `mem`. `actual` is gone by now."""

    card: Expr
    to: CardAt

    def declare(self) -> Facts:
        return Facts(
            writes=[Homes(self.card), self.to.cards, *_view_of(self.card)],
            shows=[Handling("move", self.card, self.to.cards)],
            faults={Cause.NO_CARD: Missing(self.card)},
            targets=[self.to],
        )


@node
class MoveAll(Action):
    """`repeat all` of a move. The source is at an end. It acts only if it finds a card."""

    source: CardAt
    to: CardAt
    always_acts = False

    def declare(self) -> Facts:
        cards, end = self.source.cards, self.source.at
        assert isinstance(end, str)
        return Facts(
            writes=[Homes(cards), self.to.cards, *_view_of(self.source)],
            shows=[Handling("move all", cards, self.to.cards, end)],
            targets=[self.to],
            work=scan(cards),
        )


def _view_of(card: Expr) -> list[Binding]:
    """The variable, if any, that loses this card when it is moved."""
    match card:
        case CardAt(cards=Var(type=Type.CARDS, binding=binding), at=str()):
            return [binding]
    return []


@node
class Remember(Action):
    """The destination's `cards` is a `mem` PILE."""

    card: Expr
    to: CardAt

    def declare(self) -> Facts:
        return Facts(
            writes=[self.to.cards],
            shows=[Handling("remember", self.card, self.to.cards)],
            faults={Cause.NO_CARD: Missing(self.card), Cause.REMEMBERED: always},
            targets=[self.to],
        )


@node
class Forget(Action):
    """The place's `cards` is a `mem` PILE."""

    place: CardAt

    def declare(self) -> Facts:
        return Facts(writes=[Thinned(self.place.cards)], faults={Cause.NO_CARD: Missing(self.place)})


@node
class ForgetAll(Action):
    """It acts only if it finds a reference."""

    pile: Expr
    always_acts = False

    def declare(self) -> Facts:
        return Facts(writes=[Thinned(self.pile)])


@node
class Shuffle(Action):
    """Any PILE, `mem` included."""

    pile: Expr

    def declare(self) -> Facts:
        return Facts(
            reads=["chance"],
            writes=[Reordered(self.pile), "chance"],
            work=lambda known: known.size(self.pile),
        )


@node
class SwapCards(Action):
    first: Expr
    second: Expr

    def declare(self) -> Facts:
        return Facts(
            writes=[Homes(self.first), Homes(self.second)],
            shows=[Handling("swap", self.first, self.second)],
            faults={Cause.NO_CARD: Missing(self.first, self.second)},
        )


@node
class SwapPiles(Action):
    """Two PILEs, neither of them `mem`."""

    first: Expr
    second: Expr

    def declare(self) -> Facts:
        return Facts(
            writes=[Homes(self.first), Homes(self.second), self.first, self.second],
            shows=[Handling("swap", self.first, self.second)],
        )


@node
class SetCell(Action):
    """Write a number or a name."""

    cell: Cell
    value: Expr

    def declare(self) -> Facts:
        return Facts(writes=[self.cell], targets=[self.cell])


@node
class MapTest(Plain):
    key: Expr
    value: Expr

    def declare(self) -> Facts:
        return Facts()


@node
class MapEntry(Plain):
    tests: tuple[MapTest, ...]
    points: Expr

    def declare(self) -> Facts:
        return Facts()


@node
class SetMap(Action):
    cell: Cell
    entries: tuple[MapEntry, ...]

    def declare(self) -> Facts:
        return Facts(writes=[self.cell], targets=[self.cell])


@node
class Increase(Action):
    """`inc` (sign 1) or `dec` (sign -1)."""

    cell: Cell
    sign: int
    amount: Expr

    def declare(self) -> Facts:
        return Facts(writes=[self.cell], faults={Cause.OVERFLOW: always})


@node
class Cycle(Action):
    which: Literal["current", "next"]
    player: Expr

    def declare(self) -> Facts:
        return Facts(writes=[self.which])


@node
class Pass(Action):
    def declare(self) -> Facts:
        return Facts()
