"""A number for every pile that the rules can name, and who sees it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.analysis.bounds import Bounds
from cardsim.analysis.places import OwnerKind, Place, Places
from cardsim.errors import RulesError
from cardsim.language import tree as t


class PileName(NamedTuple):
    place: Place
    owner: int  # a seat or a team; 0 for the game
    slot: int  # the index written in the rules


@dataclass(eq=False)
class Family:
    """Places that one expression or one swap can mix up, and which are therefore laid out alike."""

    places: list[Place]
    indexes: list[int]  # ascending


class Piles:
    """Real piles are numbered first and `mem` piles after them, each by place, owner and index."""

    def __init__(self, rules: t.Rules, places: Places, bounds: Bounds) -> None:
        self.owners: dict[OwnerKind, int] = {"game": 1, "player": rules.seats, "team": len(rules.teams)}
        self._teams = rules.teams
        self.families = group_places(_mixed_piles(places))
        self.index_ranges: dict[t.Pile, range] = {}
        indexes: dict[Family, set[int]] = {family: set() for family in self.families.values()}
        total = 0
        for node in places.nodes:
            if isinstance(node, t.Pile | t.Indexed):
                family = self.families[next(iter(places.of(node)))]
                wanted = range(1)
                if isinstance(node, t.Pile):
                    wanted = self.index_ranges[node] = bounds.index_range(node.index)
                total -= len(indexes[family]) * self._holders(family)
                indexes[family].update(wanted)
                total += len(indexes[family]) * self._holders(family)
                if total > rules.limits.piles:
                    raise RulesError(
                        [rules.bundle.diagnostic("error", node.position, rules.limits.passed("piles"))]
                    )
        for family, found in indexes.items():
            family.indexes = sorted(found)

        self.first: dict[Place, int] = {}
        self.names: list[PileName] = []
        for place in sorted(self.families, key=lambda place: (place.kind == "mem", place)):
            self.first[place] = len(self.names)
            for owner in range(self.owners[place.owner]):
                self.names += [PileName(place, owner, index) for index in self.families[place].indexes]
        self.real_count = sum(name.place.kind != "mem" for name in self.names)

    def number(self, place: Place, owner: int, index: int) -> int:
        indexes = self.families[place].indexes
        return self.first[place] + owner * len(indexes) + bisect_left(indexes, index)

    def numbers(self, place: Place) -> range:
        count = self.owners[place.owner] * len(self.families[place].indexes)
        return range(self.first[place], self.first[place] + count)

    def is_seen(self, pile: int, seat: int) -> bool:
        place, owner, _ = self.names[pile]
        holders = {"game": (), "player": (owner,)}.get(place.owner)
        owns = seat in (self._teams[owner] if holders is None else holders)
        return {"iloc": owns, "oloc": not owns, "hloc": False}.get(place.kind, True)

    def _holders(self, family: Family) -> int:
        return sum(self.owners[place.owner] for place in family.places)


def group_places(mixed: Iterable[frozenset[Place]]) -> dict[Place, Family]:
    """The families that result when the places of each set must be laid out alike."""
    families: dict[Place, Family] = {}
    for together in dict.fromkeys(mixed):
        joined = set(together).union(*(families[place].places for place in together if place in families))
        family = Family(sorted(joined), [])
        families.update(dict.fromkeys(family.places, family))
    return families


def _mixed_piles(places: Places) -> Iterator[frozenset[Place]]:
    for node in places.nodes:
        if isinstance(node, t.Pile | t.Indexed) or (isinstance(node, t.Select) and node.type is t.Type.PILE):
            yield places.of(node)
        for handling in node.facts.handlings:
            if handling.manner == "swap" and handling.cards.type is t.Type.PILE:
                yield places.of(handling.cards) | places.of(handling.onto)
