"""Games of the network against itself. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

from cardsim.core.streams import Stream, word_at
from cardsim.core.world import Status, World, choice_number
from cardsim.jit.typed import Word
from cardsim.knowledge.belief import Memory
from cardsim.knowledge.observers import Observers
from cardsim.learning.episode import Episode
from cardsim.learning.network import Value
from cardsim.learning.policy import Judge, drawn, fraction
from cardsim.learning.rewards import STOPPED, Rewards, standard_rank

_ODD_START, _ODD_SEAT = 0.1, 0.5  # shares of the games


class Tally(IntEnum):
    """What is noted of each game."""

    DECISIONS = 0
    STEPS = 1  # the decisions that were learned from
    SQUARED_ADVANTAGES = 2
    SCORES = 3  # their count, which is 0 unless the game finished
    POINTS = 4
    SQUARED_POINTS = 5
    RESULT = 6
    DOUBT = 7
    MOST_DOUBT = 8


TALLIES = len(Tally)


class Table:
    """A game in front of beliefs that infer."""

    world: World
    stream: Stream
    decisions: int
    key: Word  # from which the key of each game is made
    _seat: Callable[[int, Memory], None]

    def __init__(self, world: World, observers: Observers) -> None:
        self.world, self._seat, self.stream = world, observers.begin, Stream(0)
        self.decisions = self.key = 0

    def start(self, game: int) -> int:
        self.world.start(word_at(self.key, game))
        self.stream.state, self.decisions = self.world.streams[0], 0
        for seat in range(len(self.world.scores) + 1):
            self._seat(seat, Memory.INFER)
        return self._advance()

    def take(self, option: int) -> int:
        self.world.apply(self.world, option)
        self.decisions += 1
        return self._advance()

    def _advance(self) -> int:
        """To the next decision that is not forced."""
        world = self.world
        status = world.advance()
        while status == Status.DECIDING and world.option_count == 1:
            world.apply(world, 0)
            self.decisions += 1
            status = world.advance()
        if status == Status.FINISHED:
            world.rank_seats()
        return status


class SelfPlay:
    """A player that meets only itself learns a narrow game. So some games begin with random moves, and in
    some a side plays oddly. Neither is learned from.
    """

    length: int  # the usual number of decisions
    tallies: memoryview[float]  # a row for each game of the batch
    _table: Table
    _judge: Judge
    _episode: Episode
    _rewards: Rewards
    _oddness: list[float]  # by side, the chance of a random move

    def __init__(
        self, table: Table, judge: Judge, episode: Episode, rewards: Rewards, tallies: memoryview[float]
    ) -> None:
        self._table, self._judge, self._episode, self._rewards = table, judge, episode, rewards
        self.length, self.tallies, self._oddness = 0, tallies, [0.0] * len(rewards.sides)

    def play(self, first: int, games: int, part: int, parts: int) -> None:
        """One worker's part of a batch."""
        while part < games:
            self._play_one(first + part, self.tallies[part * TALLIES :])
            part += parts

    def _play_one(self, game: int, tally: memoryview[float]) -> None:
        table, world, stream, episode = self._table, self._table.world, self._table.stream, self._episode
        status, network = table.start(game), self._judge.network
        opening = stream.draw(self.length + 1) if fraction(stream) < _ODD_START else 0
        self._cast()
        episode.begin()
        while status == Status.DECIDING:
            oddness, options = self._oddness[self._rewards.sides[world.seat]], world.option_count
            if table.decisions < opening or (oddness and fraction(stream) < oddness):
                choice = stream.draw(options)
            else:
                groups, is_kept = network.features.groups, episode.has_room and not oddness
                self._judge.consider(True)
                choice = drawn(network.chances[:options], stream)
                if is_kept:
                    episode.keep(world.seat, choice_number(world), options, choice)
                else:
                    network.features.keep_only(groups)
            status = table.take(choice)
        self._learn(status, tally)

    def _learn(self, status: int, tally: memoryview[float]) -> None:
        table, episode = self._table, self._episode
        self._settle(status == Status.FINISHED, tally)
        episode.learn(table.stream)
        tally[Tally.DECISIONS], tally[Tally.STEPS] = float(max(table.decisions, 1)), float(episode.steps)
        tally[Tally.SQUARED_ADVANTAGES] = episode.squares
        tally[Tally.DOUBT], tally[Tally.MOST_DOUBT] = episode.doubt, episode.most_doubt

    def _cast(self) -> None:
        """At least one side learns."""
        stream, sides = self._table.stream, self._rewards.sides
        is_odd, learner = fraction(stream) < _ODD_SEAT, sides[stream.draw(len(sides))]
        for side in range(len(sides)):
            chance = fraction(stream)
            self._oddness[side] = chance * chance if is_odd and side != learner else 0.0

    def _settle(self, is_finished: bool, tally: memoryview[float]) -> None:
        world, rewards, seats = self._table.world, self._rewards, len(self._oddness)
        tally[Tally.SCORES] = tally[Tally.POINTS] = tally[Tally.SQUARED_POINTS] = 0.0
        for seat in range(seats):
            outcome = self._episode.outcomes[seat * (Value.RANKS + seats) :]
            for which in range(Value.RANKS + seats):
                outcome[which] = STOPPED if which == Value.REWARD else 0.0
            if is_finished:
                outcome[Value.REWARD] = rewards.reward(world, seat)
                outcome[Value.SCORE] = rewards.standard_score(world, seat)
                for other in range(seats):
                    outcome[Value.RANKS + other] = standard_rank(world.ranks[(seat + other) % seats], seats)
                points = float(rewards.points(world, seat))
                tally[Tally.SCORES] += 1.0
                tally[Tally.POINTS] += points
                tally[Tally.SQUARED_POINTS] += points * points


class Match:
    """One side plays by the challenger's weights, and the others by the field's. The side changes by game."""

    is_challenger_random: bool
    is_field_random: bool
    tallies: memoryview[float]
    _table: Table
    _judges: list[Judge]
    _rewards: Rewards

    def __init__(
        self, table: Table, challenger: Judge, field: Judge, rewards: Rewards, tallies: memoryview[float]
    ) -> None:
        self._table, self._judges, self._rewards, self.tallies = table, [field, challenger], rewards, tallies
        self.is_challenger_random = self.is_field_random = False

    def play(self, first: int, games: int, part: int, parts: int) -> None:
        table, world, sides = self._table, self._table.world, self._rewards.sides
        while part < games:
            status, seat = table.start(first + part), part % len(sides)
            while status == Status.DECIDING:
                is_challenger = sides[world.seat] == sides[seat]
                if self.is_challenger_random if is_challenger else self.is_field_random:
                    choice = table.stream.draw(world.option_count)
                else:
                    judge = self._judges[is_challenger]
                    judge.consider_afresh(True)
                    choice = drawn(judge.network.chances[: world.option_count], table.stream)
                status = table.take(choice)
            tally, is_finished = self.tallies[part * TALLIES :], status == Status.FINISHED
            tally[Tally.SCORES] = float(is_finished)
            tally[Tally.RESULT] = self._rewards.result(world, seat) if is_finished else 0.0
            part += parts
