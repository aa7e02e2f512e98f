"""Writing and reading the slots. One that holds a list has its length first."""

from __future__ import annotations

from typing import Any

from cardsim.analysis.slots import is_listed
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.values import Card, Cards, Counted, Listing, number_of
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Array
from cardsim.language import tree as t


@lowers(t.Keep)
def keep(writer: Writer, node: t.Keep) -> None:
    slot, value = _field(writer, node.binding), node.value
    if not is_listed(node.binding):
        slot[0] = number_of(writer.evaluate(value)).resized()
    elif value.type is t.Type.CARD:
        slot[1] = card = writer.card(value).number
        slot[0] = (card < writer.layout.deck).resized()
    else:
        members = writer.members(value)
        members.each(lambda member, place: slot.__setitem__(place + 1, number_of(member).resized()))
        slot[0] = members.count()


@lowers(t.Kept)
def kept(writer: Writer, node: t.Kept, lasting: bool = False) -> Any:
    slot = _field(writer, node.binding)
    match node.type:
        case t.Type.BOOL:
            return slot[0].ne(0)
        case t.Type.CARD:
            return Card(slot[0].ne(0).choose(slot[1], writer.layout.deck))
        case t.Type.PILE:
            return Pile(slot[0], writer.layout.family(node))
        case t.Type.PILES:
            return Counted(slot[0], lambda place: Pile(slot[place + 1], writer.layout.family(node)))
        case t.Type.CARDS:
            cards = sequences.buffer(writer, node)
            with writer.f.loop(slot[0]) as place:
                cards[place] = slot[place + 1]
            return Cards(None, Listing(cards, slot[0]))
    return Counted(slot[0], lambda place: slot[place + 1]) if is_listed(node.binding) else slot[0]


@lowers(t.Release)
def release(writer: Writer, node: t.Release) -> None:
    slot = _field(writer, node.binding)
    slot[0] = (slot[0] - 1).at_least(0) if node.end else 0
    if node.end == "bottom":
        with writer.f.loop(slot[0]) as place:
            slot[place + 1] = slot[place + 2]


@lowers(t.Pause)
def pause(writer: Writer, node: t.Pause) -> None:
    _field(writer, node.binding)[0] = node.point


def _field(writer: Writer, slot: t.Slot) -> Array:
    return writer.storage.field(writer.layout.slot_field(slot))
