"""Expressions that name piles, players, names or numbers, and those that count or index a collection."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardsim.analysis.piles import Family
from cardsim.analysis.places import Place, owner_kind
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.turns import Turns, over_of
from cardsim.compiler.lower.values import Counted, Members
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@dataclass
class CollectionForms(Writer):
    turns: Turns
    sequences: Sequences
    expressions: Expressions

    @lowers(t.Size)
    def size(self, node: t.Size) -> Value:
        collection = node.collection
        if collection.type in t.CARD_SEQUENCES:
            return self.expressions.unsorted(collection).count()
        return self.exits.checked(self.expressions.members(collection).count(), node)

    @lowers(t.GroupAt)
    def group_at(self, node: t.GroupAt) -> Any:
        groups = self.expressions.members(node.groups)
        count = groups.count()
        if isinstance(node.at, str):
            place = self.f.constant(0) if node.at == "top" else count - 1
        else:
            place = self.expressions.value(node.at)
        return groups.at(self.exits.within(place, count, node))

    @lowers(t.Everyone)
    def everyone(self, node: t.Everyone, lasting: bool) -> Members:
        count = self.f.constant(self.facts.bounds.size(node))
        if not node.others:
            return Counted(count, lambda place: place)
        current = self.turns.current(over_of(node))
        return Counted(count, lambda place: place + (place >= current).resized())

    @lowers(t.Members)
    def team_members(self, node: t.Members, lasting: bool) -> Members:
        teams, team = self.rules.teams, self.expressions.value(node.team)
        width = self.facts.bounds.size(node)
        seats = self.f.table([seat for one in teams for seat in (*one, *[0] * (width - len(one)))])
        count = self.f.table([len(one) for one in teams])[team]
        return Counted(count, lambda place: seats[team * width + place])

    @lowers(t.Names)
    def name_list(self, node: t.Names, lasting: bool) -> Members:
        numbers = self.f.table([self.facts.places.name_numbers[name] for name in node.values])
        return Counted(self.f.constant(len(node.values)), numbers.__getitem__)

    @lowers(t.Range)
    def number_range(self, node: t.Range, lasting: bool) -> Members:
        low, high = self.expressions.value(node.low), self.expressions.value(node.high)
        return Counted((high - low + 1).at_least(0), lambda place: low + place)

    @lowers(t.Pile)
    def pile(self, node: t.Pile) -> Pile:
        family = self.layout.family(node)
        first = self._first_pile(node, family)
        allowed = self.facts.piles.index_ranges[node]
        offset = self.expressions.value(node.index) - allowed.start if node.index else self.f.constant(0)
        if self.hazards.can_stop(node):
            self.exits.stop_if(~offset.is_index_into(len(allowed)), Cause.PILE_INDEX, node)
        slot = offset + family.indexes.index(allowed.start)
        if family in self.layout.scanned:
            reach = self._reach(family)
            reach[0], reach[1] = (reach[0].at_least(len(family.indexes) - slot), reach[1].at_least(slot + 1))
        return Pile(first + slot, family)

    @lowers(t.Indexed)
    def indexed(self, node: t.Indexed, lasting: bool) -> Members:
        family = self.layout.family(node)
        first = self._first_pile(node, family)
        used, count = self.context.buffer(len(family.indexes) + 1, 32), self.f.variable(0)
        start, stop = self.f.constant(0), self.f.constant(len(family.indexes))
        if family in self.layout.scanned:
            reach = self._reach(family)
            start, stop = stop - reach[0], reach[1]
        with self.f.loop(stop, start) as place:
            used[count.get()] = first + place
            count.add((~self.sequences.contents(Pile(first + place, family)).is_empty()).resized())
        return Counted(count.get(), lambda place: Pile(used[place], family))

    def _first_pile(self, node: t.Pile | t.Indexed, family: Family) -> Value:
        """The number of the pile with the lowest index among those of this owner, kind and name."""

        def first(name: str) -> int:
            return self.facts.piles.first[Place(owner_kind(node.owner), node.kind, name)]

        owner, name = self.expressions.owner(node.owner), self.expressions.value(node.name)
        return names.by_name(self.layout, node.name, name, first) + owner * len(family.indexes)

    def _reach(self, family: Family) -> Array:
        """How far from each end of a scanned family the rules have ever named a pile."""
        return self.storage.field(f"reach {cell_field(family)}")
