"""Any game as an OpenSpiel game, with explicit chance and perfect recall.

Importing this module also lets `pyspiel.load_game("cardsim(game=kuhn-poker)")` work.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cardsim._extras import missing
from cardsim.adapters.actions import Actions
from cardsim.adapters.histories import Node, Tree
from cardsim.adapters.observations import Observations
from cardsim.adapters.parameters import DEFAULTS, game_of, parameters_of
from cardsim.adapters.rewards import check_reward, default_reward, reward_range, rewards
from cardsim.analysis import analyse
from cardsim.engine import Game
from cardsim.engine import load as load_rules
from cardsim.errors import UsageError
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX

try:
    import pyspiel
except ImportError as error:
    raise missing("OpenSpiel", "openspiel") from error

__all__ = ["load"]

MOST_OUTCOMES = 100_000  # of one draw
MOST_SURVEYED = 5_000  # nodes in a tree that is walked, to learn its utilities and length exactly
_MOST_MOVES = INT_MAX // 4  # OpenSpiel adds up the bounds on decisions and on draws, in 32 bits
_NO_BOUND = -INT_MAX // 2  # a lowest reward below this says only that scores fit in 32 bits


class _Payoff(NamedTuple):
    reward: str = ""  # the default for the game
    zero_sum: bool = False
    unfinished: float = -inf  # the lowest reward that there is


_PARAMETERS = DEFAULTS | _Payoff()._asdict()


def load(
    game: str | os.PathLike[str] | Game,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    reward: str | None = None,
    zero_sum: bool = False,
    unfinished: float | None = None,
) -> SpielGame:
    """A game, given as for `cardsim.load`, as a `pyspiel.Game`. `reward` is "score", "rank" or "win".

    Without a reward, it is the payoff that the rules declare, or else the score.
    `zero_sum` declares that the rewards always add up to 0, in a game too large for that to be found out.
    `unfinished` is what every seat gets if the game reaches a limit: by default, the lowest reward.
    """
    if unfinished is not None and not (isinstance(unfinished, Real) and isfinite(unfinished)):
        raise UsageError(f"unfinished must be a number, not {unfinished!r}")
    payoff = _Payoff(reward or "", bool(zero_sum), -inf if unfinished is None else float(unfinished))
    return SpielGame(load_rules(game, seats, settings), payoff)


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
    """What holds of every game: exactly, if the tree was walked."""

    lowest: float  # of the rewards of finished games
    highest: float
    decisions: int
    draws: int
    ends: list[Node] | None = None


class _Model:
    """All that the states of one game share."""

    def __init__(self, game: Game, payoff: _Payoff) -> None:
        self.reward = payoff.reward or default_reward(game)
        check_reward(game, self.reward)
        self.game, self.payoff = game, payoff
        self.outcomes = _most_outcomes(game.rules)
        self.actions = Actions(game.rules)
        self.observations = Observations(game.rules, self.actions)
        self.tree = Tree(game.rules, self.actions)
        self.survey = survey = self._walked() or self._assumed()
        self.unfinished = payoff.unfinished if isfinite(payoff.unfinished) else survey.lowest
        # The sum of the seats' rewards, if that is always the same. Any large game may reach a limit.
        totals = {round(sum(self.returns(end)), 9) for end in survey.ends or ()}
        self.total = 0.0 if payoff.zero_sum else totals.pop() if len(totals) == 1 else None

    def returns(self, node: Node) -> list[float]:
        game = self.game
        if node.actions:
            return [0.0] * game.seats
        if node.result is None:
            return self._at_a_limit()
        earned = rewards(game, *node.result, self.reward)
        if self.payoff.zero_sum and sum(earned) != 0:
            raise UsageError(f"{game.name} is not zero-sum: it can end with the rewards {earned}")
        return earned

    def name_of(self, player: int, action: int) -> str:
        is_draw = player == pyspiel.PlayerId.CHANCE
        if not 0 <= action < (self.outcomes if is_draw else len(self.actions.names)):
            raise UsageError(f"{self.game.name} has no {'outcome' if is_draw else 'action'} {action}")
        return f"draw {action}" if is_draw else self.actions.names[action]

    def _at_a_limit(self) -> list[float]:
        """OpenSpiel cannot truncate, so stalling must pay no better than losing."""
        stopped = f"{self.game.name} can reach a limit, where every seat gets"
        if self.payoff.zero_sum and self.unfinished != 0:
            raise UsageError(f"{stopped} a loss, so it is not zero-sum; unfinished=0.0 makes that a draw")
        if self.unfinished < _NO_BOUND and not isfinite(self.payoff.unfinished):
            raise UsageError(
                f"{stopped} the lowest reward, but its rules put no bound on the score; "
                "give that reward as `unfinished`"
            )
        return [self.unfinished] * self.game.seats

    def _walked(self) -> _Survey | None:
        ends, most_decisions, most_draws = [], 0, 0
        waiting = [(self.tree.root, 0, 0, 1)]
        for _ in range(MOST_SURVEYED):
            node, decisions, draws, siblings = waiting.pop()
            actions = node.actions
            if (siblings := siblings * len(actions)) > MOST_SURVEYED:
                return None  # as the tree is surely too large, or nearly so
            decisions, draws = decisions + (node.decision is not None), draws + (node.outcomes > 0)
            waiting += [(self.tree.after(node, action), decisions, draws, siblings) for action in actions]
            if not actions:
                ends.append(node)
                most_decisions, most_draws = max(most_decisions, decisions), max(most_draws, draws)
            if not waiting:
                paid = [rewards(self.game, *end.result, self.reward) for end in ends if end.result]
                lowest, highest = min(map(min, paid), default=0.0), max(map(max, paid), default=0.0)
                return _Survey(lowest, highest, most_decisions, most_draws, ends)
        return None

    def _assumed(self) -> _Survey:
        decisions = min(self.game.rules.limits.decisions * self.actions.longest, _MOST_MOVES)
        return _Survey(*reward_range(self.game, self.reward), decisions, _MOST_MOVES)

    def __reduce__(self) -> tuple[Any, ...]:
        return _model, (self.game, self.payoff)

    def __deepcopy__(self, memo: Any) -> _Model:
        return self


@lru_cache(maxsize=4)
def _model(game: Game, payoff: _Payoff) -> _Model:
    return _Model(game, payoff)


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
    def __init__(self, game: Game, payoff: _Payoff) -> None:
        self.model = model = _model(game, payoff)
        kinds = pyspiel.GameType.Utility
        if model.total is not None:
            utility = kinds.CONSTANT_SUM if model.total else kinds.ZERO_SUM
        else:
            utility = kinds.GENERAL_SUM if any(game.sides) or game.seats == 1 else kinds.IDENTICAL
        facts = pyspiel.GameInfo(
            num_distinct_actions=max(1, len(model.actions.names)),
            max_chance_outcomes=model.outcomes,
            num_players=game.seats,
            min_utility=min(model.survey.lowest, model.unfinished),
            max_utility=max(model.survey.highest, model.unfinished),
            utility_sum=model.total,
            max_game_length=model.survey.decisions,
        )
        # OpenSpiel reads a serialised game back from these alone.
        parameters = parameters_of(game) | payoff._replace(reward=model.reward)._asdict()
        if not isfinite(payoff.unfinished):
            del parameters["unfinished"]
        super().__init__(_game_type(utility, game.seats, game.seats), facts, parameters)

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.model.survey.draws

    def action_to_string(self, player: int, action: int) -> str:
        return self.model.name_of(player, action)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if isinstance(iig_obs_type, dict):  # asked for no type, OpenSpiel passes the parameters alone
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise UsageError(f"cardsim's observations take no parameters, not {params!r}")
        if iig_obs_type and not (
            iig_obs_type.public_info and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise UsageError("cardsim's observations hold what is public and what one seat sees")
        return _Observer(self.model, recall=bool(iig_obs_type and iig_obs_type.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.model.game, self.model.payoff)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.model: _Model = game.model
        self.node = game.model.tree.root

    def current_player(self) -> int:
        if self.node.decision:
            return self.node.state.seat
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
        return self.model.name_of(player, action)

    def __str__(self) -> str:
        return " ".join(map(str, self.history()))

    # OpenSpiel's own copies and pickles read the rules file again, which may have changed or gone.
    def __deepcopy__(self, memo: Any = None) -> Any:
        return self.clone()

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.model.game, self.model.payoff, self.history())


def _replayed(game: Game, payoff: _Payoff, history: Sequence[int]) -> SpielState:
    state = SpielGame(game, payoff).new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    def __init__(self, model: _Model, *, recall: bool) -> None:
        self._model, self._recall = model, recall
        self.tensor = None if recall else np.zeros(model.observations.size, np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is None:
            raise UsageError(
                "cardsim's games have no information-state tensor, as a seat's history has no fixed size; "
                "use information_state_string(), or observation_tensor() for what the seat sees now"
            )
        self._check(player)
        node = state.node
        self.tensor[:] = self._model.observations.of(
            node.state, player, node.decision.taken if node.decision else None
        )

    def _check(self, player: int) -> None:
        """At a draw the current player is -1, which as an index would show the last seat's cards."""
        if not 0 <= player < self._model.game.seats:
            raise UsageError(f"there is no seat {player}; the seats are 0 to {self._model.game.seats - 1}")

    def string_from(self, state: SpielState, player: int) -> str:
        self._check(player)
        node = state.node
        if self._recall:
            return "\n".join(node.seen[player])
        return "\n".join(self._model.tree.present(node, player))


class _FromParameters(SpielGame):
    """A class, as OpenSpiel lets go of its factory after Python shuts down, and a function would crash."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**_PARAMETERS, **(parameters or {})}
        super().__init__(game_of(given), _Payoff(*(given[name] for name in _Payoff._fields)))


pyspiel.register_game(_game_type(pyspiel.GameType.Utility.GENERAL_SUM, 1, 250), _FromParameters)
