"""Information flow: where cards go, and who can see them there, from watching random games."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import deal_key, split
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language.tree import Rules

# The interpreter is slow, so watching stops at whichever comes first. All three are counts, not times.
MOST_GAMES = 20
ENOUGH_DECISIONS = 100  # no game is begun after so many
MOST_WORK = 200_000  # steps and decisions; even the first game is left here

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
        moves: Counter[tuple[int, int]] = Counter()
        games = decisions = work = 0
        while games < MOST_GAMES and decisions < ENOUGH_DECISIONS and work < MOST_WORK:
            chance, streams = split(deal_key(seed, games), rules.seats)
            state = GameState()
            games += 1
            with suppress(Stop):
                watcher = _Watcher(moves, rules, state, chance)
                while work < MOST_WORK and (choice := control.advance(watcher)):
                    # Options are found by trying them, which must not count as moving cards.
                    trier = Interpreter(rules, state, chance)
                    keys = list_options(trier, choice)
                    work += 1 + rules.limits.steps - trier.meter.left
                    watcher = _Watcher(moves, rules, state, chance)
                    control.decide(watcher, keys[streams[state.seat].draw(len(keys))])
            decisions += state.decisions
        cards: Counter[Edge] = Counter()
        for (source, target), count in moves.items():
            cards[_edge(rules, source, target)] += count
        return cls(games, dict(cards), work < MOST_WORK)


class _Watcher(Interpreter):
    def __init__(self, moves: Counter[tuple[int, int]], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._moves = moves

    def move(self, card: int, pile: int, *rest: Any, **named: Any) -> None:
        source = self.home(card)
        super().move(card, pile, *rest, **named)
        self._note(source, pile)

    def remember(self, card: int, pile: int, *rest: Any, **named: Any) -> None:
        super().remember(card, pile, *rest, **named)
        self._note(self.home(card), pile)

    def swap_cards(self, first: int, second: int, *rest: Any, **named: Any) -> None:
        self._note(self.home(first), self.home(second))
        self._note(self.home(second), self.home(first))
        super().swap_cards(first, second, *rest, **named)

    def swap_piles(self, first: int, second: int, *rest: Any, **named: Any) -> None:
        self._note(first, second, len(self.contents(first)))
        self._note(second, first, len(self.contents(second)))
        super().swap_piles(first, second, *rest, **named)

    def _note(self, source: int, target: int, cards: int = 1) -> None:
        if source != target and cards:
            self._moves[source, target] += cards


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
