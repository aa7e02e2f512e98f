"""The nodes that decide which statements run, and how often.

Facts cannot describe that, so each analysis that follows the flow of play knows these by name, and
raises UnknownNode for any other.
"""

from __future__ import annotations

from typing import Literal

from cardsim.errors import Cause
from cardsim.language.tree.base import Binding, Expr, Facts, Loop, Node, Stmt, node
from cardsim.language.tree.faults import always


@node
class Repeat(Stmt):
    count: Expr
    body: Stmt

    def declare(self) -> Facts:
        return Facts()


@node
class Do(Stmt):
    body: tuple[Stmt, ...]

    def declare(self) -> Facts:
        return Facts()


@node
class Guard(Stmt):
    test: Expr
    body: Stmt

    def declare(self) -> Facts:
        return Facts()


@node
class ForEach(Stmt, Loop):
    """`all`, or `any` outside a choice."""

    collection: Expr
    binding: Binding
    body: Stmt

    def declare(self) -> Facts:
        return Facts()


@node
class Fork(Stmt, Loop):
    """`any` inside a choice."""

    collection: Expr
    binding: Binding
    body: Stmt

    def declare(self) -> Facts:
        return Facts(faults={Cause.PICKS: always})


@node
class Let(Stmt):
    """The value is of any type but MAP. A PILE is bound as the pile itself."""

    value: Expr
    binding: Binding
    body: Stmt

    def declare(self) -> Facts:
        return Facts()


@node
class Choice(Node):
    statements: tuple[Stmt, ...]

    def declare(self) -> Facts:
        return Facts(faults=dict.fromkeys([Cause.NO_OPTION, Cause.OPTIONS, Cause.DECISIONS], always))


@node
class Stage(Node):
    over: Literal["player", "team"]
    end: Expr
    blocks: tuple[Block, ...]

    def declare(self) -> Facts:
        return Facts(faults={Cause.DECISIONS: always})


Block = Stage | Choice | Stmt
