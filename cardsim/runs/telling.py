"""A game's chronicle as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from cardsim.engine.chronicle import Chronicle, Step
from cardsim.engine.events import Event

_INDENT = " " * 6


def headline(step: Step) -> str:
    """The mover, its move and, for those who may know, how many options it had."""
    count = step.option_count
    among = "" if not count else " (forced)" if count == 1 else f" (1 of {count})"
    return f"seat {step.seat}: {step.text}{among}"


def consequences(step: Step) -> list[Event]:
    """What followed by itself, less the bookkeeping."""
    return [event for event in step.events if not (event.chosen or event.minor)]


def account(
    chronicle: Chronicle, seat: int | None = None, notes: Mapping[int, str] | None = None
) -> Iterator[str]:
    """The deal, each decision with what followed, and the scores if it finished. `notes` are by decision."""
    for number in range(len(chronicle)):
        step = chronicle.step(number, seat)
        yield f"{number - 1:>3} {headline(step)}  [line {step.line}]" if number else "The deal"
        if notes and seat in (None, step.seat) and (note := notes.get(number - 1)):
            yield f"{_INDENT}note: {' '.join(note.split())}"
        for event in consequences(step):
            yield f"{_INDENT}{event.text}  [line {event.line}]"
    if chronicle.state.snapshot.scores:
        yield "scores: " + ", ".join(map(str, chronicle.state.scores))
