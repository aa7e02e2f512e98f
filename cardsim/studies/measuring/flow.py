"""Information flow: where cards go, and who can see them there, from watching random games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, assert_never

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import deal_key, split
from cardsim.interpreter import control
from cardsim.interpreter import events as e
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language.tree import Rules

# The interpreter is slow, so watching stops at whichever comes first. All three are counts, not times.
MOST_GAMES = 20
ENOUGH_DECISIONS = 100  # no game is begun after so many
MOST_WORK = 200_000  # steps and decisions; even the first game is left here

_SHOWN = "(shown)"  # in place of a pile's name
_SIGHT = {"vloc": "public", "iloc": "private", "oloc": "others only", "hloc": "hidden", "mem": "memory"}


class Location(NamedTuple):
    """All the piles of one name, whichever seat holds them and whatever their index."""

    owner: str  # table, player or team; or another player or another team, for cards that change hands
    name: str
    sight: str


class Edge(NamedTuple):
    source: Location
    target: Location
    kind: Literal["plain", "taken", "shared"]


@dataclass(frozen=True)
class Flow:
    games: int
    cards: dict[Edge, int]  # how many went each way, in the order first seen
    whole: bool  # false if a game was left before its end

    @classmethod
    def of(cls, rules: Rules, seed: int) -> Flow:
        """From the first games of the all-random experiment with this seed."""
        cards: Counter[Edge] = Counter()
        games = decisions = work = 0
        while games < MOST_GAMES and decisions < ENOUGH_DECISIONS and work < MOST_WORK:
            chance, streams = split(deal_key(seed, games), rules.seats)
            state = GameState()
            games += 1
            with suppress(Stop):
                interpreter = Interpreter(rules, state, chance, partial(_count, rules, cards, state))
                while work < MOST_WORK and (choice := control.advance(interpreter)):
                    trier = Interpreter(rules, state, chance)  # with a meter of its own
                    keys = list_options(trier, choice)
                    work += 1 + rules.limits.steps - trier.meter.left
                    control.decide(interpreter, keys[streams[state.seat].draw(len(keys))])
            decisions += state.decisions
        return cls(games, dict(cards), work < MOST_WORK)


def _count(rules: Rules, edges: Counter[Edge], state: GameState, event: e.Event) -> None:
    """Add the cards that went from one pile to another, or were shown."""
    match event:
        case e.Moved(handled, pile) | e.Remembered(handled, pile):
            ways = [(handled.home, pile, 1)]
        case e.SwappedCards(one, other):
            ways = [(one.home, other.home, 1), (other.home, one.home, 1)]
        case e.SwappedPiles(first, second):
            ways = [(first, second, len(state.piles[second])), (second, first, len(state.piles[first]))]
        case e.Shown(shown) | e.Hinted(shown) | e.Said(_, _, shown):
            audience = range(rules.seats) if isinstance(event, e.Said) else event.audience
            for _, home, _ in shown:
                if edge := _showing(rules, home, audience):
                    edges[edge] += 1
            return
        case e.Created() | e.Forgot() | e.Shuffled():
            return
        case e.Stored() | e.Added() | e.StoredMap() | e.GaveTurn() | e.Passed() | e.Progress():
            return
        case _:
            assert_never(event)
    for source, target, cards in ways:
        if source != target and cards:
            edges[_edge(rules, source, target)] += cards


def _showing(rules: Rules, pile: int, audience: Sequence[int]) -> Edge | None:
    """None if all of the audience could see the pile anyway."""
    piles = analyse(rules).piles
    if all(piles.is_seen(pile, seat) for seat in audience):
        return None
    place, source = piles.names[pile].place, _edge(rules, pile, pile).source
    if len(audience) == rules.seats:
        return Edge(source, Location("table", _SHOWN, "public"), "shared")
    viewer = "another player" if place.kind == "iloc" and place.owner != "game" else "player"
    return Edge(source, Location(viewer, _SHOWN, "private"), "shared")


def _edge(rules: Rules, source: int, target: int) -> Edge:
    names = analyse(rules).piles.names
    (start, giver, _), (end, taker, _) = names[source], names[target]

    def seats(owner: str, number: int) -> set[int]:
        return set(rules.teams[number]) if owner == "team" else {number}

    owned = "game" not in (start.owner, end.owner)
    changes_hands = owned and not seats(start.owner, giver) & seats(end.owner, taker)
    kind: Literal["plain", "taken", "shared"] = "plain"
    if start.kind == "vloc" and end.kind in ("iloc", "oloc", "hloc"):
        kind = "taken"
    elif start.kind == "iloc" and changes_hands:
        kind = "shared"
    first, second = ("table" if place.owner == "game" else place.owner for place in (start, end))
    return Edge(
        Location(first, start.name, _SIGHT[start.kind]),
        Location(f"another {second}" if changes_hands else second, end.name, _SIGHT[end.kind]),
        kind,
    )
