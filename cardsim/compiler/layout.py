"""The flat buffer that holds a native state, and the record that native calls share with their caller.

Every real pile has a mask of its cards. A pile whose order is read is also a ring through the `below`
links, closed by a node of its own whose number follows the cards'; the top of an empty pile is thus
a number that is no card. Piles that lose cards from the middle or use their bottom keep `above` too.
The ring of a pile that never holds two cards stays empty.
"""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis import analyse
from cardsim.analysis.piles import Family, group_places
from cardsim.analysis.places import Place
from cardsim.analysis.slots import is_listed
from cardsim.compiler.point_maps import MapTables
from cardsim.compiler.small_piles import single_card_families
from cardsim.errors import Position
from cardsim.knowledge.capacities import Capacities
from cardsim.language import tree as t

_Number = TypeVar("_Number", int, NDArray[np.int64])


class Shape(Enum):
    SET = auto()
    STACK = auto()
    LIST = auto()
    MEMORY = auto()


class Field(NamedTuple):
    offset: int
    bits: int
    length: int
    signed: bool

    @property
    def end(self) -> int:
        return self.offset + self.length * self.bits // 8


class CallFrame(IntEnum):
    """The first words of a `World`, which is given to each compiled function. Scores and ranks follow."""

    CHANCE = 0
    SEAT = auto()
    CHOICE = auto()
    OPTION_COUNT = auto()
    DECISIONS = auto()
    OPTION_SUM = auto()
    STREAMS = auto()


class Picked(IntEnum):
    """Where a seat stands in a `together`."""

    ABSENT = 0
    NOT_YET = 1
    YES = 2


def stop_code(cause: int, position: Position) -> int:
    line, column = position.packed
    return -(cause | line << 8 | column << 35)


def stop_parts(code: _Number) -> tuple[_Number, _Number, _Number]:
    """The cause, and the line and column for `Position.unpacked`."""
    packed = 0 - code
    return packed & 255, packed >> 8 & 2**27 - 1, packed >> 35


class Decision(NamedTuple):
    """A choice and where it stands. A state resumes before choice i at 2i + 1, and after it at 2i + 2."""

    choice: t.Choice
    around: tuple[t.Compound, ...]
    block: tuple[int, ...]


class Layout:
    def __init__(self, rules: t.Rules) -> None:
        self.rules = rules
        self.facts = facts = analyse(rules)
        self.deck = len(rules.cards)
        self.mask_bits = Capacities.of(rules).cards
        self.nodes = self.deck + facts.piles.real_count + 1
        self.node_bits = 8 if self.nodes <= 256 else 16
        self.fields: dict[str, Field] = {}
        self.size = 0

        self.decisions: list[Decision] = []
        self._add("resume", 32)
        self._add("decisions", 32)
        self._add_frames(rules.blocks, (), ())
        self.decision_numbers = {one.choice: number for number, one in enumerate(self.decisions)}
        self._add_cells()
        if rules.tracked:
            self._add("tracked", 64, len(rules.tracked), signed=True)
        self.singles = single_card_families(rules, facts)
        self.shapes = self._find_shapes()
        self.scanned = self._add_reaches()
        self._add("masks", self.mask_bits, facts.piles.real_count)
        if any(place.kind != "mem" for place in facts.order.piles):
            self._add("below", self.node_bits, self.nodes)
        if Shape.LIST in self.shapes.values():
            self._add("above", self.node_bits, self.nodes)
        if memories := len(facts.piles.names) - facts.piles.real_count:
            self._add("memory sizes", 32, memories)
            self._add("memories", self.node_bits, memories * facts.bounds.memory_size)

        self.most_picks = max((self.picks(s) for d in self.decisions for s in d.choice.statements), default=0)
        self.most_picks = min(self.most_picks, rules.limits.picks)
        self.key_width = 2 + self.most_picks  # the statement, the number of picks, their keys
        self.most_options = min(
            max((self.paths(d.choice) for d in self.decisions), default=0), rules.limits.options
        )
        self._add_slots()
        self.size += -self.size % 8
        self.watch_word = CallFrame.STREAMS + 3 * rules.seats + 1  # `CompiledWorld.watch`

    def shape(self, place: Place) -> Shape:
        return self.shapes[self.facts.piles.families[place]]

    def family(self, expr: t.Expr) -> Family:
        """The one family that holds every place that a cell, a PILE or PILES can be."""
        families = self.cell_families if isinstance(expr, t.Cell) else self.facts.piles.families
        return families[min(self.facts.places.of(expr))]

    def slot_field(self, slot: t.Slot) -> str:
        return f"slot {self.facts.slots.numbers[slot]}"

    def secret_words(self) -> tuple[list[int], list[int]]:
        """In words of 32 bits, where each slot with cards begins, and where each seat's `Picked` is."""
        slots, seats = self.facts.slots, range(self.rules.seats)
        rounds = [self.fields[f"picks {number}"].offset // 4 for number in range(len(slots.rounds))]
        picks = [start + 2 * seat * (1 + self.key_width) for start in rounds for seat in seats]
        return [self.fields[self.slot_field(slot)].offset // 4 for slot in slots.with_cards], picks

    def picks(self, statement: t.Node) -> int:
        """The most forks on one path through a statement."""
        parts = [self.picks(child) for child in t.children(statement) if isinstance(child, t.Stmt)]
        inner = max(parts) if isinstance(statement, t.Do) and statement.is_exclusive else sum(parts)
        if isinstance(statement, t.Fork):
            return inner + 1
        return inner and inner * self._rounds(statement)

    def paths(self, node: t.Node) -> int:
        """The most options that a choice or a statement can give, or one past the limit."""
        most = self.rules.limits.options + 1
        inner = [self.paths(child) for child in t.children(node) if isinstance(child, t.Stmt)]
        if isinstance(node, t.Choice):
            return min(sum(inner), most)
        if isinstance(node, t.Do) and node.is_exclusive:
            return max(inner)
        product = max(1, self.facts.bounds.size(node.collection)) if isinstance(node, t.Fork) else 1
        for paths in inner:
            product = min(product * paths ** min(self._rounds(node), most.bit_length()), most)
        return product

    def _rounds(self, statement: t.Node) -> int:
        if isinstance(statement, t.ForEach):
            return max(1, self.facts.bounds.size(statement.collection))
        if isinstance(statement, t.Repeat):
            return max(1, self.facts.bounds.span(statement.count).high)
        if isinstance(statement, t.While):
            return self.rules.limits.picks + 1
        if isinstance(statement, t.Action | t.Do | t.Guard | t.Let | t.Fork):
            return 1
        raise t.UnknownNode(statement, "what the rounds are")

    def _add(self, name: str, bits: int, length: int = 1, *, signed: bool = False) -> None:
        if name not in self.fields:
            self.fields[name] = Field(self.size + -self.size % min(bits // 8, 8), bits, length, signed)
            self.size = self.fields[name].end

    def _add_frames(
        self, blocks: tuple[t.Block, ...], around: tuple[t.Compound, ...], path: tuple[int, ...]
    ) -> None:
        players = t.frames(around, "player")
        self._add(f"seat {players}", 8)
        self._add(f"queued {players}", 8)  # the seat plus 1, or 0
        self._add(f"team {t.frames(around, 'team')}", 8)
        for index, block in enumerate(blocks):
            if isinstance(block, t.Compound):
                self._add_frames(block.blocks, (*around, block), (*path, index))
            elif isinstance(block, t.Choice):
                self.decisions.append(Decision(block, around, (*path, index)))

    def _add_slots(self) -> None:
        for slot in self.facts.slots.all:
            is_list = is_listed(slot) and slot.type is not t.Type.CARD
            most = (
                max(1, self.facts.bounds.size(self.facts.places.source(slot))) if is_list else is_listed(slot)
            )
            self._add(self.slot_field(slot), 32, 1 + most, signed=True)
        for number in range(len(self.facts.slots.rounds)):
            self._add(f"picks {number}", 64, self.rules.seats * (1 + self.key_width), signed=True)

    def _add_cells(self) -> None:
        places = self.facts.places
        self.cell_families = group_places(places.of(node) for node in places.every(t.Cell))
        self.maps: dict[Family, MapTables] = {}
        writes = places.every(t.SetMap)
        for family in dict.fromkeys(self.cell_families.values()):
            name, first = cell_field(family), family.places[0]
            length = len(family.places) * self.facts.piles.owners[first.owner]
            self._add(name, 32, length, signed=first.kind == "sto")
            if first.kind == "points":
                own = [write for write in writes if not places.of(write.cell).isdisjoint(family.places)]
                self.maps[family] = MapTables.of(own, self.rules.cards)
                for slot, value in enumerate(self.maps[family].values):
                    self._add(f"{name} cards {slot}", self.mask_bits, length)
                    if value is None:
                        self._add(f"{name} value {slot}", 32, length, signed=True)

    def _add_reaches(self) -> set[Family]:
        """For families that `indexed` searches, how far from each end the rules have ever named a pile."""
        piles, places = self.facts.piles, self.facts.places
        listed = [place for node in places.every(t.Indexed) for place in sorted(places.of(node))]
        wide = [piles.families[place] for place in listed if len(piles.families[place].indexes) > 8]
        for family in wide:
            self._add(f"reach {cell_field(family)}", 32, 2)
        return set(wide)

    def _find_shapes(self) -> dict[Family, Shape]:
        facts = self.facts
        two_way: set[Place] = set()
        for node in facts.places.nodes:
            if isinstance(node, t.CardAt) and node.cards.type is t.Type.PILE and node.at == "bottom":
                two_way |= facts.places.of(node.cards)
            for manner, cards, _, _ in node.facts.handlings:
                from_top = cards.cards if isinstance(cards, t.CardAt) and cards.at == "top" else cards
                if manner in ("move", "move all") and from_top.type is not t.Type.PILE:
                    two_way |= facts.provenance.origin_places(cards)
        shapes = {}
        for family in facts.piles.families.values():
            if family.places[0].kind == "mem":
                shapes[family] = Shape.MEMORY
            elif family.places[0] not in facts.order.piles or family in self.singles:
                shapes[family] = Shape.SET
            else:
                shapes[family] = Shape.STACK if two_way.isdisjoint(family.places) else Shape.LIST
        return shapes


def cell_field(family: Family) -> str:
    return ":".join(family.places[0])
