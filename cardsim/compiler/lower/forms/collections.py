"""Expressions that name piles, players, names or numbers, and those that count or index a collection."""

from __future__ import annotations

from typing import Any

from cardsim.analysis.piles import Family
from cardsim.analysis.places import Place, owner_kind
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import names, sequences
from cardsim.compiler.lower.turns import over_of
from cardsim.compiler.lower.values import Counted, Members
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@lowers(t.Size)
def size(writer: Writer, node: t.Size) -> Value:
    collection = node.collection
    if collection.type is t.Type.PILE and writer.layout.family(collection) in writer.layout.singles:
        return (~writer.unsorted(collection).is_empty()).resized()
    if collection.type in t.CARD_SEQUENCES:
        return writer.unsorted(collection).count()
    return writer.exits.checked(writer.members(collection).count(), node)


@lowers(t.GroupAt)
def group_at(writer: Writer, node: t.GroupAt) -> Any:
    groups = writer.members(node.groups)
    count = groups.count()
    if isinstance(node.at, str):
        place = writer.f.constant(0) if node.at == "top" else count - 1
    else:
        place = writer.value(node.at)
    return groups.at(writer.exits.within(place, count, node))


@lowers(t.Everyone)
def everyone(writer: Writer, node: t.Everyone, lasting: bool) -> Members:
    count = writer.f.constant(writer.facts.bounds.size(node))
    if not node.others:
        return Counted(count, lambda place: place, has=lambda _: writer.f.constant(1, 1))
    current = writer.turns.current(over_of(node))
    return Counted(count, lambda place: place + (place >= current).resized(), has=current.ne)


@lowers(t.SeatsAfter)
def seats_after(writer: Writer, node: t.SeatsAfter, lasting: bool) -> Members:
    first, seats = writer.value(node.player) + 1, writer.rules.seats
    return Counted(
        writer.f.constant(writer.facts.bounds.size(node)), lambda place: (first + place).apply("urem", seats)
    )


@lowers(t.Members)
def team_members(writer: Writer, node: t.Members, lasting: bool) -> Members:
    teams, team = writer.rules.teams, writer.value(node.team)
    width = writer.facts.bounds.size(node)
    seats = writer.f.table([seat for one in teams for seat in (*one, *[0] * (width - len(one)))])
    count = writer.f.table([len(one) for one in teams])[team]
    return Counted(count, lambda place: seats[team * width + place])


@lowers(t.Names)
def name_list(writer: Writer, node: t.Names, lasting: bool) -> Members:
    numbers = writer.f.table([writer.facts.places.name_numbers[name] for name in node.values])
    return Counted(writer.f.constant(len(node.values)), numbers.__getitem__)


@lowers(t.Range)
def number_range(writer: Writer, node: t.Range, lasting: bool) -> Members:
    low, high = writer.value(node.low), writer.value(node.high)
    return Counted(
        (high - low + 1).at_least(0), lambda place: low + place, has=lambda one: (one >= low) & (one <= high)
    )


@lowers(t.Pile)
def pile(writer: Writer, node: t.Pile) -> Pile:
    family = writer.layout.family(node)
    first = _first_pile(writer, node, family)
    allowed = writer.facts.piles.index_ranges[node]
    offset = writer.value(node.index) - allowed.start if node.index else writer.f.constant(0)
    if writer.hazards.can_stop(node):
        writer.exits.stop_if(~offset.is_index_into(len(allowed)), Cause.PILE_INDEX, node)
    slot = offset + family.indexes.index(allowed.start)
    if family in writer.layout.scanned:
        reach = _reach(writer, family)
        reach[0], reach[1] = (reach[0].at_least(len(family.indexes) - slot), reach[1].at_least(slot + 1))
    return Pile(first + slot, family)


@lowers(t.Indexed)
def indexed(writer: Writer, node: t.Indexed, lasting: bool) -> Members:
    family = writer.layout.family(node)
    first = _first_pile(writer, node, family)
    used, count = writer.buffer(len(family.indexes) + 1, 32), writer.f.variable(0)
    start, stop = writer.f.constant(0), writer.f.constant(len(family.indexes))
    if family in writer.layout.scanned:
        reach = _reach(writer, family)
        start, stop = stop - reach[0], reach[1]
    with writer.f.loop(stop, start) as place:
        used[count.get()] = first + place
        count.add((~sequences.contents(writer, Pile(first + place, family)).is_empty()).resized())
    return Counted(count.get(), lambda place: Pile(used[place], family))


def _first_pile(writer: Writer, node: t.Pile | t.Indexed, family: Family) -> Value:
    """The number of the pile with the lowest index among those of this owner, kind and name."""

    def first(name: str) -> int:
        return writer.facts.piles.first[Place(owner_kind(node.owner), node.kind, name)]

    owner, name = writer.owner(node.owner), writer.value(node.name)
    return names.by_name(writer.layout, node.name, name, first) + owner * len(family.indexes)


def _reach(writer: Writer, family: Family) -> Array:
    """How far from each end of a scanned family the rules have ever named a pile."""
    return writer.storage.field(f"reach {cell_field(family)}")
