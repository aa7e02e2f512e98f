"""Variables, cells, names, and the filter that serves every collection."""

from __future__ import annotations

from cardsim.errors import Cause
from cardsim.language.tree.base import Binding, Expr, Faces, Facts, Known, Lineage, Loop, Node, node, walk
from cardsim.language.tree.faults import Outgrows
from cardsim.language.tree.types import ANY_NUMBER, GROUP_SEQUENCES, Span, Type


@node
class Var(Expr):
    binding: Binding

    def declare(self) -> Facts:
        return Facts(
            reads=[self if self.type in (Type.PILE, Type.PILES) else self.binding],
            faults={Cause.MEMBERS: Outgrows(self)} if self.type is Type.PILES else {},
            lineage=Lineage([self.binding]),
        )

    def span(self, known: Known) -> Span:
        return known.span(*known.sources(self))

    def size(self, known: Known) -> int:
        [source] = known.sources(self)
        is_one_group = source.type in GROUP_SEQUENCES and self.type not in GROUP_SEQUENCES
        return known.width(source) if is_one_group else known.size(source)

    def volume(self, known: Known) -> int:
        return known.volume(*known.sources(self))


@node
class Cell(Expr):
    """`sto` (INT), `str` (STR) or `points` (MAP). An owner of None is the game."""

    owner: Expr | None
    key: Expr

    def declare(self) -> Facts:
        return Facts(reads=[self])

    def span(self, known: Known) -> Span:
        return ANY_NUMBER


@node
class Name(Expr):
    value: str

    def declare(self) -> Facts:
        return Facts()


@node
class Names(Expr):
    values: tuple[str, ...]

    def declare(self) -> Facts:
        return Facts(lineage=Lineage([], "never" if len(set(self.values)) == len(self.values) else "maybe"))

    def size(self, known: Known) -> int:
        return len(self.values)


@node
class Attribute(Expr):
    """`cardatt`."""

    key: Expr
    card: Expr

    def declare(self) -> Facts:
        return Facts(shows=[Faces(self.card)])


@node
class Filter(Expr, Loop):
    """It has the type of its collection, except that a PILE gives CARDS."""

    collection: Expr
    binding: Binding
    body: Expr

    def declare(self) -> Facts:
        faults = {Cause.MEMBERS: Outgrows(self)} if self.type in (Type.INTS, Type.PILES) else {}
        return Facts(faults=faults, lineage=Lineage([self.collection]))

    def span(self, known: Known) -> Span:
        return known.span(self.collection)

    def size(self, known: Known) -> int:
        size = known.size(self.collection)
        return min(size, known.members) if self.type is Type.INTS else size

    def volume(self, known: Known) -> int:
        return known.volume(self.collection)


def uses(node: Node, binding: Binding) -> bool:
    return any(isinstance(inner, Var) and inner.binding is binding for inner in walk(node))


def unfiltered(collection: Expr) -> Expr:
    """The collection that any filters around it take their members from."""
    while isinstance(collection, Filter):
        collection = collection.collection
    return collection
