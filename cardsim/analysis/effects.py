"""What each node, with all below it, can read and write."""

from __future__ import annotations

from collections.abc import Iterable

from cardsim.analysis.places import Place, Places
from cardsim.analysis.provenance import Provenance
from cardsim.language import tree as t

Resource = Place | t.Binding | t.Register


class Effects:
    def __init__(self, places: Places, provenance: Provenance) -> None:
        self._places = places
        self._provenance = provenance
        self._reads: dict[t.Node, frozenset[Resource]] = {}
        self._writes: dict[t.Node, frozenset[Resource]] = {}

    def reads(self, node: t.Node) -> frozenset[Resource]:
        """All that can decide the node's value or what it does. Naming a destination does not read it."""
        if node not in self._reads:
            self._reads[node] = self._find_reads(node)
        return self._reads[node]

    def writes(self, node: t.Node) -> frozenset[Resource]:
        """All that the node can change. A random draw both reads and writes "chance"."""
        if node not in self._writes:
            self._writes[node] = self.own(node.facts.writes).union(*map(self.writes, t.children(node)))
        return self._writes[node]

    def draws(self, node: t.Node) -> bool:
        """Whether the node can take a random number."""
        return "chance" in self.reads(node)

    def address_reads(self, target: t.Node) -> frozenset[Resource]:
        """All that decides which cell, pile or place in a pile is meant."""
        if isinstance(target, t.CardAt):
            if isinstance(target.at, str):
                return self.address_reads(target.cards)
            return self.reads(target)
        if isinstance(target, t.Var):
            return frozenset()
        return frozenset().union(*map(self.reads, t.children(target)))

    def own(self, touched: Iterable[t.Touched]) -> frozenset[Resource]:
        """What a node means by its own reads or writes."""
        return frozenset().union(*map(self._resources, touched))

    def _find_reads(self, node: t.Node) -> frozenset[Resource]:
        operands = (
            self.address_reads(child) if child in node.facts.targets else self.reads(child)
            for child in t.children(node)
        )
        return self.own(node.facts.reads).union(*operands)

    def _resources(self, touched: t.Touched) -> Iterable[Resource]:
        match touched:
            case t.Expr():
                return self._places.of(touched)
            case t.Thinned() | t.Reordered():
                return self._places.of(touched.pile)
            case t.Homes():
                return self._provenance.homes(touched.cards)
            case t.Slot():
                return [touched]
            case t.Binding():
                return self._provenance.consumed & {touched}
            case str():
                return [touched]
