"""What one seat can see of a game."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.core.naming import Naming
from cardsim.core.streams import Stream, split
from cardsim.engine.history import memory_named
from cardsim.engine.option import Option, options_at
from cardsim.engine.random import Random, random_key
from cardsim.engine.searches import MOST_ROLLOUTS
from cardsim.engine.snapshot import Estimate, Snapshot
from cardsim.engine.state import State
from cardsim.errors import UsageError
from cardsim.narration.pieces import Card, Cell, Pile, seen_cells, seen_pile, shown_piles

_SAMPLE_ATTEMPTS = 64  # worlds drawn in search of one with the very same options


class View:
    """A seat's side of the table. Players get this, never the true state."""

    def __init__(self, snapshot: Snapshot, seat: int) -> None:
        self._snapshot = snapshot
        self.game = snapshot.game
        self.seat = seat
        self._is_mover = snapshot.seat == seat

    @cached_property
    def options(self) -> list[Option]:
        """The seat's options; none unless it is to decide.

        A player may sort or shorten this list. Its answer, `estimates` and `sample` then follow the list.
        """
        return options_at(self._snapshot) if self._is_mover else []

    @property
    def turn(self) -> int | None:
        """The seat that is to decide; None once the game is over."""
        return self._snapshot.seat if self._snapshot.keys else None

    @cached_property
    def piles(self) -> tuple[Pile, ...]:
        """Every pile, with its cards if this seat sees them."""
        state = self._snapshot.table()
        return tuple(
            seen_pile(self.game.rules, state, pile, self.seat) for pile in shown_piles(self.game.rules, state)
        )

    @cached_property
    def storage(self) -> tuple[Cell, ...]:
        """Every stored number and name. Storage is public."""
        return seen_cells(self.game.rules, self._snapshot.table())

    def pile(self, name: str, seat: int | None = None, *, kind: str | None = None, index: int = 0) -> Pile:
        """A pile of `seat` or its team. Without `seat`, this seat's own, or else the game's."""
        piles = analyse(self.game.rules).piles
        places = [place for place in piles.families if kind in (None, place.kind)]
        place, owner = self._find("pile", places, name, seat)
        if index not in piles.families[place].indexes:
            raise UsageError(f"the pile {name} has no index {index!r}")
        return seen_pile(
            self.game.rules, self._snapshot.table(), piles.number(place, owner, index), self.seat
        )

    def stored(self, name: str, seat: int | None = None) -> int | str:
        """A stored number or name, whose owner is found as for `pile`."""
        places = [place for place in Naming(self.game.rules).cells if place.kind != "points"]
        place, owner = self._find("cell", places, name, seat)
        value = self._snapshot.table().cells.get((place, owner), 0 if place.kind == "sto" else "")
        assert not isinstance(value, tuple)
        return value

    def points(self, name: str, seat: int | None = None) -> dict[Card, int]:
        """What each card of the game scores in a point map, whose owner is found as for `pile`."""
        places = [place for place in Naming(self.game.rules).cells if place.kind == "points"]
        scores = self._snapshot.table().cells.get(self._find("point map", places, name, seat))
        return {card: scores[card.number] if isinstance(scores, tuple) else 0 for card in self.game.cards}

    def sample(self, rng: Any, memory: str = "seen") -> State:
        """A state that agrees with all that this seat knows, the rest being dealt at random.

        `memory` is "none" for what it sees now, "seen" for what it has seen, or "infer" for that and what
        the others' moves prove. Where the rules let the options depend on unseen cards, a rare state may
        still lack some of `options`.
        """
        if not self._snapshot.keys:
            raise UsageError("the game is over, so there is nothing to sample")
        snapshot, level, key = self._snapshot, memory_named(memory), random_key(rng)
        tried, keys = [], Stream(key)
        for _ in range(_SAMPLE_ATTEMPTS):
            chance, streams = split(key, self.game.seats)
            world = snapshot.redealt(self.seat, chance, level)
            if world.keys == snapshot.keys if self._is_mover else world.keys:
                return self._state_of(world, streams)
            tried.append(self._state_of(world, streams))
            key = Stream(keys.next()).next()
        wanted = set(snapshot.keys if self._is_mover else ())
        return max(tried, key=lambda state: len(wanted.intersection(state.snapshot.keys)))

    def estimates(self, rng: Any, rollouts: int, memory: str = "seen") -> list[Estimate]:
        """For each option, the sums over so many random playouts, each from a fresh sample."""
        if not (hasattr(rollouts, "__index__") and 1 <= rollouts <= MOST_ROLLOUTS):
            raise UsageError(f"rollouts must be a whole number from 1 to {MOST_ROLLOUTS:,}, not {rollouts!r}")
        if self.turn != self.seat:
            return []
        stream = rng.stream if isinstance(rng, Random) else Stream(random_key(rng))
        found = self._snapshot.estimates(stream, int(rollouts), memory_named(memory))
        by_key = dict(zip(self._snapshot.keys, found, strict=True))
        return [by_key[option.key] for option in self.options]

    def __str__(self) -> str:
        shown = [*(pile for pile in self.piles if pile.size), *(cell for cell in self.storage if cell.value)]
        return "\n".join(map(str, shown))

    def __repr__(self) -> str:
        return f"<View of {self.game.name} from seat {self.seat}>"

    def _state_of(self, world: Snapshot, streams: list[Stream]) -> State:
        """A sample, whose options come in the order of this view's."""
        if not self._is_mover:
            return State(world, streams)
        if (keys := [option.key for option in self.options]) != self._snapshot.keys:
            places = {key: place for place, key in enumerate(keys)}
            world.keys = sorted(world.keys, key=lambda key: places.get(key, len(keys)))
        return State(world, streams, self.options if world.keys[: len(keys)] == keys else ())

    def _find(self, what: str, places: Iterable[Place], name: str, seat: int | None) -> tuple[Place, int]:
        if seat is not None and seat not in range(self.game.seats):
            raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {self.game.seats - 1}")
        holder = self.seat if seat is None else seat
        team = next(team for team, seats in enumerate(self.game.teams) if holder in seats)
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
