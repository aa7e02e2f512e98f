"""Loops that play whole batches of games. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from cardsim.core.streams import word_at
from cardsim.core.world import Status, World
from cardsim.engine.native.seats import Count, Seats
from cardsim.engine.turn import Turn
from cardsim.jit.typed import Word, buffer
from cardsim.records.batch import GameColumns
from cardsim.records.rows import DECISION_WIDTH


class Games:
    """A batch's games, and the columns that their results go in."""

    world: World
    turn: Turn
    played: int
    numbers: memoryview
    seating: memoryview
    statuses: memoryview
    rollouts: memoryview
    failed_rollouts: memoryview
    _key: Word  # of the run, from which each deal's is made
    _deals: memoryview
    _decisions: memoryview
    _options: memoryview
    _scores: memoryview
    _ranks: memoryview
    _tracked: memoryview
    _tracked_width: int

    def __init__(self, world: World, turn: Turn, seed: int, columns: GameColumns) -> None:
        self.world, self.turn, self.played = world, turn, 0
        self._key, self._tracked_width = word_at(seed, 0), len(turn.rules.tracked)
        self.numbers, self._deals, self.statuses = (
            columns.game.data,
            columns.deal.data,
            buffer(len(columns.game)),
        )
        self._decisions, self._options = columns.decisions.data, columns.options.data
        self.rollouts, self.failed_rollouts = columns.rollouts.data, columns.failed_rollouts.data
        self.seating, self._scores, self._ranks, self._tracked = (
            rows.reshape(-1).data
            for rows in (columns.seating, columns.scores, columns.ranks, columns.tracked)
        )

    def play_at_random(self) -> None:
        """The fastest way: each game is one call of its fused playout."""
        while self.start():
            status = self.world.play_out()
            self.record(status, self.world.decisions, self.world.option_sum)

    def start(self) -> bool:
        """Set up the next game, if there is one."""
        self.turn.stop_if_interrupted()
        if self.played == len(self._deals):
            return False
        self.world.start(word_at(self._key, self._deals[self.played]))
        return True

    def record_counted(self, status: int, counts: memoryview) -> None:
        self.rollouts[self.played] = counts[Count.TRIED]
        self.failed_rollouts[self.played] = counts[Count.TRIED] - counts[Count.FINISHED]
        self.record(status, counts[Count.DECISIONS], counts[Count.OPTIONS])

    def record(self, status: int, decisions: int, options: int) -> None:
        game, seats = self.played, len(self.world.scores)
        self._decisions[game], self._options[game] = decisions, options
        if status == Status.FINISHED:
            self.world.rank_seats()
            scores, ranks = self._scores[game * seats :], self._ranks[game * seats :]
            for seat in range(len(self.world.scores)):
                scores[seat], ranks[seat] = self.world.scores[seat], self.world.ranks[seat]
            if self._tracked_width:
                self.world.read_tracked(self._tracked[game * self._tracked_width :])
        else:
            self.statuses[game] = status
        self.played += 1


class SteppedGames:
    """Any built-in players, asked decision by decision."""

    decision_rows: memoryview
    estimate_rows: memoryview
    decision_words: int  # those that are filled
    estimate_words: int
    _games: Games
    _keeps_rows: bool
    _seats: Seats

    def __init__(self, games: Games, seats: Seats, keeps_rows: bool) -> None:
        self._games, self._seats, self._keeps_rows = games, seats, keeps_rows
        self.decision_rows = self.estimate_rows = buffer(0)
        self.decision_words = self.estimate_words = 0

    def play(self) -> None:
        """It returns early when the rows run out. The game that was cut short is then the next to play."""
        self.decision_words = self.estimate_words = 0
        while self._games.start():
            decision_words, estimate_words = self.decision_words, self.estimate_words
            if not self._play_one(self._games.played):
                self.decision_words, self.estimate_words = decision_words, estimate_words
                return

    def _play_one(self, game: int) -> bool:
        games, world, seats = self._games, self._games.world, len(self._games.world.scores)
        seating = games.seating[game * seats : (game + 1) * seats]
        self._seats.begin(seating)
        status = world.advance()
        while status == Status.DECIDING:
            choice = self._seats.decide(seating[world.seat])
            if self._keeps_rows and not self._keep(games.numbers[game], choice):
                return False
            world.apply(world, choice)
            status = world.advance()
        games.record_counted(status, self._seats.counts)
        return True

    def _keep(self, number: int, choice: int) -> bool:
        """Add the decision's row and its estimates, if there is room."""
        turn = self._games.turn
        row, estimates = self.decision_rows[self.decision_words :], self.estimate_rows[self.estimate_words :]
        words = turn.options * turn.width if turn.tried else 0
        if len(row) < DECISION_WIDTH or len(estimates) < words:
            return False
        row[0], row[1], row[2], row[3], row[4] = number, turn.seat, turn.options, choice, turn.tried != 0
        self.decision_words += DECISION_WIDTH
        if words:
            estimates[:words] = turn.estimates[:words]
            self.estimate_words += words
        return True
