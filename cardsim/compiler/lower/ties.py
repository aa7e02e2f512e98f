"""Ranking the seats of a game with tie-breaks. Any other is ranked by `World.rank_seats`."""

from __future__ import annotations

from cardsim.compiler.layout import CallFrame
from cardsim.compiler.lower.writer import Writer
from cardsim.jit.ir import Array


def break_ties(writer: Writer) -> None:
    """Once the scores are in the frame. It leaves any seat current."""
    f, rules, seats = writer.f, writer.rules, writer.rules.seats
    if not rules.tie_breaks:
        return
    scores, ranks = (writer.frame.at(CallFrame.STREAMS + rows * seats) for rows in (1, 2))
    before, values = writer.buffer(seats), writer.buffer(seats)
    with f.loop(seats) as seat:
        before[seat] = 1
    _refine(writer, ranks, before, scores, rules.higher_wins)
    for tie_break in rules.tie_breaks:
        with f.loop(seats) as seat:
            before[seat], values[seat], alike = ranks[seat], 0, f.variable(0)
            with f.loop(seats) as other:
                alike.add(ranks[other].eq(ranks[seat]).resized())
            with f.when(alike.get() > 1):
                writer.turns.set_current(seat)
                values[seat] = writer.value(tie_break.value)
        _refine(writer, ranks, before, values, tie_break.higher_wins)


def _refine(writer: Writer, ranks: Array, before: Array, values: Array, higher_wins: bool) -> None:
    """Each seat drops a place for each that was level with it, and has a better value."""
    with writer.f.loop(writer.rules.seats) as seat:
        rank = writer.f.variable(before[seat])
        with writer.f.loop(writer.rules.seats) as other:
            is_better = values[other] > values[seat] if higher_wins else values[other] < values[seat]
            rank.add((before[other].eq(before[seat]) & is_better).resized())
        ranks[seat] = rank.get()
