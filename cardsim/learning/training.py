"""Training by self-play. The same rules, size and seed give the same player, whatever the machine."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import deal_key
from cardsim.jit.typed import WIDTH
from cardsim.language.tree import Rules
from cardsim.learning.adapting import Adaptation
from cardsim.learning.crew import Crew, vocabulary_of
from cardsim.learning.curve import learning_curve
from cardsim.learning.schedule import Schedule
from cardsim.learning.trained import Trained
from cardsim.learning.weights import first_weights

LEARNER_VERSION = 1  # raised whenever the same training would give another player
DEFAULT_DECISIONS = 6_000_000

# As shares of the training.
_CHECKPOINTS = 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4
_AVERAGED = [1 - step / 256 for step in reversed(range(64))]  # the final player is the mean of these


def train(
    rules: Rules,
    decisions: int,
    seed: int,
    *,
    start: Trained | None = None,
    adaptation: Adaptation | None = None,
    workers: int = 1,
    progress: Callable[[int, int], None] | None = None,
    keep: Callable[[Trained], None] | None = None,
) -> Trained:
    """For so many decisions more than `start` has had. `keep` gets the player at checkpoints and Ctrl-C."""
    vocabulary, before = vocabulary_of(rules), start.decisions if start else 0
    key, blocks = deal_key(seed, before), vocabulary.blocks
    schedule = Schedule(rules, decisions, start, adapts=bool(adaptation))
    late_sum, late_count = np.zeros(1, np.float32), 0
    earlier: list[Trained] = []
    final: Trained | None = None

    def player(weights: NDArray[np.float32]) -> Trained:
        now, done = schedule.lesson(), before + min(schedule.done, decisions)
        rows = weights.astype(np.float16).astype(np.float32)  # half the size to store, and as strong
        return Trained(blocks, rows.reshape(-1, WIDTH), now.score_mean, now.score_spread, done, seed, ())

    def rescue(kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt and keep and schedule.done:
            keep(final or player(crew.all_weights()))

    with ExitStack() as stack:
        stack.push(rescue)  # it runs once the crew has stopped
        crew = Crew(rules, vocabulary, first_weights(blocks, key, start), key, workers, adaptation)
        stack.callback(crew.close)
        while schedule.share < 1:
            schedule.note(crew.practise(schedule.games, schedule.lesson()))
            if len(earlier) < len(_CHECKPOINTS) and _CHECKPOINTS[len(earlier)] <= schedule.share < 1:
                earlier.append(player(crew.all_weights()))
                if keep:
                    keep(earlier[-1])
            if schedule.share >= _AVERAGED[late_count]:
                late_sum, late_count = late_sum + crew.all_weights(), late_count + 1
            if progress:
                progress(min(schedule.done, decisions), decisions)
        final = player(late_sum / np.float32(late_count))
        if adaptation:
            return final
        return replace(final, curve=learning_curve(crew, [*earlier, final], schedule.games))
