"""Actions that leave the table as it is, and change only what the players know."""

from __future__ import annotations

from cardsim.errors import Cause
from cardsim.language.tree.base import Action, Depths, Expr, Facts, children, node, scan
from cardsim.language.tree.faults import Missing
from cardsim.language.tree.types import CARD_SEQUENCES, Type

CARD_OR_CARDS = (Type.CARD, *CARD_SEQUENCES)
BLANK = "{}"  # in the text of a `say`


class Telling(Action):
    """Its operands are evaluated in the order of its fields. A single card among them must be there."""

    @property
    def revealed(self) -> list[Expr]:
        """The operands that are a card or cards."""
        return [one for one in children(self) if isinstance(one, Expr) and one.type in CARD_OR_CARDS]


def _needing(*operands: Expr) -> dict[Cause, Missing]:
    cards = [operand for operand in operands if operand.type is Type.CARD]
    return {Cause.NO_CARD: Missing(*cards)} if cards else {}


@node
class Show(Telling):
    """The audience is a PLAYER or PLAYERS."""

    shown: Expr
    audience: Expr

    def declare(self) -> Facts:
        return Facts(faults=_needing(self.shown))


@node
class Hint(Telling):
    """Tells the audience, for each of the cards where it lies, whether its attribute has this value."""

    key: Expr
    value: Expr
    shown: Expr
    audience: Expr

    def declare(self) -> Facts:
        if self.shown.type is Type.CARD:
            return Facts(faults=_needing(self.shown))
        return Facts(shows=[Depths(self.shown)], work=scan(self.shown))


@node
class Say(Telling):
    """The text has one BLANK for each value. The cards among the values are shown to everyone."""

    text: str
    values: tuple[Expr, ...]

    def declare(self) -> Facts:
        return Facts(faults=_needing(*self.values))
