"""Which names an expression can take, and so which piles and cells it can mean."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal, NamedTuple, TypeVar

from cardsim.language import tree as t

_Node = TypeVar("_Node", bound=t.Node)
_Binder = t.Loop | t.Let | t.LetValue | t.Keep

OwnerKind = Literal["game", "player", "team"]
CELL_KINDS = {t.Type.INT: "sto", t.Type.STR: "str", t.Type.MAP: "points"}


class Place(NamedTuple):
    """All the piles or cells of one kind and name, whichever player or team owns them."""

    owner: OwnerKind
    kind: str
    name: str


def owner_kind(owner: t.Expr | None) -> OwnerKind:
    if owner is None:
        return "game"
    return "player" if owner.type is t.Type.PLAYER else "team"


def lineage_of(expr: t.Expr) -> t.Lineage:
    if expr.facts.lineage is None:
        raise t.UnknownNode(expr, "what the lineage is")
    return expr.facts.lineage


class Places:
    def __init__(self, rules: t.Rules) -> None:
        self.nodes = [node for node in t.walk(rules) if node is not rules]
        # The copies of a Keep are alike, so any one stands for them all.
        self.binders = {node.binding: node for node in reversed(self.nodes) if isinstance(node, _Binder)}
        self.values: dict[str, set[str]] = defaultdict(set)  # of each attribute
        for card in rules.cards:
            for key, value in card.attributes.items():
                self.values[key].add(value)
        self._stored: dict[Place, set[str]] = defaultdict(set)
        self._names: dict[t.Expr, frozenset[str]] = {}
        self._refuse_unknown_writes()
        self._settle_stored_names()

        written = {
            name for node in self.nodes if isinstance(node, t.Name | t.Names) for name in self.names(node)
        }
        self.all_names = sorted(written.union([""], self.values, *self.values.values()))
        self.name_numbers = {name: number for number, name in enumerate(self.all_names)}

    def every(self, kind: type[_Node]) -> list[_Node]:
        """The game's nodes of one kind, in written order."""
        return [node for node in self.nodes if isinstance(node, kind)]

    def source(self, binding: t.Binding) -> t.Expr:
        """The value of a `let` or a slot, or the collection that a loop takes its members from."""
        binder = self.binders[binding]
        return binder.collection if isinstance(binder, t.Loop) else binder.value

    def sources(self, expr: t.Expr) -> list[t.Expr]:
        """The expressions that its members, its card or its name are taken from."""
        return [self.source(one) if isinstance(one, t.Binding) else one for one in lineage_of(expr).sources]

    def names(self, expr: t.Expr) -> frozenset[str]:
        """Every value that a name, or a member of a list of names, can have."""
        if expr not in self._names:
            self._names[expr] = self._find_names(expr)
        return self._names[expr]

    def of(self, expr: t.Expr) -> frozenset[Place]:
        """Every place that a cell, a PILE or PILES can be."""
        match expr:
            case t.Cell():
                kind, key = CELL_KINDS[expr.type], expr.key
            case t.Pile() | t.Indexed():
                kind, key = expr.kind, expr.name
            case t.Expr(type=t.Type.PILE | t.Type.PILES) if sources := self.sources(expr):
                return frozenset().union(*map(self.of, sources))
            case _:
                raise t.UnknownNode(expr, "what the places are")
        return frozenset(Place(owner_kind(expr.owner), kind, name) for name in self.names(key))

    def is_memory(self, expr: t.Expr) -> bool:
        """Whether this is a `mem` pile, or a collection of them."""
        return expr.type in (t.Type.PILE, t.Type.PILES) and next(iter(self.of(expr))).kind == "mem"

    def _find_names(self, expr: t.Expr) -> frozenset[str]:
        match expr:
            case t.Name():
                return frozenset([expr.value])
            case t.Names():
                return frozenset(expr.values)
            case t.Attribute():
                return frozenset([""]).union(*(self.values.get(key, ()) for key in self.names(expr.key)))
            case t.Cell():
                return frozenset([""]).union(*(self._stored[place] for place in self.of(expr)))
            case t.Expr() if sources := self.sources(expr):
                return frozenset().union(*map(self.names, sources))
        raise t.UnknownNode(expr, "what the names are")

    def _refuse_unknown_writes(self) -> None:
        """The names and the point maps that cells can hold are found from these two actions alone."""
        for node in self.nodes:
            is_setting = any(cell.type in (t.Type.STR, t.Type.MAP) for cell in node.facts.filled)
            if is_setting and not isinstance(node, t.SetCell | t.SetMap):
                raise t.UnknownNode(node, "what the stored names and maps are")

    def _settle_stored_names(self) -> None:
        writes = [node for node in self.every(t.SetCell) if node.cell.type is t.Type.STR]
        changed = True
        while changed:
            changed = False
            self._names.clear()
            for write in writes:
                for place in self.of(write.cell):
                    if not self.names(write.value) <= self._stored[place]:
                        self._stored[place] |= self.names(write.value)
                        changed = True
