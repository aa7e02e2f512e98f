"""What the rules prove of the final score: who shares it, how far it can range, and what is a win."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis.bounds import Bounds
from cardsim.analysis.effects import Effects
from cardsim.analysis.places import Places
from cardsim.language import tree as t
from cardsim.language.tree import ANY_NUMBER, Span


class Scoring:
    def __init__(self, rules: t.Rules, places: Places, effects: Effects, bounds: Bounds) -> None:
        self._places, self._effects = places, effects
        criteria = [rules.scoring, *(tie_break.value for tie_break in rules.tie_breaks)]
        self.is_shared_by_all = all(map(self.is_alike_for_all, criteria))
        self.is_shared_by_partners = all(map(self.is_alike_for_partners, criteria))

        spans = self._spans(rules.scoring, bounds)
        self.span = Span(min(span.low for span in spans), max(span.high for span in spans))
        # A score that can only say won or lost, or drawn, needs no `win`.
        is_verdict = len({*spans}) == 2 and all(low == high for low, high in spans)
        is_verdict |= -1 <= self.span.low < self.span.high <= 1
        best = self.span.high if rules.higher_wins else self.span.low
        self.winning = best if rules.winning_score is None and is_verdict else rules.winning_score

    def is_alike_for_all(self, criterion: t.Expr) -> bool:
        """Of the score or a tie-break."""
        return not self._effects.draws(criterion) and not self._personal(criterion)

    def is_alike_for_partners(self, criterion: t.Expr) -> bool:
        is_certain = not self._effects.draws(criterion)
        return is_certain and all(isinstance(use, t.TeamOf) for use in self._personal(criterion))

    def _personal(self, criterion: t.Expr) -> list[t.Node]:
        uses = _uses_of_seat(criterion)
        return [use for use in uses if not (isinstance(use, t.Cell) and self._is_copied_to_all(use))]

    def _writes(self, cell: t.Cell) -> list[t.Node]:
        meant = self._places.of(cell)
        return [
            node
            for node in self._places.nodes
            if any(meant & self._places.of(written) for written in node.facts.filled)
        ]

    def _spans(self, score: t.Expr, bounds: Bounds) -> list[Span]:
        if not isinstance(score, t.Cell):
            return [bounds.span(score)]
        written = [
            bounds.span(one.value) if isinstance(one, t.SetCell) else ANY_NUMBER
            for one in self._writes(score)
        ]
        return [Span(0, 0), *written]

    def _is_copied_to_all(self, cell: t.Cell) -> bool:
        """Whether a player's cell is only ever written in loops that do the same for every player."""
        writes = self._writes(cell)
        loops = [node for node in self._places.every(t.ForEach) if self._is_alike(node)]
        return bool(writes) and {node for loop in loops for node in t.walk(loop)}.issuperset(writes)

    def _is_alike(self, loop: t.ForEach) -> bool:
        """Whether a loop over all players writes nothing but their own cells, and with the same values."""
        over = loop.collection
        if not isinstance(over, t.Everyone) or over.others or over.type is not t.Type.PLAYERS:
            return False
        inputs: list[t.Node] = []
        for node in t.walk(loop.body):
            match node:
                case t.SetCell(cell=t.Cell(owner=t.Var(binding=loop.binding))):
                    inputs += [node.cell.key, node.value]
                case t.Increase(cell=t.Cell(owner=t.Var(binding=loop.binding))):
                    inputs += [node.cell.key, node.amount]
                case t.Guard():
                    inputs.append(node.test)
                case t.Stmt() if not isinstance(node, t.Do | t.Track):
                    return False
        changed = self._effects.writes(loop.body)  # a random draw counts, as it writes "chance"
        reads = self._effects.reads
        return all(changed.isdisjoint(reads(one)) and not t.uses(one, loop.binding) for one in inputs)


def _uses_of_seat(node: t.Node) -> Iterator[t.Node]:
    """Where a score depends on the seat being scored: through its team, a cell of its own, or otherwise."""
    match node:
        case t.TeamOf(player=t.Turn(which="current")):
            yield node
        case t.Cell(owner=t.Turn(type=t.Type.PLAYER, which="current")):
            yield node
            yield from _uses_of_seat(node.key)
        case t.Plain() if "current" in node.facts.reads:
            yield node
        case t.Plain():
            for child in t.children(node):
                yield from _uses_of_seat(child)
