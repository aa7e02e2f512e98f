"""Playing a batch of games: natively where every player is built in, else decision by decision."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game, GameStopped, Random, State, load
from cardsim.engine.moment import Moment
from cardsim.interpreter.streams import deal_key, split
from cardsim.language.errors import CardsimError, Diagnostic
from cardsim.players import Player
from cardsim.players.builtin import MonteCarloPlayer, RandomPlayer
from cardsim.players.player import Decision
from cardsim.records.batch import Batch
from cardsim.records.rows import blank_games, decision_columns, estimate_columns


class PlayerError(CardsimError):
    """A player written in Python raised an error or gave an answer that is no option."""


def prepare(game: Game, players: Sequence[Player], keep_decisions: bool) -> None:
    """Compile and cache the code that such batches need."""
    if game.engine == "native":
        from cardsim.compiler import program_for

        only_random = all(type(player) is RandomPlayer for player in players)
        program_for(game.rules).prepare(stepping=keep_decisions or not only_random)


def play_batch(
    game: Game,
    players: Sequence[Player],
    seed: int,
    numbers: NDArray[np.int64],
    deals: NDArray[np.int64],
    seating: NDArray[np.int16],
    keep_decisions: bool,
) -> Batch:
    """Play one game for each number. `seating` gives, for each game and seat, an index into `players`."""
    if game.engine == "native" and all(
        type(player) in (RandomPlayer, MonteCarloPlayer) for player in players
    ):
        from cardsim.compiler import program_for

        rollouts = [player.rollouts if isinstance(player, MonteCarloPlayer) else 0 for player in players]
        return program_for(game.rules).play(rollouts, seed, numbers, deals, seating, keep_decisions)

    games = blank_games(numbers, deals, seating)
    decisions: list[tuple[int, int, int, int, bool]] = []
    estimates: list[list[int]] = []
    for row, number in enumerate(numbers.tolist()):
        state = _new_state(game, seed, int(deals[row]))
        for moment, decision in _play(state, [players[index] for index in seating[row]], seed, number):
            games.decisions[row] += 1
            games.options[row] += len(moment.keys)
            games.rollouts[row] += decision.rollouts
            games.failed_rollouts[row] += decision.rollouts - sum(one.rollouts for one in decision.estimates)
            if keep_decisions:
                decisions.append(
                    (number, moment.seat, len(moment.keys), decision.choice, bool(decision.estimates))
                )
                estimates += [[one.rollouts, one.score_sum, *one.rank_sums] for one in decision.estimates]
        if halt := state.moment.halt:
            games.cause[row], (games.line[row], games.column[row]) = halt.cause, halt.position
        else:
            games.scores[row], games.ranks[row] = state.scores, state.ranks
    return Batch(
        games,
        decision_columns(np.array(decisions, np.int64)),
        estimate_columns(np.array(estimates, np.int64), game.seats),
    )


def explain(
    game: Game, players: Sequence[Player], seed: int, deal: int, seating_row: Sequence[int]
) -> Diagnostic | None:
    """Why this game stopped early; None if it finishes."""
    state = _new_state(game, seed, deal)
    choices = [decision.choice for _, decision in _play(state, _seated(players, seating_row), seed, deal)]
    if state.moment.halt and not state.moment.halt.cause.is_limit:
        # The interpreter knows the piles involved. It repeats the moves, not the slow search for them.
        state = _new_state(load(game, engine="interpreter"), seed, deal)
        for choice in choices:
            state.moment = state.moment.after(state.moment.keys[choice])
    try:
        state.raise_if_stopped()
    except GameStopped as stopped:
        return stopped.diagnostic
    return None


def narrate(
    game: Game, players: Sequence[Player], seed: int, deal: int, seating_row: Sequence[int]
) -> list[str]:
    """One line for each decision of a game, and one for its result if it finishes."""
    state = _new_state(game, seed, deal)
    lines = []
    for moment, decision in _play(state, _seated(players, seating_row), seed, deal):
        count = f"1 of {len(moment.keys)}" if len(moment.keys) > 1 else "forced"
        lines.append(f"seat {moment.seat}: {state.options[decision.choice]} ({count})")
    if state.moment.scores:
        lines.append("scores: " + ", ".join(map(str, state.scores)))
    return lines


def _seated(players: Sequence[Player], seating_row: Sequence[int]) -> list[Player]:
    return [players[index] for index in seating_row]


def _new_state(game: Game, seed: int, deal: int) -> State:
    chance, streams = split(deal_key(seed, int(deal)), game.seats)
    return State(game.first_moment(chance), streams)


def _play(
    state: State, seated: Sequence[Player], seed: int, number: int
) -> Iterator[tuple[Moment, Decision]]:
    """Play to the end, pausing at each decision before it is carried out."""
    generators = [Random(stream.state) for stream in state.streams]
    while not state.is_over:
        player, count = seated[state.seat], len(state.moment.keys)
        where = f"in game {number} of {state.game.name} (seed {seed}, seat {state.seat})"
        try:
            decision = player._decide(state.view(state.seat), generators[state.seat])
        except Exception as error:
            raise PlayerError(f"the player {player.name} raised {error!r} {where}") from error
        if not (isinstance(decision.choice, int | np.integer) and 0 <= decision.choice < count):
            raise PlayerError(
                f"the player {player.name} answered {decision.choice!r} {where}, not 0 to {count - 1}"
            )
        yield state.moment, decision
        with suppress(GameStopped):
            state.apply(decision.choice)
