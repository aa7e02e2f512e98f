"""Any game as an OpenSpiel game, with explicit chance and perfect recall.

Importing this module also lets `pyspiel.load_game("cardsim(game=kuhn-poker)")` work.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import inf, isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cardsim._extras import missing
from cardsim.adapters.rewards import Rewards
from cardsim.adapters.spiel.chance import Draw
from cardsim.adapters.spiel.parameters import DEFAULTS, game_of, parameters_of
from cardsim.adapters.spiel.resampling import Resampling
from cardsim.adapters.spiel.survey import tried, walked
from cardsim.adapters.spiel.tensor import Tensor, shown
from cardsim.adapters.spiel.tree import CHANCE, TERMINAL, Node, tree_of
from cardsim.adapters.spiel.words import Words
from cardsim.analysis import analyse
from cardsim.core.naming import Naming
from cardsim.encoding.vocabulary import numbered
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
_NO_BOUND = -INT_MAX // 2  # a lowest reward below this says only that scores fit in 32 bits


class _Payoff(NamedTuple):
    reward: str = ""  # the default for the game
    zero_sum: bool = False
    unfinished: float = -inf  # the lowest reward that there is
    general_sum: bool = False


_PARAMETERS = DEFAULTS | _Payoff()._asdict()


def load(
    game: str | os.PathLike[str] | Game,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    reward: str | None = None,
    zero_sum: bool = False,
    general_sum: bool = False,
    unfinished: float | None = None,
) -> SpielGame:
    """A game, given as for `cardsim.load`, as a `pyspiel.Game`. `reward` is "score", "rank" or "win".

    Without a reward, it is the payoff that the rules declare, or else the score.
    `zero_sum` declares that the rewards always add up to 0, and `general_sum` that their sum can vary.
    `unfinished` is what every seat gets if the game reaches a limit: by default, the lowest reward.
    """
    if unfinished is not None and not (isinstance(unfinished, Real) and isfinite(unfinished)):
        raise UsageError(f"unfinished must be a number, not {unfinished!r}")
    paid = -inf if unfinished is None else float(unfinished)
    payoff = _Payoff(reward or "", bool(zero_sum), paid, bool(general_sum))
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
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


class _Model:
    """All that the states of one game share."""

    def __init__(self, game: Game, payoff: _Payoff) -> None:
        if payoff.zero_sum and payoff.general_sum:
            raise UsageError("a game cannot be both zero_sum and general_sum")
        self.game, self.payoff, self.rewards = game, payoff, Rewards(game, payoff.reward or None)
        self.tree, self.words = tree_of(game), Words(game.rules)
        self.actions, self.outcomes = self.tree.spaces.actions, _most_outcomes(game.rules)
        self.survey = survey = walked(self.tree, self.rewards) or tried(
            game, self.rewards, self.actions.longest
        )
        self.unfinished = payoff.unfinished if isfinite(payoff.unfinished) else survey.lowest
        self.total = None if payoff.general_sum else 0.0 if payoff.zero_sum else survey.total
        if payoff.zero_sum and self.tree.root.children is not None:
            self._check_every_end(self.tree.root)
        elif survey.meets_limit and not payoff.zero_sum and self.unfinished * game.seats != self.total:
            self.total = None

    @cached_property
    def tensor(self) -> Tensor:
        return Tensor(self.tree)

    def returns(self, node: Node) -> list[float]:
        if node.player != TERMINAL:
            return [0.0] * self.game.seats
        if not (earned := self.rewards.of(node.prompt.snapshot)):
            return self._at_a_limit()
        if self.total is None or round(sum(earned), 9) == self.total:
            return earned
        if self.payoff.zero_sum:
            raise UsageError(f"{self.game.name} is not zero-sum: it can end with the rewards {earned}")
        raise UsageError(
            f"the rewards of {self.game.name} added up to {self.total:g} in all the games that were tried, "
            f"but it can end with {earned}; load it with general_sum=True"
        )

    def name_of(self, player: int, action: int, draw: Draw | None = None) -> str:
        is_draw = player == CHANCE
        if not 0 <= action < (self.outcomes if is_draw else len(self.actions.names)):
            raise UsageError(f"{self.game.name} has no {'outcome' if is_draw else 'action'} {action}")
        if not is_draw:
            return self.actions.names[action]
        is_card = draw and action < len(draw.outcomes) and draw.outcomes[action] < len(self.game.cards)
        return f"deal {self._card_names[draw.outcomes[action]]}" if draw and is_card else f"draw {action}"

    @cached_property
    def _card_names(self) -> tuple[str, ...]:
        return numbered(map(Naming(self.game.rules).card, range(len(self.game.cards))))

    def _check_every_end(self, root: Node) -> None:
        waiting = [root]
        while waiting:
            self.returns(node := waiting.pop())
            waiting += (node.children or {}).values()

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
            num_distinct_actions=model.actions.count,
            max_chance_outcomes=max(1, model.outcomes),
            num_players=game.seats,
            min_utility=min(model.survey.lowest, model.unfinished),
            max_utility=max(model.survey.highest, model.unfinished),
            utility_sum=model.total,
            max_game_length=model.survey.decisions,
        )
        # OpenSpiel reads a serialised game back from these alone.
        parameters = parameters_of(game) | payoff._replace(reward=model.rewards.name)._asdict()
        if not isfinite(payoff.unfinished):
            del parameters["unfinished"]
        super().__init__(_game_type(utility, game.seats, game.seats), facts, parameters)

    @property
    def information_state_layout(self) -> dict[str, slice]:
        """The slice of an information-state tensor that holds each thing, by name."""
        return dict(self.model.tensor.layout)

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
        return self.node.player

    def is_terminal(self) -> bool:
        return self.node.player == TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        outcomes = self.node.actions if self.node.draw else ()
        if len(outcomes) > MOST_OUTCOMES:
            raise UsageError(f"{self.model.game.name} draws from more than {MOST_OUTCOMES:,} numbers at once")
        return [(outcome, 1 / len(outcomes)) for outcome in outcomes]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that the player cannot tell from this one. The sampler gives numbers from 0 to 1."""
        _check_seat(self.model.game, player)
        if self.node.player < 0:
            raise UsageError("only a state in which a seat is to move can be resampled")
        resampling = Resampling(self.node, player, int(sampler() * 2**53))
        state: SpielState = self.get_game().new_initial_state()

        def play(action: int) -> Node:
            state.apply_action(action)
            return state.node

        if not (self.node.has_history and resampling.replay(play)):
            state = self.get_game().new_initial_state()
            state.node = resampling.grafted()
        return state

    def returns(self) -> list[float]:
        return self.model.returns(self.node)

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.node.actions)

    def _apply_action(self, action: int) -> None:
        self.node = self.node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.model.name_of(player, action, self.node.draw)

    def __str__(self) -> str:
        return " ".join(map(str, self.history()))

    # OpenSpiel's own copies and pickles read the rules file again, which may have changed or gone.
    def __deepcopy__(self, memo: Any = None) -> Any:
        return self.clone()

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        self.node.require_history()
        return _replayed, (self.model.game, self.model.payoff, self.history())


def _replayed(game: Game, payoff: _Payoff, history: Sequence[int]) -> SpielState:
    state = SpielGame(game, payoff).new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    def __init__(self, model: _Model, *, recall: bool) -> None:
        self._model, self._recall = model, recall
        self.tensor = np.zeros(model.tensor.size if recall else model.tree.spaces.blueprint.size, np.float32)
        self.dict = {"info_state" if recall else "observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        _check_seat(self._model.game, player)
        if self._recall:
            self._model.tensor.fill(self.tensor, state.node, player)
        else:
            self.tensor[:] = shown(state.node).observe(player)[0]

    def string_from(self, state: SpielState, player: int) -> str:
        _check_seat(self._model.game, player)
        words = self._model.words
        return words.recalled(state.node, player) if self._recall else words.present(state.node, player)


def _check_seat(game: Game, player: int) -> None:
    """At a draw the current player is -1, which as an index would show the last seat's cards."""
    if not 0 <= player < game.seats:
        raise UsageError(f"there is no seat {player}; the seats are 0 to {game.seats - 1}")


class _FromParameters(SpielGame):
    """A class, as OpenSpiel lets go of its factory after Python shuts down, and a function would crash."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**_PARAMETERS, **(parameters or {})}
        super().__init__(game_of(given), _Payoff(*(given[name] for name in _Payoff._fields)))


pyspiel.register_game(_game_type(pyspiel.GameType.Utility.GENERAL_SUM, 1, 250), _FromParameters)
