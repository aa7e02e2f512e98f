"""Playing a batch of games, each in the quickest way that its players allow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine import Game, Random, State
from cardsim.engine.searches import fruitless_after, is_worth_searching
from cardsim.engine.snapshot import Decision, Snapshot
from cardsim.errors import Diagnostic, GameStopped, PlayerError, Position, UsageError
from cardsim.interpreter.control import current_choice
from cardsim.players import Player
from cardsim.players.builtin.random import RandomPlayer
from cardsim.players.registry import is_native
from cardsim.records.batch import Batch, GameColumns, RefereedBatch, in_order, joined
from cardsim.records.rows import blank_games, decision_columns, estimate_columns
from cardsim.runs.referee import Referee
from cardsim.spaces.presenter import compact_spaces


def prepare(game: Game, players: Sequence[Player], keep_decisions: bool) -> None:
    """Compile and cache the code that such batches need."""
    if game.engine == "native":
        from cardsim.engine.native import batches

        built_in = list(filter(is_native, players))
        stepping = keep_decisions or len(built_in) < len(players)
        batches.prepare(game.rules, built_in or [RandomPlayer()], stepping)


def prepare_views(game: Game) -> None:
    """Compile and cache all the code that a player's view can call on."""
    if game.engine == "native":
        from cardsim.engine.native import batches

        batches.prepare_views(game.rules)
        with suppress(UsageError):  # it is too wide for a fixed observation
            game.first_snapshot(Stream(0)).presenter(compact_spaces(game.rules), {})


def play_batch(
    game: Game,
    players: Sequence[Player],
    seed: int,
    numbers: NDArray[np.int64],
    deals: NDArray[np.int64],
    seating: NDArray[np.int16],
    keep_decisions: bool,
    referee: Referee | None = None,
) -> Batch:
    """Play one game for each number. `seating` gives, for each game and seat, an index into `players`."""
    referee, is_built_in = referee or Referee(players), np.array(list(map(is_native, players)))
    parts, left = [], np.arange(len(numbers))

    def games_of(rows: NDArray[np.int64]) -> GameColumns:
        return blank_games(numbers[rows], deals[rows], seating[rows], len(game.tracked))

    if game.engine == "native":
        from cardsim.engine.native import batches

        built_in = [player if is_native(player) else RandomPlayer() for player in players]
        if is_built_in.all():
            games = blank_games(numbers, deals, seating, len(game.tracked))
            return batches.play(game.rules, built_in, seed, games, keep_decisions)
        if len(own := left[is_built_in[seating].all(axis=1)]):
            parts.append(batches.play(game.rules, built_in, seed, games_of(own), keep_decisions))
            left = np.setdiff1d(left, own)
        for rows in _batchable(game, referee, is_built_in, seating, left):
            if batch := referee.play_at_once(game, seed, games_of(rows), keep_decisions):
                parts.append(batch)
                left = np.setdiff1d(left, rows)
    with referee.playing():
        refereed = _refereed_batch(game, referee, seed, games_of(left), keep_decisions)
    if not parts:
        return refereed
    batch = in_order(joined([*parts, refereed]))
    return replace(refereed, games=batch.games, decisions=batch.decisions, estimates=batch.estimates)


def _batchable(
    game: Game,
    referee: Referee,
    is_built_in: NDArray[np.bool_],
    seating: NDArray[np.int16],
    rows: NDArray[np.int64],
) -> Iterator[NDArray[np.int64]]:
    """In parts of a fit size, the rows whose Python players all choose for many games at once."""
    from cardsim.engine.native.rounds import most_at_once

    while referee.batched:
        can_batch = is_built_in | np.isin(np.arange(len(is_built_in)), list(referee.batched))
        rows = rows[can_batch[seating[rows]].all(axis=1)]
        if not len(rows):
            return
        most = most_at_once(game.rules)
        yield rows[:most]
        rows = rows[most:]


def _refereed_batch(
    game: Game, referee: Referee, seed: int, games: GameColumns, keep_decisions: bool
) -> Batch:
    decisions: list[tuple[int, int, int, int, bool]] = []
    estimates: list[list[int]] = []
    complaints = {}
    for row, number in enumerate(games.game.tolist()):
        referee.heartbeat.begin_game(number)
        state = new_state(game, seed, int(games.deal[row]))
        play = Playthrough(state, referee, games.seating[row].tolist())
        choices = []
        for snapshot, decision in play:
            choices.append(decision.choice)
            games.decisions[row] += 1
            games.options[row] += snapshot.option_count
            games.rollouts[row] += decision.rollouts
            games.failed_rollouts[row] += decision.rollouts - sum(one.rollouts for one in decision.estimates)
            if keep_decisions:
                decisions.append(
                    (number, snapshot.seat, snapshot.option_count, decision.choice, bool(decision.estimates))
                )
                estimates += [[one.rollouts, one.score_sum, *one.rank_sums] for one in decision.estimates]
        if play.forfeit:
            games.cause[row], (games.line[row], games.column[row]) = play.forfeit.cause, play.position.packed
            games.faulty_seat[row], complaints[number] = state.seat, play.forfeit.words
        elif halt := state.snapshot.halt:
            games.cause[row], (games.line[row], games.column[row]) = halt.cause, halt.position.packed
        else:
            games.scores[row], games.ranks[row] = state.scores, state.ranks
            games.tracked[row] = list(state.tracked.values())
        referee.hash_moves(number, choices, int(games.cause[row]))
    batch = Batch(
        games,
        decision_columns(np.array(decisions, np.int64)),
        estimate_columns(np.array(estimates, np.int64), game.seats),
    )
    return RefereedBatch(**vars(batch), complaints=complaints) if complaints else batch


def forfeit(game: Game, position: Position, name: str, seat: int, complaint: str) -> Diagnostic:
    """A player's forfeit, shown at the choice that it failed to make."""
    return game.rules.bundle.diagnostic("error", position, f"the player {name}, in seat {seat}, {complaint}")


def new_state(game: Game, seed: int, deal: int) -> State:
    chance, streams = split(deal_key(seed, int(deal)), game.seats)
    return State(game, game.first_snapshot(chance), streams)


class Playthrough:
    """Iterating plays to the end or to a forfeit, pausing at each decision before it is carried out."""

    def __init__(self, state: State, referee: Referee, seating_row: Sequence[int]) -> None:
        self._state, self._referee, self._seating = state, referee, seating_row
        self.forfeit: PlayerError | None = None

    def __iter__(self) -> Iterator[tuple[Snapshot, Decision]]:
        state, referee = self._state, self._referee
        generators = [Random(stream.state) for stream in state.streams]
        fruitless = [0] * state.game.seats  # decisions since one of the seat's rollouts last finished
        referee.begin_game()
        while not state.is_over:
            seat = state.seat
            try:
                if is_worth_searching(fruitless[seat]):
                    decision = referee.decide(int(self._seating[seat]), state.view(seat), generators[seat])
                else:
                    decision = Decision(generators[seat].stream.draw(state.snapshot.option_count))
            except PlayerError as error:
                self.forfeit = error
                return
            finished = sum(estimate.rollouts for estimate in decision.estimates)
            fruitless[seat] = fruitless_after(fruitless[seat], decision.rollouts, finished)
            yield state.snapshot, decision
            with suppress(GameStopped):
                state.apply(decision.choice)
        referee.end_game()

    @property
    def position(self) -> Position:
        """Of the choice that the game stands at."""
        return current_choice(self._state.game.rules, self._state.snapshot.game_state()).position
