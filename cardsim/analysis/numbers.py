"""The numbers and names that all seats can see, in the order in which `World.read_table` lists them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.language import tree as t


class Numbers(NamedTuple):
    cells: list[tuple[Place, int]]  # with their owners, and without point maps; a name is its number
    slots: list[int]  # a kept card is its number plus 1, or 0; a kept list is its length
    turns: int  # the seats of the turns around the mover's, from the outermost, and -1 for each that is not
    maps: list[tuple[Place, int]]  # the point maps, as `World.read_points` numbers them

    @property
    def size(self) -> int:
        return len(self.cells) + len(self.slots) + self.turns


@t.once_per_game
def numbers_of(rules: t.Rules) -> Numbers:
    facts = analyse(rules)
    places = {place for cell in facts.places.every(t.Cell) for place in facts.places.of(cell)}
    owned = [(place, owner) for place in sorted(places) for owner in range(facts.piles.owners[place.owner])]
    points = {pause.binding for pause in facts.places.every(t.Pause)}  # these are 0 at every decision
    return Numbers(
        [(place, owner) for place, owner in owned if place.kind != "points"],
        [number for number, slot in enumerate(facts.slots.all) if slot not in points],
        most_turns(rules.blocks),
        [(place, owner) for place, owner in owned if place.kind == "points"],
    )


@t.once_per_game
def pending_turns(rules: t.Rules) -> list[tuple[t.Over, int]]:
    """What `World.read_turns` lists, each with how many turns further out than the mover's it is.

    For "player" it is the seat that `cycle next` has named, and for "team" the team whose turn it is.
    """
    names_next = any(cycle.which == "next" for cycle in analyse(rules).places.every(t.Cycle))
    depths: dict[t.Over, int] = {
        "player": names_next * (1 + most_turns(rules.blocks)),
        "team": most_turns(rules.blocks, "team"),
    }
    return [(over, depth) for over, count in depths.items() for depth in range(count)]


def most_turns(blocks: Sequence[t.Block], over: t.Over = "player") -> int:
    """How deeply the turns nest."""
    compounds = (block for block in blocks if isinstance(block, t.Compound))
    return max((most_turns(one.blocks, over) + (one.turn == over) for one in compounds), default=0)
