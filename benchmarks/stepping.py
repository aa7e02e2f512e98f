"""Stepping games from Python at random, against the libraries that researchers use for that."""

from __future__ import annotations

import importlib
import random
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardsim
from benchmarks.bench import Bench, Missing, Row, duration, measured
from benchmarks.openspiel import import_pyspiel
from benchmarks.timing import Side, cost, in_turns, race

BATCH = 1024
_SPIEL = {"hearts": "hearts(pass_cards=False)", "leduc-poker": "leduc_poker"}
_PGX = {"kuhn-poker": "kuhn_poker", "leduc-poker": "leduc_holdem"}
_STEPS = 52  # in each turn: a whole game of Hearts, with its deal


def vector(bench: Bench) -> Iterator[Row]:
    turns, spiel = bench.size(15, 2), _spiel(import_pyspiel().load_game(_SPIEL["hearts"]), with_tensor=True)
    ours, theirs = in_turns(turns, _vector("hearts"), partial(cost, spiel, bench.size(20, 2)))
    yield _row("`vector_env` of `hearts`, speed against pyspiel with a tensor", ours, theirs)
    for name, their_name in _PGX.items():
        ours, theirs = in_turns(turns, _vector(name), _pgx(their_name))
        yield _row(f"`vector_env` of `{name}`, speed against Pgx", ours, theirs)


def single(bench: Bench) -> Iterator[Row]:
    from cardsim.adapters import openspiel

    for name, their_name in _SPIEL.items():
        own = _spiel(import_pyspiel().load_game(their_name))
        state, adapter, theirs = race(bench, _states(cardsim.load(name)), _spiel(openspiel.load(name)), own)
        yield _row(f"`State` of `{name}`, speed against bare pyspiel", state, theirs)
        yield _row(f"OpenSpiel adapter of `{name}`, speed against bare pyspiel", adapter, theirs)
    ours, theirs = race(bench, _pettingzoo("leduc-poker"), _rlcard("leduc-holdem"))
    yield _row("PettingZoo of `leduc-poker`, speed against RLCard", ours, theirs)


def _row(measure: str, ours: float, theirs: float) -> Row:
    return measured(measure, theirs / ours, f"{duration(ours)} against {duration(theirs)} a decision")


def _peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise Missing(f"{name} is not installed; `pip install pgx rlcard` brings both peers") from None


def _timed_steps(step: Callable[[NDArray[np.int32]], Any], mask: Any) -> Callable[[], float]:
    """`step` gives the next mask. Choosing the actions is not timed, as it is the same for every library."""
    rng, masks = np.random.default_rng(1), [mask]

    def measure() -> float:
        seconds = 0.0
        for _ in range(_STEPS):
            legal = np.asarray(masks.pop())
            actions = (legal * (1 + rng.random(legal.shape, np.float32))).argmax(axis=1).astype(np.int32)
            began = process_time()
            masks.append(step(actions))
            seconds += process_time() - began
        return seconds / _STEPS / BATCH

    measure()  # which compiles
    return measure


def _vector(name: str) -> Callable[[], float]:
    env = cardsim.vector_env(name, BATCH, seed=1)
    steps = [env.reset()]

    def step(actions: NDArray[np.int32]) -> Any:
        steps[0] = env.step(actions)  # an agent holds one observation while the next is made
        return steps[0].mask

    return _timed_steps(step, steps[0].mask)


def _pgx(name: str) -> Callable[[], float]:
    """Compiled as a whole, with the keys that its automatic reset needs."""
    env, jax = _peer("pgx").make(name), _peer("jax")
    many = jax.vmap(_peer("pgx.experimental").auto_reset(env.step, env.init))

    def advance(states: Any, key: Any, actions: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, BATCH + 1)
        return many(states, actions, keys[1:]), keys[0]

    key, compiled = jax.random.PRNGKey(1), jax.jit(advance)
    held = [jax.vmap(env.init)(jax.random.split(key, BATCH)), key]

    def step(actions: NDArray[np.int32]) -> Any:
        held[:] = jax.block_until_ready(compiled(*held, actions))
        return held[0].legal_action_mask

    return _timed_steps(step, held[0].legal_action_mask)


def _states(game: cardsim.Game) -> Side:
    choice = random.Random(1).choice

    def play(games: int) -> int:
        decisions = 0
        for number in range(games):
            state = game.new_state(1, number)
            while not state.is_over:
                state.apply(choice(state.options))
                decisions += 1
            _ = state.scores
        return decisions

    return play


def _spiel(game: Any, *, with_tensor: bool = False) -> Side:
    """Every outcome of chance in these games is as likely as any other, so the legal ones will do."""
    choice = random.Random(1).choice

    def play(games: int) -> int:
        decisions = 0
        for _ in range(games):
            state = game.new_initial_state()
            while (player := state.current_player()) >= -1:  # which is chance
                if with_tensor and player >= 0:
                    state.information_state_tensor()
                state.apply_action(choice(state.legal_actions()))
                decisions += player >= 0
            state.returns()
        return decisions

    return play


def _pettingzoo(name: str) -> Side:
    from cardsim.adapters.pettingzoo import env

    table, choice = env(name), random.Random(1).choice

    def play(games: int) -> int:
        decisions = 0
        for _ in range(games):
            table.reset()
            for _ in table.agent_iter():
                seen, _, is_over, _, _ = table.last()
                table.step(None if is_over else choice(seen["action_mask"].nonzero()[0].tolist()))
                decisions += not is_over
        return decisions

    return play


def _rlcard(name: str) -> Side:
    table, choice = _peer("rlcard").make(name, {"seed": 1}), random.Random(1).choice

    def play(games: int) -> int:
        decisions = 0
        for _ in range(games):
            seen, _ = table.reset()
            while not table.is_over():
                seen, _ = table.step(choice(list(seen["legal_actions"])))
                decisions += 1
            table.get_payoffs()
        return decisions

    return play
