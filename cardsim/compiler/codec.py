"""Native states as the interpreter's."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from cardsim.analysis.piles import Family
from cardsim.analysis.slots import is_listed
from cardsim.compiler.layout import Layout, Picked, Shape, cell_field
from cardsim.core.keys import OptionKey
from cardsim.core.state import WAITING, Cards, Frame, GameState, PointMap
from cardsim.language import tree as t


def empty_state(layout: Layout) -> bytes:
    """The state before the first block: all zeros, but that each ring closes on itself."""
    state = bytearray(layout.size)
    rings = b"".join(node.to_bytes(layout.node_bits // 8, "little") for node in range(layout.nodes))
    for name in ("below", "above"):
        if field := layout.fields.get(name):
            state[field.offset : field.end] = rings
    return bytes(state)


class StateReader:
    def __init__(self, layout: Layout, state: bytes) -> None:
        self._layout, self._state = layout, state

    def read(self, name: str, index: int = 0) -> int:
        field = self._layout.fields[name]
        start = field.offset + index * field.bits // 8
        return int.from_bytes(self._state[start : start + field.bits // 8], "little", signed=field.signed)

    def place(self) -> tuple[int, int, list[int]]:
        """The depths of the player and team frames, and the block, of a state at a decision or its end."""
        if not (resume := self.read("resume")):
            return 0, 0, [len(self._layout.rules.blocks)]
        decision = self._layout.decisions[(resume - 1) // 2]
        return t.frames(decision.around, "player"), t.frames(decision.around, "team"), list(decision.block)

    def seat(self) -> int:
        return self.read(f"seat {self.place()[0]}")

    def tracked(self) -> dict[str, int]:
        return {name: self.read("tracked", index) for index, name in enumerate(self._layout.rules.tracked)}

    def game_state(self) -> GameState:
        layout = self._layout
        players, teams, block = self.place()
        state = GameState(
            piles={
                pile: cards for pile in range(len(layout.facts.piles.names)) if (cards := self._pile(pile))
            },
            frames=[self._frame(depth) for depth in range(players + 1)],
            team_frames=[self.read(f"team {depth}") for depth in range(teams + 1)],
            block=block,
            decisions=self.read("decisions"),
            slots=dict(self._slots()),
            picks=dict(self._picks()),
            tracked=self.tracked(),
        )
        for place, family in layout.cell_families.items():
            owners = layout.facts.piles.owners[place.owner]
            for owner in range(owners):
                index = family.places.index(place) * owners + owner
                if not (value := self.read(cell_field(family), index)):
                    continue
                if place.kind == "points":
                    state.cells[place, owner] = self._point_map(family, index, value)
                else:
                    state.cells[place, owner] = (
                        layout.facts.places.all_names[value] if place.kind == "str" else value
                    )
        return state

    def _slots(self) -> Iterator[tuple[int, tuple[int, ...]]]:
        for slot, number in self._layout.facts.slots.numbers.items():
            name = self._layout.slot_field(slot)
            if first := self.read(name):
                places = range(1, first + 1) if is_listed(slot) else [0]
                yield number, tuple(self.read(name, place) for place in places)

    def _picks(self) -> Iterator[tuple[tuple[int, int], OptionKey]]:
        layout = self._layout
        for number, seat in product(range(len(layout.facts.slots.rounds)), range(layout.rules.seats)):
            width = 1 + layout.key_width
            row = [self.read(f"picks {number}", seat * width + place) for place in range(width)]
            if row[0] != Picked.ABSENT:
                yield (number, seat), (row[1], *row[3 : 3 + row[2]]) if row[0] == Picked.YES else WAITING

    def _frame(self, depth: int) -> Frame:
        queued = self.read(f"queued {depth}")
        return Frame(self.read(f"seat {depth}"), queued - 1 if queued else None)

    def _pile(self, pile: int) -> Cards:
        layout = self._layout
        shape = layout.shape(layout.facts.piles.names[pile].place)
        if shape is Shape.MEMORY:
            memory = pile - layout.facts.piles.real_count
            start = memory * layout.facts.bounds.memory_size
            return tuple(
                self.read("memories", start + place) for place in range(self.read("memory sizes", memory))
            )
        if not (mask := self.read("masks", pile)):
            return ()
        if shape is Shape.SET:
            return tuple(card for card in range(mask.bit_length()) if mask >> card & 1)
        nodes = [layout.deck + pile]
        for _ in range(mask.bit_count()):
            nodes.append(self.read("below", nodes[-1]))
        return tuple(nodes[:0:-1])

    def _point_map(self, family: Family, index: int, version: int) -> PointMap:
        tables, name = self._layout.maps[family], cell_field(family)
        scores = tables.scores[version]
        for slot, value in enumerate(tables.values):
            mask = self.read(f"{name} cards {slot}", index)
            points = self.read(f"{name} value {slot}", index) if value is None else value
            scores = [score + points * (mask >> card & 1) for card, score in enumerate(scores)]
        return tuple(scores)
