"""An option that has run, in words for one seat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.interpreter.events import Said
from cardsim.language import tree as t
from cardsim.narration.questions import leading_to, pause_words, unmentioned
from cardsim.narration.scenes import Scene
from cardsim.narration.taking import Taken
from cardsim.narration.telling import Record, Teller, ToldEvent, labelled

_MOST_RECALLED = 3


class Move(NamedTuple):
    taken: Taken
    first: int  # the index of its first record among those of its step
    records: list[Record]
    turn: int | None  # who decides after its step

    def event(self, text: str, parts: Sequence[ToldEvent], last: Scene) -> ToldEvent:
        """A secret pick as one event. It has the line of the `together`, and the scene of its last part."""
        at, scene = self.taken.choice.position, parts[-1].scene if parts else last
        piles = tuple(pile for part in parts for pile in part.piles)
        return ToldEvent(
            None, f"seat {self.taken.seat}: {text}", at, False, False, (), piles, None, None, scene
        )


def told_move(
    rules: t.Rules, move: Move, seat: int | None, events: Sequence[ToldEvent] | None = None
) -> tuple[str, Sequence[ToldEvent]]:
    """Its words, and its events, which are worked out unless they are given."""
    taken, teller = move.taken, Teller(rules, seat, move.taken.seat)
    events = teller.events(move.records) if events is None else events
    if not taken.pause:
        is_void = taken.choice.is_secret and not move.records
        return "the pick can no longer be made" if is_void else teller.decision(move.records, events), events
    told = [event for event in events if not event.minor]
    return _up_to_pause(rules, move, seat, events, told), events


def recalled_move(rules: t.Rules, move: Move, seat: int) -> str:
    """A few words that call to mind an option which waits: what it said, or else how it began."""
    events = Teller(rules, seat, move.taken.seat).events(move.records)
    told = [event for event in events if event.kind is Said]
    if not (told or _labels(rules, move)):
        told = [event for event in events if not event.minor]
    return _up_to_pause(rules, move, seat, events, told[:_MOST_RECALLED], is_brief=True)


def _up_to_pause(
    rules: t.Rules,
    move: Move,
    seat: int | None,
    events: Sequence[ToldEvent],
    told: Sequence[ToldEvent],
    *,
    is_brief: bool = False,
) -> str:
    taken, done = move.taken, ", ".join(event.text for event in told)
    assert taken.pause
    picks = taken.picks(rules, seat)
    is_named = taken.is_open or seat == taken.seat or not any(None in event.cards for event in events)
    if is_named and (name := _labels(rules, move)):
        return f"{name} {', '.join(unmentioned(picks, done))}".rstrip() + f": {done}" * bool(done)
    then = "" if is_brief and done else pause_words(rules, taken.pause, taken.seat, move.turn)
    return leading_to(done, then, picks, taken.pause, taken.choice)


def _labels(rules: t.Rules, move: Move) -> str:
    outermost = labelled(rules).get(move.taken.pause) if move.taken.pause else None
    labels = [record.label for record in move.records] + [rules.labels[outermost] if outermost else None]
    return ", ".join(dict.fromkeys(filter(None, labels)))
