"""Loops that play whole batches of games. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from cardsim.core.streams import word_at
from cardsim.core.world import Status, World
from cardsim.engine.native.seats import Count, Seats
from cardsim.engine.turn import Turn
from cardsim.jit.typed import Word, buffer
from cardsim.records.batch import GameColumns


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
        self.world.start(self.key(self.played))
        return True

    def key(self, game: int) -> Word:
        return word_at(self._key, self._deals[game])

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

    _games: Games
    _seats: Seats

    def __init__(self, games: Games, seats: Seats) -> None:
        self._games, self._seats = games, seats

    def play(self) -> None:
        """It returns early when the log is full. The game that was cut short is then the next to play."""
        log = self._seats.log
        while self._games.start():
            decision_words, estimate_words = log.decision_words, log.estimate_words
            self._play_one(self._games.played)
            if log.is_full:
                log.decision_words, log.estimate_words = decision_words, estimate_words
                return

    def _play_one(self, game: int) -> None:
        games, world, seats = self._games, self._games.world, len(self._games.world.scores)
        seating = games.seating[game * seats : (game + 1) * seats]
        self._seats.begin(games.numbers[game], seating)
        status = world.advance()
        while status == Status.DECIDING:
            choice = self._seats.decide(seating[world.seat])
            if self._seats.log.is_full:
                return
            world.apply(world, choice)
            status = world.advance()
        games.record_counted(status, self._seats.counts)
