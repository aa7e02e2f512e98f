"""The result of a game: its scores, and the ranks that they and the tie-breaks give."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.core.ranks import ranks_of
from cardsim.core.state import Frame
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter


class Result(NamedTuple):
    scores: tuple[int, ...]
    ranks: tuple[int, ...]


def final_result(interpreter: Interpreter) -> Result:
    rules, frames = interpreter.rules, interpreter.state.frames
    scores = control.final_scores(interpreter)
    ranks = ranks_of(scores, higher_wins=rules.higher_wins)
    for tie_break in rules.tie_breaks:
        standings = []
        for seat, rank in enumerate(ranks):
            frames.append(Frame(seat, None))
            value = interpreter.value(tie_break.value) if ranks.count(rank) > 1 else 0
            frames.pop()
            standings.append((rank, -value if tie_break.higher_wins else value))
        ranks = tuple(1 + sum(other < own for other in standings) for own in standings)
    return Result(scores, ranks)
