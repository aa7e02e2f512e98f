"""The steps of a game as the table tells them to the seat that has the screen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from cardsim.interpreter.events import Moved, Said, Shown, Shuffled, SwappedCards, SwappedPiles
from cardsim.narration.chronicle import Step
from cardsim.narration.scenes import Scene
from cardsim.narration.telling import ToldEvent
from cardsim.play.match import Match

_MOST_GLIMPSES = 4
_LONG_DEAL = 4  # moves of unseen cards from one pile, which are then told as one


def seat_name(match: Match, seat: int) -> str:
    """`Ann (seat 1)`, `You` or `Seat 1`."""
    if seat in match.people and (called := match.lineup[seat].name.partition(":")[2]):
        return f"{called} (seat {seat})"
    return "You" if match.people == [seat] else f"Seat {seat}"


def aftermath(step: Step, viewer: int) -> list[str]:
    """What followed a decision by itself, less the bookkeeping."""
    told = step.consequences
    explained = {event.cell for event in told if event.reason}  # each of their changes is told
    writes = Counter(event.cell for event in told if event.cell and event.cell not in explained)
    last_writes = {event.cell: event for event in told}
    told = [event for event in told if event.cell not in writes or last_writes[event.cell] is event]
    lines = []
    for _, found in groupby(enumerate(told), lambda item: _likeness(*item)):
        events = [event for _, event in found]
        cards = [card for event in events for card in event.cards]
        if events[0].kind is SwappedPiles:
            lines += [_passing(events)] if len(events) > _LONG_DEAL else [event.text for event in events]
        elif len(events) > 1 and all(cards):
            sources = {event.piles[0].rpartition("'s ")[2] for event in events}
            source = f" from each {sources.pop()}" if len(sources) == 1 else ""
            lines.append(f"move {' '.join(map(str, cards))}{source} to {events[0].piles[1]}")
        elif writes[events[0].cell or ""] > 1:
            lines.append(f"{events[0].cell} is now {events[0].value}")
        elif len(events) > _LONG_DEAL:
            lines.append(
                f"deal {len(cards)} cards face down from {events[0].piles[0]} to {len(events)} piles"
            )
        else:
            lines += [event.text for event in events]
    return [addressed(line, viewer) for line in lines]


def addressed(text: str, viewer: int) -> str:
    text = re.sub(rf"\bseat {viewer} is (out|back in)\b", r"you are \1", text)
    return re.sub(rf"\bseat {viewer}'s", "your", text)


def _likeness(number: int, event: ToldEvent) -> object:
    """Seen cards that are gathered into one pile go together, as do unseen ones dealt from one."""
    if event.kind is Moved and all(event.cards):
        return "to", event.piles[1]
    if event.kind is Moved and not any(event.cards):
        return "from", event.piles[0]
    return "swaps" if event.kind is SwappedPiles else number


def _passing(swaps: Sequence[ToldEvent]) -> str:
    """Where the cards have gone in the end, as when hands go round by way of spare piles."""
    origins: dict[str, str] = {}
    for one, other in (swap.piles for swap in swaps):
        origins[one], origins[other] = origins.get(other, other), origins.get(one, one)
    filled = {laid.pile.title for laid in swaps[-1].scene.laid()}
    ways = [f"{old} to {new}" for new, old in origins.items() if old != new and new in filled]
    return f"pass {', '.join(sorted(ways)) or 'no cards'}"


def glimpses(step: Step) -> Iterator[Scene]:
    """The table each time that a card just shown is about to go again, as the last card of a trick does."""
    shown: set[str] = set()
    left, scene = _MOST_GLIMPSES, step.scene
    for event in step.events:
        if event.kind in (Moved, Shuffled, SwappedCards, SwappedPiles) and event.piles[0] in shown and left:
            yield scene
            shown, left = set(), left - 1
        if event.kind is Moved and any(event.cards):
            shown.add(event.piles[1])
        elif event.kind in (Shown, Said) and any(event.cards):
            shown.update(event.piles)
        scene = event.scene


def stoppage(match: Match) -> str | None:
    """Why the game stopped early, in words that name no card."""
    if not (fault := match.fault):
        return None
    cause = match.cause.name.lower().replace("_", " ")
    if match.cause.is_forfeit:
        return f"The player in seat {match.state.seat} failed to move"
    kind = "a limit" if match.cause.is_limit else "a fault"
    line = match.game.rules.bundle.line_of(fault.at)
    return f"The game met {kind} ({cause}) at {line}" + " of the rules" * (not fault.at.file)
