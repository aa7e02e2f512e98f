"""The functions of the step interface that samplers and searches need. `core/world.py` describes them."""

from __future__ import annotations

from cardsim.analysis.numbers import numbers_of
from cardsim.compiler.layout import Layout, cell_field
from cardsim.compiler.lower.points import Points
from cardsim.compiler.storage import Pile, Storage
from cardsim.core.streams import INCREMENT
from cardsim.jit.ir import Module, Value
from cardsim.language import tree as t

_MOST_UNROLLED_PICKS = 3


def write_read_pile(module: Module, layout: Layout) -> None:
    f = module.function("read_pile", "*state", "pile", "*cards")
    f.give(Storage(f, layout, f.array("state")).unload(Pile(f.number("pile"), None), f.array("cards")))


def write_read_table(module: Module, layout: Layout) -> None:
    f, facts = module.function("read_table", "*state", "*masks", "*numbers"), layout.facts
    storage, masks = Storage(f, layout, f.array("state")), f.array("masks", layout.mask_bits)
    masks.copy_from(storage.masks(None), facts.piles.real_count)
    if "memories" in layout.fields:
        with f.loop(len(facts.piles.names), facts.piles.real_count) as pile:
            (references, size), masks[pile] = storage.memory(Pile(pile, None)), 0
            with f.loop(size[0]) as place:
                masks[pile] |= storage.single(references[place])
    listed, numbers = numbers_of(layout.rules), f.array("numbers")
    for cell, owner in listed.cells:
        if not owner:
            family, owners = layout.cell_families[cell], facts.piles.owners[cell.owner]
            held = storage.field(cell_field(family)).at(family.places.index(cell) * owners)
            with f.loop(owners) as index:
                numbers[index] = held[index]
            numbers = numbers.at(owners)
    for number, slot in enumerate(facts.slots.all[one] for one in listed.slots):
        held = storage.field(layout.slot_field(slot))
        numbers[number] = held[0].ne(0).choose(held[1] + 1, 0) if slot.type is t.Type.CARD else held[0]
    depths = f.table([*(t.frames(decision.around, "player") for decision in layout.decisions), 0])
    for turn in range(listed.turns):
        is_around = depths[storage.field("resume")[0] >> 1] > turn
        numbers[len(listed.slots) + turn] = is_around.choose(storage.field(f"seat {turn}")[0], -1)
    f.give(0)


def write_read_points(module: Module, layout: Layout) -> None:
    f = module.function("read_points", "*state", "map", "*points")
    storage, wanted = Storage(f, layout, f.array("state")), f.number("map")
    for first, (place, owner) in enumerate(numbers_of(layout.rules).maps):
        if not owner:
            family, owners = layout.cell_families[place], layout.facts.piles.owners[place.owner]
            with f.when((wanted >= first) & (wanted < first + owners)):
                points = Points(storage, family, wanted + (family.places.index(place) * owners - first))
                with f.loop(layout.deck) as card:
                    f.array("points")[card] = points.score(card)
    f.give(0)


def write_redeal(module: Module, layout: Layout) -> None:
    f = module.function("redeal", "*state", "*other", "count", "*piles", "*ends", "*cards")
    f.array("state", 8).copy_from(f.array("other"), layout.size)
    storage, ends = Storage(f, layout, f.array("state")), f.array("ends")
    with f.loop(f.number("count")) as place:
        pile, start = Pile(f.array("piles")[place], None), ends[place]
        storage.reload(pile, f.array("cards").at(start), ends[place + 1] - start)
    for index in range(len(layout.rules.tracked)):
        storage.field("tracked")[index] = 0
    f.give(0)


def write_digests(module: Module, layout: Layout) -> None:
    f = module.function("digests", "*rows", "count", "parent", "*digests")
    with f.loop(f.number("count")) as option:
        row = f.array("rows").at(option * layout.key_width)
        digest = f.variable(_mixed(f.number("parent"), row[0]))
        if layout.most_picks <= _MOST_UNROLLED_PICKS:
            for pick in range(layout.most_picks):
                digest.set((row[1] > pick).choose(_mixed(digest.get(), row[2 + pick]), digest.get()))
        else:
            with f.loop(row[1]) as place:
                digest.set(_mixed(digest.get(), row[place + 2]))
        f.array("digests")[option] = digest.get()
    f.give(0)


def _mixed(digest: Value, word: Value) -> Value:
    """As `core.world.mixed`."""
    product = (digest ^ word) * INCREMENT
    return product ^ product >> 29
