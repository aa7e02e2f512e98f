"""Piles, single cards, and views: lists of cards that stay in their homes."""

from __future__ import annotations

from typing import Literal

from cardsim.errors import Cause
from cardsim.language.tree.base import Depths, Expr, Faces, Facts, Identities, Known, Lineage, node, scan
from cardsim.language.tree.faults import Outgrows, always
from cardsim.language.tree.types import End, PileKind
from cardsim.language.tree.values import Cell


@node
class Pile(Expr):
    """A location. Its owner is a player, a team, or None for the game; no index means 0."""

    owner: Expr | None
    kind: PileKind
    name: Expr
    index: Expr | None

    def declare(self) -> Facts:
        return Facts(
            reads=[self],
            faults={Cause.PILE_INDEX: self._may_pass_the_limit},
            lineage=Lineage([], "maybe" if self.kind == "mem" else "never"),
        )

    def size(self, known: Known) -> int:
        return known.memory_size if self.kind == "mem" else known.deck

    def _may_pass_the_limit(self, known: Known) -> bool:
        allowed = known.index_range(self.index)
        return self.index is not None and any(end not in allowed for end in known.span(self.index))


@node
class CardAt(Expr):
    """A card of a sequence, by its end or its index from 0. As a destination, a place in a pile."""

    cards: Expr
    at: End | Expr

    def declare(self) -> Facts:
        is_at_an_end = isinstance(self.at, str)
        return Facts(
            shows=[Depths(self.cards)],
            faults={} if is_at_an_end else {Cause.OUT_OF_RANGE: always},
            lineage=Lineage([self.cards]),
            may_be_no_card=is_at_an_end,
        )


@node
class BestCard(Expr):
    """`max` or `min`. Chance breaks a tie."""

    operator: Literal["max", "min"]
    cards: Expr
    points: Cell

    def declare(self) -> Facts:
        return Facts(
            reads=["chance"],
            writes=["chance"],
            shows=[Faces(self.cards)],
            faults={Cause.NO_CARD: always},
            lineage=Lineage([self.cards]),
            work=scan(self.cards),
        )


@node
class Combine(Expr):
    """`union`, `intersect` or `disjunction` of the groups. Written-out operands are a GroupList."""

    operator: Literal["union", "intersect", "disjunction"]
    groups: Expr

    def declare(self) -> Facts:
        is_union = self.operator == "union"
        return Facts(
            shows=[] if is_union else [Identities(self)],
            faults={Cause.MEMBERS: Outgrows(self)},
            lineage=Lineage([self.groups], "also where groups overlap" if is_union else "never", "joined"),
            work=scan(self.groups),
        )

    def size(self, known: Known) -> int:
        return min(known.volume(self.groups), known.deck if known.is_distinct(self) else known.members)


@node
class Slice(Expr):
    end: End
    count: Expr
    cards: Expr

    def declare(self) -> Facts:
        return Facts(
            shows=[Depths(self.cards)],
            faults={Cause.OUT_OF_RANGE: always},
            lineage=Lineage([self.cards]),
            work=scan(self.cards),
            is_slow=True,
        )

    def size(self, known: Known) -> int:
        return max(0, min(known.span(self.count).high, known.size(self.cards)))


@node
class RunAtEnd(Expr):
    """`run top` or `run bottom`."""

    end: End
    length: Expr
    cards: Expr
    points: Cell

    def declare(self) -> Facts:
        return Facts(
            shows=[Faces(self.cards), Depths(self.cards)],
            lineage=Lineage([self.cards], "never", "sorted"),
            work=scan(self.cards),
            is_slow=True,
        )

    def size(self, known: Known) -> int:
        return min(known.size(self.cards), known.deck)
