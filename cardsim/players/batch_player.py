"""A player that chooses for many games at once, from the numbers that `vector_env` gives."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardsim.engine import Option, Random, View
from cardsim.errors import Cause, PlayerError, UsageError
from cardsim.players.player import Player


class Decisions(NamedTuple):
    """Each array has a row for each decision. The first three are as in a `Step`."""

    #: What the seat to move knows.
    observation: NDArray[np.float32]
    #: True for each of its legal actions.
    mask: NDArray[np.bool_]
    #: Who is to move.
    seat: NDArray[np.int32]
    #: A number from 0 to below 1, which comes from that seat's stream.
    random: NDArray[np.float64]

    def sample(self, weights: ArrayLike) -> NDArray[np.int64]:
        """For each row, a legal action drawn in proportion to its weight, such as its probability."""
        legal = np.where(self.mask, np.asarray(weights, np.float64), 0)
        if not (legal >= 0).all() or not np.isfinite(legal).all():
            raise ValueError(
                "a weight must be a finite number from 0 up; turn logits into probabilities first"
            )
        totals = np.where(legal.any(axis=1, keepdims=True), legal, self.mask).cumsum(axis=1)
        drawn: NDArray[np.int64] = (totals > self.random[:, None] * totals[:, -1:]).argmax(axis=1)
        return drawn


class BatchPlayer(Player):
    """Chooses in many games at once. Subclass this and define `choose_actions`::

        class Lowest(cardsim.BatchPlayer):
            def choose_actions(self, decisions):
                return decisions.mask.argmax(axis=1)

    Each row's answer must depend on that row alone.
    """

    @abstractmethod
    def choose_actions(self, decisions: Decisions) -> ArrayLike:
        """An action for each row. Take all randomness from `decisions.random` or `decisions.sample`."""

    def choose(self, view: View, rng: Random) -> Any:
        """It asks `choose_actions` about this one decision."""
        chosen: View | Option = view
        while isinstance(chosen, View):
            observation, mask = chosen.observation[None].copy(), chosen.mask[None].copy()
            decisions = Decisions(
                observation, mask, np.array([view.seat], np.int32), np.array([rng.random()])
            )
            action = actions_of(self, decisions)[0].item()
            try:
                chosen = chosen.take(action)
            except UsageError as error:
                raise PlayerError(Cause.PLAYER_ILLEGAL, f"answered {action}, but {error}") from None
        return chosen


def actions_of(player: BatchPlayer, decisions: Decisions) -> NDArray[Any]:
    actions = np.asarray(player.choose_actions(decisions))
    if actions.shape != decisions.seat.shape or actions.dtype.kind not in "iu":
        raise PlayerError(
            Cause.PLAYER_ILLEGAL,
            f"answered an array of {actions.dtype} with the shape {actions.shape}, not one whole number for "
            "each row",
        )
    return actions


def chooses_in_batches(player: Player) -> bool:
    """One with a `choose` of its own might choose otherwise there."""
    return isinstance(player, BatchPlayer) and type(player).choose is BatchPlayer.choose
