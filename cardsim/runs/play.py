"""Playing a batch of games: natively where every player is built in, else decision by decision."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import deal_key, split
from cardsim.engine import Game, Random, State
from cardsim.engine.searches import fruitless_after, is_worth_searching
from cardsim.engine.snapshot import Decision, Snapshot
from cardsim.errors import Diagnostic, GameStopped, PlayerError, Position
from cardsim.interpreter.control import current_choice
from cardsim.players import Player
from cardsim.players.builtin.random import RandomPlayer
from cardsim.players.registry import is_native
from cardsim.records.batch import Batch, GameColumns, RefereedBatch
from cardsim.records.rows import blank_games, decision_columns, estimate_columns
from cardsim.runs.referee import Referee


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
    games = blank_games(numbers, deals, seating, len(game.tracked))
    built_in = list(filter(is_native, players))
    if game.engine == "native" and len(built_in) == len(players):
        from cardsim.engine.native import batches

        return batches.play(game.rules, built_in, seed, games, keep_decisions)
    referee = referee or Referee(players)
    with referee.playing():
        return _refereed_batch(game, referee, seed, games, keep_decisions)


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
            games.options[row] += len(snapshot.keys)
            games.rollouts[row] += decision.rollouts
            games.failed_rollouts[row] += decision.rollouts - sum(one.rollouts for one in decision.estimates)
            if keep_decisions:
                decisions.append(
                    (number, snapshot.seat, len(snapshot.keys), decision.choice, bool(decision.estimates))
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
                    decision = Decision(generators[seat].stream.draw(len(state.snapshot.keys)))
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
