"""Any game as an OpenSpiel game, with explicit chance and perfect recall.

Importing this module also lets `pyspiel.load_game("cardsim(game=kuhn-poker)")` work.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from cardsim.adapters.actions import Actions
from cardsim.adapters.extras import missing
from cardsim.adapters.histories import Node, Tree
from cardsim.adapters.observations import Observations
from cardsim.adapters.rewards import check_reward, rewards
from cardsim.engine import Game
from cardsim.engine import load as load_rules
from cardsim.interpreter.table import Table
from cardsim.language import tree as t
from cardsim.language.analysis import analyse
from cardsim.language.errors import UsageError
from cardsim.language.limits import INT_MAX, INT_MIN, Limits
from cardsim.runs.store import settings_of

try:
    import pyspiel
except ImportError as error:
    raise missing("OpenSpiel", "openspiel") from error

__all__ = ["load"]

MOST_OUTCOMES = 100_000  # of one draw
MOST_SURVEYED = 5_000  # nodes in a tree that is walked, to learn its utilities and length exactly
_PARAMETERS = {
    "game": "kuhn-poker",
    "seats": 0,
    "reward": "score",
    "zero_sum": False,
    "settings": "",
    "limits": "",
}


def load(
    game: str | os.PathLike[str] | Game,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    reward: str = "score",
    zero_sum: bool = False,
) -> SpielGame:
    """A game, given as for `cardsim.load`, as a `pyspiel.Game`. `reward` is "score", "rank" or "win".

    `zero_sum` declares that the rewards always add up to 0, in a game too large for that to be found out.
    """
    return SpielGame(load_rules(game, seats, settings), reward, zero_sum)


def _game_type(utility: Any, fewest: int, most: int) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name="cardsim",
        long_name="A card game written in RECYCLE",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=utility,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


@dataclass(frozen=True)
class _Survey:
    lowest: float
    highest: float
    total: float | None  # of the seats' rewards, if that is always the same
    length: int


class _Model:
    """All that the states of one game share."""

    def __init__(self, game: Game, reward: str, zero_sum: bool) -> None:
        check_reward(game, reward)
        self.game, self.reward, self.zero_sum = game, reward, zero_sum
        self.outcomes = _most_outcomes(game.rules)
        self.actions = Actions(game.rules)
        self.observations = Observations(game.rules, self.actions)
        self.tree = Tree(game.rules, self.actions)
        self.survey = self._walked() or self._assumed()

    def returns(self, node: Node) -> list[float]:
        earned = rewards(self.game, node.scores, self.reward) if node.scores else [0.0] * self.game.seats
        if self.zero_sum and sum(earned) != 0:
            raise UsageError(f"{self.game.name} is not zero-sum: it can end with the rewards {earned}")
        return earned

    def _walked(self) -> _Survey | None:
        ends, longest = set(), 0
        waiting = [(self.tree.root, 0, 1)]
        for _ in range(MOST_SURVEYED):
            node, length, siblings = waiting.pop()
            actions = node.actions
            if siblings * len(actions) > MOST_SURVEYED:
                return None  # as the tree is surely too large, or nearly so
            length += node.decision is not None
            waiting += [
                (self.tree.after(node, action), length, siblings * len(actions)) for action in actions
            ]
            if not actions:
                ends.add(tuple(self.returns(node)))
                longest = max(longest, length)
            if not waiting:
                totals = {round(sum(end), 9) for end in ends}
                return _Survey(
                    min(map(min, ends)),
                    max(map(max, ends)),
                    totals.pop() if len(totals) == 1 else None,
                    longest,
                )
        return None

    def _assumed(self) -> _Survey:
        rules = self.game.rules
        # OpenSpiel adds this length to its bound on chance nodes, in 32 bits.
        length = min(rules.limits.decisions * (1 + len(self.actions.parts)), INT_MAX // 4)
        if self.reward == "score":
            return _Survey(INT_MIN, -INT_MIN, 0 if self.zero_sum else None, length)
        return _Survey(0, 1, 1 if self.reward == "win" else None, length)

    def __reduce__(self) -> tuple[Any, ...]:
        return _model, (self.game, self.reward, self.zero_sum)

    def __deepcopy__(self, memo: Any) -> _Model:
        return self


@lru_cache(maxsize=4)
def _model(game: Game, reward: str, zero_sum: bool) -> _Model:
    return _Model(game, reward, zero_sum)


def _most_outcomes(rules: t.Rules) -> int:
    facts, most = analyse(rules), len(rules.cards)
    for node in facts.places.nodes:
        if isinstance(node, t.Shuffle):
            most = max(most, facts.bounds.size(node.pile))
        elif isinstance(node, t.Random):
            low, high = facts.bounds.span(node)
            most = max(most, min(high - low + 1, MOST_OUTCOMES))
    return most


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game: Game, reward: str, zero_sum: bool) -> None:
        self.model = model = _model(game, reward, zero_sum)
        kinds, total = pyspiel.GameType.Utility, model.survey.total
        utility = kinds.GENERAL_SUM if total is None else kinds.CONSTANT_SUM if total else kinds.ZERO_SUM
        facts = pyspiel.GameInfo(
            num_distinct_actions=max(1, len(model.actions.names)),
            max_chance_outcomes=model.outcomes,
            num_players=game.seats,
            min_utility=model.survey.lowest,
            max_utility=model.survey.highest,
            utility_sum=total,
            max_game_length=model.survey.length,
        )
        parameters = {
            "game": game.rules.source.path,
            "seats": game.asked_seats or 0,
            "reward": reward,
            "zero_sum": zero_sum,
        }
        # OpenSpiel makes the game again from these alone whenever it copies or reads back a state.
        limits = dict(vars(game.rules.limits).items() - vars(Limits()).items())
        changes = {"settings": settings_of(game), "limits": limits}
        parameters |= {name: _packed(values) for name, values in changes.items() if values}
        super().__init__(_game_type(utility, game.seats, game.seats), facts, parameters)

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return INT_MAX // 4

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if params:
            raise UsageError(f"cardsim's observations take no parameters, not {params!r}")
        if iig_obs_type and not (
            iig_obs_type.public_info and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise UsageError("cardsim's observations hold what is public and what one seat sees")
        return _Observer(self.model, recall=bool(iig_obs_type and iig_obs_type.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.model.game, self.model.reward, self.model.zero_sum)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.model: _Model = game.model
        self.node = game.model.tree.root

    def current_player(self) -> int:
        if self.node.decision:
            return self.node.table.seat
        return int(pyspiel.PlayerId.CHANCE if self.node.outcomes else pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return not (self.node.decision or self.node.outcomes)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self.node.outcomes > self.model.outcomes:
            raise UsageError(f"{self.model.game.name} draws from more than {MOST_OUTCOMES:,} numbers at once")
        return [(outcome, 1 / self.node.outcomes) for outcome in range(self.node.outcomes)]

    def returns(self) -> list[float]:
        return self.model.returns(self.node)

    def _legal_actions(self, player: int) -> list[int]:
        return self.node.decision.legal if self.node.decision else []

    def _apply_action(self, action: int) -> None:
        self.node = self.model.tree.after(self.node, action)

    def _action_to_string(self, player: int, action: int) -> str:
        return f"draw {action}" if player == pyspiel.PlayerId.CHANCE else self.model.actions.names[action]

    def __str__(self) -> str:
        return " ".join(map(str, self.history()))


class _Observer:
    def __init__(self, model: _Model, *, recall: bool) -> None:
        self._model, self._recall = model, recall
        self.tensor = None if recall else np.zeros(model.observations.size, np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            decision = state.node.decision
            self.tensor[:] = self._model.observations.of(
                state.node.table, player, decision.taken if decision else None
            )

    def string_from(self, state: SpielState, player: int) -> str:
        node = state.node
        if self._recall:
            return "\n".join(node.seen[player])
        return "\n".join(
            [
                node.seen[player][0],
                *self._model.tree.changes(Table(), node.table, player),
                node.seen[player][-1],
            ]
        )


class _FromParameters(SpielGame):
    """A class, as OpenSpiel lets go of its factory after Python shuts down, and a function would crash."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**_PARAMETERS, **(parameters or {})}
        limits = {name: int(value) for name, value in _unpacked(given["limits"]).items()}
        game = load_rules(given["game"], given["seats"] or None, _unpacked(given["settings"]), limits=limits)
        super().__init__(game, given["reward"], given["zero_sum"])


def _packed(values: Mapping[str, object]) -> str:
    """As `NAME:VALUE;NAME:VALUE`, since commas and equals signs belong to OpenSpiel's own syntax."""
    return ";".join(f"{name}:{quote(str(value))}" for name, value in sorted(values.items()))


def _unpacked(text: str) -> dict[str, str]:
    pairs = (pair.partition(":") for pair in text.split(";") if pair)
    return {name: unquote(value) for name, _, value in pairs}


pyspiel.register_game(_game_type(pyspiel.GameType.Utility.GENERAL_SUM, 1, 250), _FromParameters)
