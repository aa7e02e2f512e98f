"""Values that are chosen by tests, or worked out with a variable."""

from __future__ import annotations

from cardsim.language.tree.base import Binding, Expr, Facts, Known, Lineage, node
from cardsim.language.tree.types import Span


@node
class Select(Expr):
    """The value that goes with the first test that holds, or else the last value. Only that is evaluated.

    It is a number, a test, a name, a card, a player, a team or a pile.
    """

    tests: tuple[Expr, ...]
    values: tuple[Expr, ...]

    def declare(self) -> Facts:
        return Facts(lineage=Lineage(self.values))

    def span(self, known: Known) -> Span:
        spans = [known.span(value) for value in self.values]
        return Span(min(span.low for span in spans), max(span.high for span in spans))

    def size(self, known: Known) -> int:
        return max(map(known.size, self.values))


@node
class LetValue(Expr):
    """`let` with a value for its body. Neither is a point map."""

    value: Expr
    binding: Binding
    body: Expr

    def declare(self) -> Facts:
        return Facts(lineage=Lineage([self.body]))

    def span(self, known: Known) -> Span:
        return known.span(self.body)

    def size(self, known: Known) -> int:
        return known.size(self.body)
