"""Reading and writing cells: stored numbers, names and point maps."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.compiler import legality
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.point_maps import computed_entries, is_literal, literal_matches, mask_of
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@dataclass
class CellForms(Writer):
    expressions: Expressions

    @lowers(t.Cell)
    def cell(self, node: t.Cell) -> Value:
        family, index = self.expressions.address(node)
        return self.storage.field(cell_field(family))[index]

    @lowers(t.SetCell)
    def set_cell(self, node: t.SetCell) -> None:
        family, index = self.expressions.address(node.cell)
        self.storage.field(cell_field(family))[index] = self.expressions.value(node.value)

    @lowers(t.SetMap)
    def set_map(self, node: t.SetMap) -> None:
        family, index = self.expressions.address(node.cell)
        tables, name = self.layout.maps[family], cell_field(family)
        computed = [
            (self._matching(entry), self.expressions.value(entry.points)) for entry in computed_entries(node)
        ]
        computed += [(self.context.mask(0), self.f.constant(0))] * (len(tables.values) - len(computed))
        self.storage.field(name)[index] = tables.versions[node]
        for slot, (cards, value) in enumerate(computed):
            self.storage.field(f"{name} cards {slot}")[index] = cards
            if tables.values[slot] is None:
                self.storage.field(f"{name} value {slot}")[index] = value

    @lowers(t.Increase)
    def increase(self, node: t.Increase) -> None:
        cell, value = self._increased(node)
        cell[0] = value

    @lowers(legality.NeedNoOverflow)
    def need_no_overflow(self, node: legality.NeedNoOverflow) -> None:
        self._increased(node)

    def _increased(self, node: t.Increase | legality.NeedNoOverflow) -> tuple[Array, Value]:
        family, index = self.expressions.address(node.cell)
        cell, amount = self.storage.field(cell_field(family)).at(index), self.expressions.value(node.amount)
        return cell, self.exits.checked(cell[0] + amount if node.sign > 0 else cell[0] - amount, node)

    def _matching(self, entry: t.MapEntry) -> Value:
        cards = self.context.mask(mask_of(literal_matches(entry, self.rules.cards)))
        for test in entry.tests:
            if not is_literal(test):
                key, value = self.expressions.value(test.key), self.expressions.value(test.value)
                cards &= names.cards_with(self.layout, test.key, key, value)
        return cards
