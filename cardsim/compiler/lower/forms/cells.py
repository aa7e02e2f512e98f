"""Reading and writing cells: stored numbers, names and point maps."""

from __future__ import annotations

from cardsim.compiler import legality
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import names
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.point_maps import computed_entries, is_literal, literal_matches, mask_of
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@lowers(t.Cell)
def cell(writer: Writer, node: t.Cell) -> Value:
    family, index = writer.address(node)
    return writer.storage.field(cell_field(family))[index]


@lowers(t.SetCell)
def set_cell(writer: Writer, node: t.SetCell) -> None:
    family, index = writer.address(node.cell)
    writer.storage.field(cell_field(family))[index] = writer.value(node.value)


@lowers(t.SetMap)
def set_map(writer: Writer, node: t.SetMap) -> None:
    family, index = writer.address(node.cell)
    tables, name = writer.layout.maps[family], cell_field(family)
    computed = [(_matching(writer, entry), writer.value(entry.points)) for entry in computed_entries(node)]
    computed += [(writer.mask(0), writer.f.constant(0))] * (len(tables.values) - len(computed))
    writer.storage.field(name)[index] = tables.versions[node]
    for slot, (cards, value) in enumerate(computed):
        writer.storage.field(f"{name} cards {slot}")[index] = cards
        if tables.values[slot] is None:
            writer.storage.field(f"{name} value {slot}")[index] = value


@lowers(t.Increase)
def increase(writer: Writer, node: t.Increase) -> None:
    cell, value = _increased(writer, node)
    cell[0] = value


@lowers(legality.NeedNoOverflow)
def need_no_overflow(writer: Writer, node: legality.NeedNoOverflow) -> None:
    _increased(writer, node)


def _increased(writer: Writer, node: t.Increase | legality.NeedNoOverflow) -> tuple[Array, Value]:
    family, index = writer.address(node.cell)
    cell, amount = writer.storage.field(cell_field(family)).at(index), writer.value(node.amount)
    return cell, writer.exits.checked(cell[0] + amount if node.sign > 0 else cell[0] - amount, node)


def _matching(writer: Writer, entry: t.MapEntry) -> Value:
    cards = writer.mask(mask_of(literal_matches(entry, writer.rules.cards)))
    for test in entry.tests:
        if not is_literal(test):
            key, value = writer.value(test.key), writer.value(test.value)
            cards &= names.cards_with(writer.layout, test.key, key, value)
    return cards
