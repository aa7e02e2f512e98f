"""What the styles of observation have in common: the turn, the cells, and what waits for a decision."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.analysis import analyse
from cardsim.analysis.numbers import numbers_of, pending_turns
from cardsim.analysis.places import Place
from cardsim.analysis.slots import is_listed
from cardsim.compiler.point_maps import computed_entries
from cardsim.core.naming import Naming
from cardsim.language import tree as t
from cardsim.spaces.actions import Actions
from cardsim.spaces.blueprint import NOWHERE, Blueprint, Entry, Reading
from cardsim.spaces.owners import Owners

_OWNER_TYPES = {"game": t.Type.INT, "player": t.Type.PLAYER, "team": t.Type.TEAM}


def slot_name(number: int, slot: t.Binding) -> str:
    return f"kept {number}" + f" '{slot.name}" * bool(slot.name)


class Draft:
    """A blueprint in the making. A compact one is scaled, goes by kind, and counts owners from the seat."""

    def __init__(self, rules: t.Rules, *, is_compact: bool, sees_all: bool = False) -> None:
        self.rules, self.facts, self.words, self.seats = (
            rules,
            analyse(rules),
            Naming(rules),
            range(rules.seats),
        )
        self.owners, self._is_compact, self._sees_all = (
            Owners(rules, is_relative=is_compact),
            is_compact,
            sees_all,
        )
        looks = t.kinds_of(rules) if is_compact else range(len(rules.cards))
        columns = {look: column for column, look in enumerate(dict.fromkeys(looks))}
        self.width = len(columns)  # of a slice of cards
        self.backs = len({card.back for card in rules.cards})
        self.blueprint = Blueprint(
            rules.name, [[] for _ in self.seats], [columns[one] for one in looks], is_compact
        )
        self._piles = [
            {
                self.owners.counted(seat, t.Type.PILE, pile): pile
                for pile in range(len(self.facts.piles.names))
            }
            for seat in self.seats
        ]

    def pile(self, seat: int, counted: int) -> int:
        """The pile that this seat counts as that one."""
        return self._piles[seat][counted]

    def pile_name(self, counted: int) -> str:
        return self.owners.named(self.words.pile(counted))

    def sees(self, seat: int, pile: int) -> bool:
        return self._sees_all or self.facts.piles.is_seen(pile, seat)

    def add(self, seat: int, reading: Reading, source: int, target: int, extra: int = 0) -> None:
        self.blueprint.entries[seat].append(Entry(reading, source, target, extra))

    def pointed_at(self) -> set[Place]:
        """The piles whose cards can be revealed."""
        revealed = (cards for action in self.facts.places.every(t.Telling) for cards in action.revealed)
        return {place for cards in revealed for place in self.facts.provenance.homes(cards)}

    def add_turn(self, actions: Actions) -> None:
        blueprint, choices = self.blueprint, len(self.facts.places.every(t.Choice))
        for name, size in ("seat", self.rules.seats), ("turn", self.rules.seats), ("choice", choices):
            blueprint.reserve(name, size)
        blueprint.begun = [NOWHERE] * actions.count
        for place, action in enumerate(actions.parts, start=blueprint.reserve("begun", len(actions.parts))):
            blueprint.begun[action] = place

    def add_cells(self) -> None:
        listed = numbers_of(self.rules)
        sources = {cell: at for cells in (listed.cells, listed.maps) for at, cell in enumerate(cells)}
        for place in self.words.cells:
            if place.kind == "points" and self._is_compact and self._is_fixed(place):
                continue
            names, owners = self._names(place), range(self.facts.piles.owners[place.owner])
            size = {"sto": 1, "points": self.width, "str": len(names)}[place.kind]
            reading = {"sto": Reading.NUMBER, "points": Reading.POINTS, "str": Reading.ONE_HOT}[place.kind]
            what = "points" if place.kind == "points" else "value"
            titles = (f"{what} of {self.owners.named(self.words.cell(place, owner))}" for owner in owners)
            targets = [self.blueprint.reserve(title, size) for title in titles]
            table = self._table(0, t.Type.STR, names) if place.kind == "str" else 0
            for seat in self.seats:
                for owner in owners:
                    target = targets[self.owners.counted(seat, _OWNER_TYPES[place.owner], owner)]
                    self.add(seat, reading, sources[place, owner], target, table)

    def add_outer_turns(self) -> None:
        self.blueprint.outer_turns = self.blueprint.size
        for depth in range(numbers_of(self.rules).turns):
            self.blueprint.reserve(f"turn {depth + 1} further out", self.rules.seats)

    def add_pending_turns(self) -> None:
        first = numbers_of(self.rules).size
        for source, (over, depth) in enumerate(pending_turns(self.rules), start=first):
            kind = t.Type.PLAYER if over == "player" else t.Type.TEAM
            owners = range(self.facts.piles.owners[over])
            name = ("next" if over == "player" else "team") + f" {depth} further out" * bool(depth)
            target = self.blueprint.reserve(name, len(owners))
            for seat in self.seats:
                codes = [NOWHERE, *(self.owners.counted(seat, kind, owner) for owner in owners)]
                self.add(seat, Reading.ONE_HOT, source, target, self.blueprint.table(codes))

    def add_kept(self) -> None:
        listed = numbers_of(self.rules)
        for index, number in enumerate(listed.slots, start=len(listed.cells)):
            slot = self.facts.slots.all[number]
            kind = slot.type if slot.type is t.Type.PILE else t.MEMBER_TYPE.get(slot.type, slot.type)
            members = self._members(slot, kind)
            size = self.width if kind is t.Type.CARD else 1 if members is None else len(members)
            target, source = (
                self.blueprint.reserve(slot_name(number, slot), size),
                number if is_listed(slot) else index,
            )
            for seat in self.seats:
                if kind is t.Type.CARD:
                    seen = (self.sees(seat, pile) for pile in range(self.facts.piles.real_count))
                    self.add(seat, Reading.KEPT_CARDS, source, target, self.blueprint.table(seen))
                elif members is None:
                    self.add(seat, Reading.KEPT_NUMBER if is_listed(slot) else Reading.NUMBER, source, target)
                else:
                    table = self._table(seat, kind, members)
                    if not (is_listed(slot) or self._is_compact):
                        self.blueprint.codes[table] = NOWHERE  # a slot that is not in use holds 0 too
                    self.add(
                        seat,
                        Reading.KEPT_MEMBERS if is_listed(slot) else Reading.ONE_HOT,
                        source,
                        target,
                        table,
                    )

    def _table(self, seat: int, kind: t.Type, members: Sequence[int]) -> int:
        """By value, its place among the members, as the seat counts them."""
        most = {t.Type.STR: len(self.facts.places.all_names), t.Type.PILE: len(self.facts.piles.names)}
        places = {member: place for place, member in enumerate(members)}
        return self.blueprint.table(
            places[self.owners.counted(seat, kind, value)] if value in places else NOWHERE
            for value in range(most.get(kind, len(members)))
        )

    def _names(self, place: Place) -> list[int]:
        """The numbers of those that a cell can hold, in the order of the alphabet."""
        places = self.facts.places
        cells = (cell for cell in places.every(t.Cell) if place.kind == "str" and place in places.of(cell))
        names = {name for cell in cells for name in places.names(cell)} - {""}
        return [places.name_numbers[name] for name in sorted(names)]

    def _is_fixed(self, point_map: Place) -> bool:
        """Whether it is the same at every decision of every game."""
        places, blocks = self.facts.places, list(self.rules.blocks)
        while blocks and not _has_choice(blocks[-1:]):
            blocks.pop()
        in_play = {node for block in blocks for node in t.walk(block)}
        writes = [
            one for one in places.every(t.SetMap) if one in in_play and point_map in places.of(one.cell)
        ]
        if len(writes) != 1:
            return not writes
        return (
            point_map.owner == "game"
            and not computed_entries(writes[0])
            and self._is_first(writes[0], blocks)
        )

    def _is_first(self, action: t.Action, blocks: Sequence[t.Node]) -> bool:
        """Whether it has run before any choice of these blocks, unless the settings rule it out."""
        at, block = next((at, block) for at, block in enumerate(blocks) if action in t.walk(block))
        if _has_choice(blocks[:at]):
            return False
        if isinstance(block, t.Compound):
            return not _has_choice(blocks[at + 1 :]) and self._is_first(action, block.blocks)
        if isinstance(block, t.Do | t.Let) or (isinstance(block, t.Guard) and self._is_constant(block.test)):
            return self._is_first(action, [*t.children(block)])
        return block is action

    def _is_constant(self, test: t.Expr) -> bool:
        return not (self.facts.effects.reads(test) or any(isinstance(one, t.Var) for one in t.walk(test)))

    def _members(self, slot: t.Binding, kind: t.Type) -> Sequence[int] | None:
        """What it can hold, unless that is a number or a card."""
        places, piles = self.facts.places, self.facts.piles
        match kind:
            case t.Type.PLAYER:
                return self.seats
            case t.Type.TEAM:
                return range(len(self.rules.teams))
            case t.Type.STR:
                return sorted(places.name_numbers[name] for name in places.names(places.source(slot)))
            case t.Type.PILE:
                return sorted(one for place in places.of(places.source(slot)) for one in piles.numbers(place))
        return None


def _has_choice(blocks: Sequence[t.Node]) -> bool:
    return any(isinstance(node, t.Choice) for block in blocks for node in t.walk(block))
