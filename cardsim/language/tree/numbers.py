"""Numbers, and ranges of them."""

from __future__ import annotations

from typing import Literal

from cardsim.errors import Cause
from cardsim.language.limits import INT_MAX
from cardsim.language.tree.base import Binding, Expr, Faces, Facts, Known, Lineage, Loop, node, scan
from cardsim.language.tree.faults import Missing, Overflows, always
from cardsim.language.tree.types import UNBOUNDED, Span
from cardsim.language.tree.values import Cell


@node
class Number(Expr):
    value: int

    def declare(self) -> Facts:
        return Facts()

    def span(self, known: Known) -> Span:
        return Span(self.value, self.value)


@node
class Arithmetic(Expr):
    """`+`, `*`, `least` and `greatest` take two or more operands, `tri` and `fib` one, the others two."""

    operator: Literal["+", "-", "*", "//", "%", "^", "tri", "fib", "least", "greatest"]
    operands: tuple[Expr, ...]

    def declare(self) -> Facts:
        return Facts(
            faults={
                Cause.OVERFLOW: Overflows(self),
                Cause.DIVISION_BY_ZERO: self._may_divide_by_zero,
                Cause.OUT_OF_RANGE: lambda known: self.operator == "fib",
            }
        )

    def span(self, known: Known) -> Span:
        # Sums within a comparison are exact, so a sum of sums may be given operands past 32 bits.
        first, *rest = (
            known.raw_span(x) if is_sum(self) and is_sum(x) else known.span(x) for x in self.operands
        )
        match self.operator:
            case "+":
                return Span(first.low + sum(x.low for x in rest), first.high + sum(x.high for x in rest))
            case "-":
                return Span(first.low - rest[0].high, first.high - rest[0].low)
            case "*":
                for factor in rest:
                    first = first.times(factor)
                    if not first.fits:
                        return UNBOUNDED
                return first
            case "least" | "greatest":
                pick, spans = min if self.operator == "least" else max, [first, *rest]
                return Span(pick(x.low for x in spans), pick(x.high for x in spans))
            case "//" if rest[0].low > 0:
                return Span(min(first.low, 0), max(first.high, 0))
            case "%":
                most = max(abs(rest[0].low), abs(rest[0].high), 1) - 1
                return Span(-most if first.low < 0 else 0, most)
        return UNBOUNDED

    def _may_divide_by_zero(self, known: Known) -> bool:
        return known.span(self.operands[1]).low <= 0 if self.operator in ("//", "%") else self.operator == "^"


def is_sum(expr: Expr) -> bool:
    return isinstance(expr, Arithmetic) and expr.operator in ("+", "-")


def terms(expr: Expr, sign: int = 1) -> list[tuple[int, Expr]]:
    """The signed terms of one side of a comparison, whose sums are exact."""
    if not (isinstance(expr, Arithmetic) and is_sum(expr)):
        return [(sign, expr)]
    later = sign if expr.operator == "+" else -sign
    return terms(expr.operands[0], sign) + [
        term for operand in expr.operands[1:] for term in terms(operand, later)
    ]


@node
class Random(Expr):
    low: Expr
    high: Expr

    def declare(self) -> Facts:
        return Facts(
            reads=["chance"],
            writes=["chance"],
            shows=["draw"],
            faults={Cause.OUT_OF_RANGE: lambda known: known.span(self.low).high > known.span(self.high).low},
        )

    def span(self, known: Known) -> Span:
        return _between(known, self.low, self.high)


@node
class Range(Expr):
    low: Expr
    high: Expr

    def declare(self) -> Facts:
        return Facts(lineage=Lineage([], "never"))

    def span(self, known: Known) -> Span:
        return _between(known, self.low, self.high)

    def size(self, known: Known) -> int:
        return max(0, known.span(self.high).high - known.span(self.low).low + 1)


def _between(known: Known, low: Expr, high: Expr) -> Span:
    least = known.span(low).low
    return Span(least, max(least, known.span(high).high))


@node
class Size(Expr):
    collection: Expr

    def declare(self) -> Facts:
        return Facts(faults={Cause.OVERFLOW: Overflows(self)})

    def span(self, known: Known) -> Span:
        return Span(0, known.size(self.collection))


@node
class Score(Expr):
    card: Expr
    points: Cell

    def declare(self) -> Facts:
        return Facts(
            shows=[Faces(self.card)],
            faults={Cause.NO_CARD: Missing(self.card), Cause.OVERFLOW: Overflows(self)},
        )

    def span(self, known: Known) -> Span:
        return known.scores(self.points)


@node
class Total(Expr):
    """`sum`, `scoremax` or `scoremin`."""

    operator: Literal["sum", "max", "min"]
    cards: Expr
    points: Cell

    def declare(self) -> Facts:
        return Facts(
            shows=[Faces(self.cards)], faults={Cause.OVERFLOW: Overflows(self)}, work=scan(self.cards)
        )

    def span(self, known: Known) -> Span:
        low, high = scores = known.scores(self.points)
        if self.operator == "sum":
            return scores.times(Span(0, known.size(self.cards)))
        return Span(min(low, -1), high) if self.operator == "max" else Span(low, max(high, INT_MAX))


@node
class SumOver(Expr, Loop):
    """`all` with a number for its body."""

    collection: Expr
    binding: Binding
    body: Expr

    def declare(self) -> Facts:
        return Facts(faults={Cause.OVERFLOW: Overflows(self)})

    def span(self, known: Known) -> Span:
        return known.span(self.body).times(Span(0, known.size(self.collection)))


@node
class Extreme(Expr, Loop):
    """`least` or `greatest` of a number for each member."""

    operator: Literal["least", "greatest"]
    collection: Expr
    binding: Binding
    body: Expr

    def declare(self) -> Facts:
        return Facts(faults={Cause.OUT_OF_RANGE: always})

    def span(self, known: Known) -> Span:
        return known.span(self.body)
