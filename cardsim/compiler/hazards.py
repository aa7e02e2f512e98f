"""Which expressions can stop a game, and which are safe and cheap enough to evaluate without asking."""

from __future__ import annotations

from collections.abc import Set

from cardsim.analysis import analyse
from cardsim.language import tree as t


class Hazards:
    def __init__(self, rules: t.Rules) -> None:
        self._facts = analyse(rules)
        self._can_stop: dict[t.Node, bool] = {}
        self._weights: dict[t.Node, int] = {}

    def can_stop(self, node: t.Node, present: Set[t.Node] = frozenset()) -> bool:
        """Whether evaluating it can meet a fault or count toward a limit, given cards known to be present."""
        if present:
            return self._stops_itself(node, present) or any(
                self.can_stop(one, present) for one in _parts(node)
            )
        if node not in self._can_stop:
            self._can_stop[node] = self._stops_itself(node, present) or any(map(self.can_stop, _parts(node)))
        return self._can_stop[node]

    def is_total(self, node: t.Node) -> bool:
        """Whether evaluating it, or not, can make no difference to the game."""
        return not self.can_stop(node) and not self._facts.effects.draws(node)

    def is_cheap(self, node: t.Node) -> bool:
        """Whether it is total and costs less than a mispredicted branch around it."""
        return self.is_total(node) and self.weight(node) <= 200

    def is_priced(self, root: t.Node) -> bool:
        """Whether anything in it costs steps."""
        return any(map(self._facts.steps.price, t.walk(root)))

    def weight(self, node: t.Node) -> int:
        """A rough count of the instructions that it takes."""
        if node not in self._weights:
            weight = 1 + sum(map(self.weight, t.children(node))) + 200 * node.facts.is_slow
            if isinstance(node, t.Loop) and node.binding.type is not t.Type.CARD:
                weight += (self._facts.bounds.size(node.collection) - 1) * self.weight(node.body)
            self._weights[node] = max(weight, 1)
        return self._weights[node]

    def may_outgrow(self, node: t.Expr) -> bool:
        """Whether the collection can pass the limit on members."""
        return t.Outgrows(node)(self._facts.bounds)

    def _stops_itself(self, node: t.Node, present: Set[t.Node]) -> bool:
        bounds = self._facts.bounds
        if self._facts.steps.price(node):
            return True
        return any(
            fault(bounds) and not (isinstance(fault, t.Missing) and set(fault.cards) <= present)
            for fault in node.facts.faults.values()
        )


def _parts(node: t.Node) -> list[t.Node]:
    if isinstance(node, t.Compare):
        return [term for side in (node.left, node.right) for _, term in t.terms(side)]
    return list(t.children(node))
