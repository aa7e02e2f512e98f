"""How large each number and each collection can get."""

from __future__ import annotations

from collections import Counter
from math import comb
from typing import NamedTuple

from cardsim.analysis.places import Places
from cardsim.analysis.provenance import Provenance, inputs
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX, INT_MIN

# The cards in all the groups of one collection may be this many times the limit on its members.
CARDS_PER_GROUP = 20


class Span(NamedTuple):
    low: int
    high: int

    @property
    def fits(self) -> bool:
        return self.low >= INT_MIN and self.high <= INT_MAX

    def clipped(self) -> Span:
        return Span(min(max(self.low, INT_MIN), INT_MAX), max(min(self.high, INT_MAX), INT_MIN))


ANY_NUMBER = Span(INT_MIN, INT_MAX)
UNBOUNDED = Span(INT_MIN - 1, INT_MAX + 1)


class Bounds:
    def __init__(self, rules: t.Rules, places: Places, provenance: Provenance) -> None:
        self._places = places
        self._provenance = provenance
        self._cards = rules.cards
        self._teams = rules.teams
        self._seats = rules.seats
        self._piles = rules.limits.piles
        self.memory_size = len(rules.cards) + rules.limits.remembered
        self.members = max(rules.limits.members, self.memory_size)  # a pile is never too large to look at
        self.most_volume = CARDS_PER_GROUP * self.members
        self._maps = [node for node in places.nodes if isinstance(node, t.SetMap)]
        self._spans: dict[t.Expr, Span] = {}
        self._sizes: dict[t.Expr, int] = {}
        self._scores: dict[t.SetMap, Span] = {}

    def span(self, expr: t.Expr) -> Span:
        """The values of a number, or of a member of numbers, once it has passed its overflow check."""
        return self.raw_span(expr).clipped()

    def raw_span(self, expr: t.Expr) -> Span:
        """The values before that check. If they fit in 32 bits, no check is needed."""
        if expr not in self._spans:
            self._spans[expr] = self._find_span(expr)
        return self._spans[expr]

    def scores(self, points: t.Cell) -> Span:
        """The scores that a map can give to a card."""
        spans = [Span(0, 0)]
        for write in self._maps:
            if not self._places.of(write.cell).isdisjoint(self._places.of(points)):
                spans.append(self._written_scores(write))
        return Span(min(span.low for span in spans), max(span.high for span in spans))

    def size(self, expr: t.Expr) -> int:
        """The most members that a collection can have."""
        if expr not in self._sizes:
            self._sizes[expr] = self._find_size(expr)
        return self._sizes[expr]

    def width(self, groups: t.Expr) -> int:
        """The most cards in one of the groups."""
        match groups:
            case t.Indexed():
                return self.memory_size if groups.kind == "mem" else len(self._cards)
            case t.Var() | t.Filter():
                return self.width(inputs(groups, self._places)[0])
            case t.Partition() if self._provenance.is_distinct(groups.cards):
                alike = max(
                    max(self._tally(key).values(), default=0) for key in self._places.names(groups.key)
                )
                return min(alike, self.size(groups.cards))
            case t.Tuples():
                return max(0, min(self.span(groups.count).high, self.size(groups.cards)))
            case t.Subsets():
                return min(self.size(groups.cards), self.members.bit_length())
        return max(map(self.size, inputs(groups, self._places)), default=0)

    def volume(self, groups: t.Expr) -> int:
        """The most cards in all the groups together."""
        match groups:
            case t.Partition():
                return self.size(groups.cards)
            case t.Var() | t.Filter():
                return self.volume(inputs(groups, self._places)[0])
            case t.Indexed() if groups.kind != "mem":
                return len(self._cards)
        return min(self.size(groups) * self.width(groups), self.most_volume)

    def _tally(self, key: str) -> Counter[str]:
        return Counter(card.attributes.get(key, "") for card in self._cards)

    def _written_scores(self, write: t.SetMap) -> Span:
        if write not in self._scores:
            # An entry may score by the very map it sets, so assume the worst while working it out.
            self._scores[write] = Span(INT_MIN * len(write.entries), INT_MAX * len(write.entries))
            spans = [self.span(entry.points) for entry in write.entries]
            self._scores[write] = Span(
                sum(min(low, 0) for low, _ in spans), sum(max(high, 0) for _, high in spans)
            )
        return self._scores[write]

    def _find_span(self, expr: t.Expr) -> Span:
        match expr:
            case t.Number():
                return Span(expr.value, expr.value)
            case t.Var():
                return self.span(self._places.source(expr.binding))
            case t.Filter():
                return self.span(expr.collection)
            case t.Range() | t.Random():
                low = self.span(expr.low).low
                return Span(low, max(low, self.span(expr.high).high))
            case t.Size():
                return Span(0, self.size(expr.collection))
            case t.NumberOf():
                return Span(expr.base, expr.base + self._seats - 1)
            case t.Score():
                return self.scores(expr.points)
            case t.Total(operator="sum"):
                return _times(self.scores(expr.points), Span(0, self.size(expr.cards)))
            case t.Total():
                low, high = self.scores(expr.points)
                return Span(min(low, -1), high) if expr.operator == "max" else Span(low, max(high, INT_MAX))
            case t.SumOver():
                return _times(self.span(expr.body), Span(0, self.size(expr.collection)))
            case t.Arithmetic():
                return self._arithmetic_span(expr)
        return ANY_NUMBER

    def _arithmetic_span(self, expr: t.Arithmetic) -> Span:
        # Sums within a comparison are exact, so a sum of sums may be given operands past 32 bits.
        first, *rest = (
            self.raw_span(x) if is_sum(expr) and is_sum(x) else self.span(x) for x in expr.operands
        )
        match expr.operator:
            case "+":
                return Span(first.low + sum(x.low for x in rest), first.high + sum(x.high for x in rest))
            case "-":
                return Span(first.low - rest[0].high, first.high - rest[0].low)
            case "*":
                for factor in rest:
                    first = _times(first, factor)
                    if not first.fits:
                        return UNBOUNDED
                return first
            case "//" if rest[0].low > 0:
                return Span(min(first.low, 0), max(first.high, 0))
            case "%":
                most = max(abs(rest[0].low), abs(rest[0].high), 1) - 1
                return Span(-most if first.low < 0 else 0, most)
        return UNBOUNDED

    def _find_size(self, expr: t.Expr) -> int:
        deck = len(self._cards)
        match expr:
            case t.Pile():
                return self.memory_size if expr.kind == "mem" else deck
            case t.Var() if self._places.source(expr.binding).type in t.GROUP_SEQUENCES:
                source = self._places.source(expr.binding)
                return self.size(source) if expr.type in t.GROUP_SEQUENCES else self.width(source)
            case t.Var():
                return self.size(self._places.source(expr.binding))
            case t.Everyone():
                return (self._seats if expr.type is t.Type.PLAYERS else len(self._teams)) - expr.others
            case t.Members():
                return max(map(len, self._teams))
            case t.Names():
                return len(expr.values)
            case t.Range():
                return max(0, self.span(expr.high).high - self.span(expr.low).low + 1)
            case t.Filter(type=t.Type.INTS) | t.GroupEach():
                return min(self.size(expr.collection), self.members)
            case t.Filter():
                return self.size(expr.collection)
            case t.Combine(operator="union") if not self._provenance.is_distinct(expr):
                return min(self.volume(expr.groups), self.members)
            case t.Combine():
                return min(self.volume(expr.groups), deck)
            case t.Slice():
                return max(0, min(self.span(expr.count).high, self.size(expr.cards)))
            case t.RunAtEnd():
                return min(self.size(expr.cards), deck)
            case t.GroupAt():
                return self.width(expr.groups)
            case t.GroupList():
                return len(expr.groups)
            case t.Partition():
                return max(len(self._tally(key)) for key in self._places.names(expr.key))
            case t.Subsets() | t.Runs():
                return min(2 ** min(self.size(expr.cards), 62) - 1, self.members)
            case t.Tuples():
                cards, (low, high) = self.size(expr.cards), self.span(expr.count)
                return min(comb(cards, low), self.members) if 0 <= low == high < 20 else self.members
            case t.Indexed():
                return self._piles if expr.kind == "mem" else deck
        raise TypeError(f"{type(expr).__name__} is no collection")


def is_sum(expr: t.Expr) -> bool:
    return isinstance(expr, t.Arithmetic) and expr.operator in ("+", "-")


def _times(one: Span, other: Span) -> Span:
    products = [a * b for a in one for b in other]
    return Span(min(products), max(products))
