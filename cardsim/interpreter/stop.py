"""A fault or a limit that ends a game early."""

from __future__ import annotations

from cardsim.errors import Cause
from cardsim.language import tree as t


class Stop(Exception):
    """Raised inside the interpreter; the engine turns it into an error for users."""

    def __init__(self, cause: Cause, node: t.Node, detail: str = "") -> None:
        super().__init__(cause, node, detail)
        self.cause = cause
        self.node = node
        self.detail = detail
        self.circumstances: list[str] = []  # the loops it was in, innermost first
