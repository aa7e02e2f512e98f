"""What each node can read and write."""

from __future__ import annotations

from typing import Literal

from cardsim.analysis.places import Place, Places
from cardsim.analysis.provenance import Provenance, consumed_view, taken_from
from cardsim.language import tree as t

# "current" and "next" are the two halves of the turn; a Binding is a view that loses the cards moved off it.
Resource = Place | t.Binding | Literal["current", "next", "team", "chance"]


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
            self._writes[node] = self._own_writes(node).union(*map(self.writes, t.children(node)))
        return self._writes[node]

    def draws(self, node: t.Node) -> bool:
        """Whether the node can take a random number."""
        return "chance" in self.reads(node)

    def address_reads(self, target: t.Expr) -> frozenset[Resource]:
        """All that decides which cell, pile or place in a pile is meant."""
        if isinstance(target, t.CardAt):
            if isinstance(target.at, str):
                return self.address_reads(target.cards)
            return self.reads(target)
        if isinstance(target, t.Var):
            return frozenset()
        return frozenset().union(*map(self.reads, t.children(target)))

    def _find_reads(self, node: t.Node) -> frozenset[Resource]:
        own: frozenset[Resource] = frozenset()
        match node:
            case t.Move() | t.Remember():
                return self.reads(node.card) | self.address_reads(node.to)
            case t.MoveAll():
                return self.reads(node.source) | self.address_reads(node.to)
            case t.SetCell():
                return self.address_reads(node.cell) | self.reads(node.value)
            case t.SetMap():
                return self.address_reads(node.cell).union(*map(self.reads, node.entries))
            case t.Cell() | t.Pile() | t.Indexed() | t.Var(type=t.Type.PILE | t.Type.PILES):
                own = self._places.of(node)
            case t.Var() if node.binding in self._provenance.consumed:
                own = frozenset([node.binding])
            case t.Turn(type=t.Type.TEAM) | t.Everyone(type=t.Type.TEAMS, others=True):
                own = frozenset(["team"])
            case t.Turn(which="next"):
                own = frozenset(["current", "next"])
            case t.Turn() | t.Everyone(others=True):
                own = frozenset(["current"])
            case t.OwnerOf():
                own = self._provenance.homes(node.card)
            case t.Random() | t.BestCard() | t.Shuffle():
                own = frozenset(["chance"])
        return own.union(*map(self.reads, t.children(node)))

    def _own_writes(self, node: t.Node) -> frozenset[Resource]:
        written: set[Resource] = set()
        for cards in taken_from(node):
            written |= self._provenance.homes(cards)
        if view := consumed_view(node):
            written.add(view)
        match node:
            case t.Move() | t.MoveAll() | t.Remember():
                written |= self._places.of(node.to.cards)
            case t.Forget():
                written |= self._places.of(node.place.cards)
            case t.ForgetAll() | t.Create():
                written |= self._places.of(node.pile)
            case t.Shuffle():
                written |= {*self._places.of(node.pile), "chance"}
            case t.SetCell() | t.SetMap() | t.Increase():
                written |= self._places.of(node.cell)
            case t.Cycle():
                written.add(node.which)
            case t.Random() | t.BestCard():
                written.add("chance")
        return frozenset(written)
