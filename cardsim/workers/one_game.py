"""Playing one game outside a run, to explain or narrate it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.engine import State, load
from cardsim.engine.chronicled import ChronicledGame
from cardsim.errors import Diagnostic, GameStopped
from cardsim.players.patience import Patience, oversee
from cardsim.runs.plan import Plan
from cardsim.runs.play import Playthrough, forfeit, new_state
from cardsim.runs.referee import Referee, allowance, mover
from cardsim.workers.timed import timed_process_for


def explain(plan: Plan, number: int) -> Diagnostic | None:
    """Why this game of a plan stopped early; None if it finishes."""
    game, (deal, seating) = plan.game, _place(plan, number)
    state = new_state(game, plan.seed, deal)
    play, choices = _play_one(state, plan, deal, seating)
    if play.forfeit:
        name = plan.players[seating[state.seat]].name
        return forfeit(game, play.position, name, state.seat, play.forfeit.words)
    if state.snapshot.halt and not state.snapshot.halt.cause.is_limit:
        # The interpreter knows the piles involved. It repeats the moves, not the slow search for them.
        state = new_state(load(game, engine="interpreter"), plan.seed, deal)
        for choice in choices:
            state.snapshot = state.snapshot.after(state.snapshot.keys[choice])
    try:
        state.snapshot.raise_if_stopped()
    except GameStopped as stopped:
        return stopped.diagnostic
    return None


def narrate(plan: Plan, number: int) -> ChronicledGame:
    """Play this game of a plan, to its end or its fault, so that it can be told."""
    deal, seating = _place(plan, number)
    _, choices = _play_one(new_state(plan.game, plan.seed, deal), plan, deal, seating)
    return ChronicledGame(plan.game, plan.seed, deal, choices)


def _place(plan: Plan, number: int) -> tuple[int, Sequence[int]]:
    """The game's deal, and the index of the player in each seat."""
    numbers = np.array([number], np.int64)
    return int(plan.deals(numbers)[0]), plan.seating(numbers)[0]


def _play_one(state: State, plan: Plan, deal: int, seating: Sequence[int]) -> tuple[Playthrough, list[int]]:
    """Play a game outside a run, in which too a player may hang."""
    players, seed, move_timeout, patience = plan.players, plan.seed, plan.move_timeout, Patience()

    def check() -> None:
        if (where := referee.heartbeat.read()).player >= 0:
            what = mover(players[where.player].name, where.seat, state.game.name, seed, deal, deal)
            patience.wait(what, patience.waited_for(where), allowance(move_timeout))

    with timed_process_for(players if move_timeout else ()) as timed:
        referee = Referee(players, move_timeout, timed)
        play = Playthrough(state, referee, seating)
        with referee.playing():
            return play, oversee(lambda: [decision.choice for _, decision in play], check)
