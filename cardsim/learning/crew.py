"""The threads of one training, each with a compiled game of its own."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import fsum

import numpy as np
from numpy.typing import NDArray

from cardsim.encoding.vocabulary import Vocabulary
from cardsim.engine.encoded import features_of
from cardsim.engine.native.code import compiled
from cardsim.engine.native.workspace import Workspace
from cardsim.jit.typed import buffer
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules, once_per_game
from cardsim.learning.adapting import Adaptation, Adapting
from cardsim.learning.episode import Episode
from cardsim.learning.gradients import Gradients
from cardsim.learning.network import with_layers
from cardsim.learning.optimiser import Optimiser
from cardsim.learning.policy import Judge, weights_of
from cardsim.learning.restraint import Restraint
from cardsim.learning.rewards import Rewards
from cardsim.learning.schedule import MOST_GAMES, Lesson, Report, choice_count
from cardsim.learning.selfplay import TALLIES, Match, SelfPlay, Table, Tally
from cardsim.learning.trained import Trained

_MOST_WORKERS = 16  # a batch is too small to keep more busy


@once_per_game
def vocabulary_of(rules: Rules) -> Vocabulary:
    """The names of the rows of a network for this game."""
    return with_layers(features_of(rules), rules.seats)


class _Worker:
    def __init__(
        self,
        rules: Rules,
        optimiser: Optimiser,
        number: int,
        key: int,
        tallies: memoryview[float],
        adaptation: Adaptation | None,
    ) -> None:
        self.space = space = Workspace(compiled(rules).program)
        turn = space.turn(Memory.INFER)
        space.watch(Memory.INFER)
        table, rewards = Table(space.real.world, space.observers), Rewards(rules)
        table.key, judge = key, Judge(turn.encoder, optimiser.weights, turn)
        gradients = Gradients(judge.network, *optimiser.tables_of(number))
        episode = Episode(judge.network, gradients, rules.seats, choice_count(rules))
        self.barriers, self.doubts = np.asarray(episode.barriers), np.asarray(episode.doubts)
        challenger, field = (Judge(turn.encoder, optimiser.weights, turn) for _ in range(2))
        place = space.heap.place
        if adaptation:
            others = Judge(turn.encoder, weights_of(adaptation.field), turn)
            restraint = Restraint(turn, adaptation.without, forbids=True)
            self.selfplay = place(Adapting(table, judge, episode, rewards, tallies, others, restraint))
        else:
            self.selfplay = place(SelfPlay(table, judge, episode, rewards, tallies))
        self.match = place(Match(table, challenger, field, rewards, tallies))
        self.episode, self.rewards = place(episode), place(rewards)
        self.challenger, self.field = place(challenger.network), place(field.network)
        self.selfplay.compile("play", 4)
        self.match.compile("play", 4)


class Crew:
    def __init__(
        self,
        rules: Rules,
        vocabulary: Vocabulary,
        weights: NDArray[np.float32],
        key: int,
        workers: int,
        adaptation: Adaptation | None = None,
    ) -> None:
        count = max(1, min(workers, _MOST_WORKERS))
        optimiser, tallies = Optimiser(vocabulary, weights, count), buffer(MOST_GAMES * TALLIES, "float64")
        self._weights, self._tallies = np.asarray(optimiser.weights), np.asarray(tallies).reshape(-1, TALLIES)
        self._workers = [
            _Worker(rules, optimiser, number, key, tallies, adaptation) for number in range(count)
        ]
        self._optimiser = self._workers[0].space.heap.place(optimiser)
        self._optimiser.compile("update", 2)
        self._pool = ThreadPoolExecutor(count)

    def close(self) -> None:
        self._pool.shutdown()
        for worker in self._workers:
            worker.space.unwatch()

    def practise(self, first: int, lesson: Lesson) -> Report:
        """Play a batch and learn from it."""
        for worker in self._workers:
            worker.selfplay["length"], worker.rewards["lead_share"] = lesson.length, lesson.lead_share
            worker.episode["entropy"], worker.barriers[:] = lesson.entropy, lesson.barriers
            worker.doubts.fill(0)
            worker.episode["trace"], worker.episode["spread"] = lesson.trace, lesson.advantage_spread
            worker.rewards["mean"], worker.rewards["spread"] = lesson.score_mean, lesson.score_spread
        self._optimiser["rate"], games, count = lesson.rate, lesson.games, len(self._workers)
        self._together(lambda part: self._workers[part].selfplay.call("play", first, games, part, count))
        sums = list(map(fsum, self._tallies[:games].T.tolist()))
        self._optimiser["decisions"] = int(sums[Tally.STEPS])
        self._together(lambda part: self._optimiser.call("update", part, count))
        doubts = np.sum([worker.doubts for worker in self._workers], axis=0)
        return Report(games, sums, doubts[::2], doubts[1::2])

    def all_weights(self) -> NDArray[np.float32]:
        self._optimiser.call("finish")
        return self._weights

    def match(
        self, challenger: Trained | None, field: Trained | None, first: int, games: int
    ) -> NDArray[np.float64]:
        """A row of tallies for each game. None plays at random."""
        weights = [weights_of(one) if one else buffer(0, "float32") for one in (challenger, field)]
        for worker in self._workers:
            worker.match["is_challenger_random"], worker.match["is_field_random"] = not challenger, not field
            worker.challenger["weights"], worker.field["weights"] = weights
        count = len(self._workers)
        self._together(lambda part: self._workers[part].match.call("play", first, games, part, count))
        return self._tallies[:games].copy()

    def _together(self, work: Callable[[int], None]) -> None:
        others = [self._pool.submit(work, part) for part in range(1, len(self._workers))]
        work(0)
        for other in others:
            other.result()
