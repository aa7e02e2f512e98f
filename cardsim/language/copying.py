"""Copying parts of the core tree, in which each node stands at one place and each variable has one binder."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from cardsim.errors import Position
from cardsim.language import tree as t

_Node = TypeVar("_Node", bound=t.Node)

# For a variable, what to put in the place of a use of it.
Meanings = Mapping[t.Binding, Callable[[Position], t.Expr]]


def use_of(binding: t.Binding) -> Callable[[Position], t.Expr]:
    return lambda at: t.Var(at, binding.type, binding)


def rebound(binding: t.Binding, meanings: Meanings) -> tuple[t.Binding, Meanings]:
    """A new variable for a copy of its binder, and the meanings within that copy."""
    fresh = t.Binding(binding.name, binding.type)
    return fresh, {**meanings, binding: use_of(fresh)}


def with_children(node: _Node, new: Mapping[t.Node, t.Node], **changes: Any) -> _Node:
    """A node like this one, with some of its children replaced."""
    kind: type = type(node)
    for name, part in zip(t.field_names(kind), t.parts(node), strict=True):
        if isinstance(part, t.Node):
            changes.setdefault(name, new.get(part, part))
        elif isinstance(part, tuple) and part and isinstance(part[0], t.Node):
            changes.setdefault(name, tuple([new.get(one, one) for one in part]))
    return replace(node, **changes)


class Copier:
    """A subclass changes the copy by overriding `copy` or `finish`."""

    def __init__(self, labels: dict[t.Stmt, str] | None = None) -> None:
        self.labels = {} if labels is None else labels

    def copy(self, node: _Node, meanings: Meanings) -> _Node:
        if isinstance(node, t.Var) and node.binding in meanings:
            return meanings[node.binding](node.position)  # type: ignore[return-value]
        changes = {}
        if isinstance(node, t.Loop | t.Let | t.LetValue):
            changes["binding"], meanings = rebound(node.binding, meanings)
        children = {}
        for child in t.children(node):  # a comprehension would double the stack that deep rules take
            children[child] = self.copy(child, meanings)
        made: _Node = self.finish(with_children(node, children, **changes))
        return self.labelled_like(node, made)

    def finish(self, node: Any) -> Any:
        """Given each new node, once its parts are copied."""
        return node

    def labelled_like(self, original: t.Node, made: _Node) -> _Node:
        if isinstance(original, t.Stmt) and isinstance(made, t.Stmt) and original in self.labels:
            self.labels[made] = self.labels[original]
        return made


def copied(node: _Node, meanings: Meanings | None = None) -> _Node:
    """For a node that holds no label."""
    return Copier().copy(node, meanings or {})
