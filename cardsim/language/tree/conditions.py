"""Tests: the values that hold or do not."""

from __future__ import annotations

from typing import Literal

from cardsim.language.tree.base import Binding, Expr, Faces, Facts, Loop, node
from cardsim.language.tree.types import Type


@node
class Compare(Expr):
    operator: Literal["==", "!=", "<", "<=", ">", ">="]
    left: Expr
    right: Expr

    def declare(self) -> Facts:
        return Facts(shows=[Faces(self.left), Faces(self.right)] if self.left.type is Type.CARD else [])


@node
class Logic(Expr):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]

    def declare(self) -> Facts:
        return Facts()


@node
class Not(Expr):
    operand: Expr

    def declare(self) -> Facts:
        return Facts()


@node
class Quantifier(Expr, Loop):
    operator: Literal["all", "any"]
    collection: Expr
    binding: Binding
    body: Expr

    def declare(self) -> Facts:
        return Facts()
