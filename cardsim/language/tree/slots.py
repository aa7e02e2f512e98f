"""Slots: the places in a game's state for whatever must outlive a decision. Only staging makes them."""

from __future__ import annotations

from cardsim.errors import Cause
from cardsim.language.limits import INT_MAX
from cardsim.language.tree.base import Action, Depths, Expr, Facts, Known, Lineage, Slot, node
from cardsim.language.tree.faults import Outgrows
from cardsim.language.tree.types import End, Span, Type


@node
class Keep(Action):
    """Put a value in a slot."""

    value: Expr
    binding: Slot
    always_acts = False

    def declare(self) -> Facts:
        return Facts(
            writes=[self.binding],
            shows=[Depths(self.value)] if self.value.type is Type.CARDS else [],
            work=lambda known: known.size(self.value) if self.value.type is Type.CARDS else 0,
        )


@node
class Kept(Expr):
    """The value in a slot. If it holds cards, they follow a redeal."""

    binding: Slot

    def declare(self) -> Facts:
        return Facts(
            reads=[self.binding, *[self] * (self.type in (Type.PILE, Type.PILES))],
            faults={Cause.MEMBERS: Outgrows(self)} if self.type is Type.PILES else {},
            lineage=Lineage([self.binding], "maybe" if self.type is Type.CARDS else "as its sources do"),
        )

    def span(self, known: Known) -> Span:
        return Span(0, INT_MAX - 1) if self.binding.is_counter else known.span(*known.sources(self))

    def size(self, known: Known) -> int:
        return known.size(*known.sources(self))


@node
class Release(Action):
    """Empty a slot, or take the card off one end of its view."""

    binding: Slot
    end: End | None = None
    always_acts = False

    def declare(self) -> Facts:
        return Facts(writes=[self.binding])


@node
class Pause(Action):
    """Note where a statement stops for a block that stood in it. That makes an option, as any action does."""

    binding: Slot
    point: int
    purpose: str  # "decision", or the statement that leaves, such as "end stage"

    def declare(self) -> Facts:
        return Facts(writes=[self.binding])
