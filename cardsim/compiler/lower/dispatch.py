"""Finding the method that writes the code for a kind of node."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from cardsim.language import tree as t

_Method = TypeVar("_Method", bound=Callable[..., object])


def lowers(*kinds: type[t.Node]) -> Callable[[_Method], _Method]:
    """Mark a method as the lowering of these kinds of node.

    It is given the node. By the node's type it returns a `Value`, `Card`, `Pile`, `Cards` or `Members`,
    or None for a statement. One that returns `Members` is also told whether they must be `lasting`.
    """

    def mark(method: _Method) -> _Method:
        vars(method)["kinds"] = kinds
        return method

    return mark


class Dispatcher:
    """Forms hold one another, so their lowerings call one another. Going through this needs no imports."""

    def __init__(self) -> None:
        self.methods: dict[type[t.Node], Callable[..., Any]] = {}

    def register(self, *owners: object) -> None:
        """Take in the marked methods of these objects."""
        for owner in owners:
            for name, method in vars(type(owner)).items():
                for kind in getattr(method, "kinds", ()):
                    if kind in self.methods:
                        raise TypeError(f"{kind.__name__} has two lowerings")
                    self.methods[kind] = getattr(owner, name)

    def lower(self, node: t.Node, **settings: bool) -> Any:
        """A new kind of node needs a method in `forms/` that is marked with `@lowers`."""
        if type(node) not in self.methods:
            raise t.UnknownNode(node, "what the lowering is")
        return self.methods[type(node)](node, **settings)
