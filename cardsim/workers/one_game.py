"""Playing one game outside a run, to explain or narrate it."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.engine import Game, GameStopped, State, load
from cardsim.engine.chronicled import ChronicledGame
from cardsim.errors import Diagnostic
from cardsim.players import Player
from cardsim.players.patience import Patience, oversee
from cardsim.runs.play import Playthrough, forfeit, new_state
from cardsim.runs.referee import Referee, allowance, mover
from cardsim.workers.timed import timed_process_for


def explain(
    game: Game,
    players: Sequence[Player],
    seed: int,
    deal: int,
    seating_row: Sequence[int],
    move_timeout: float | None = None,
) -> Diagnostic | None:
    """Why this game stopped early; None if it finishes."""
    state = new_state(game, seed, deal)
    play, choices = _play_one(state, players, seed, deal, seating_row, move_timeout)
    if play.forfeit:
        name = players[seating_row[state.seat]].name
        return forfeit(game, play.position, name, state.seat, play.forfeit.words)
    if state.snapshot.halt and not state.snapshot.halt.cause.is_limit:
        # The interpreter knows the piles involved. It repeats the moves, not the slow search for them.
        state = new_state(load(game, engine="interpreter"), seed, deal)
        for choice in choices:
            state.snapshot = state.snapshot.after(state.snapshot.keys[choice])
    try:
        state.raise_if_stopped()
    except GameStopped as stopped:
        return stopped.diagnostic
    return None


def narrate(
    game: Game,
    players: Sequence[Player],
    seed: int,
    deal: int,
    seating_row: Sequence[int],
    move_timeout: float | None = None,
) -> ChronicledGame:
    """Play one game, to its end or its fault, so that it can be told."""
    _, choices = _play_one(new_state(game, seed, deal), players, seed, deal, seating_row, move_timeout)
    return ChronicledGame(game, seed, deal, choices)


def _play_one(
    state: State,
    players: Sequence[Player],
    seed: int,
    deal: int,
    seating_row: Sequence[int],
    move_timeout: float | None,
) -> tuple[Playthrough, list[int]]:
    """Play a game outside a run, in which too a player may hang."""
    patience = Patience()

    def check() -> None:
        if (where := referee.heartbeat.read()).player >= 0:
            what = mover(players[where.player].name, where.seat, state.game.name, seed, deal, deal)
            patience.wait(what, patience.waited_for(where), allowance(move_timeout))

    with timed_process_for(players if move_timeout else ()) as timed:
        referee = Referee(players, move_timeout, timed)
        play = Playthrough(state, referee, seating_row)
        with referee.playing():
            return play, oversee(lambda: [decision.choice for _, decision in play], check)
