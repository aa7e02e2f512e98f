"""How large each number and each collection can get. The nodes work that out, and ask here of others."""

from __future__ import annotations

from collections import Counter

from cardsim.analysis.places import Places
from cardsim.analysis.provenance import Provenance
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX, INT_MIN

# The cards in all the groups of one collection may be this many times the limit on its members.
CARDS_PER_GROUP = 20


class Bounds:
    def __init__(self, rules: t.Rules, places: Places, provenance: Provenance) -> None:
        self._places = places
        self._provenance = provenance
        self._cards = rules.cards
        self.limits = rules.limits
        self.teams = rules.teams
        self.seats = rules.seats
        self.deck = len(rules.cards)
        self.memory_size = self.deck + rules.limits.remembered
        self.members = max(rules.limits.members, self.memory_size)  # a pile is never too large to look at
        self.most_volume = CARDS_PER_GROUP * self.members
        self._maps = places.every(t.SetMap)
        self._spans: dict[t.Expr, t.Span] = {}
        self._sizes: dict[t.Expr, int] = {}
        self._scores: dict[t.SetMap, t.Span] = {}

    def span(self, expr: t.Expr) -> t.Span:
        """The values of a number, or of a member of numbers, once it has passed its overflow check."""
        return self.raw_span(expr).clipped()

    def raw_span(self, expr: t.Expr) -> t.Span:
        """The values before that check. If they fit in 32 bits, no check is needed."""
        if expr not in self._spans:
            self._spans[expr] = expr.span(self)
        return self._spans[expr]

    def scores(self, points: t.Expr) -> t.Span:
        """The scores that a map can give to a card."""
        spans = [t.Span(0, 0)]
        for write in self._maps:
            if not self._places.of(write.cell).isdisjoint(self._places.of(points)):
                spans.append(self._written_scores(write))
        return t.Span(min(span.low for span in spans), max(span.high for span in spans))

    def size(self, expr: t.Expr) -> int:
        """The most members that a collection can have."""
        if expr not in self._sizes:
            self._sizes[expr] = expr.size(self)
        return self._sizes[expr]

    def width(self, groups: t.Expr) -> int:
        """The most cards in one of the groups."""
        return groups.width(self)

    def volume(self, groups: t.Expr) -> int:
        """The most cards in all the groups together."""
        return groups.volume(self)

    def index_range(self, index: t.Expr | None) -> range:
        """Every index that a pile can have if those are few, else the ones within the limit."""
        if index is None:
            return range(1)
        (low, high), limit = self.span(index), self.limits.pile_index
        if high - low > 2 * limit:
            low, high = min(max(low, -limit), limit), max(min(high, limit), -limit)
        return range(low, high + 1)

    def tallies(self, key: t.Expr) -> list[Counter[str]]:
        """For each attribute that a name can be, how many cards have each value."""
        return [
            Counter(card.attributes.get(name, "") for card in self._cards) for name in self._places.names(key)
        ]

    def sources(self, expr: t.Expr) -> list[t.Expr]:
        return self._places.sources(expr)

    def is_distinct(self, expr: t.Expr) -> bool:
        return self._provenance.is_distinct(expr)

    def is_sure(self, card: t.Expr) -> bool:
        """Whether the expression, if it gives anything, gives a real card."""
        handed_on = (source for source in self.sources(card) if source.type is t.Type.CARD)
        return not card.facts.may_be_no_card and all(map(self.is_sure, handed_on))

    def _written_scores(self, write: t.SetMap) -> t.Span:
        if write not in self._scores:
            # An entry may score by the very map it sets, so assume the worst while working it out.
            self._scores[write] = t.Span(INT_MIN * len(write.entries), INT_MAX * len(write.entries))
            spans = [self.span(entry.points) for entry in write.entries]
            self._scores[write] = t.Span(
                sum(min(low, 0) for low, _ in spans), sum(max(high, 0) for _, high in spans)
            )
        return self._scores[write]
