"""Players and teams."""

from __future__ import annotations

from typing import Literal

from cardsim.errors import Cause
from cardsim.language.tree.base import Expr, Facts, Homes, Known, Lineage, Register, node
from cardsim.language.tree.faults import Missing, always
from cardsim.language.tree.types import Span, Type


@node
class Turn(Expr):
    """`(current player)`, `(next team)` and so on; the type tells a player from a team."""

    which: Literal["current", "next", "previous"]

    def declare(self) -> Facts:
        if self.type is Type.TEAM:
            return Facts(reads=["team"])
        return Facts(reads=["current", "next"] if self.which == "next" else ["current"])


@node
class Numbered(Expr):
    """`(INT player)` or `(INT team)`. The first has the number `base`."""

    number: Expr
    base: int

    def declare(self) -> Facts:
        return Facts(faults={Cause.OUT_OF_RANGE: self._may_be_nobody})

    def _may_be_nobody(self, known: Known) -> bool:
        low, high = known.span(self.number)
        count = known.seats if self.type is Type.PLAYER else len(known.teams)
        return low < self.base or high >= self.base + count


@node
class NumberOf(Expr):
    """`pid` or `tid`. The first player or team has the number `base`."""

    who: Expr
    base: int

    def declare(self) -> Facts:
        return Facts()

    def span(self, known: Known) -> Span:
        return Span(self.base, self.base + known.seats - 1)


@node
class OwnerOf(Expr):
    card: Expr

    def declare(self) -> Facts:
        return Facts(
            reads=[Homes(self.card)],
            shows=[Homes(self.card)],
            faults={Cause.NO_CARD: Missing(self.card), Cause.NO_OWNER: always},
        )


@node
class TeamOf(Expr):
    player: Expr

    def declare(self) -> Facts:
        return Facts()


@node
class Everyone(Expr):
    """`player` or `team`, or with `others` all but the current one."""

    others: bool

    def declare(self) -> Facts:
        turn: Register = "current" if self.type is Type.PLAYERS else "team"
        return Facts(reads=[turn] if self.others else [], lineage=Lineage([], "never"))

    def size(self, known: Known) -> int:
        return (known.seats if self.type is Type.PLAYERS else len(known.teams)) - self.others


@node
class Members(Expr):
    """A team that stands where a collection is needed."""

    team: Expr

    def declare(self) -> Facts:
        return Facts(lineage=Lineage([], "never"))

    def size(self, known: Known) -> int:
        return max(map(len, known.teams))


@node
class SeatsAfter(Expr):
    """The players in turn, going round from the one after this. It comes last itself, or not at all."""

    player: Expr
    with_itself: bool = False

    def declare(self) -> Facts:
        return Facts(lineage=Lineage([], "never"))

    def size(self, known: Known) -> int:
        return known.seats - 1 + self.with_itself
