"""The values of the rules' variables. None lives past the end of its block: what must is kept in a slot."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.analysis.effects import Resource
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.values import Card, Cards, ShrinkingView
from cardsim.jit.ir import Value
from cardsim.language import tree as t


class Variables:
    def __init__(self, context: Context) -> None:
        self._context, self._facts = context, context.facts
        self._values: dict[t.Binding, Any] = {}

    def __getitem__(self, binding: t.Binding) -> Any:
        value = self._values[binding]
        return value.now() if isinstance(value, ShrinkingView) else value

    def __setitem__(self, binding: t.Binding, value: Card | Value) -> None:
        self._values[binding] = value

    def bind(self, binder: t.Loop | t.Let | t.LetValue, value: object) -> None:
        """Give the binder's variable any value, in a shape that stays right throughout the body."""
        if isinstance(value, Cards):
            if self._outlives_piles(binder):
                value = sequences.lasting(self._context, value, self._facts.places.source(binder.binding))
            if binder.binding in self._facts.provenance.consumed:
                value = ShrinkingView(value, at_once=isinstance(binder.body, t.MoveAll))
        self._values[binder.binding] = value

    @contextmanager
    def restored(self) -> Iterator[None]:
        """What the block binds is undone after it."""
        before = self._values.copy()
        yield
        self._values = before

    def clear(self) -> None:
        self._values.clear()

    def view(self, binding: t.Binding) -> ShrinkingView:
        """A variable that cards are moved from."""
        view: ShrinkingView = self._values[binding]
        return view

    def views(self, resources: frozenset[Resource]) -> list[ShrinkingView]:
        """Those of the resources that are bound. Some may be left over from a finished scope."""
        return [self.view(binding) for binding in self._values if binding in resources]

    def is_disturbed(self, binder: t.Loop | t.Let | t.LetValue) -> bool:
        """Whether the body may change a pile that the variable's cards come from."""
        source = self._facts.places.source(binder.binding)
        if source.type not in (*t.CARD_SEQUENCES, *t.GROUP_SEQUENCES):
            return False
        written = self._facts.effects.writes(binder.body)
        return not self._facts.provenance.origin_places(source).isdisjoint(written)

    def _outlives_piles(self, binder: t.Loop | t.Let | t.LetValue) -> bool:
        """Whether a pile that lends its order to the variable may change before the variable is read."""
        provenance = self._facts.provenance
        # A view that has been moved from may lie anywhere, but it borrowed its order before that.
        if not self.is_disturbed(binder):
            return False
        origins = provenance.origin_places(self._facts.places.source(binder.binding))
        if isinstance(binder, t.ForEach) or any(place.kind == "mem" for place in origins):
            return True
        return any(
            any(isinstance(written, t.Reordered) for written in node.facts.writes)
            or (isinstance(node, t.Var) and node.binding is binder.binding and not provenance.is_fresh(node))
            for node in t.walk(binder.body)
        )
