"""The two nodes that the checker makes and staging removes. No analysis and no engine meets them."""

from __future__ import annotations

from cardsim.language import tree as t

OUT = "out"  # the cell that is 1 for a player who is out; no file can name it, as it is in lower case


@t.node
class Nested(t.Stmt):
    """A block that stands where a statement does."""

    block: t.Choice | t.Compound | t.Leave

    def declare(self) -> t.Facts:
        return t.Facts()


@t.node
class Neighbour(t.Expr):
    """The nearest player in one direction who is not out."""

    player: t.Expr
    step: int

    def declare(self) -> t.Facts:
        return t.Facts()


def out_cell(player: t.Expr) -> t.Cell:
    return t.Cell(player.position, t.Type.INT, player, t.Name(player.position, t.Type.STR, OUT))


def is_out_cell(node: t.Node) -> bool:
    return isinstance(node, t.Cell) and isinstance(node.key, t.Name) and node.key.value == OUT


def is_active(player: t.Expr) -> t.Expr:
    at = player.position
    return t.Compare(at, t.Type.BOOL, "==", out_cell(player), t.Number(at, t.Type.INT, 0))
