"""Any game as a PettingZoo AEC environment."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from cardsim._extras import missing
from cardsim.adapters.rewards import Rewards
from cardsim.encoding.features import MOST_FOR_A_SITUATION
from cardsim.engine import Game, View, load
from cardsim.engine.encoded import encoded, features_of
from cardsim.engine.prompt import Prompt
from cardsim.engine.snapshot import Snapshot
from cardsim.errors import GameStopped, UsageError
from cardsim.spaces.presenter import literal_spaces

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise missing("PettingZoo", "pettingzoo") from error

__all__ = ["Environment", "env"]

_LARGEST = 2.0**40  # above any stored number, and any sum of a point map's entries that play can use


def env(
    game: str | os.PathLike[str] | Game,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    *,
    reward: str | None = None,
    render_mode: str | None = None,
    features: bool = False,
) -> Environment:
    """The environment of a game, given as for `cardsim.load`. `reward` is "score", "rank" or "win".

    Without one, it is the payoff that the rules declare, or else the score. With `features`, an observation
    also holds the features of the mover's situation, as `learned` is given them.
    """
    return Environment(load(game, seats, settings), reward, render_mode, features)


class Environment(AECEnv):  # type: ignore[misc]
    """Seat k is the agent `player_k`. Make one with `env`."""

    def __init__(
        self, game: Game, reward: str | None = None, render_mode: str | None = None, features: bool = False
    ) -> None:
        super().__init__()
        self._rewards = Rewards(game, reward)
        if render_mode not in (None, "ansi"):
            raise UsageError(f"the only render mode is 'ansi', not {render_mode!r}")
        self.game, self.render_mode, self._spaces = game, render_mode, literal_spaces(game.rules)
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.action_names = tuple(self._spaces.actions.names)
        self.observation_layout = dict(self._spaces.blueprint.layout)
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        count = self._spaces.actions.count
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self._features = size = features_of(game.rules).situation_size if features else 0
        more = {"features": spaces.Box(0, MOST_FOR_A_SITUATION, (size,), np.float32)} if features else {}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (self._spaces.blueprint.size,), np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
                **more,
            )
            for agent in self.possible_agents
        }
        self._seed, self._next_game = secrets.randbits(63), 0
        self._prompt: Prompt | None = None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal game 0 of a run with this seed, or without one the next game."""
        seed, number = (self._seed, self._next_game) if seed is None else (seed, 0)
        try:
            snapshot = self.game.new_state(seed, number).snapshot
        except GameStopped:  # before any decision. The next reset must not deal the same game again
            self._prompt, self._seed, self._next_game = None, seed, number + 1
            raise
        self._seed, self._next_game = seed, number + 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive(snapshot)

    def step(self, action: Any) -> None:
        prompt = self._prompt or self._unready()
        if not prompt.snapshot.option_count:
            self._was_dead_step(action)
        elif isinstance(result := prompt.after(action), Prompt):
            self._prompt = result
        else:
            self._arrive(prompt.snapshot.take(result))

    def observe(self, agent: str) -> dict[str, Any]:
        vector, mask = (self._prompt or self._unready()).observe(self.possible_agents.index(agent))
        more = {"features": self._situation(agent)} if self._features else {}
        return {"observation": vector, "action_mask": mask.view(np.int8), **more}

    def view(self, agent: str) -> View:
        """The agent's view, as a `cardsim.Player` gets it."""
        return View(self.game, (self._prompt or self._unready()).snapshot, self.possible_agents.index(agent))

    def render(self) -> str | None:
        """What the agent to move can see."""
        return str(self.view(self.agent_selection)) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _situation(self, agent: str) -> NDArray[np.float32]:
        vector = np.zeros(self._features, np.float32)
        if self._prompt and self._prompt.snapshot.option_count and agent == self.agent_selection:
            situation = encoded(self._prompt.snapshot).situation
            vector[list(situation)] = list(situation.values())
        return vector

    def _unready(self) -> NoReturn:
        raise UsageError("call reset() first")

    def _arrive(self, snapshot: Snapshot) -> None:
        self._prompt = Prompt(snapshot, self._spaces)
        self.agent_selection = self.agents[snapshot.seat if snapshot.option_count else 0]
        if snapshot.option_count:
            return
        if (scores := snapshot.scores) is not None:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = dict(zip(self.agents, self._rewards.of(snapshot), strict=True))
            self.infos = {agent: {"score": score} for agent, score in zip(self.agents, scores, strict=True)}
            self._accumulate_rewards()
        elif snapshot.halt and snapshot.halt.cause.is_limit:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            snapshot.raise_if_stopped()

    def __getstate__(self) -> dict[str, Any]:
        prompt = self._prompt and (self._prompt.snapshot.under(None), *self._prompt[2:])
        return {**vars(self), "_spaces": None, "_prompt": prompt, "_rewards": self._rewards.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _rewards=Rewards(state["game"], state["_rewards"]))
        self._spaces = literal_spaces(self.game.rules)
        if prompt := state["_prompt"]:
            self._prompt = Prompt(prompt[0].under(self.game.rules), self._spaces, *prompt[1:])
