"""Finding a pile or a cell by the name that a player gives it."""

from __future__ import annotations

from collections.abc import Iterable

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.core.naming import Naming
from cardsim.errors import UsageError
from cardsim.language.tree import Rules


def check_seat(rules: Rules, seat: int) -> None:
    if seat not in range(rules.seats):
        raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {rules.seats - 1}")


def pile(rules: Rules, viewer: int, name: str, seat: int | None, kind: str | None, index: int) -> int:
    piles = analyse(rules).piles
    places = [place for place in piles.families if kind in (None, place.kind)]
    place, owner = _find(rules, viewer, "pile", places, name, seat)
    if index not in piles.families[place].indexes:
        raise UsageError(f"the pile {name} has no index {index!r}")
    return piles.number(place, owner, index)


def cell(rules: Rules, viewer: int, name: str, seat: int | None) -> tuple[Place, int]:
    places = [place for place in Naming(rules).cells if place.kind != "points"]
    return _find(rules, viewer, "cell", places, name, seat)


def point_map(rules: Rules, viewer: int, name: str, seat: int | None) -> tuple[Place, int]:
    places = [place for place in Naming(rules).cells if place.kind == "points"]
    return _find(rules, viewer, "point map", places, name, seat)


def _find(
    rules: Rules, viewer: int, what: str, places: Iterable[Place], name: str, seat: int | None
) -> tuple[Place, int]:
    """One of `seat` or its team. Without `seat`, the viewer's own, or else the game's."""
    if seat is not None:
        check_seat(rules, seat)
    holder = viewer if seat is None else seat
    team = next(team for team, seats in enumerate(rules.teams) if holder in seats)
    owners = {"player": holder, "team": team} | ({"game": 0} if seat is None else {})
    places = [place for place in places if place.owner in owners]
    for kind, owner in owners.items():
        found = [place for place in places if (place.owner, place.name) == (kind, name)]
        if len(found) == 1:
            return found[0], owner
        if found:
            kinds = " and ".join(sorted(place.kind for place in found))
            remedy = "give its kind" if what == "pile" else "find it in `storage`"
            raise UsageError(f"{name} is the name of a {what} of each kind {kinds}; {remedy}")
    known = ", ".join(sorted({place.name for place in places})) or "none"
    whose = "" if seat is None else f" of seat {seat}"
    raise UsageError(f"there is no {what} {name!r}{whose}; there are: {known}")
