"""The lowest and the highest score that the text of the rules allows."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from cardsim.analysis import analyse
from cardsim.analysis.bounds import Bounds
from cardsim.analysis.places import Place
from cardsim.compiler.point_maps import MapTables
from cardsim.language import tree as t
from cardsim.language.tree import ANY_NUMBER, Span
from cardsim.spaces.sharing import is_dead


def score_range(rules: t.Rules) -> Span:
    closer, usual = _Closer(rules).span(rules.scoring), analyse(rules).scoring.span
    return Span(max(closer.low, usual.low), min(closer.high, usual.high))


class _Closer(Bounds):
    """It also knows what a cell can hold, from how often the rules can write to it."""

    def __init__(self, rules: t.Rules) -> None:
        self._rules, self._facts = rules, analyse(rules)
        super().__init__(rules, self._facts.places, self._facts.provenance)
        self._held: dict[Place, Span] = {}
        self._writes = [write for block in rules.blocks for write in self._writes_in(block, 1, {})]

    def raw_span(self, expr: t.Expr) -> Span:
        if isinstance(expr, t.Cell) and expr.type is t.Type.INT:
            spans = [self._span_of(place) for place in sorted(self._places.of(expr))]
            return Span(min(span.low for span in spans), max(span.high for span in spans))
        if isinstance(expr, t.Total) and expr.operator == "sum" and self.is_distinct(expr.cards):
            maps = self._places.of(expr.points)
            tables = MapTables.of(
                [one for one in self._maps if maps & self._places.of(one.cell)], self._cards
            )
            if not tables.values:
                low = min(sum(min(score, 0) for score in row) for row in tables.scores)
                return Span(low, max(sum(max(score, 0) for score in row) for row in tables.scores))
        return super().raw_span(expr)

    def _span_of(self, place: Place) -> Span:
        if place not in self._held:
            self._held[place] = ANY_NUMBER  # for a cell that depends on itself
            low = high = falls = rises = 0.0
            for write, times in self._writes:
                if place not in self._places.of(write.cell):
                    continue
                if isinstance(write, t.SetCell):
                    low, high = min(low, self.span(write.value).low), max(high, self.span(write.value).high)
                else:
                    least, most = sorted(write.sign * end for end in self.span(write.amount))
                    falls, rises = falls + (least < 0 and least * times), rises + (most > 0 and most * times)
            self._held[place] = Span(
                int(max(low + falls, ANY_NUMBER.low)), int(min(high + rises, ANY_NUMBER.high))
            )
        return self._held[place]

    def _writes_in(
        self, node: t.Node, times: float, everyone: dict[t.Binding, int]
    ) -> Iterator[tuple[t.SetCell | t.Increase, float]]:
        """Each with how often it can write to one owner's cell. `everyone` has the loops over all owners."""
        bounds = self._facts.bounds
        if isinstance(node, t.SetCell | t.Increase) and node.cell.type is t.Type.INT:
            own = node.cell.owner.binding if isinstance(node.cell.owner, t.Var) else None
            for binding, rounds in everyone.items():
                times *= 1 if binding is own else rounds
            yield node, times
        match node:
            case t.Guard() if is_dead(node):
                return
            case t.ForEach(collection=t.Everyone()):
                everyone = {**everyone, node.binding: bounds.size(node.collection)}
            case t.ForEach():
                times *= max(1, bounds.size(node.collection))
            case t.Repeat():
                times *= max(1, bounds.span(node.count).high)
            case t.Choice():
                times = min(times, self._rules.limits.decisions)
            case t.Stage() if _always_decides(node):
                times = self._rules.limits.decisions + 1
            case t.Stage() | t.Together() | t.While() | t.When(repeats=True):
                times = inf
        for child in t.children(node):
            if not isinstance(child, t.Expr):
                yield from self._writes_in(child, times, everyone)


def _always_decides(stage: t.Stage) -> bool:
    has_choice = any(isinstance(block, t.Choice) for block in stage.blocks)
    return has_choice and not any(isinstance(node, t.Leave) for node in t.walk(stage))
